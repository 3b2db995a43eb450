package scope

import (
	"fmt"
	"go/token"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/internal/golden"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

func TestATimelineGivesBackWhatNamesMeant(t *testing.T) {
	cells := []string{
		"x%d := 1", "func x%d() {}", "type x%d int", "type x%d string", "const x%d = 2",
		"func (x%d) M() {}", "func (x%d) N() {}", `import x%d "errors"`,
	}
	names := func(s *Scope) []any { return []any{s.decls, s.variables, s.methods, s.imports, s.imported, s.lost} }
	for seed := range uint64(20) {
		random, fset := rand.New(rand.NewPCG(seed, 0)), token.NewFileSet()
		var timeline Timeline
		var want []*Scope
		for s := New(fset); len(want) < 40; {
			timeline.Add(s)
			want = append(want, s)
			number := random.IntN(4)
			switch name := fmt.Sprint("x", number); random.IntN(6) {
			case 0:
				s, _ = s.Without([]string{name})
			case 1:
				s = s.Losing([]string{name})
			default:
				text := fmt.Sprintf(cells[random.IntN(len(cells))], number)
				code, err := syntax.Parse(fset, text, token.Position{Filename: "cell", Line: 1, Column: 1})
				if err != nil {
					t.Fatal(err)
				}
				if unit, err := s.Check(code, golden.StandardLibrary, Options{}); err == nil { // a method may lack its type
					s, _ = unit.Commit([]int{0}[:len(unit.Bindings)])
				}
			}
		}
		var got []*Scope
		for _, s := range timeline.All() {
			got = append(got, s)
		}
		for i := range want {
			if !reflect.DeepEqual(names(got[i]), names(want[i])) {
				t.Fatalf("seed %d: scope %d is %v, want %v", seed, i, names(got[i]), names(want[i]))
			}
		}
	}
}
