package codegen

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// blocking says where code can spend long, and so where it needs a flag test.
// A test costs little, but can keep a small function from being inlined.
type blocking struct {
	// blocks holds the functions that can wait, and slow those that can compute for long.
	blocks, slow, recursive map[*scope.Member]bool
}

// promptPackages hold functions that return soon.
var promptPackages = []string{
	"bytes", "cmp", "errors", "maps", "math", "reflect", "slices", "sort", "strconv", "strings", "sync/atomic", "unicode",
	"gonum.org/v1/gonum/floats", "gonum.org/v1/gonum/stat/distuv",
}

// promptMethods are small, or take a lock that stopping would leave held.
var promptMethods = []string{"Lock", "RLock", "Unlock", "RUnlock", "At", "AtVec", "Set", "SetVec", "Len", "Dims"}

func (g *generator) findBlocking() {
	g.blocks, g.slow, g.recursive = map[*scope.Member]bool{}, map[*scope.Member]bool{}, map[*scope.Member]bool{}
	functions := slices.DeleteFunc(slices.Clone(g.members), func(m *scope.Member) bool {
		return m.Item.Kind != syntax.Func && m.Item.Kind != syntax.Method
	})
	callers := map[*scope.Member][]*scope.Member{}
	for _, m := range functions {
		for _, used := range m.Uses {
			callers[used] = append(callers[used], m)
		}
	}
	// spread gives a property to the functions that have it, and to their callers.
	spread := func(property map[*scope.Member]bool, has func(*scope.Member) bool) {
		found := slices.DeleteFunc(slices.Clone(functions), func(m *scope.Member) bool { return !has(m) })
		for ; len(found) > 0; found = found[1:] {
			if m := found[0]; !property[m] {
				property[m], found = true, append(found, callers[m]...)
			}
		}
	}
	// One test in each cycle of calls is enough: where a search meets its own path.
	onPath, done := map[*scope.Member]bool{}, map[*scope.Member]bool{}
	var search func(*scope.Member)
	search = func(m *scope.Member) {
		g.recursive[m] = g.recursive[m] || onPath[m]
		if done[m] {
			return
		}
		done[m], onPath[m] = true, true
		for _, caller := range callers[m] {
			search(caller)
		}
		onPath[m] = false
	}
	for _, m := range functions {
		search(m)
	}
	// A call through a value may close a cycle too, if a value can lead back to it.
	held := slices.DeleteFunc(slices.Clone(functions), func(m *scope.Member) bool {
		return m.Item.Kind == syntax.Func && !g.usedAsValue[g.Object(m)]
	})
	for _, m := range scope.Reach(held, false) {
		g.recursive[m] = g.recursive[m] || find(m.Item.Node, g.callsThroughValue)
	}
	spread(g.blocks, func(m *scope.Member) bool { return g.mayBlock(m.Item.Node) })
	spread(g.slow, func(m *scope.Member) bool {
		return g.recursive[m] || find(m.Item.Node, isLoop) || find(m.Item.Node, g.takesLong)
	})
}

// find reports whether match holds for code that runs as part of n.
func find(n ast.Node, match func(ast.Node) bool) (found bool) {
	ast.Inspect(n, func(n ast.Node) bool {
		_, literal := n.(*ast.FuncLit)
		found = found || n != nil && match(n)
		return !found && !literal
	})
	return found
}

// mayBlock reports whether any of nodes can wait, or run long outside the notebook.
func (g *generator) mayBlock(nodes ...ast.Node) bool {
	return slices.ContainsFunc(nodes, func(n ast.Node) bool { return n != nil && find(n, g.waits) })
}

func (g *generator) waits(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		return !g.rangesOverData(n) && !isInteger(g.Info.TypeOf(n.X))
	case *ast.CallExpr:
		if fun := g.Info.Types[n.Fun]; fun.IsType() || fun.IsBuiltin() {
			return false
		}
		f := g.Callee(n)
		if owner := g.Owner(f); f != nil && owner != nil {
			return g.blocks[owner]
		}
		return f == nil || !isPrompt(f)
	}
	return false
}

func isPrompt(f *types.Func) bool {
	if f.Pkg() == nil || f.Signature().Recv() != nil && slices.Contains(promptMethods, f.Name()) {
		return true
	}
	return slices.ContainsFunc(promptPackages, func(path string) bool {
		return f.Pkg().Path() == path || strings.HasPrefix(f.Pkg().Path(), path+"/")
	})
}

// mayRecur reports whether a literal calls a function value, which may be itself.
func (g *generator) mayRecur(lit *ast.FuncLit) bool {
	self := g.Info.TypeOf(lit)
	return find(lit.Body, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && g.Callee(call) == nil && g.Info.Types[call.Fun].IsValue() && types.Identical(g.Info.TypeOf(call.Fun).Underlying(), self)
	})
}

// callsThroughValue reports whether n calls a function value or an interface's method.
func (g *generator) callsThroughValue(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok || !g.Info.Types[call.Fun].IsValue() {
		return false
	}
	f := g.Callee(call)
	return f == nil || f.Signature().Recv() != nil && types.IsInterface(f.Signature().Recv().Type())
}

// usesFunction reports whether n mentions a notebook function or method.
func (g *generator) usesFunction(n ast.Node) bool {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok && g.Owner(g.FuncAt(id)) != nil {
			return true
		}
	}
	return false
}

// takesLong reports whether n is a call or a wait that can take more than a moment.
func (g *generator) takesLong(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return g.waits(n)
	}
	switch f := g.Callee(call); {
	case f == nil || f.Pkg() == nil:
		return g.waits(n)
	case g.Owner(f) != nil:
		return g.blocks[g.Owner(f)] || g.slow[g.Owner(f)]
	default:
		return !strings.HasPrefix(f.Pkg().Path(), "math") || f.Pkg().Path() == "math/big"
	}
}

// rangesOverData reports whether memory bounds the number of rounds.
func (g *generator) rangesOverData(s *ast.RangeStmt) bool {
	tv := g.Info.Types[s.X]
	switch t := tv.Type.Underlying().(type) {
	case *types.Slice, *types.Array, *types.Map, *types.Pointer:
		return true
	case *types.Basic:
		return t.Info()&types.IsString != 0 || tv.Value != nil && constant.Compare(tv.Value, token.LEQ, constant.MakeInt64(shortLoop))
	}
	return false
}

func isInteger(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}
