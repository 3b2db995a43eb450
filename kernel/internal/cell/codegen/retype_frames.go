package codegen

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
)

// The worker's walk cannot see a goroutine's stack. So a function that may wait
// long has a hooks.Frame, in which it holds the variables that it needs afterwards.

const frame = mark + "frame"

// frameOpening goes first in a function that has a frame.
const frameOpening = "var " + frame + " " + hook + "Frame; defer " + frame + ".Release();"

// needsHolding is false for a channel: the walk reaches that through whoever has its other end.
func needsHolding(v *types.Var) bool {
	_, isChannel := v.Type().Underlying().(*types.Chan)
	return !isChannel
}

// hold writes what the frame is to hold during a statement of a block.
// The first outside variables that it holds belong to the blocks around, and stay.
func (g *generator) hold(block ast.Node, stmt ast.Stmt, outside int) {
	held, shown := slices.Clip(g.held[:outside]), []string{strconv.Itoa(outside)}
	for _, v := range g.worthHolding(block, stmt) {
		if !slices.Contains(held, v) {
			held, shown = append(held, v), append(shown, g.shown(v))
		}
	}
	if !slices.Equal(held, g.held) {
		g.held = held
		g.print(frame, ".Hold(", commas(shown), ");")
	}
}

// worthHolding returns the holders that a block uses after a statement in which it may
// stay long. During any other statement, those that are held stay so until their last use.
func (g *generator) worthHolding(block ast.Node, stmt ast.Stmt) []*types.Var {
	if !g.hasFrame {
		return nil
	}
	if !g.mayStayIn(stmt) {
		used := g.holdersUsed(block, stmt.Pos())
		return slices.DeleteFunc(slices.Clone(g.held), func(v *types.Var) bool { return !slices.Contains(used, v) })
	}
	afterwards := stmt.End()
	if find(stmt, is[*ast.BlockStmt]) {
		afterwards = stmt.Pos()
	}
	return slices.DeleteFunc(g.holdersUsed(block, afterwards), func(v *types.Var) bool {
		return !needsHolding(v) || v.Pos() >= stmt.Pos() && within(v, block)
	})
}

// mayStayIn reports whether the function may be in a statement for long. Where a
// goroutine passes only once, it can afford to think so of any call.
func (g *generator) mayStayIn(stmt ast.Stmt) bool {
	once := g.isGoroutine && !slices.ContainsFunc(g.inFunction(), isLoop)
	return !is[*ast.DeferStmt](stmt) && (once && g.mayBlock(stmt) || g.mayIdle(stmt))
}
