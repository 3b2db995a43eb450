package session

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// existingFolder returns dir, or "" for the kernel's own if a cell has removed it.
func existingFolder(dir string) string {
	if _, err := os.Stat(dir); err != nil {
		return ""
	}
	return dir
}

// unquoted returns an argument without the quotes around it, if it has any.
func unquoted(argument string) string {
	if fields := celltext.Fields(argument); len(fields) == 1 {
		return fields[0]
	}
	return argument
}

var brokenBraces = regexp.MustCompile(`\$\{(\}|[^}]*$)`)

// path makes a magic's argument absolute. It may be quoted, start with ~, and,
// unless it is in single quotes, hold $NAME or ${NAME}.
func (r *run) path(argument string) (path string, err error) {
	path = unquoted(argument)
	home := ""
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = path[1:]
		home, err = os.UserHomeDir()
	}
	if !strings.HasPrefix(argument, "'") {
		if brokenBraces.MatchString(path) { // which os.Expand would drop in silence
			return "", fmt.Errorf("%s has a ${ without a name and a closing brace", path)
		}
		path = os.Expand(path, func(name string) string {
			value, _ := r.getenv(name)
			if value == "" { // or $OUT/a.txt would be in the root folder
				err = fmt.Errorf("$%s is not set, or is empty; for a name with a dollar sign, use single quotes", name)
			}
			return value
		})
	}
	if err != nil || filepath.IsAbs(home+path) {
		return home + path, err
	}
	return filepath.Abs(filepath.Join(r.dir, path))
}

// getenv looks in the environment of cells.
func (r *run) getenv(name string) (value string, found bool) {
	for _, entry := range slices.Backward(r.env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value, true
		}
	}
	return "", false
}

func (r *run) cd(segment celltext.Segment) error {
	dir, err := r.path(segment.Text)
	if err == nil {
		err = r.enter(control.Place{Dir: dir, Env: [][]byte{[]byte("PWD=" + dir)}})
	}
	if err == nil {
		r.front.printf("%s\n", dir)
	}
	return err
}

var (
	assignment = regexp.MustCompile(`^([^\s=]+)(?:\s*=\s*|\s+)(.*)$`)
	secretName = regexp.MustCompile(`(?i)key|token|secret|pass|credential|auth|cookie`)
	urlLogin   = regexp.MustCompile(`://[^/@\s]+@`)
)

func (r *run) setenv(segment celltext.Segment) error {
	if m := assignment.FindStringSubmatch(segment.Text); m != nil {
		if quoted := celltext.Fields(m[2]); len(quoted) == 1 && strings.ContainsAny(m[2][:1], `"'`) {
			m[2] = quoted[0]
		}
		return r.enter(control.Place{Env: [][]byte{[]byte(m[1] + "=" + m[2])}})
	}
	if segment.Text != "" {
		value, found := r.getenv(segment.Text)
		if !found {
			return errors.New("the environment has no variable " + segment.Text)
		}
		r.front.printf("%s\n", value)
		return nil
	}
	var listing []string
	for _, entry := range r.env {
		// The list ends up in a notebook that may be shared.
		if name, _, _ := strings.Cut(entry, "="); secretName.MatchString(name) {
			entry = name + "=(hidden)"
		}
		listing = append(listing, urlLogin.ReplaceAllString(entry, "://(hidden)@"))
	}
	slices.Sort(listing)
	r.front.printf("%s\n", strings.Join(listing, "\n"))
	return nil
}

func (r *run) writeFile(segment celltext.Segment) error {
	name, mode, verb := segment.Text, os.O_TRUNC, "Wrote"
	if flag, rest, _ := strings.Cut(name, " "); flag == "-a" || flag == "--append" {
		name, mode, verb = strings.TrimSpace(rest), os.O_APPEND, "Appended to"
	}
	if name == "" {
		return usageError(segment.Magic)
	}
	path, err := r.path(name)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	text := segment.Body
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	_, err = file.WriteString(text)
	err = errors.Join(err, file.Close())
	if err == nil {
		r.front.printf("%s %s\n", verb, name)
	}
	return err
}

func (r *run) command(segment celltext.Segment) error {
	return r.runShell(exec.Command("/bin/sh", "-c", segment.Text))
}

func (r *run) script(segment celltext.Segment) error {
	name := strings.TrimLeft(segment.Magic, "%")
	program := map[string]string{"sh": "/bin/sh", "bash": "bash"}[name]
	arguments := append([]string{"-c", segment.Body, name}, celltext.Fields(segment.Text)...)
	return r.runShell(exec.Command(program, arguments...))
}

func (r *run) runShell(cmd *exec.Cmd) error {
	cmd.Dir, cmd.Env = existingFolder(r.dir), r.env
	if err := r.shell.Run(r.ctx, cmd, r.front); err != nil {
		return fmt.Errorf("the command failed: %w", err)
	}
	return nil
}
