package session

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/editor"
)

const (
	// editorPatience bounds the wait for the toolchain and for packages. After
	// it, the answer does without them.
	editorPatience = 2 * time.Second
	// maxEdited is the size of the largest cell that gets editor help.
	maxEdited = 1 << 20
	// maxFiles bounds a list of file names.
	maxFiles = 1000
)

// edit calls work with the notebook as an editor sees it.
func (s *Session) edit(ctx context.Context, code string, work func(*run, editor.Notebook)) {
	if len(code) > maxEdited {
		return
	}
	failure := s.serve(ctx, Request{}, func(r *run) error {
		ctx, cancel := context.WithTimeout(r.ctx, editorPatience)
		defer cancel()
		work(r, r.notebook(ctx))
		return nil
	})
	if failure != nil && s.life.Err() == nil { // an editor has no place to show it
		log.Print("editor help: ", strings.Join(failure.Traceback, "\n"))
	}
}

func (r *run) notebook(ctx context.Context) editor.Notebook {
	store := packageStore{ctx: ctx}
	if (r.starting == nil || r.starting.wait(ctx, nil) == nil) && r.builder != nil {
		store.builder, store.folders = r.builder, sync.OnceValue(r.builder.Folders)
	}
	r.library.Use(ctx, store)
	return editor.Notebook{Scope: r.scope, Library: &r.library}
}

// Complete lists completions at a byte offset.
func (s *Session) Complete(ctx context.Context, code string, cursor int) Completion {
	c := Completion{Start: cursor, End: cursor}
	s.edit(ctx, code, func(r *run, n editor.Notebook) {
		var matches []editor.Match
		if goCode, magic, line := r.dissect(code, cursor); magic == nil {
			c.Start, matches = n.Complete(goCode, cursor, func(typed string) (int, []editor.Match) { return r.files(typed, false) })
		} else {
			c.Start, matches = r.completeMagic(magic, code[:cursor], line)
		}
		for _, m := range matches {
			c.Matches = append(c.Matches, Match(m))
		}
	})
	return c
}

// Inspect describes the name at a byte offset; nil means nothing was found.
func (s *Session) Inspect(ctx context.Context, code string, cursor int) (data Bundle) {
	s.edit(ctx, code, func(r *run, n editor.Notebook) {
		var help []editor.Help
		if goCode, magic, _ := r.dissect(code, cursor); magic == nil {
			help = n.Inspect(goCode, cursor)
		} else {
			help = magicHelp(magic.Magic)
		}
		if help != nil {
			plain, _ := json.Marshal(editor.Text(help)) // strings always encode
			markdown, _ := json.Marshal(editor.Markdown(help))
			data = Bundle{"text/plain": plain, "text/markdown": markdown}
		}
	})
	return data
}

func (r *run) describe(segment celltext.Segment) error {
	name := segment.Text
	help := magicHelp(name)
	if help == nil && strings.HasPrefix(name, "%") {
		return r.checkMagic(celltext.Segment{Magic: name})
	}
	if help == nil {
		if err := r.ready(); err != nil {
			return err
		}
		help = r.notebook(r.ctx).Describe(name)
	}
	if help == nil {
		return errors.Join(r.ctx.Err(), errors.New("nothing is known by the name "+name))
	}
	r.front.page(editor.Text(help))
	return nil
}

func magicHelp(name string) []editor.Help {
	if m, ok := findMagic(name); ok {
		return []editor.Help{{Signature: m.usage(), Doc: m.summary}}
	}
	return nil
}

// mainLine is the line that celltext.Segments turns into Go of another length.
var mainLine = regexp.MustCompile(`(?m)^[ \t]*(%%|%main)([ \t\r].*)?$`)

// dissect returns the cell with all but its Go blanked or, if the cursor is not
// in Go, the magic that holds it and the offset of that magic's name.
func (r *run) dissect(code string, cursor int) (goCode string, magic *celltext.Segment, at int) {
	text := []byte(code)
	for _, line := range mainLine.FindAllStringIndex(code, -1) {
		if line[0] < cursor && cursor <= line[1] {
			return "", &celltext.Segment{Magic: "%%", Offset: line[1]}, line[0] + strings.IndexByte(code[line[0]:], '%')
		}
		syntax.Blank(text[line[0]:line[1]])
	}
	segments := celltext.Segments(string(text), r.scope.Declares)
	syntax.Blank(text)
	for _, segment := range segments {
		from, to := segment.Offset, segment.Offset+len(segment.Text)
		line := strings.LastIndexByte(code[:from], '\n') + 1
		end := len(code)
		if i := strings.IndexByte(code[to:], '\n'); i >= 0 && !segment.IsCellMagic() {
			end = to + i
		}
		switch segment.Magic {
		case "":
			copy(text[from:], segment.Text)
			continue
		case "?":
			copy(text[line:], strings.ReplaceAll(code[line:end], "?", " "))
			continue
		case "%time", "%timeit", "%%time", "%%timeit":
			operand, offset := operand(segment)
			if copy(text[offset:], operand); cursor > offset || cursor == offset && strings.ContainsAny(code[offset-1:offset], " \t\n") {
				continue
			}
		}
		if name := line + strings.IndexAny(code[line:], "%!"); name < cursor && cursor <= end {
			return "", &segment, name
		}
	}
	return string(text), nil, 0
}

// completeMagic completes the name or an argument of the magic at an offset of typed.
func (r *run) completeMagic(segment *celltext.Segment, typed string, at int) (start int, matches []editor.Match) {
	start = strings.LastIndexAny(typed, " \t\n=<>\"'") + 1
	switch name := segment.Magic; {
	case name != "!" && start <= at:
		for _, m := range magics() {
			if strings.HasPrefix(m.name, typed[at:]) && m.name != "%%" {
				matches = append(matches, editor.Match{Text: m.name, Kind: "magic", Signature: m.arguments})
			}
		}
		return at, matches
	case name == "%env" && strings.TrimSpace(typed[at:start]) == name:
		for _, entry := range slices.Sorted(slices.Values(r.env)) {
			if variable, _, _ := strings.Cut(entry, "="); strings.HasPrefix(variable, typed[start:]) {
				matches = append(matches, editor.Match{Text: variable, Kind: "variable"})
			}
		}
		return start, slices.Compact(matches)
	case name == "%cd" || name == "%export":
		if segment.Text != "" && segment.Offset < len(typed) { // the argument may hold spaces
			start = len(typed) - len(strings.TrimLeft(typed[segment.Offset:], `"'`))
		}
	case name == "%%writefile" && !strings.Contains(typed[at:], "\n"):
	case name == "!" || name == "%%sh" || name == "%%bash":
		start = max(start, at+1)
	default:
		return len(typed), nil
	}
	skip, matches := r.files(typed[start:], segment.Magic == "%cd")
	return start + skip, matches
}

// files lists the names that may end a path, whose folder takes skip bytes.
func (r *run) files(typed string, foldersOnly bool) (skip int, matches []editor.Match) {
	folder, prefix := filepath.Split(typed)
	dir, err := r.path(folder)
	if err != nil {
		return len(typed), nil
	}
	entries, _ := os.ReadDir(dir) // what cannot be read has no names to offer
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, prefix) || prefix == "" && name[0] == '.' || len(matches) == maxFiles {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			matches = append(matches, editor.Match{Text: name + "/", Kind: "path"})
		} else if !foldersOnly {
			matches = append(matches, editor.Match{Text: name, Kind: "path"})
		}
	}
	return len(folder), matches
}
