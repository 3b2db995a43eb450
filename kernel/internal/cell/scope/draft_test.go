package scope

import (
	"go/token"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/internal/golden"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

func TestDraftLeavesNoTrace(t *testing.T) {
	fset := token.NewFileSet()
	check := func(s *Scope, text string) *Unit {
		code, err := syntax.Parse(fset, text, token.Position{Filename: "cell", Line: 1, Column: 1})
		if err != nil {
			t.Fatal(err)
		}
		unit, err := s.Check(code, golden.StandardLibrary, Options{})
		if err != nil {
			t.Fatal(err)
		}
		return unit
	}
	s, _ := check(New(fset), "type T int\nn := 1\nfunc (T) M() int { return n }").Commit([]int{0})
	state := func() [6]any {
		files := 0
		for range fset.Iterate {
			files++
		}
		return [6]any{files, s.last, len(s.numbered), len(s.frozen), len(s.typeNames), s.Pins(s.variables["n"])}
	}
	before := state()
	draft, discard := s.Draft()
	check(draft, "type T string\nvar v T")
	discard()
	if state() != before {
		t.Errorf("the notebook went from %v to %v", before, state())
	}
}
