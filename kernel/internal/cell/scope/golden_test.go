package scope

import (
	"fmt"
	"go/token"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/internal/golden"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// describe lists a unit's members under their check names, and what its bindings do.
func describe(u *Unit) string {
	var b strings.Builder
	for _, m := range u.Members {
		fmt.Fprintf(&b, "%s %v uses %v", m.Item.Start, m.names, m.refs)
		if m.Outdated != nil {
			fmt.Fprintf(&b, " as it was: %s", m.Outdated.Message)
		}
		b.WriteString("\n")
	}
	for _, step := range u.Steps {
		for _, binding := range step.Bindings {
			verb := map[bool]string{true: "makes", false: "assigns to"}[binding.New]
			fmt.Fprintln(&b, verb, binding.Variable.checkName(), binding.Variable.Type)
		}
	}
	for _, m := range u.Dropped {
		fmt.Fprintln(&b, "drops", m.Receiver+"."+m.Name+":", m.Cause.Message)
	}
	return b.String()
}

func TestGolden(t *testing.T) {
	golden.Run(t, func() func(name, text string) string {
		s := New(token.NewFileSet())
		return func(name, text string) string {
			code, err := syntax.Parse(s.Fset(), text, token.Position{Filename: name, Line: 1, Column: 1})
			if err != nil {
				t.Fatal(err)
			}
			unit, err := s.Check(code, golden.StandardLibrary, Options{})
			if err != nil {
				return fmt.Sprintln(err)
			}
			var reached []int
			for number := range unit.Bindings {
				reached = append(reached, number)
			}
			s, _ = unit.Commit(reached)
			return describe(unit)
		}
	})
}
