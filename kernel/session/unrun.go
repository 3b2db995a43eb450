package session

import (
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// blameUnrunCells looks for names that are missing because cells have not run. It returns
// one line of advice about them, or "", and the problems with only the first of theirs.
func (r *run) blameUnrunCells(problems syntax.Problems) (syntax.Problems, string) {
	if !slices.ContainsFunc(problems, func(p syntax.Problem) bool { return p.Undefined != "" }) {
		return problems, ""
	}
	saved, err := notebook.Read(r.notebookFile())
	if err != nil && len(r.ran) == 0 {
		return problems, "No code has run since the kernel started.\nIf other cells declare what is missing, run them first."
	}
	if err != nil {
		return problems, ""
	}
	declared := r.namesOfUnrunCells(saved)
	var kept syntax.Problems
	var names []string
	for _, p := range problems {
		if !declared[p.Undefined] {
			kept = append(kept, p)
			continue
		}
		if names == nil {
			p.Advice = "" // it would name a package
			kept = append(kept, p)
		}
		names = append(names, p.Undefined)
	}
	if names == nil {
		return problems, ""
	}
	slices.Sort(names)
	return kept, fmt.Sprintf("A cell of this notebook that has not run declares %s.\n"+
		"Run the cells above first. In JupyterLab: Run, Run All Above Selected Cell.", listOf(slices.Compact(names)))
}

// notebookFile returns the path that Jupyter gives in the kernel's environment.
func (r *run) notebookFile() string {
	var name string
	for _, entry := range r.env {
		if value, ok := strings.CutPrefix(entry, "JPY_SESSION_NAME="); ok {
			name = value
		}
	}
	if filepath.IsAbs(name) {
		return name
	}
	// It is then relative to the server's root, and the kernel starts beside the file.
	return filepath.Join(r.config.Dir, filepath.Base(name))
}

// namesOfUnrunCells returns what other cells declare that failed, or have not run
// since the kernel started or was reset.
func (r *run) namesOfUnrunCells(saved *notebook.Notebook) map[string]bool {
	done := map[string]bool{syntax.Clean(r.Code): true}
	for _, earlier := range r.ran {
		if cell := r.front.cells[earlier.Start.Filename]; cell != nil && !earlier.Failed {
			done[cell.Text] = true
		}
	}
	declared := map[string]bool{}
	for _, cell := range saved.Cells {
		text := syntax.Clean(cell.Source)
		if cell.Type != notebook.Code || done[text] {
			continue
		}
		for _, name := range declaredNames(text) {
			declared[name] = true
		}
	}
	return declared
}

// declaredNames lists what a cell declares or imports.
func declaredNames(cell string) (names []string) {
	for _, segment := range celltext.Segments(cell, nil) {
		text := segment.Text
		if segment.IsCellMagic() {
			text = segment.Body
		}
		code, err := syntax.Parse(token.NewFileSet(), text, token.Position{Filename: "cell", Line: 1, Column: 1})
		if err != nil {
			continue
		}
		for _, it := range code.Items {
			if spec, ok := it.Node.(*ast.ImportSpec); ok && spec.Name != nil {
				names = append(names, spec.Name.Name)
			} else if ok {
				names = append(names, path.Base(strings.Trim(spec.Path.Value, "\"`")))
			}
			for _, id := range it.Names {
				if it.Kind != syntax.Method {
					names = append(names, id.Name)
				}
			}
		}
	}
	return names
}
