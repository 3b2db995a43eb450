package scope

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Assigned returns the expressions that a statement assigns to.
func Assigned(n ast.Node) []ast.Expr {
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

// Changed is Assigned, with the operand of & as well.
func Changed(n ast.Node) []ast.Expr {
	if e, ok := n.(*ast.UnaryExpr); ok && e.Op == token.AND {
		return []ast.Expr{e.X}
	}
	return Assigned(n)
}

// MayChange is Changed without the names that n declares. It adds the channel of a send, and what a call may
// change: a receiver that is a pointer, slice or map, and such arguments if the call has no result but an error.
func (u *Unit) MayChange(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.SendStmt:
		return []ast.Expr{n.Chan}
	case *ast.SelectorExpr:
		f := u.FuncAt(n)
		if f != nil && !OnlyReads(f) && f.Signature().Recv() != nil && isReference(f.Signature().Recv().Type()) {
			return []ast.Expr{n.X}
		}
	case *ast.CallExpr:
		if result := u.Info.Types[n]; (result.IsVoid() || IsError(result.Type)) && !OnlyReads(u.Callee(n)) {
			return slices.DeleteFunc(slices.Clone(n.Args), func(e ast.Expr) bool { return !isReference(u.Info.TypeOf(e)) })
		}
	}
	return slices.DeleteFunc(slices.Clone(Changed(n)), func(e ast.Expr) bool {
		id, _ := e.(*ast.Ident)
		return u.Info.Defs[id] != nil
	})
}

// OnlyReads reports whether f prints, or is part of bvt or display, which leave the data that they are given alone.
func OnlyReads(f *types.Func) bool {
	if f == nil || f.Pkg() == nil {
		return false
	}
	path := f.Pkg().Path()
	return strings.HasPrefix(f.Name(), "Print") || path == AutoImports["bvt"] || path == AutoImports["display"]
}

func isReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		return true
	}
	return false
}

// RootVariable returns x for x, *x, &x, x.f, x[i] and x[i:j], if x is a variable of the notebook.
func (u *Unit) RootVariable(e ast.Expr) *Variable {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return u.VariableOf(u.Info.ObjectOf(e))
	case *ast.StarExpr:
		return u.RootVariable(e.X)
	case *ast.UnaryExpr:
		return u.RootVariable(e.X)
	case *ast.SliceExpr:
		return u.RootVariable(e.X)
	case *ast.SelectorExpr:
		return u.RootVariable(e.X)
	case *ast.IndexExpr:
		return u.RootVariable(e.X)
	}
	return nil
}
