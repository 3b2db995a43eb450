package syntax

import (
	"go/token"
	"strings"
	"testing"
)

func FuzzMend(f *testing.F) {
	const cell = "import \"os\"\nfunc (p *T) f(a []int) {\n\tfor i := 0; i < len(a); i++ {\n" +
		"\t\tswitch x := m[i]; {\n\t\tcase x.ok:\n\t\t\tdefer g(T{A: `é`})\n\t\t}\n\t}\n}\nx := = 1\n)\ny.z"
	for cursor := range len(cell) + 1 {
		f.Add(cell, cursor)
		f.Add(cell[:cursor], cursor)
	}
	f.Fuzz(func(t *testing.T, text string, cursor int) {
		if cursor < 0 || cursor > len(text) {
			return
		}
		mended := Mend(text, cursor)
		if _, err := Parse(token.NewFileSet(), mended, cellStart); err != nil && strings.HasPrefix(cell, text) {
			t.Errorf("%q at %d becomes %q: %v", text, cursor, mended, err)
		}
		for i := range cursor {
			if c := mended[i]; c != text[i] && c != ' ' && c != '{' && c != '}' {
				t.Fatalf("%q at %d becomes %q, which differs at %d", text, cursor, mended, i)
			}
		}
	})
}
