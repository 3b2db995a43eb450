package codegen

import (
	"go/ast"
	"slices"
)

// A region is some code, with all the notebook's functions that it calls.
type region map[ast.Node]bool

func (g *generator) extend(r region, code ast.Node) {
	if r[code] {
		return
	}
	r[code] = true
	for n := range ast.Preorder(code) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		if owner := g.Owner(g.Callee(call)); owner != nil {
			g.extend(r, owner.Item.Node)
		}
		for _, literal := range g.literals[g.Holder(call.Fun)] {
			g.extend(r, literal)
		}
	}
}

// isIn reports whether the node being written is part of a region.
func (g *generator) isIn(r region, n ast.Node) bool {
	return r[n] || slices.ContainsFunc(g.parents, func(parent ast.Node) bool { return r[parent] })
}

func (g *generator) findRegions() {
	for _, m := range g.members {
		for n := range ast.Preorder(m.Item.Node) {
			if is[*ast.BlockStmt](n) || isClause(n) {
				g.noteRegions(children(n))
			} else if is[*ast.DeferStmt](n) {
				g.extend(g.deferred, n)
			} else if g.mayCleanUp(n) {
				g.deferred[n] = true
			}
		}
	}
	g.noteRegions(g.stepNodes())
}

func (g *generator) noteRegions(statements []ast.Node) {
	g.noteLocked(statements)
	g.noteCleanUp(statements)
}

// noteCleanUp finds the statements of a list that come after a wait for a context.
func (g *generator) noteCleanUp(statements []ast.Node) {
	if i := slices.IndexFunc(statements, func(n ast.Node) bool { return g.stopAfter(n) == lateStop }); i >= 0 {
		for _, stmt := range statements[i+1:] {
			g.extend(g.finishing, stmt)
		}
	}
}

func (g *generator) stepNodes() (all []ast.Node) {
	for _, step := range g.Steps {
		all = append(all, step.Item.Node)
	}
	return all
}
