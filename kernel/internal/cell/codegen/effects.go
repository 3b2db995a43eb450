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
	// lasting holds the functions and methods that can run after the cell.
	lasting map[*scope.Member]bool
	// calls maps the function in each call to that call.
	calls map[ast.Expr]*ast.CallExpr
	// escapes holds the functions and variables that are not only called, where they are declared.
	escapes map[types.Object]bool
	// changed holds the variables that are assigned to or have their address taken.
	changed map[types.Object]bool
	// started holds the functions and methods that go statements call.
	started map[types.Object]bool
	// directlyCalled holds the functions and methods that waiting code calls without looking for the newest.
	directlyCalled map[*scope.Member]bool
	// literals holds the function literals that are assigned to each variable.
	literals map[types.Object][]*ast.FuncLit
	// cached holds the variables that the steps have local copies of.
	cached map[*scope.Variable]bool
	// jumps says that the steps have a goto.
	jumps bool
}

// variableAt returns the package variable that e is, or nil.
func (g *generator) variableAt(e ast.Expr) *scope.Variable {
	id, _ := ast.Unparen(e).(*ast.Ident)
	return g.VariableOf(g.Info.Uses[id])
}

func (g *generator) findEffects() {
	g.effects = effects{
		shared: map[*scope.Variable]bool{}, captured: map[*scope.Variable]bool{}, lasting: map[*scope.Member]bool{},
		calls: map[ast.Expr]*ast.CallExpr{}, escapes: map[types.Object]bool{}, changed: map[types.Object]bool{},
		started: map[types.Object]bool{}, literals: map[types.Object][]*ast.FuncLit{},
	}
	for _, m := range g.members {
		if m.Item.Kind == syntax.Method || m.Stored != nil {
			g.lasts(m)
		}
		ast.PreorderStack(m.Item.Node, nil, func(n ast.Node, stack []ast.Node) bool {
			g.noteEffects(m, n, stack)
			return m.Variable == nil
		})
	}
}

// lasts records that a member, and so all that it uses, can be reached after the cell.
func (g *generator) lasts(m *scope.Member) {
	if g.lasting[m] || !isFunction(m) {
		return
	}
	g.lasting[m] = true
	for _, ref := range m.Item.Refs {
		if v := g.variableAt(ref.Ident); v != nil {
			g.captured[v] = true
		}
	}
	for _, used := range m.Uses {
		g.lasts(used)
	}
}

// noteEffects looks at one node of m.
func (g *generator) noteEffects(m *scope.Member, n ast.Node, stack []ast.Node) {
	inFunction := func() bool { return isFunction(m) || slices.ContainsFunc(stack, is[*ast.FuncLit]) }
	for _, target := range scope.Assigned(n) {
		g.changed[g.Holder(target)] = true
		if v := g.VariableOf(g.Holder(target)); v != nil && inFunction() {
			g.shared[v] = true
		}
	}
	if obj := g.Addressed(n); obj != nil {
		g.changed[obj] = true
		if v := g.VariableOf(obj); v != nil {
			g.shared[v], g.captured[v] = true, true
		}
	}
	switch n := n.(type) {
	case *ast.BranchStmt:
		g.jumps = g.jumps || n.Tok == token.GOTO && !inFunction()
	case *ast.GoStmt:
		if f := g.Callee(n.Call); f != nil {
			g.started[f.Origin()] = true
		}
	case *ast.FuncLit:
		if holder := g.assignedTo(last(stack), n); holder != nil {
			g.literals[holder] = append(g.literals[holder], n)
		}
	case *ast.CallExpr:
		g.calls[n.Fun], g.calls[ast.Unparen(n.Fun)] = n, n
		if g.FuncAt(n.Fun) != nil {
			g.calls[withoutTypeArguments(n.Fun)] = n
		}
	case *ast.Ident:
		if v, ok := g.Info.Defs[n].(*types.Var); ok && v.Kind() == types.ResultVar { // return assigns and reads it
			g.changed[v], g.escapes[v] = true, true
		} else if obj := g.Info.Uses[n]; obj != nil {
			g.noteUse(n, obj, stack)
		}
	}
}

func (g *generator) noteUse(id *ast.Ident, obj types.Object, stack []ast.Node) {
	if g.calls[id] == nil && !slices.Contains(scope.Assigned(stack[len(stack)-1]), ast.Expr(id)) {
		g.escapes[obj] = true
	}
	later := slices.ContainsFunc(stack, is[*ast.GoStmt])
	for i, n := range stack {
		if lit, ok := n.(*ast.FuncLit); ok {
			later = true
			if g.isLocalName(obj) && !within(obj, lit) && g.assignedTo(stack[i-1], lit) != obj {
				g.escapes[obj] = true
			}
		}
	}
	if v := g.VariableOf(obj); v != nil && later {
		g.captured[v] = true
	} else if owner := g.Owner(obj); owner != nil && (later || g.escapes[obj]) {
		g.lasts(owner)
	}
}
