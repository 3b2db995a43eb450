package codegen

import (
	"go/ast"
	"go/token"
	"slices"
)

var (
	// pauses are the calls by which libraries wait for time to pass or for others.
	pauses = []string{"Sleep", "Wait", "Accept"}
	// inputs are those that wait for a line or a message. They count in a loop only, since most have their data at hand.
	inputs = []string{"Scan", "Read", "ReadString", "ReadBytes", "ReadLine", "ReadMessage", "Decode", "Recv"}
)

// mayIdle reports whether code can wait for something other than the end of a computation.
func (g *generator) mayIdle(code ast.Node) bool {
	var polled []ast.Node
	isPolled := func(n ast.Node) bool {
		return slices.ContainsFunc(polled, func(comm ast.Node) bool { return comm.Pos() <= n.Pos() && n.End() <= comm.End() })
	}
	return find(code, func(n ast.Node) bool {
		if s, ok := n.(*ast.SelectStmt); ok && hasDefault(s) {
			polled = append(polled, communications(s)...)
		}
		return g.idles(n) && !isPolled(n)
	})
}

// callsLibrary reports whether n calls a function or method with one of some names, that is not the notebook's.
func (g *generator) callsLibrary(n ast.Node, names []string) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && g.Callee(call) != nil && g.Owner(g.Callee(call)) == nil && slices.Contains(names, g.Callee(call).Name())
}

func (g *generator) readsInput(n ast.Node) bool { return g.callsLibrary(n, inputs) }

// idles is mayIdle for one node, without its children.
func (g *generator) idles(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		return g.idlers[g.Owner(g.Callee(n))] || g.callsLibrary(n, pauses)
	case *ast.ForStmt:
		return find(n, g.readsInput)
	case *ast.RangeStmt:
		return g.isChannel(n.X) || find(n, g.readsInput)
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	}
	return is[*ast.SendStmt](n)
}
