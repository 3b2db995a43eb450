package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Channel operations at top level also wait for an interrupt. Left waiting, they
// would trade values with the cells that follow.

const interruptCase = "case <-" + hook + "Context().Done(): " + hook + "Woke();"

func (g *generator) unary(e *ast.UnaryExpr) {
	pair, withOK := g.Info.TypeOf(e).(*types.Tuple)
	ownBool := withOK && !types.AssignableTo(types.Typ[types.Bool], pair.At(1).Type()) // which no function can return
	switch {
	case e.Op != token.ARROW || g.inCommunication(e) || ownBool:
		g.splice(e, g.node)
	case g.topLevel && withOK:
		g.print(hook, "ReceiveOK(", g.text(e.X), ")")
	case g.topLevel:
		g.print(hook, "Receive(", g.text(e.X), ")")
	case withOK && !g.testFollows(e):
		g.awaited(e, func() { g.print(hook, "Pair(", g.text(e.X), ")") })
	default:
		g.awaited(e, func() { g.splice(e, g.node) })
	}
}

func (g *generator) send(s *ast.SendStmt) {
	switch g.parent(1).(type) {
	case nil, *ast.BlockStmt, *ast.CaseClause:
		if g.topLevel {
			g.print("select {", interruptCase, "case ")
			defer g.print(":}")
		}
	}
	g.splice(s, g.node)
}

func (g *generator) rangeStmt(s *ast.RangeStmt) {
	g.splice(s, func(child ast.Node) {
		if child == s.X && g.topLevel && g.isChannel(s.X) {
			g.print(hook, "Each(")
			defer g.print(")")
		}
		g.node(child)
	})
}

// selectOpening returns the code that goes first in a select's body or clause.
func (g *generator) selectOpening(s *ast.SelectStmt, block ast.Node) string {
	if clause, ok := block.(*ast.CommClause); ok && clause.Comm != nil && !g.topLevel {
		return g.stopTest(g.stopAfter(clause.Comm), s)
	}
	if !g.topLevel {
		return ""
	}
	// A select with a default does not wait, and one on a context sees the interrupt.
	handles := slices.ContainsFunc(s.Body.List, func(clause ast.Stmt) bool {
		comm := clause.(*ast.CommClause).Comm
		return comm == nil || find(comm, g.isContext)
	})
	if block == s.Body && !handles {
		return interruptCase
	}
	return ""
}

func (g *generator) isContext(n ast.Node) bool {
	id, ok := n.(*ast.Ident)
	return ok && g.variableAt(id) != nil && g.variableAt(id).IsContext()
}

// inCommunication reports whether a receive is the operation of a select's case.
func (g *generator) inCommunication(e ast.Expr) bool {
	var n ast.Node = e
	for _, parent := range slices.Backward(g.parents) {
		switch parent := parent.(type) {
		case *ast.CommClause:
			return parent.Comm == n
		case *ast.ParenExpr, *ast.ExprStmt, *ast.AssignStmt:
			n = parent
		default:
			return false
		}
	}
	return false
}

func (g *generator) isChannel(e ast.Expr) bool {
	_, ok := g.Info.TypeOf(e).Underlying().(*types.Chan)
	return ok
}
