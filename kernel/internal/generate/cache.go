package generate

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/scope"
)

// A top-level loop works on local copies of package variables, which can stay in
// registers. Each assignment is also written through to the variable, so that a
// panic, an interrupt and other readers all see the value.

func cacheName(v *scope.Variable) string { return fmt.Sprint(mark, mark, v.Name, mark, v.ID) }

// cacheLoop writes stmt if it is a loop that gains from copies, and reports so.
func (g *generator) cacheLoop(stmt ast.Stmt) bool {
	loop := stmt
	for labeled, ok := loop.(*ast.LabeledStmt); ok; labeled, ok = loop.(*ast.LabeledStmt) {
		loop = labeled.Stmt
	}
	if !isLoop(loop) || g.jumps {
		return false
	}
	cached := g.cacheable(loop)
	if len(cached) == 0 {
		return false
	}
	g.print("{")
	for _, v := range slices.SortedFunc(maps.Keys(cached), func(a, b *scope.Variable) int { return a.ID - b.ID }) {
		g.print(cacheName(v), " := ", variableName(v), "; _ = ", cacheName(v), ";")
	}
	g.cached = cached
	g.statement(stmt)
	g.cached = nil
	g.print("}")
	return true
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

// cacheable returns the variables in a loop that only its own statements change.
func (g *generator) cacheable(loop ast.Stmt) map[*scope.Variable]bool {
	found, refused := map[*scope.Variable]bool{}, map[*scope.Variable]bool{}
	ast.PreorderStack(loop, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok {
			if v := g.variableAt(id); v != nil && !v.IsContext() && !g.shared[v] && !g.history.shared[v] {
				switch g.Info.TypeOf(id).Underlying().(type) {
				case *types.Struct, *types.Array:
				default:
					found[v] = true
				}
			}
		}
		if len(stack) == 0 || !standsInList(n, stack[len(stack)-1]) {
			for _, target := range assigned(n) {
				refused[g.variableAt(target)] = true // nothing can follow it to write it through
			}
		}
		_, literal := n.(*ast.FuncLit)
		return !literal
	})
	maps.DeleteFunc(found, func(v *scope.Variable, _ bool) bool { return refused[v] })
	return found
}

func standsInList(n, parent ast.Node) bool {
	if _, ranges := n.(*ast.RangeStmt); ranges {
		return false
	}
	switch parent := parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.LabeledStmt:
		return true
	case *ast.CommClause:
		return parent.Comm != n
	}
	return false
}

// assigned returns the expressions that a statement assigns to.
func assigned(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	}
	return nil
}

func (g *generator) writeThrough(stmt ast.Stmt) {
	for _, target := range assigned(stmt) {
		if v := g.variableAt(target); g.cached[v] {
			g.print(";", variableName(v), " = ", cacheName(v))
		}
	}
}
