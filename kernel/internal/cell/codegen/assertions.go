package codegen

import (
	"go/ast"
	"go/types"
	"slices"
)

// A change of methods gives a type a new runtime type. The worker retypes what
// variables hold, but a stored closure goes on making and expecting the old one,
// and a channel's buffer keeps it. So an assertion takes one for the other.

func (g *generator) assertion(e *ast.TypeAssertExpr) {
	var concrete []ast.Expr
	matters := false
	for _, target := range g.assertedTypes(e) {
		switch tv := g.Info.Types[target]; {
		case !tv.IsType(): // case nil
		case types.IsInterface(tv.Type):
			matters = true
		default:
			concrete, matters = append(concrete, target), matters || len(g.typesIn(tv.Type)) > 0
		}
	}
	g.splice(e, func(child ast.Node) {
		if child != e.X || !matters || !g.bySlot && !g.history.hasVersions() {
			g.node(child)
			return
		}
		g.print(hook, "Retype(")
		g.node(e.X)
		g.print(", func(", temporary(0), " interface{}) bool { switch ", temporary(0), ".(type) { case nil")
		for _, target := range concrete {
			g.print(",")
			g.node(target)
		}
		g.print(": return true }; return false })")
		g.place(e.X.End())
	})
}

// assertedTypes returns the type of an assertion, or the cases of its switch.
func (g *generator) assertedTypes(e *ast.TypeAssertExpr) (all []ast.Expr) {
	if e.Type != nil {
		return []ast.Expr{e.Type}
	}
	for _, parent := range slices.Backward(g.parents) {
		if s, ok := parent.(*ast.TypeSwitchStmt); ok {
			for _, clause := range s.Body.List {
				all = append(all, clause.(*ast.CaseClause).List...)
			}
			break
		}
	}
	return all
}
