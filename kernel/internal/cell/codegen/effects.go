package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// effects says who can reach and change the package variables.
type effects struct {
	// shared and captured are this program's part of the History's.
	shared, captured map[*scope.Variable]bool
	// usedAsValue holds the functions and variables that are not only called.
	usedAsValue map[types.Object]bool
	// cached holds the variables that the steps have local copies of.
	cached map[*scope.Variable]bool
	// jumps says that the steps have a goto.
	jumps bool

	blocking
}

// variableAt returns the package variable that e is, or nil.
func (g *generator) variableAt(e ast.Expr) *scope.Variable {
	id, _ := ast.Unparen(e).(*ast.Ident)
	return g.VariableOf(g.Info.Uses[id])
}

func (g *generator) findEffects() {
	g.shared, g.captured, g.usedAsValue = map[*scope.Variable]bool{}, map[*scope.Variable]bool{}, map[types.Object]bool{}
	var lasting []*scope.Member
	for _, m := range g.members {
		if m.Variable != nil {
			continue
		}
		if m.Item.Kind == syntax.Method {
			lasting = append(lasting, m)
		}
		ast.PreorderStack(m.Item.Node, nil, func(n ast.Node, stack []ast.Node) bool {
			lasting = append(lasting, g.noteEffects(m, n, stack)...)
			return true
		})
	}
	// Code that can run after the cell can reach all that it uses.
	seen := map[*scope.Member]bool{}
	for ; len(lasting) > 0; lasting = lasting[1:] {
		m := lasting[0]
		if seen[m] || m.Item.Kind != syntax.Func && m.Item.Kind != syntax.Method {
			continue
		}
		seen[m], lasting = true, append(lasting, m.Uses...)
		for _, ref := range m.Item.Refs {
			if v := g.variableAt(ref.Ident); v != nil {
				g.captured[v] = true
			}
		}
	}
	g.findBlocking()
}

// noteEffects looks at one node of m, and returns any member that it lets run
// after the cell.
func (g *generator) noteEffects(m *scope.Member, n ast.Node, stack []ast.Node) (lasting []*scope.Member) {
	within := func(match func(ast.Node) bool) bool { return slices.ContainsFunc(stack, match) }
	isLiteral := func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok }
	inFunction := func() bool { return m.Item.Kind == syntax.Func || m.Item.Kind == syntax.Method || within(isLiteral) }

	for _, target := range assigned(n) {
		if v := g.variableAt(target); v != nil && inFunction() {
			g.shared[v] = true
		}
	}
	if v := g.addressed(n); v != nil {
		g.shared[v], g.captured[v] = true, true
	}
	switch n := n.(type) {
	case *ast.BranchStmt:
		g.jumps = g.jumps || n.Tok == token.GOTO && !inFunction()
	case *ast.Ident:
		obj := g.Info.Uses[n]
		if obj == nil {
			break
		}
		if call, ok := stack[len(stack)-1].(*ast.CallExpr); !ok || call.Fun != n {
			g.usedAsValue[obj] = true
		}
		owner := g.Owner(obj)
		if owner == nil {
			break
		}
		later := within(func(n ast.Node) bool { _, starts := n.(*ast.GoStmt); return starts || isLiteral(n) })
		if v := g.VariableOf(obj); v != nil && later {
			g.captured[v] = true
		} else if later || g.usedAsValue[obj] {
			lasting = append(lasting, owner)
		}
	}
	return lasting
}

// addressed returns the package variable whose address n takes, or nil.
func (g *generator) addressed(n ast.Node) *scope.Variable {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return g.holder(n.X)
		}
	case *ast.SliceExpr:
		if _, isArray := g.Info.TypeOf(n.X).Underlying().(*types.Array); isArray {
			return g.holder(n.X)
		}
	case *ast.SelectorExpr:
		if s := g.Info.Selections[n]; s != nil && s.Kind() == types.MethodVal && !isPointer(s.Recv()) {
			if isPointer(s.Obj().(*types.Func).Signature().Recv().Type()) {
				return g.holder(n.X)
			}
		}
	}
	return nil
}

// holder returns the package variable whose own storage holds e, or nil.
func (g *generator) holder(e ast.Expr) *scope.Variable {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if s := g.Info.Selections[e]; s != nil && !isPointer(s.Recv()) {
			return g.holder(e.X)
		}
	case *ast.IndexExpr:
		if _, isArray := g.Info.TypeOf(e.X).Underlying().(*types.Array); isArray {
			return g.holder(e.X)
		}
	}
	return g.variableAt(e)
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// namesFunction reports whether e is a function's name, with nothing to evaluate.
func (g *generator) namesFunction(e ast.Expr) bool {
	f := g.FuncAt(e)
	return f != nil && f.Signature().Recv() == nil
}

// printsToStderr reports whether a simple statement uses os.Stderr or println.
func (g *generator) printsToStderr(stmt ast.Node) (prints bool) {
	switch stmt.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.ValueSpec:
	default:
		return false
	}
	panics := false
	ast.Inspect(stmt, func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		switch obj := g.Info.Uses[id].(type) {
		case *types.Builtin:
			prints = prints || obj.Name() == "print" || obj.Name() == "println"
			panics = panics || obj.Name() == "panic"
		case *types.Var:
			prints = prints || obj.Name() == "Stderr" && obj.Pkg().Path() == "os" && !obj.IsField()
		}
		_, literal := n.(*ast.FuncLit)
		return !literal
	})
	return prints && !panics // nothing may follow the panic that ends a function
}
