package session

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/timeit"
)

// operand returns the code that a line magic or a cell magic applies to.
func operand(segment celltext.Segment) (text string, offset int) {
	if strings.HasPrefix(segment.Magic, "%%") {
		return segment.Body, segment.End
	}
	return segment.Text, segment.Offset
}

// generated runs code of the kernel's own. In it, § stands for syntax.Mark, which
// keeps its imports apart from the user's names.
func (r *run) generated(format string, args ...any) error {
	text := fmt.Sprintf(strings.ReplaceAll(format, "§", syntax.Mark), args...)
	code, err := syntax.Parse(r.fset, text, token.Position{Filename: syntax.Mark, Line: 1, Column: 1})
	if err == nil {
		_, err = r.runCode(code)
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
			return syntax.Problems{{Position: it.Start, Message: segment.Magic + " takes statements: declare this in another cell"}}
		case syntax.Var, syntax.Define:
			for _, id := range it.Names {
				if id.Name != "_" {
					body += keep + "(" + id.Name + ")\n"
				}
			}
		}
	}
	loop := func(body string) error {
		return r.generated("import (§timeit %q; §runtime \"runtime\")\nfor §loops := range §timeit.Runs { for range §loops {\n%s\n} }", timeit.Path, body)
	}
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

var testName = regexp.MustCompile(`^(Test|Benchmark)($|\P{Ll})`)

// test waits for the end of the cell, so that it may stand above the tests.
func (r *run) test(segment celltext.Segment) error {
	r.finally = append(r.finally, func() error {
		all := slices.DeleteFunc(r.scope.Declarations(), func(d scope.Declaration) bool {
			f, ok := d.Node.(*ast.FuncDecl)
			return !ok || !testName.MatchString(d.Name) || d.Name == "TestMain" || f.Type.Params.NumFields() != 1
		})
		slices.SortFunc(all, func(a, b scope.Declaration) int { return int(a.Node.Pos() - b.Node.Pos()) })
		if own := slices.DeleteFunc(slices.Clone(all), func(d scope.Declaration) bool { return d.Start.Filename != r.cell.Name }); len(own) > 0 {
			all = own
		}
		if len(all) == 0 {
			return errors.New("no cell declares a test, such as func TestSum(t *testing.T), or a benchmark")
		}
		lists := map[string]string{}
		for _, d := range all {
			kind := testName.FindStringSubmatch(d.Name)[1]
			lists[kind] += fmt.Sprintf("%scelltest.%s(%q, %s%s),", syntax.Mark, kind, d.Name, syntax.Directive(d.Start), d.Name)
		}
		return r.generated(`import (§celltest "github.com/bvtlab/bvtlab/kernel/internal/worker/celltest"; §testing "testing"; §deps "testing/internal/testdeps")
			§celltest.Run(§testing.MainStart(§deps.TestDeps{}, []§testing.InternalTest{%s}, []§testing.InternalBenchmark{%s}, nil, nil), %s)`,
			lists["Test"], lists["Benchmark"], quoted(celltext.Fields(segment.Text)))
	})
	return nil
}

func quoted(texts []string) string {
	var list strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&list, "%q,", text)
	}
	return list.String()
}
