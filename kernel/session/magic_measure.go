package session

import (
	"errors"
	"fmt"
	"go/token"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/timeit"
)

// operand returns the code that a line magic or a cell magic applies to.
func operand(segment celltext.Segment) (text string, offset int) {
	if segment.IsCellMagic() {
		return segment.Body, segment.End
	}
	return segment.Text, segment.Offset
}

// generated runs code of the kernel's own. In it, § stands for syntax.Mark, which
// keeps its imports apart from the user's names.
func (r *run) generated(format string, args ...any) error {
	text := fmt.Sprintf(strings.ReplaceAll(format, "§", syntax.Mark), args...)
	code, err := syntax.Parse(r.fset, text, token.Position{Filename: syntax.Generated, Line: 1, Column: 1})
	if err == nil {
		_, err = r.runCode(code, nil)
	}
	return err
}

func (r *run) time(segment celltext.Segment) error {
	o, err := r.goCode(operand(segment))
	if err == nil {
		r.front.printf("Wall time: %s, CPU time: %s\n", timeit.Seconds(o.Wall.Seconds()), timeit.Seconds(o.CPU.Seconds()))
	}
	return err
}

const timeitLoop = `import (§timeit %q; §runtime "runtime")
for §loops := range §timeit.Runs { for range §loops {
%s
} }`

func (r *run) timeit(segment celltext.Segment) error {
	text, offset := operand(segment)
	start := r.cell.Position(offset)
	code, err := syntax.Parse(r.fset, text, start)
	if err != nil {
		return err
	}
	// Values are kept alive, or the compiler would drop the work that makes them.
	const keep = syntax.Mark + "runtime.KeepAlive"
	body := syntax.Directive(start) + text + "\n"
	for _, it := range code.Items {
		switch it.Kind {
		case syntax.Import, syntax.Func, syntax.Method:
			message := segment.Magic + " takes statements: declare this in another cell"
			return syntax.Problems{{Position: it.Start, Message: message}}
		case syntax.Var, syntax.Define:
			for _, id := range it.Names {
				if id.Name != "_" {
					body += keep + "(" + id.Name + ")\n"
				}
			}
		}
	}
	loop := func(body string) error { return r.generated(timeitLoop, timeit.Path, body) }
	if last := code.Last; last != nil {
		expression := syntax.Directive(last.Start) + last.Text
		from := last.Start.Offset - start.Offset + len(syntax.Directive(start))
		err := loop(body[:from] + keep + "(" + expression + ")" + body[from+len(last.Text):])
		if _, rejected := errors.AsType[syntax.Problems](err); !rejected {
			return err
		}
	}
	return loop(body) // the last call has no result, or several
}
