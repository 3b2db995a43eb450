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
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

const celltestPackage = modules.OwnPath + "/kernel/internal/worker/celltest"

var (
	testName  = regexp.MustCompile(`^(Test|Benchmark)($|\P{Ll})`)
	coverFlag = regexp.MustCompile(`^--?(test\.)?cover(=true)?$`)
)

// test waits for the end of the cell, so that it may stand above the tests.
func (r *run) test(segment celltext.Segment) error {
	r.finally = append(r.finally, func() error { return r.runTests(celltext.Fields(segment.Text)) })
	return nil
}

// tests returns the tests and benchmarks of the cell or, if it has none, of all cells.
func (r *run) tests() []scope.Declaration {
	var all, own []scope.Declaration
	declarations := r.scope.Declarations()
	slices.SortFunc(declarations, func(a, b scope.Declaration) int { return int(a.Node.Pos() - b.Node.Pos()) })
	for _, d := range declarations {
		f, ok := d.Node.(*ast.FuncDecl)
		if !ok || !testName.MatchString(d.Name) || d.Name == "TestMain" || f.Type.Params.NumFields() != 1 {
			continue
		}
		all = append(all, d)
		if d.Start.Filename == r.cell.Name {
			own = append(own, d)
		}
	}
	if own != nil {
		return own
	}
	return all
}

// These are the Go for a run of tests, without and with -cover.
const (
	testImports = `import (§celltest "` + celltestPackage + `"; §testing "testing"; §deps "testing/internal/testdeps");`
	testMain    = `§testing.MainStart(§deps.TestDeps{}, []§testing.InternalTest{%s}, []§testing.InternalBenchmark{%s},
		nil, nil)`
	plainRun   = `§celltest.Run(` + testMain + `, %s)`
	coveredRun = `§celltest.Cover([]§celltest.Function{%s}, func() error { return ` + plainRun + ` })`
)

func (r *run) runTests(flags []string) error {
	lists := map[string]string{}
	for _, d := range r.tests() {
		kind := testName.FindStringSubmatch(d.Name)[1]
		lists[kind] += fmt.Sprintf("%scelltest.%s(%q, %s%s),", syntax.Mark, kind, d.Name, syntax.Directive(d.Start), d.Name)
	}
	if len(lists) == 0 {
		return errors.New("no cell declares a test, such as func TestSum(t *testing.T), or a benchmark")
	}
	others := slices.DeleteFunc(slices.Clone(flags), coverFlag.MatchString)
	if len(others) == len(flags) {
		return r.generated(testImports+plainRun, lists["Test"], lists["Benchmark"], quoted(flags))
	}
	return r.withCounters(func(functions string) error {
		return r.generated(testImports+coveredRun, functions, lists["Test"], lists["Benchmark"], quoted(others))
	})
}

// withCounters calls work while the notebook's functions and methods count their
// statements. It hands over the elements of the []celltest.Function that lists them.
func (r *run) withCounters(work func(functions string) error) error {
	if err := r.reload(); err != nil {
		return err
	}
	const celltest = syntax.Mark + "celltest"
	var functions string
	statements := 0
	plain := r.scope
	counting, err := plain.WithRewritten(map[string]string{celltest: celltestPackage}, func(it *syntax.Item) string {
		name := it.Names[0].Name
		if it.Kind == syntax.Method {
			name = it.Receiver() + "." + name
		}
		var lines []int
		text, from := "", it.Node.Pos()
		for _, pos := range statementStarts(it.Node) {
			at := r.fset.Position(pos)
			text += it.Slice(from, pos) + fmt.Sprintf("%s.Hit(%d);", celltest, statements+len(lines)) + syntax.Directive(at)
			from, lines = pos, append(lines, at.Line)
		}
		if lines == nil || it.Kind == syntax.Func && testName.MatchString(name) {
			return it.Text
		}
		statements += len(lines)
		functions += fmt.Sprintf("{%q, %q, %#v},", name, fmt.Sprint(it.Start.Filename, ":", it.Start.Line), lines)
		return text + it.Slice(from, it.Node.End())
	})
	if err != nil {
		return err
	}
	r.restore(counting, nil)
	defer r.restore(plain, nil)
	return work(functions)
}

// statementStarts returns, in order, the places where a counter can stand for a statement.
func statementStarts(function ast.Node) (starts []token.Pos) {
	ast.PreorderStack(function, nil, func(node ast.Node, stack []ast.Node) bool {
		if _, isStatement := node.(ast.Stmt); !isStatement {
			return true
		}
		if start := counterPlace(node, stack[len(stack)-1]); start.IsValid() {
			starts = append(starts, start)
		}
		return true
	})
	slices.Sort(starts)
	return starts
}

// counterPlace returns no place for what is only a part of its parent statement.
func counterPlace(statement, parent ast.Node) token.Pos {
	switch statement.(type) {
	case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt, *ast.BlockStmt, *ast.LabeledStmt:
		return token.NoPos
	}
	switch parent := parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		return statement.Pos()
	case *ast.CommClause:
		if statement != parent.Comm {
			return statement.Pos()
		}
	case *ast.LabeledStmt:
		switch statement.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return parent.Pos() // break and continue need the label on the statement itself
		}
		return statement.Pos() // where a goto will pass it
	}
	return token.NoPos
}

func quoted(texts []string) string {
	var list strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&list, "%q,", text)
	}
	return list.String()
}
