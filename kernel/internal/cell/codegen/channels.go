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
	if g.topLevel && (g.parent(1) == nil || standsInList(s, g.parent(1))) {
		g.print("select {", interruptCase, "case ")
		defer g.print(":}")
	}
	g.splice(s, g.node)
}

// lateTargets returns what a range or a select's case assigns to straight after a wait. An abandoned
// goroutine must not, so the values go to temporaries, and from there after the stop test.
func (g *generator) lateTargets(n ast.Node) []ast.Expr {
	if g.topLevel { // where a wait ends at an interrupt
		return nil
	}
	switch n := n.(type) {
	case *ast.RangeStmt:
		if n.Tok == token.ASSIGN && g.isChannel(n.X) {
			return []ast.Expr{n.Key}
		}
	case *ast.CommClause:
		if s, ok := n.Comm.(*ast.AssignStmt); ok && s.Tok == token.ASSIGN {
			return s.Lhs
		}
	}
	return nil
}

// lateAssignment returns the statement that gives the lateTargets their values.
func (g *generator) lateAssignment(n ast.Node) string {
	if clause, ok := n.(*ast.CommClause); ok { // which tells a target from a value
		g.parents = append(g.parents, clause.Comm)
		defer func() { g.parents = g.parents[:len(g.parents)-1] }()
	}
	var targets []string
	for _, target := range g.lateTargets(n) {
		targets = append(targets, g.text(target))
	}
	if targets == nil {
		return ""
	}
	values := []string{temporary(0), temporary(1) + " == true"} // which fits any type of bool
	return commas(targets) + " = " + commas(values[:len(targets)]) + ";"
}

// assignment writes one, with temporaries in the place of any lateTargets.
func (g *generator) assignment(s *ast.AssignStmt) {
	clause, _ := g.parent(1).(*ast.CommClause)
	if clause == nil || clause.Comm != s || g.lateTargets(clause) == nil {
		g.splice(s, g.node)
		return
	}
	g.print(commas([]string{temporary(0), temporary(1)}[:len(s.Lhs)]), " := ")
	g.spliceRange(s, s.Rhs[0].Pos(), s.End(), g.placed)
}

func (g *generator) rangeStmt(s *ast.RangeStmt) {
	from := s.Pos()
	if g.lateTargets(s) != nil {
		g.print("for ", temporary(0), " := ")
		from = s.Range
		g.place(from)
	}
	g.spliceRange(s, from, s.End(), func(child ast.Node) {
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
		return g.stopTest(g.stopAfter(clause.Comm), s) + g.lateAssignment(clause)
	}
	if !g.topLevel {
		return ""
	}
	// A select with a default does not wait, and one on ctx sees the interrupt.
	seesInterrupt := func(comm ast.Node) bool { return find(comm, g.isContextDone) }
	if block == s.Body && !hasDefault(s) && !slices.ContainsFunc(communications(s), seesInterrupt) {
		return interruptCase
	}
	return ""
}

// communications returns the operations of a select's cases.
func communications(s *ast.SelectStmt) (all []ast.Node) {
	for _, clause := range s.Body.List {
		if comm := clause.(*ast.CommClause).Comm; comm != nil {
			all = append(all, comm)
		}
	}
	return all
}

func hasDefault(s *ast.SelectStmt) bool { return len(communications(s)) < len(s.Body.List) }

// isContextDone reports whether n is ctx.Done.
func (g *generator) isContextDone(n ast.Node) bool {
	sel, ok := n.(*ast.SelectorExpr)
	return ok && sel.Sel.Name == "Done" && g.variableAt(sel.X) != nil && g.variableAt(sel.X).IsContext()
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
