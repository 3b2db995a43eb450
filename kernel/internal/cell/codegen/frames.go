package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// The worker's walk cannot see a goroutine's stack. So a function that may wait
// long has a hooks.Frame, in which it holds the variables that it needs afterwards.

const frame = mark + "frame"

// frameOpening goes first in a function that has a frame.
const frameOpening = "var " + frame + " " + hook + "Frame; defer " + frame + ".Release();"

// needsHolding leaves out a channel, whose other end leads to it.
func needsHolding(v *types.Var) bool {
	_, isChannel := v.Type().Underlying().(*types.Chan)
	return !isChannel
}

// hold comes before a statement of a block.
func (g *generator) hold(block ast.Node, stmt ast.Stmt) {
	if !g.hasFrame || !g.mayStayIn(stmt) {
		return
	}
	afterwards := stmt.End()
	if find(stmt, is[*ast.BlockStmt]) {
		afterwards = stmt.Pos()
	}
	kept, shown := len(g.held), []string(nil)
	for _, v := range g.holdersUsed(block, afterwards) {
		if needsHolding(v) && !slices.Contains(g.held, v) && (v.Pos() < stmt.Pos() || !within(v, block)) {
			g.held, shown = append(g.held, v), append(shown, g.shown(v))
		}
	}
	if shown != nil {
		g.print(fmt.Sprintf("%s.Hold(%d, %s);", frame, kept, commas(shown)))
	}
}

// mayStayIn reports whether the function may be in a statement for long. Where a
// goroutine passes only once, it can afford to think so of any call.
func (g *generator) mayStayIn(stmt ast.Stmt) bool {
	once := g.isGoroutine && !slices.ContainsFunc(g.inFunction(), isLoop)
	return !is[*ast.DeferStmt](stmt) && (once && g.mayBlock(stmt) || g.mayIdle(stmt))
}

// inFunction returns the parents that are part of the innermost function.
func (g *generator) inFunction() []ast.Node {
	for i, n := range slices.Backward(g.parents) {
		if functionBody(n) != nil {
			return g.parents[i:]
		}
	}
	return g.parents
}

// idlingCalls start the names by which libraries wait for time to pass or for input.
var idlingCalls = []string{"Sleep", "Wait", "Accept", "Read", "Scan", "Decode", "Recv"}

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

func (g *generator) idles(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		f := g.Callee(n)
		if f == nil || g.Owner(f) != nil {
			return g.idlers[g.Owner(f)]
		}
		return slices.ContainsFunc(idlingCalls, func(start string) bool { return strings.HasPrefix(f.Name(), start) })
	case *ast.RangeStmt:
		return g.isChannel(n.X)
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	}
	return is[*ast.SendStmt](n)
}
