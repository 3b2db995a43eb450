package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// A cost is about a number of machine instructions.
const (
	// untestedCost is the most that runs between two stop tests.
	untestedCost = 1 << 24
	// unbounded is the cost of code that is not proven to be brief.
	unbounded = untestedCost + 1
	// memoryCost allows for a miss of the cache, and mathCost for a function such as Pow.
	memoryCost, mathCost = 8, 100
	// appendCost allows for a few dozen appends between two tests, since any one may copy its slice.
	appendCost = untestedCost / 40
	// smallValue is the size of the largest value that is copied in a few instructions.
	smallValue = 128
)

var sizes = types.SizesFor("gc", "amd64")

// roundCost bounds the cost of one round of a loop.
func (g *generator) roundCost(loop ast.Stmt) int {
	if s, ok := loop.(*ast.RangeStmt); ok {
		if s.Value != nil && !g.isSmall(s.Value) {
			return unbounded
		}
		return g.cost(s.Body, false)
	}
	s := loop.(*ast.ForStmt)
	return g.cost(s.Body, false) + g.cost(s.Cond, false) + g.cost(s.Post, false)
}

// cost bounds the cost of code that has no loop. In a callee, it also refuses what could move a loop's bound.
func (g *generator) cost(code ast.Node, inCallee bool) (total int) {
	if code == nil {
		return 0
	}
	for n := range ast.Preorder(code) {
		total += g.ownCost(n)
		for _, target := range scope.Assigned(n) {
			if is[*ast.StarExpr](ast.Unparen(target)) || inCallee && g.variableAt(target) != nil || !g.isSmall(target) {
				return unbounded
			}
		}
		if total >= unbounded {
			return unbounded
		}
	}
	return total
}

// ownCost leaves out n's children.
func (g *generator) ownCost(n ast.Node) int {
	brief := false
	switch n := n.(type) {
	case *ast.Ident, *ast.BasicLit, *ast.ParenExpr, *ast.KeyValueExpr, *ast.SliceExpr, *ast.ExprStmt, *ast.IncDecStmt,
		*ast.BlockStmt, *ast.IfStmt, *ast.CaseClause, *ast.ReturnStmt, *ast.DeclStmt, *ast.GenDecl:
		brief = true
	case *ast.SelectorExpr, *ast.StarExpr:
		return memoryCost
	case *ast.IndexExpr:
		if g.hasKind(n.X, types.IsString) || isSequence(g.Info.TypeOf(n.X)) {
			return memoryCost
		}
	case *ast.CallExpr:
		return g.callCost(n)
	case *ast.BinaryExpr:
		brief = g.isScalar(n.X) || g.Info.Types[n.Y].IsNil()
	case *ast.UnaryExpr:
		brief = g.isScalar(n.X) && n.Op != token.AND
	case *ast.AssignStmt:
		brief = n.Tok == token.ASSIGN || n.Tok == token.DEFINE || g.isScalar(n.Lhs[0])
	case *ast.ValueSpec:
		brief = !slices.ContainsFunc(n.Names, func(id *ast.Ident) bool { return !g.isSmall(id) })
	case *ast.SwitchStmt:
		brief = n.Tag == nil || g.isScalar(n.Tag)
	case *ast.BranchStmt:
		brief = n.Tok != token.GOTO
	case *ast.CompositeLit:
		_, isStruct := g.Info.TypeOf(n).Underlying().(*types.Struct)
		brief = isStruct && g.isSmall(n)
	}
	if brief {
		return 1
	}
	return unbounded
}

func (g *generator) callCost(call *ast.CallExpr) int {
	f := g.Callee(call)
	owner := g.Owner(f)
	switch {
	case !g.isCall(call):
		name, _ := ast.Unparen(call.Fun).(*ast.Ident)
		calls := func(builtin string) bool { return g.Info.Uses[name] == types.Universe.Lookup(builtin) }
		if calls("len") || calls("cap") || len(call.Args) > 0 && g.isScalar(call) && g.isScalar(call.Args[0]) {
			return 1
		}
		if calls("append") && !call.Ellipsis.IsValid() {
			return appendCost
		}
	case f == nil || f.Pkg() == nil || slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return !g.isSmall(e) }):
	case f.Pkg().Path() == "math/bits" || f.Pkg().Path() == "math" && f.Name() != "Jn" && f.Name() != "Yn":
		return mathCost
	case owner != nil && !g.escapes[f]:
		if g.costs[owner] == 0 {
			g.costs[owner] = unbounded // which is right if the body leads back here
			g.costs[owner] = g.cost(owner.Item.Node.(*ast.FuncDecl).Body, true)
		}
		return g.costs[owner]
	}
	return unbounded
}

func (g *generator) hasKind(e ast.Expr, kinds types.BasicInfo) bool {
	basic, ok := g.Info.TypeOf(e).Underlying().(*types.Basic)
	return ok && basic.Info()&kinds != 0
}

func (g *generator) isScalar(e ast.Expr) bool { return g.hasKind(e, types.IsNumeric|types.IsBoolean) }

func isSequence(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Slice, *types.Array, *types.Pointer:
		return true
	}
	return false
}

func (g *generator) isSmall(e ast.Expr) bool {
	t := g.Info.TypeOf(e)
	if t == nil { // the blank identifier
		return true
	}
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return !scope.Holds(t, isTypeParameter) && sizes.Sizeof(t) <= smallValue
	case *types.Interface, *types.Tuple:
		return false
	}
	return true
}
