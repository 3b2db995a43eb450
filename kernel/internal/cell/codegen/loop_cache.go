package codegen

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// Steps work on local copies of the package variables that their loops use, which
// the compiler can keep in registers and reason about. Each assignment is also
// written through to the variable, so that a panic, an interrupt and other readers
// all see the value.

func cacheName(v *scope.Variable) string { return fmt.Sprint(mark, mark, v.Name, mark, v.ID) }

// declareCaches chooses the variables that only the steps change, and copies them.
func (g *generator) declareCaches(steps []*scope.Member) {
	g.cached = map[*scope.Variable]bool{}
	refused := map[*scope.Variable]bool{}
	for _, step := range steps {
		ast.PreorderStack(step.Item.Node, nil, func(n ast.Node, stack []ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && g.canCache(id) && slices.ContainsFunc(stack, isLoop) {
				g.cached[g.variableAt(id)] = true
			}
			if is[*ast.RangeStmt](n) || len(stack) > 0 && !standsInList(n, stack[len(stack)-1]) {
				for _, target := range scope.Assigned(n) {
					refused[g.VariableOf(g.Holder(target))] = true // nothing can follow it to write it through
				}
			}
			return !is[*ast.FuncLit](n)
		})
	}
	maps.DeleteFunc(g.cached, func(v *scope.Variable, _ bool) bool { return refused[v] })
	for _, v := range slices.SortedFunc(maps.Keys(g.cached), func(a, b *scope.Variable) int { return a.ID - b.ID }) {
		g.print(cacheName(v), " := ", variableName(v), "; _ = ", cacheName(v), "\n")
	}
}

func (g *generator) canCache(id *ast.Ident) bool {
	v := g.variableAt(id)
	if v == nil || v.IsContext() || g.shared[v] || g.history.shared[v] || g.history.PlainLoops {
		return false
	}
	switch g.Info.TypeOf(id).Underlying().(type) {
	case *types.Struct:
		return g.isSmall(id)
	case *types.Array:
		return false
	}
	return true
}

// writeThrough follows a statement at top level.
func (g *generator) writeThrough(stmt ast.Node) {
	for _, target := range scope.Assigned(stmt) {
		v := g.VariableOf(g.Holder(target))
		if g.cached[v] && (!g.writesLate || g.captured[v] || g.history.captured[v]) {
			g.print(";", variableName(v), " = ", cacheName(v))
		}
	}
}

// writingLate writes a loop without a stop test. If nothing in it can panic or
// look at the variables, they are written through once, at its end.
func (g *generator) writingLate(loop ast.Stmt, write func()) {
	late := g.topLevel && !find(loop, func(n ast.Node) bool { return !g.isArithmetic(n) })
	g.writesLate = late
	write()
	g.writesLate = false
	if late {
		for n := range ast.Preorder(loop) {
			g.writeThrough(n)
		}
	}
}

// isArithmetic reports whether n itself can neither panic nor leave its loop's sight.
func (g *generator) isArithmetic(n ast.Node) bool {
	safe := func(op token.Token, right ast.Expr) bool {
		tv := g.Info.Types[right]
		basic, _ := tv.Type.Underlying().(*types.Basic)
		risky := op == token.QUO || op == token.REM || op == token.SHL || op == token.SHR
		return basic != nil && (!risky || tv.Value != nil || basic.Info()&types.IsInteger == 0)
	}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return safe(token.ADD, n.X) && safe(n.Op, n.Y)
	case *ast.AssignStmt:
		return n.Tok == token.ASSIGN || n.Tok == token.DEFINE || safe(n.Tok-token.ADD_ASSIGN+token.ADD, n.Rhs[0])
	case *ast.CallExpr:
		f, fun := g.Callee(n), g.Info.Types[n.Fun]
		_, number := g.Info.TypeOf(n).Underlying().(*types.Basic)
		name, _ := n.Fun.(*ast.Ident)
		if fun.IsBuiltin() && name != nil && name.Name == "append" {
			return true
		}
		return number && (fun.IsType() || fun.IsBuiltin() || f != nil && f.Pkg() != nil && f.Pkg().Path() == "math")
	case *ast.SliceExpr:
		_, isSlice := g.Info.TypeOf(n.X).Underlying().(*types.Slice)
		high := g.Info.Types[n.High].Value
		return isSlice && n.Low == nil && n.Max == nil && high != nil && constant.Sign(high) == 0
	case *ast.SelectorExpr:
		return g.Info.Selections[n] == nil
	case *ast.UnaryExpr:
		return n.Op != token.ARROW
	case *ast.BranchStmt:
		return n.Label == nil
	case *ast.Ident, *ast.BasicLit, *ast.ParenExpr, *ast.IncDecStmt,
		*ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}
