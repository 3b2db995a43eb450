package session

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// adviseOnMissingNames returns one line for names that are missing because cells have not
// run, or "". It takes any other advice off the problems that this explains.
func (r *run) adviseOnMissingNames(problems syntax.Problems) string {
	if !slices.ContainsFunc(problems, func(p syntax.Problem) bool { return p.Undefined != "" }) {
		return ""
	}
	cells, found := r.savedCells()
	if !found && len(r.ran) == 0 {
		return "No code has run since the kernel started. If other cells declare what is missing, run them first."
	}
	declared := map[string]bool{}
	for _, text := range cells {
		if !r.front.cells.Has(text) {
			for _, name := range declaredNames(text) {
				declared[name] = true
			}
		}
	}
	var names []string
	for i, p := range problems {
		if declared[p.Undefined] {
			problems[i].Advice, names = "", append(names, p.Undefined)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("A cell of this notebook that has not run declares %s. Run the cells above this one first "+
		"(in JupyterLab: Run, Run All Above Selected Cell).", listOf(names))
}

// savedCells returns the code cells in the notebook's file, which Jupyter names in the kernel's environment.
func (r *run) savedCells() (cells []string, found bool) {
	var name string
	for _, entry := range r.env {
		if value, ok := strings.CutPrefix(entry, "JPY_SESSION_NAME="); ok {
			name = value
		}
	}
	if !filepath.IsAbs(name) { // it is then relative to the server's root, and the kernel starts beside the file
		name = filepath.Join(r.config.Dir, filepath.Base(name))
	}
	var notebook struct {
		Cells []struct {
			Type   string          `json:"cell_type"`
			Source json.RawMessage `json:"source"`
		}
	}
	data, err := os.ReadFile(name)
	if err != nil || json.Unmarshal(data, &notebook) != nil {
		return nil, false
	}
	for _, cell := range notebook.Cells {
		lines := make([]string, 1) // the source is one text, or a list of lines
		readable := json.Unmarshal(cell.Source, &lines[0]) == nil || json.Unmarshal(cell.Source, &lines) == nil
		if readable && cell.Type == "code" {
			cells = append(cells, syntax.Clean(strings.Join(lines, "")))
		}
	}
	return cells, true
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
