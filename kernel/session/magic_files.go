package session

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/internal/grid"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// cellEdits are the changes that magics make to the text of their cell.
type cellEdits struct {
	// lines holds what replaces the line of a magic, by its offset.
	lines  map[int]string
	format bool
}

func (e *cellEdits) replace(magic celltext.Segment, text string) {
	if e.lines == nil {
		e.lines = map[int]string{}
	}
	e.lines[magic.Start] = text
}

func (r *run) format(segment celltext.Segment) error {
	r.edits.replace(segment, "")
	r.edits.format = true
	return nil
}

// rewriteCell hands the front end the cell's new text. It waits until the cell
// has run, since JupyterLab takes it only from a cell that succeeds.
func (r *run) rewriteCell() (err error) {
	if r.edits.lines == nil || r.Rewrite == nil {
		return nil
	}
	var text string
	for _, segment := range celltext.Split(r.cell.Text, r.scope.Declares) {
		line, replaced := r.edits.lines[segment.Start]
		if !replaced {
			line = r.cell.Text[segment.Start:segment.End] + segment.Body
		}
		text += line
	}
	if r.edits.format {
		text, err = r.formatted(text)
	}
	if err == nil {
		r.Rewrite(text)
	}
	return err
}

// formatted lays out the Go of a cell, and leaves its magics and the blank lines
// next to them.
func (r *run) formatted(cell string) (text string, err error) {
	segments := celltext.Split(cell, r.scope.Declares)
	for i, segment := range segments {
		if segment.Magic != "" {
			text += cell[segment.Start:segment.End]
		}
		m, _ := findMagic(segment.Magic)
		code := segment.Body
		switch {
		case segment.Magic == "":
			code = segment.Text
		case !segment.IsCellMagic():
			continue
		case m.takes != takesGo:
			return text + segment.Body, nil
		}
		tidy, err := celltext.Format(code)
		if err != nil {
			return "", fmt.Errorf("the cell has run, but cannot be formatted: %w", err)
		}
		lines := strings.Split(strings.TrimRight(code, " \t"), "\n")
		isBlank := func(i int) bool { return len(lines) > 1 && strings.TrimSpace(lines[i]) == "" }
		if i > 0 && isBlank(0) {
			text += "\n"
		}
		if tidy != "" {
			text += tidy + "\n"
		}
		if tidy != "" && isBlank(len(lines)-2) {
			text += "\n"
		}
	}
	return strings.TrimRight(text, "\n"), nil
}

func isNotebook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

func (r *run) loadFile(segment celltext.Segment) error {
	path, err := r.includedPath(segment)
	if err != nil {
		return err
	}
	if isNotebook(path) {
		return errors.New("%load takes a file of Go; for a notebook, use %run")
	}
	text, err := readCode(path)
	if err != nil {
		return err
	}
	r.edits.replace(segment, "// %load "+segment.Text+"\n\n"+strings.TrimRight(text, "\n")+"\n")
	return r.include(path, "", text)
}

func (r *run) runFile(segment celltext.Segment) error {
	path, err := r.includedPath(segment)
	if err != nil {
		return err
	}
	if isNotebook(path) {
		return r.runNotebook(path)
	}
	text, err := readCode(path)
	if err != nil {
		return err
	}
	return r.include(path, "", text)
}

func (r *run) runNotebook(path string) error {
	nb, err := notebook.Read(path)
	if err != nil {
		return err
	}
	for i, cell := range nb.Cells {
		if cell.Type != notebook.Code || cell.HasTag("skip-execution") {
			continue
		}
		err := r.include(path, fmt.Sprintf("[%d]", i+1), syntax.Clean(cell.Source))
		if err != nil && (!cell.HasTag("raises-exception") || r.ctx.Err() != nil) {
			r.front.warn(fmt.Sprintf("%%run stopped at cell %d of %s.", i+1, filepath.Base(path)))
			return err
		}
	}
	return nil
}

// includedPath returns the file that a magic names, unless that is running already.
func (r *run) includedPath(segment celltext.Segment) (string, error) {
	path, err := r.path(segment.Text)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	isSame := func(other string) bool {
		otherInfo, err := os.Stat(other)
		return err == nil && os.SameFile(info, otherInfo)
	}
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a file", path)
	case info.Size() > syntax.MaxCell && !isNotebook(path):
		return "", fmt.Errorf("%s is larger than %d MB, the limit for a cell", path, syntax.MaxCell>>20)
	case slices.ContainsFunc(r.including, isSame):
		return "", fmt.Errorf("%s runs itself, and so would never end", path)
	}
	return path, nil
}

func readCode(path string) (string, error) {
	data, err := os.ReadFile(path)
	return syntax.Clean(string(data)), err
}

// nameMender keeps a file's name from upsetting the line directive that it is put in.
var nameMender = strings.NewReplacer(":", "_", "*", "_", `\`, "_")

// include runs text as a cell of its own, named after the request's cell, the file
// and the part of the file.
func (r *run) include(path, part, text string) error {
	name := r.cell.Name + " " + nameMender.Replace(grid.OneLine(filepath.Base(path), 100)) + part
	inner := &run{Session: r.Session, Request: r.Request, ctx: r.ctx, cell: r.front.addNamedCell(name, text)}
	inner.Rewrite = nil
	inner.including = append(slices.Clip(r.including), path)
	return inner.runCell()
}
