package syntax

import (
	"fmt"
	"go/token"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/internal/golden"
)

var kindNames = map[Kind]string{
	Import: "import", Type: "type", Const: "const", Func: "func", Method: "method",
	Var: "var", Define: "define", Statement: "statement",
}

// describe lists a cell's items with the names that they declare and use, or its error.
func describe(name, text string) string {
	code, err := Parse(token.NewFileSet(), text, token.Position{Filename: name, Line: 1, Column: 1})
	if err != nil {
		return fmt.Sprintln(err)
	}
	var b strings.Builder
	for _, it := range code.Items {
		var refs []string
		for _, ref := range it.Refs {
			refs = append(refs, ref.Name)
		}
		fmt.Fprintln(&b, strings.TrimSpace(fmt.Sprintln(it.Start, kindNames[it.Kind], it.Names, "uses", refs, it.Doc)))
	}
	fmt.Fprintf(&b, "program %v, result %v, quiet %v\n", code.Program, code.Last != nil, code.Quiet)
	return b.String()
}

func TestGolden(t *testing.T) {
	golden.Run(t, func() func(name, text string) string { return describe })
}
