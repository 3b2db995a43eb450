package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A goroutine may wait while another cell adds a method, and then go on in its own code, which
// knows only the old runtime type. Its values must still equal those of everyone else. So what it
// puts in an interface gets the newest type, and the worker's walk is shown its variables.

// waiting says how the function being written can be in progress while another cell runs.
type waiting struct {
	// isGoroutine says that a goroutine starts in it, and isCallback that it is a literal for others to call.
	isGoroutine, isCallback bool
	// staysLong says that it, or a function that it is part of, starts a goroutine or idles.
	staysLong bool
}

// noteWaiting is called on entering a function. A literal that is not kept is part of the function around it.
func (g *generator) noteWaiting(function ast.Node, body *ast.BlockStmt, kept bool) {
	switch call, _ := g.parent(1).(*ast.CallExpr); {
	case is[*ast.FuncDecl](function):
		g.isGoroutine = g.started[g.Object(g.member)]
	case call == nil || call.Fun == function:
		g.isGoroutine = is[*ast.GoStmt](g.parent(2))
	default:
		g.isGoroutine = strings.HasPrefix(g.wrapperFor(call, function.(ast.Expr)), "Guard")
	}
	g.isCallback = kept && is[*ast.FuncLit](function)
	waits := g.isGoroutine && g.mayBlock(body) || find(body, g.idles)
	g.staysLong = (waits || g.staysLong && !kept) && g.outlivesCell && !g.neverRuns && !g.member.Frozen()
}

// mayMeetVersions reports whether types can get new versions while the code being written is in progress.
func (g *generator) mayMeetVersions() bool { return g.staysLong || g.callsByName(nil) }

// converted writes e if it is a value that waiting code puts in an interface, and reports whether it is.
func (g *generator) converted(e ast.Expr) bool {
	tv := g.Info.Types[e]
	if !g.outlivesCell || !tv.IsValue() || tv.IsNil() || g.inCommunication(e) {
		return false
	}
	to := g.destination(e)
	if _, several := tv.Type.(*types.Tuple); several || to == nil || !isInterface(to) || isInterface(tv.Type) {
		return false
	}
	_, generic := types.Unalias(tv.Type).(*types.TypeParam)
	if !generic && !g.changeable(tv.Type) || !g.canSpell(to) || !g.mayMeetVersions() {
		return false
	}
	g.print(hook, "Retyped[", g.spell(to), "](")
	g.place(e.Pos())
	g.unconverted(e)
	g.print(")")
	return true
}

func isInterface(t types.Type) bool {
	_, generic := types.Unalias(t).(*types.TypeParam)
	return !generic && types.IsInterface(t)
}

// hold comes before a statement of a block. If the goroutine may stay there for long, it shows the walk the
// variables that the block uses afterwards, but for those already held. That lasts until the function returns.
func (g *generator) hold(block ast.Node, stmt ast.Stmt, held map[*types.Var]bool) {
	if !g.staysLong || g.inLoop() || !g.isWorthHolding(stmt) {
		return
	}
	afterwards := stmt.End()
	if find(stmt, is[*ast.BlockStmt]) {
		afterwards = stmt.Pos()
	}
	var addresses []string
	for _, v := range g.holdersUsed(block, afterwards) {
		_, isChannel := v.Type().Underlying().(*types.Chan) // whose other end leads to it
		if !isChannel && !held[v] && (v.Pos() < stmt.Pos() || !within(v, block)) {
			held[v], addresses = true, append(addresses, "&"+localName(v.Name()))
		}
	}
	if addresses != nil {
		g.print("defer ", hook, "Hold(", commas(addresses), ").Release();")
	}
}

// isWorthHolding leaves out the brief waits of functions that may be called often, such as a queue's methods.
func (g *generator) isWorthHolding(stmt ast.Stmt) bool {
	switch {
	case is[*ast.DeferStmt](stmt):
		return false
	case g.isGoroutine:
		return g.mayBlock(stmt)
	}
	return find(stmt, g.idles) && (g.isCallback || find(stmt, isLoop))
}

// inLoop reports whether the node being written is in a loop of its own function.
func (g *generator) inLoop() bool {
	for _, n := range slices.Backward(g.parents) {
		if isLoop(n) || is[*ast.FuncLit](n) {
			return isLoop(n)
		}
	}
	return false
}

// idles reports whether n waits for something other than the end of a computation.
func (g *generator) idles(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		f := g.Callee(n)
		return f != nil && slices.Contains([]string{"Sleep", "Wait", "Accept"}, f.Name())
	case *ast.RangeStmt:
		return g.isChannel(n.X)
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	}
	return is[*ast.SendStmt](n)
}
