// Package style holds the rules of layout that no linter checks.
package style

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// denseLines returns a complaint for each line of a file that does two things.
func denseLines(name string, text any) ([]string, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var complaints []string
	line := func(p token.Pos) int { return fset.PositionFor(p, false).Line }
	complain := func(n ast.Node, rule string) {
		complaints = append(complaints, fmt.Sprintf("%s:%d: %s", name, line(n.Pos()), rule))
	}
	checkHeader := func(init ast.Stmt) {
		assignment, ok := init.(*ast.AssignStmt)
		if init != nil && (!ok || assignment.Tok != token.DEFINE) {
			complain(init, "a header may declare, and do no other work")
		}
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.IfStmt:
			checkHeader(node.Init)
		case *ast.SwitchStmt:
			checkHeader(node.Init)
		case *ast.BlockStmt:
			if len(node.List) > 1 && line(node.Lbrace) == line(node.Rbrace) {
				complain(node, "one statement a line")
			}
		}
	}
	return complaints, nil
}

func TestDenseLinesAreFound(t *testing.T) {
	got, err := denseLines("p.go", "package p\nfunc f() { a(); b() }\nfunc g() {\nif x = 1; y {}\nif x := 1; y {}\n}")
	want := []string{"p.go:2: one statement a line", "p.go:4: a header may declare, and do no other work"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNoDenseLines(t *testing.T) {
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go"):
			return nil
		}
		complaints, err := denseLines(path, nil)
		for _, complaint := range complaints {
			t.Error(complaint)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
