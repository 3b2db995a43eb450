package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A goroutine may wait while another cell adds a method, and then go on in its own code, which
// knows only the old runtime type. Its values must still equal those of everyone else. So what it
// puts in an interface gets the newest type, and the worker's walk is shown its variables.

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
	if !generic && !g.changeable(tv.Type) || !g.canSpell(to) || !g.callsByName(nil) {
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

// holding returns the statement that shows the walk the variables of a loop that serves others, or "".
// It lasts until the function returns, so a loop within a loop has none of its own.
func (g *generator) holding(stmt ast.Stmt) string {
	if labeled, ok := stmt.(*ast.LabeledStmt); ok {
		stmt = labeled.Stmt
	}
	if !g.outlivesCell || g.neverRuns || !isLoop(stmt) || g.inLoop() || !find(stmt, g.idles) {
		return ""
	}
	var addresses []string
	for _, v := range g.holdersAround(stmt) {
		addresses = append(addresses, "&"+localName(v.Name()))
	}
	if addresses == nil {
		return ""
	}
	return "defer " + hook + "Hold(" + commas(addresses) + ")();"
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
