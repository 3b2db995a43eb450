package session

import (
	"regexp"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/export"
)

// These say what an exported program has in the place of a magic. They keep
// nothing that may be secret, such as the arguments of a shell command.

func exportName(_ *run, segment celltext.Segment) export.Magic {
	return export.Magic{Text: segment.Magic}
}

func exportLine(_ *run, segment celltext.Segment) export.Magic {
	return export.Magic{Text: segment.Magic + " " + segment.Text}
}

var commandName = regexp.MustCompile(`^[\w./-]*`)

func exportCommand(_ *run, segment celltext.Segment) export.Magic {
	return export.Magic{Text: "!" + commandName.FindString(segment.Text) + " …"}
}

func exportRemoval(_ *run, segment celltext.Segment) export.Magic {
	return export.Magic{Removes: namesIn(segment.Text)}
}

func exportChdir(r *run, segment celltext.Segment) export.Magic {
	if segment.Text == "" {
		return export.Magic{}
	}
	dir := unquoted(segment.Text)
	if dir == "" || strings.ContainsAny(dir, "~$") {
		dir = r.dir
	}
	return export.Magic{Call: []string{"Chdir", dir}}
}

func exportSetenv(r *run, segment celltext.Segment) export.Magic {
	set := assignment.FindStringSubmatch(segment.Text)
	if set == nil {
		return export.Magic{}
	}
	name := set[1]
	value, _ := r.getenv(name)
	if secretName.MatchString(name) || urlLogin.MatchString(value) {
		return export.Magic{Text: "%env " + name + "=…"}
	}
	return export.Magic{Call: []string{"Setenv", name, value}}
}
