package session

import (
	"errors"
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

const celltestPackage = modules.OwnPath + "/kernel/internal/worker/celltest"

var testName = regexp.MustCompile(`^(Test|Benchmark)($|\P{Ll})`)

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

const testMain = `import (§celltest %q; §testing "testing"; §deps "testing/internal/testdeps")
§celltest.Run(
	§testing.MainStart(§deps.TestDeps{}, []§testing.InternalTest{%s}, []§testing.InternalBenchmark{%s}, nil, nil),
	%s)`

func (r *run) runTests(flags []string) error {
	lists := map[string]string{}
	for _, d := range r.tests() {
		kind := testName.FindStringSubmatch(d.Name)[1]
		lists[kind] += fmt.Sprintf("%scelltest.%s(%q, %s%s),", syntax.Mark, kind, d.Name, syntax.Directive(d.Start), d.Name)
	}
	if len(lists) == 0 {
		return errors.New("no cell declares a test, such as func TestSum(t *testing.T), or a benchmark")
	}
	return r.generated(testMain, celltestPackage, lists["Test"], lists["Benchmark"], quoted(flags))
}

func quoted(texts []string) string {
	var list strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&list, "%q,", text)
	}
	return list.String()
}
