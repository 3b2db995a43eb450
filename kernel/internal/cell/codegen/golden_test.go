package codegen

import (
	"bytes"
	flags "flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

var update = flags.Bool("update", false, "rewrite the results in testdata")

var padding = regexp.MustCompile(`_{100,}`)

// resultSuffix ends the name of the section that follows each cell.
const resultSuffix = " gives"

// standardLibrary imports packages that need no fetching.
type standardLibrary struct{ types.Importer }

func (standardLibrary) Resolve([]string) error { return nil }

var packages = standardLibrary{importer.Default()}

// A notebook takes cells as far as generated Go, as if each then ran to its end.
type notebook struct {
	scope   *scope.Scope
	history *History
}

// generate returns the Go that a cell becomes, or its errors.
func (n *notebook) generate(name, text string) string {
	code, err := syntax.Parse(n.scope.Fset(), text, token.Position{Filename: name, Line: 1, Column: 1})
	if err != nil {
		return fmt.Sprintln(err)
	}
	unit, err := n.scope.Check(code, packages, scope.Options{Stored: n.history.Affected})
	if err != nil {
		return fmt.Sprintln(err)
	}
	var reached []int
	for number := range unit.Bindings {
		reached = append(reached, number)
	}
	program := n.history.Generate(unit, "Run")
	n.scope, _ = unit.Commit(reached)
	program.Ran(reached)
	if program.Source == nil {
		return "nothing to run\n"
	}
	return padding.ReplaceAllString(string(program.Source), "_…")
}

// Each file in testdata is a notebook, with what each cell gives under it.
func TestGolden(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { checkGolden(t, file) })
	}
}

func checkGolden(t *testing.T, file string) {
	want, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	n := notebook{scope.New(token.NewFileSet()), NewHistory(func(string) bool { return false })}
	got := &txtar.Archive{Comment: want.Comment}
	for _, cell := range want.Files {
		if !strings.HasSuffix(cell.Name, resultSuffix) {
			result := txtar.File{Name: cell.Name + resultSuffix, Data: []byte(n.generate(cell.Name, string(cell.Data)))}
			got.Files = append(got.Files, cell, result)
		}
	}
	if *update {
		if err := os.WriteFile(file, txtar.Format(got), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(txtar.Format(got), txtar.Format(want)) {
		t.Errorf("if this is right, run the test with -update:\n%s", txtar.Format(got))
	}
}
