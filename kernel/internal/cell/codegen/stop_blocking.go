package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// blocking says where code can spend long, and so where it needs a stop test.
// A test costs little, but can keep a small function from being inlined.
type blocking struct {
	// blockers holds the functions for which mayBlock holds, and idlers those for which mayIdle does.
	blockers, idlers map[*scope.Member]bool
	// recursive holds one function of each cycle of calls.
	recursive map[*scope.Member]bool
	// finishing holds what gets time to finish after an interrupt: the statements between a Lock
	// and its Unlock, and those after a wait for a context. deferred holds what may be deferred.
	finishing, deferred region
	// costs remembers the cost of each function's body.
	costs map[*scope.Member]int
}

// promptPackages hold functions whose time does not grow with the size of any data, but for the few in isPrompt.
var promptPackages = []string{
	"cmp", "math", "math/bits", "math/cmplx", "math/rand", "math/rand/v2", "sync/atomic", "unicode", "unicode/utf8",
}

// promptMethods holds small methods by package. The hook for a Lock that has to wait tests for itself.
var promptMethods = map[string][]string{
	"sync":                   {"Lock", "RLock", "Unlock", "RUnlock"},
	"gonum.org/v1/gonum/mat": {"At", "AtVec", "Set", "SetVec", "Len", "Dims"},
}

func (g *generator) findBlocking() {
	functions := slices.DeleteFunc(slices.Clone(g.members), func(m *scope.Member) bool { return !isFunction(m) })
	graph := newCallGraph(functions)
	g.blocking = blocking{
		recursive: graph.oneOfEachCycle(), finishing: region{}, deferred: region{},
		costs: map[*scope.Member]int{},
	}
	g.blockers, g.idlers = graph.withCallers(g.mayBlock), graph.withCallers(g.mayIdle)
	g.findRegions()
}

// mayBlock reports whether n can wait, or run long outside the notebook.
func (g *generator) mayBlock(n ast.Node) bool { return find(n, g.blocks) }

// isCall reports whether n calls a function, and is no conversion or built-in.
func (g *generator) isCall(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && !g.Info.Types[call.Fun].IsType() && !g.Info.Types[call.Fun].IsBuiltin()
}

// blocks is mayBlock for one node, without its children.
func (g *generator) blocks(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		switch g.Info.TypeOf(n.X).Underlying().(type) {
		case *types.Chan, *types.Signature, *types.Interface:
			return true
		}
	case *ast.CallExpr:
		if !g.isCall(n) {
			return false
		}
		f := g.Callee(n)
		if owner := g.Owner(f); f != nil && owner != nil {
			return g.blockers[owner]
		}
		return f == nil || !isPrompt(f)
	}
	return false
}

func isPrompt(f *types.Func) bool {
	if f.Pkg() == nil || f.Pkg().Path() == "context" || slices.Contains(promptPackages, f.Pkg().Path()) {
		return !slices.Contains([]string{"Perm", "Shuffle", "Read"}, f.Name())
	}
	return f.Signature().Recv() != nil && slices.Contains(promptMethods[f.Pkg().Path()], f.Name())
}
