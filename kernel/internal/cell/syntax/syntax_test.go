package syntax

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/internal/celltext"
)

var cellStart = token.Position{Filename: "In[1]", Line: 1, Column: 1}

func TestParseFindsItemsAndFreeNames(t *testing.T) {
	code, err := Parse(token.NewFileSet(), `import ("a"; b "c")
func(p int) { q := p + r }(s); type t[K any] struct{ f K; u }
// Doc.
func (v *t[K]) m() { v.f = w{x: y.Z} }
var (i, j = i, k)
for n := 0; n < o; n++ {}`, cellStart)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, it := range code.Items {
		var refs []string
		for _, ref := range it.Refs {
			refs = append(refs, ref.Name)
		}
		got = append(got, fmt.Sprint(it.Kind, " ", it.Start, refs, it.Doc))
	}
	want := []string{
		fmt.Sprint(Import, " In[1]:1:9 []"), fmt.Sprint(Import, " In[1]:1:14 []"),
		fmt.Sprint(Statement, " In[1]:2:1 [int r s]"), fmt.Sprint(Type, " In[1]:2:37 [any u]"),
		fmt.Sprint(Method, " In[1]:4:1 [t w x y]// Doc."), fmt.Sprint(Var, " In[1]:5:6 [i k]"), fmt.Sprint(Statement, " In[1]:6:1 [o]"),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestCompleteness(t *testing.T) {
	for text, want := range map[string]string{
		"": "complete", "x := 1": "complete", "%who": "complete", "%%sh\nls\n\n": "complete",
		"for {": "incomplete\t", "f(g(1,": "incomplete\t\t", "1 +": "incomplete", "`a": "incomplete", "/* a": "incomplete", "%%sh\nls": "incomplete",
		"x := )": "invalid", `f("a`: "invalid", "1 2": "invalid",
	} {
		if status, indent := Completeness(text); status+indent != want {
			t.Errorf("%q is %q, want %q", text, status+indent, want)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	_, err := Parse(token.NewFileSet(), strings.Repeat("(", 1e5)+"1"+strings.Repeat(")", 1e5), cellStart)
	if err == nil || !strings.Contains(err.Error(), "nested") {
		t.Errorf("got %v", err)
	}
}

// FuzzCell checks that any text splits without a panic, into items that are where
// they say they are.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{
		"x := 1\n%time f()\n!ls\nx;", "package main\nimport \"a\"\nfunc (t T[K]) m() {}\nfunc() {}()", "l: var (a, b = 1, 2)\ngoto l",
		"type ( a int; b = a )\nconst ( c = iota; d )\n%% -n 1\nif x := 1; x > 0 {}", "%%sh\n`", "//line a:1\nx?",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Completeness(text)
		cell := Cell{Name: "In[1]", Text: text}
		for _, s := range celltext.Segments(text, nil) {
			celltext.Fields(s.Text)
			fset := token.NewFileSet()
			code, err := Parse(fset, s.Text, cell.Position(s.Offset))
			if err != nil {
				continue
			}
			for _, it := range code.Items {
				if !strings.HasPrefix(s.Text[it.Start.Offset-s.Offset:], it.Text) {
					t.Errorf("%q is not at %v", it.Text, it.Start)
				}
				if it.Slice(it.Node.Pos(), it.Node.End()) == "" {
					t.Errorf("%q has an empty node", it.Text)
				}
				_, _ = it.Copy(fset).Split(fset)
			}
		}
	})
}
