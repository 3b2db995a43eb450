package codegen

import (
	"go/ast"
	"slices"
)

// Adding or removing a method gives a type a new runtime type, and a value in an
// interface carries the old one. The worker retypes what variables, closures and waiting loops
// lead to. What only a library holds is retyped when notebook code asserts, compares or passes it.

func (g *generator) hasVersions() bool { return g.history.retyped || g.newVersions }

// selection writes a field or method. The methods of a package have no stubs, so after a reload
// a receiver that the walk may have missed is retyped, wherever no tight loop pays for it.
func (g *generator) selection(sel *ast.SelectorExpr) {
	once := g.topLevel && !slices.ContainsFunc(g.parents, isLoop)
	if g.history.reloaded && g.Info.Selections[sel] != nil && (once || g.member.Stored != nil) {
		g.splice(sel, g.operand)
	} else {
		g.splice(sel, g.node)
	}
}

func (g *generator) binary(e *ast.BinaryExpr) {
	if g.Info.Types[e.Y].IsNil() {
		g.splice(e, g.node)
	} else {
		g.splice(e, g.operand)
	}
}

func (g *generator) switchStmt(s *ast.SwitchStmt) {
	g.splice(s, func(child ast.Node) {
		if child == s.Tag {
			g.operand(child)
		} else {
			g.node(child)
		}
	})
}

// operand writes a value that is compared, or passed to code that may not know its older versions.
// Stored code and waiting code may outlive the time when there are none.
func (g *generator) operand(n ast.Node) {
	e := n.(ast.Expr)
	if g.isInterfaceValue(e) && (g.hasVersions() || g.member.Stored != nil || g.mayMeetVersions()) && g.canWrap(e) {
		g.print(hook, "Retyped(")
		defer g.print(")")
	}
	g.node(n)
}

func (g *generator) isInterfaceValue(e ast.Expr) bool {
	tv := g.Info.Types[e]
	return tv.IsValue() && isInterface(tv.Type)
}

func (g *generator) assertion(e *ast.TypeAssertExpr) {
	var concrete []ast.Expr
	matters := false
	for _, target := range g.assertedTypes(e) {
		switch tv := g.Info.Types[target]; {
		case !tv.IsType(): // case nil
		case isInterface(tv.Type):
			matters = true
		default:
			concrete, matters = append(concrete, target), matters || g.mayHaveVersions(tv.Type)
		}
	}
	g.splice(e, func(child ast.Node) {
		if child != e.X || !matters || !g.mayMeetVersions() && !g.hasVersions() {
			g.node(child)
			return
		}
		g.print(hook, "Asserted")
		if e.Type != nil && concrete == nil { // the newest version may no longer fit the operand's own interface
			g.print("[interface{}]")
		}
		g.print("(")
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
