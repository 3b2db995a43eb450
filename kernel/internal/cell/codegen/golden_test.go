package codegen

import (
	"fmt"
	"go/build"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/internal/golden"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

var padding = regexp.MustCompile(`_{100,}`)

// A notebook takes cells as far as generated Go, as if each then ran to its end.
type notebook struct {
	scope   *scope.Scope
	history *History
}

func newNotebook() *notebook {
	return &notebook{scope.New(token.NewFileSet()), NewHistory(noLocalPackages{})}
}

type noLocalPackages struct{}

func (noLocalPackages) IsLocal(string) bool       { return false }
func (noLocalPackages) Recovers(*types.Func) bool { return false }

func (n *notebook) run(name, text string) (*Program, error) {
	code, err := syntax.Parse(n.scope.Fset(), text, token.Position{Filename: name, Line: 1, Column: 1})
	if err != nil {
		return nil, err
	}
	unit, err := n.scope.Check(code, golden.StandardLibrary, scope.Options{Stored: n.history.Affected})
	if err != nil {
		return nil, err
	}
	var reached []int
	for number := range unit.Bindings {
		reached = append(reached, number)
	}
	program := n.history.Generate(unit, "Run")
	n.scope, _ = unit.Commit(reached)
	program.Ran(reached)
	return program, nil
}

// generate returns the Go that a cell becomes, or its errors.
func (n *notebook) generate(name, text string) string {
	switch program, err := n.run(name, text); {
	case err != nil:
		return fmt.Sprintln(err)
	case program.Source == nil:
		return "nothing to run\n"
	default:
		return padding.ReplaceAllString(string(program.Source), "_…")
	}
}

func TestGolden(t *testing.T) {
	golden.Run(t, func() func(name, text string) string { return newNotebook().generate })
}

// Whatever the programs in Go's own tests do, the code that is stored of them must compile alone.
func TestStoredCodeOfTheGoDistributionCompiles(t *testing.T) {
	if os.Getenv("BVTLAB_LONG_TESTS") == "" {
		t.Skip("set BVTLAB_LONG_TESTS=1")
	}
	general, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "test", "*.go"))
	generic, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "test", "typeparam", "*.go"))
	stored, broken := 0, 0
	for _, file := range append(general, generic...) {
		text, err := os.ReadFile(file)
		if err != nil || !strings.HasPrefix(string(text), "// run\n") {
			continue
		}
		n := newNotebook()
		if _, err := n.run(filepath.Base(file), string(text)); err != nil {
			continue
		}
		n.history.Review()
		program, err := n.run("next", "")
		if err != nil {
			t.Fatal(file, err)
		}
		stored, broken = stored+len(n.history.slots), broken+len(program.g.Broken)
		for _, problem := range program.g.Broken {
			t.Log(filepath.Base(file), problem.Position, problem.Message)
		}
	}
	if stored == 0 || broken > 0 {
		t.Errorf("%d of %d pieces do not compile", broken, stored)
	}
}
