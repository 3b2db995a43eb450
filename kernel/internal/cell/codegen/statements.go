package codegen

import (
	"go/ast"
	"go/token"
)

// block writes a node whose statements follow the position open.
func (g *generator) block(n ast.Node, open token.Pos) {
	g.spliceRange(n, n.Pos(), open, g.node)
	g.print(g.opening(n))
	heldOutside := g.held
	// waited is the statement, if any, that has yet to be followed by a stop test.
	var waited ast.Stmt
	recurs := is[*ast.FuncDecl](g.parent(1)) && g.recursive[g.member]
	g.spliceRange(n, open, n.End(), func(child ast.Node) {
		stmt := child.(ast.Stmt)
		if isClause(stmt) {
			g.node(stmt)
			return
		}
		if waited != nil && !is[*ast.DeferStmt](stmt) { // which may release what the wait was for
			g.print(g.stopTest(g.stopAfter(waited), stmt))
			waited = nil
		}
		if recurs && g.usesFunction(stmt) { // after the base case, where half the calls end
			g.print(g.stopTest(loopStop, stmt))
			recurs = false
		}
		g.hold(n, stmt, len(heldOutside))
		g.statement(stmt)
		if g.mayBlock(stmt) {
			waited = stmt
		}
		if waited != nil && g.needsClosingTest(stmt) {
			g.print(";", g.stopTest(g.stopAfter(waited), g.parent(2)))
		}
	})
	g.held = heldOutside
}

// opening returns the code that goes first in a block.
func (g *generator) opening(block ast.Node) string {
	owner := g.parent(1)
	if !is[*ast.BlockStmt](block) {
		owner = g.parent(2) // a clause, within the body of its statement
	}
	switch owner := owner.(type) {
	case *ast.FuncLit:
		if start, ok := g.parent(3).(*ast.GoStmt); ok && start.Call.Fun == owner {
			return goroutineOpening + g.entry
		}
		return g.entry
	case *ast.FuncDecl:
		return g.entry
	case *ast.ForStmt, *ast.RangeStmt:
		if owner != g.untested {
			return g.stopTest(loopStop, owner)
		}
	case *ast.SelectStmt:
		return g.selectOpening(owner, block)
	}
	return ""
}

// statement writes a statement that stands in a list, where more may be added.
func (g *generator) statement(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		g.loop(stmt)
		return
	case *ast.LabeledStmt:
		g.spliceRange(s, s.Pos(), s.Stmt.Pos(), g.node)
		g.spliceRange(s, s.Stmt.Pos(), s.End(), func(ast.Node) { g.statement(s.Stmt) })
		return
	case *ast.BranchStmt:
		if s.Tok == token.GOTO {
			g.print(g.stopTest(loopStop, s))
		}
	}
	if g.mayAssignTooLate(stmt) {
		g.print("if ", flag, " == 0 || !", hook, "TooLate() {")
		defer g.print("} else {", g.insteadOfAssigning(stmt), "}")
	}
	g.flushed(stmt, func() { g.node(stmt) })
	if g.topLevel {
		g.writeThrough(stmt)
	}
}
