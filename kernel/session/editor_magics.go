package session

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/editor"
)

// maxFiles bounds a list of file names.
const maxFiles = 1000

func magicHelp(name string) []editor.Help {
	if m, ok := findMagic(name); ok {
		return []editor.Help{{Signature: m.usage(), Doc: m.summary}}
	}
	return nil
}

// nameOffset returns where the name of a magic starts in the cell.
func nameOffset(code string, magic celltext.Segment) int {
	return magic.Start + strings.Index(code[magic.Start:], magic.Magic)
}

// dissect returns the cell with all but its Go blanked or, if the cursor is not
// in Go, the magic that holds it.
func (r *run) dissect(code string, cursor int) (goCode string, magic *celltext.Segment) {
	text := []byte(code)
	syntax.Blank(text)
	for _, segment := range celltext.Split(code, r.scope.Declares) {
		line := code[segment.Start:segment.End]
		if segment.Magic == "" {
			copy(text[segment.Start:], line)
			continue
		}
		if segment.Magic == "?" {
			copy(text[segment.Start:], strings.ReplaceAll(line, "?", " "))
			continue
		}
		name := nameOffset(code, segment)
		if m, _ := findMagic(segment.Magic); m.takes == takesGo {
			operand, offset := operand(segment)
			copy(text[offset:], operand)
			if cursor >= offset && cursor > name+len(m.name) {
				continue
			}
		}
		end := segment.Start + len(strings.TrimSuffix(line, "\n"))
		if name < cursor && (cursor <= end || segment.IsCellMagic()) {
			return "", &segment
		}
	}
	return string(text), nil
}

// completeMagic completes the name or an argument of the magic in which typed ends.
func (r *run) completeMagic(segment celltext.Segment, code string, cursor int) (start int, matches []editor.Match) {
	typed, name := code[:cursor], nameOffset(code, segment)
	m, _ := findMagic(segment.Magic)
	if segment.Magic[0] == '%' && cursor <= name+len(segment.Magic) {
		return name, magicNames(typed[name:])
	}
	start = max(strings.LastIndexAny(typed, " \t\n=<>\"'")+1, min(segment.Offset, cursor))
	inBody := segment.IsCellMagic() && strings.Contains(typed[name:], "\n")
	switch {
	case m.takes == takesVariable && start <= segment.Offset:
		return start, r.environmentNames(typed[start:])
	case m.takes == takesNames:
		return start, r.declaredNames(typed[start:])
	case (m.takes == takesFile || m.takes == takesFolder) && !inBody:
		if segment.Offset < cursor { // the argument may hold spaces
			argument := strings.TrimPrefix(typed[segment.Offset:], "-a ")
			start = cursor - len(strings.TrimLeft(argument, ` "'`))
		}
	case m.takes != takesCommand:
		return cursor, nil
	}
	skip, matches := r.files(typed[start:], m.takes == takesFolder)
	return start + skip, matches
}

func magicNames(prefix string) (matches []editor.Match) {
	for _, m := range magics() {
		if strings.HasPrefix(m.name, prefix) && m.run != nil {
			matches = append(matches, editor.Match{Text: m.name, Kind: "magic", Signature: m.arguments})
		}
	}
	return matches
}

func (r *run) environmentNames(prefix string) []editor.Match {
	var names []string
	for _, entry := range r.env {
		name, _, _ := strings.Cut(entry, "=")
		names = append(names, name)
	}
	return matching(names, prefix)
}

func (r *run) declaredNames(prefix string) []editor.Match {
	var names []string
	for _, v := range r.scope.Variables() {
		names = append(names, v.Name)
	}
	for _, d := range r.scope.Declarations() {
		names = append(names, d.Name)
	}
	return matching(names, prefix)
}

func matching(names []string, prefix string) (matches []editor.Match) {
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if strings.HasPrefix(name, prefix) {
			matches = append(matches, editor.Match{Text: name, Kind: "variable"})
		}
	}
	return matches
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
