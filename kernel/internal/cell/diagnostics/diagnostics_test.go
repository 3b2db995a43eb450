package diagnostics

import (
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

func TestStackShowsTheUsersNamesAndLines(t *testing.T) {
	cells := Cells{}
	cells.Add(1, "func f() {\n\tg()\n}")
	got := cells.Stack([]control.Frame{
		{Function: "runtime.gopanic", File: "panic.go", Line: 1},
		{Function: "main.(*boxʹ03).ʹsize", File: "In[1]", Line: 2},
		{Function: "main.(*box).size", File: syntax.Generated, Line: 1},
		{Function: "sort.Slice", File: "/go/src/sort/slice.go", Line: 9},
		{Function: "main.f.func1", File: "In[1]", Line: 1},
		{Function: "main.cell", File: "In[1]", Line: 3},
	})
	want := []string{
		"In[1]:2:2 in (*box).size", "    2 | \tg()",
		"slice.go:9 in sort.Slice",
		"In[1]:1:1 in a function literal in f", "    1 | func f() {",
		"In[1]:3:1", "    3 | }",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
