package export

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

var update = flag.Bool("update", false, "rewrite the results in testdata")

// standardLibrary imports packages that need no fetching.
type standardLibrary struct{ types.Importer }

func (standardLibrary) Resolve([]string) error { return nil }

var packages = standardLibrary{importer.Default()}

// exported returns the program for cells that lines of -- part, or the refusal. A cell
// that says "// fails" does so before it declares a variable, and the others run to their end.
func exported(t *testing.T, texts string) string {
	notebook := scope.New(token.NewFileSet())
	var cells []Cell
	for text := range strings.SplitSeq(strings.TrimSpace(texts), "\n--\n") {
		start := token.Position{Filename: fmt.Sprintf("In[%d]", len(cells)+1), Line: 1, Column: 1}
		code, err := syntax.Parse(notebook.Fset(), text, start)
		check(t, err)
		unit, err := notebook.Check(code, packages, scope.Options{})
		check(t, err)
		cell := Cell{Text: text, Start: start, Failed: strings.Contains(text, "// fails")}
		for number := range unit.Bindings {
			if !cell.Failed {
				cell.Declared = append(cell.Declared, number)
			}
		}
		notebook, _ = unit.Commit(cell.Declared)
		cells = append(cells, cell)
	}
	program, err := Export(t.Context(), cells, packages)
	if err != nil {
		return "Refused: " + syntax.Unmark(err.Error()) + "\n"
	}
	return string(program.Source)
}

// In the files of testdata, each notebook is followed by what it exports to.
func TestGolden(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		check(t, err)
		for i := 0; i < len(archive.Files); i += 2 {
			cells, want := archive.Files[i], &archive.Files[i+1]
			got := exported(t, string(cells.Data))
			if *update {
				want.Data = []byte(got)
			} else if got != string(want.Data) {
				t.Errorf("%s: if this is right, run the test with -update:\n%s", cells.Name, got)
			}
		}
		if *update {
			check(t, os.WriteFile(file, txtar.Format(archive), 0o644))
		}
	}
}
