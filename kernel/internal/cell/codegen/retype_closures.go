package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// holdersUsed returns the local variables that some code uses from a place on, and that can lead to an interface.
func (g *generator) holdersUsed(code ast.Node, from token.Pos) (holders []*types.Var) {
	for n := range ast.Preorder(code) {
		id, _ := n.(*ast.Ident)
		v, ok := g.Info.Uses[id].(*types.Var)
		if ok && id.Pos() >= from && g.isLocalName(v) && scope.HoldsCode(v.Type()) {
			holders = appendNew(holders, v)
		}
	}
	return holders
}

// shown returns what the walk is given of a variable: its value, if the walk need not write to the
// variable itself and it never changes. To take its address moves it to the heap.
func (g *generator) shown(v *types.Var) string {
	switch v.Type().Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature:
		if !g.changed[v] {
			return localName(v.Name())
		}
	}
	return "&" + localName(v.Name())
}

// capturedHolders returns what the walk is given of the holders that a function captures.
func (g *generator) capturedHolders(function *ast.FuncLit) (shown []string) {
	for _, v := range g.holdersUsed(function, function.Pos()) {
		if !within(v, function) {
			shown = append(shown, g.shown(v))
		}
	}
	return shown
}

// revealing writes a literal that shows the worker's walk some of its variables.
func (g *generator) revealing(lit *ast.FuncLit, shown []string) {
	const format = "/*line %s:1:1*/if %sReveal != nil { %[2]sReveal(%s); return };"
	g.entry = fmt.Sprintf(format, syntax.Generated, hook, commas(shown)) + g.entry
	done := fmt.Sprint(mark, "done", len(g.helpers))
	g.helpers[done] = "var " + done + " uintptr"
	g.print(hook, "Revealing(&", done, ", ")
	g.place(lit.Pos())
	g.splice(lit, func(child ast.Node) {
		if child == lit.Type {
			g.splice(child, func(list ast.Node) { g.withNames(list.(*ast.FieldList), lit.Type) })
		} else {
			g.node(child)
		}
	})
	g.print(")")
}

// withNames writes a list in a function's header. Results get names, so that a bare return is legal.
func (g *generator) withNames(list *ast.FieldList, header *ast.FuncType) {
	if list != header.Results || len(list.List) == 0 || list.List[0].Names != nil {
		g.node(list)
		return
	}
	g.print("(")
	for _, result := range list.List {
		g.print("_ ", g.text(result.Type), ",")
	}
	g.print(")")
}

// readsCapturedInterface reports whether id hands on an interface value that a stored
// closure has captured, where a walk may not get to it.
func (g *generator) readsCapturedInterface(id *ast.Ident) bool {
	obj := g.Info.Uses[id]
	if g.keptLiteral == nil || !g.isLocalName(obj) || within(obj, g.keptLiteral) || !g.isInterfaceValue(id) {
		return false
	}
	switch parent := g.parent(1).(type) {
	case *ast.SelectorExpr, *ast.TypeAssertExpr, *ast.ParenExpr:
		return false
	default:
		return !slices.Contains(scope.Changed(parent), ast.Expr(id)) && g.canWrap(id)
	}
}
