package syntax

import (
	"go/token"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/internal/celltext"
)

var cellStart = token.Position{Filename: "In[1]", Line: 1, Column: 1}

func TestCompleteness(t *testing.T) {
	for text, want := range map[string]string{
		"": "complete", "x := 1": "complete", "%who": "complete", "%%sh\nls\n\n": "complete",
		"for {": "incomplete\t", "f(g(1,": "incomplete\t\t", "1 +": "incomplete", "`a": "incomplete",
		"/* a": "incomplete", "%%sh\nls": "incomplete",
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
		"x := 1\n%time f()\n!ls\nx;", "package main\nimport \"a\"\nfunc (t T[K]) m() {}\nfunc() {}()",
		"l: var (a, b = 1, 2)\ngoto l",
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
