package codegen

import (
	"go/ast"
	"go/types"
	"slices"
)

// destination returns the type that the node around e assigns it to or compares it with, or nil.
func (g *generator) destination(e ast.Expr) types.Type {
	paired := func(targets, values []ast.Expr) types.Type {
		if i := slices.Index(values, e); i >= 0 && len(targets) == len(values) {
			return g.Info.TypeOf(targets[i])
		}
		return nil
	}
	switch parent := g.parent(1).(type) {
	case *ast.AssignStmt:
		return paired(parent.Lhs, parent.Rhs)
	case *ast.ValueSpec:
		return paired(slices.Repeat([]ast.Expr{parent.Type}, len(parent.Values)), parent.Values)
	case *ast.BinaryExpr:
		return paired([]ast.Expr{parent.Y, parent.X}, []ast.Expr{parent.X, parent.Y})
	case *ast.CaseClause:
		if s, ok := g.parent(3).(*ast.SwitchStmt); ok {
			return paired(slices.Repeat([]ast.Expr{s.Tag}, len(parent.List)), parent.List)
		}
	case *ast.SendStmt:
		if c, ok := g.Info.TypeOf(parent.Chan).Underlying().(*types.Chan); ok && e == parent.Value {
			return c.Elem()
		}
	case *ast.IndexExpr:
		if m, ok := g.Info.TypeOf(parent.X).Underlying().(*types.Map); ok && e == parent.Index {
			return m.Key()
		}
	case *ast.CallExpr:
		return g.parameterFor(parent, slices.Index(parent.Args, e))
	case *ast.ReturnStmt:
		return g.resultFor(slices.Index(parent.Results, e))
	case *ast.CompositeLit:
		return g.elementFor(parent, slices.Index(parent.Elts, e))
	case *ast.KeyValueExpr:
		return g.keyedFor(g.parent(2).(*ast.CompositeLit), parent, e)
	}
	return nil
}

func (g *generator) parameterFor(call *ast.CallExpr, i int) types.Type {
	function := g.Info.Types[call.Fun]
	if i < 0 || function.Type == nil {
		return nil
	}
	sig, _ := function.Type.Underlying().(*types.Signature)
	switch {
	case function.IsType():
		return function.Type
	case sig == nil:
		return nil
	}
	final := sig.Params().Len() - 1
	t := sig.Params().At(min(i, final)).Type()
	if rest, ok := t.(*types.Slice); ok && sig.Variadic() && i >= final && !call.Ellipsis.IsValid() {
		return rest.Elem()
	}
	return t
}

func (g *generator) resultFor(i int) types.Type {
	if i < 0 || g.signature == nil || i >= g.signature.Results().Len() {
		return nil
	}
	return g.signature.Results().At(i).Type()
}

// madeBy returns the underlying type of what a literal makes, which may stand for its address.
func (g *generator) madeBy(literal *ast.CompositeLit) types.Type {
	t := g.Info.TypeOf(literal).Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem().Underlying()
	}
	return t
}

func (g *generator) elementFor(literal *ast.CompositeLit, i int) types.Type {
	if i < 0 {
		return nil
	}
	switch t := g.madeBy(literal).(type) {
	case *types.Struct:
		return t.Field(i).Type()
	case interface{ Elem() types.Type }:
		return t.Elem()
	}
	return nil
}

func (g *generator) keyedFor(literal *ast.CompositeLit, pair *ast.KeyValueExpr, e ast.Expr) types.Type {
	m, isMap := g.madeBy(literal).(*types.Map)
	_, isStruct := g.madeBy(literal).(*types.Struct)
	switch {
	case e == pair.Key && isMap:
		return m.Key()
	case e != pair.Value:
		return nil
	case isStruct:
		return g.Info.TypeOf(pair.Key)
	}
	return g.elementFor(literal, 0)
}
