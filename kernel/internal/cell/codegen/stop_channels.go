package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Each channel operation also waits for an interrupt. Left waiting, it would trade values with the cells that follow.

func (g *generator) unary(e *ast.UnaryExpr) {
	pair, withOK := g.Info.TypeOf(e).(*types.Tuple)
	switch {
	case e.Op != token.ARROW || g.inCommunication(e):
		g.splice(e, g.node)
		return
	case !withOK:
		g.print(hook, "Receive(")
	case types.AssignableTo(types.Typ[types.Bool], pair.At(1).Type()):
		g.print(hook, "ReceiveOK[bool](")
	case g.canSpell(pair.At(1).Type()):
		g.print(hook, "ReceiveOK[", g.spell(pair.At(1).Type()), "](")
	default:
		g.splice(e, g.node)
		return
	}
	g.print(g.childText(e, e.X), ", ", g.waitEnder(e), ")")
}

func (g *generator) send(s *ast.SendStmt) {
	if g.inCommunication(s) {
		g.splice(s, g.node)
		return
	}
	// In a single call, the value would take part in inferring the channel's type.
	g.print(hook, "To(", g.childText(s, s.Chan), ").Send(", g.childText(s, s.Value), ", ", g.waitEnder(s), ")")
}

// waitEnder returns the hook that an operation calls if an interrupt comes while it waits.
func (g *generator) waitEnder(operation ast.Node) string {
	return hook + string(g.stopAt(g.stopAfter(operation), operation))
}

// rangeStmt writes a range over a channel as a loop that receives.
func (g *generator) rangeStmt(s *ast.RangeStmt) {
	if !g.isChannel(s.X) {
		g.splice(s, g.node)
		return
	}
	target := "_ ="
	if s.Key != nil {
		target = g.childText(s, s.Key) + s.Tok.String()
	}
	const format = "for §c := %s; ; { §value, §ok := %sReceiveOK[bool](§c, %s); if !§ok { break }; %s §value;"
	g.print(markedf(format, g.childText(s, s.X), hook, g.waitEnder(s), target))
	g.body(s)
	g.print("}")
}

// selectOpening returns the code that goes first in a select's body or clause.
func (g *generator) selectOpening(s *ast.SelectStmt, block ast.Node) string {
	if clause, ok := block.(*ast.CommClause); ok && clause.Comm != nil {
		return g.stopTest(g.stopAfter(clause.Comm), s)
	}
	if block != s.Body || hasDefault(s) {
		return ""
	}
	// A select cannot wait again, so only one that is sure to stop may hear of the interrupt at once.
	alarm := "LastAlarm"
	getsTime := func(comm ast.Node) bool { return g.stopAt(g.stopAfter(comm), s) == lateStop }
	if g.topLevel && !slices.ContainsFunc(communications(s), getsTime) {
		alarm = "FirstAlarm"
	}
	// The empty select tells the compiler that a function which ends in this one needs no return.
	return "case <-" + hook + alarm + "(): " + hook + "Quit(); select {};"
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

// inCommunication reports whether a send or a receive is the operation of a select's case.
func (g *generator) inCommunication(n ast.Node) bool {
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

func (g *generator) isChannel(e ast.Expr) bool { return allowsChannel(g.Info.TypeOf(e)) }

// allowsChannel reports whether t is a channel, or a constraint that lists one first.
func allowsChannel(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Chan:
		return true
	case *types.Union:
		return allowsChannel(t.Term(0).Type())
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), allowsChannel)
	}
	return false
}
