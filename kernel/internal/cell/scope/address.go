package scope

import (
	"go/ast"
	"go/token"
	"go/types"
)

// Addressed returns the variable whose address n takes, or nil.
func (u *Unit) Addressed(n ast.Node) types.Object {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return u.Holder(n.X)
		}
	case *ast.SliceExpr:
		if _, isArray := u.Info.TypeOf(n.X).Underlying().(*types.Array); isArray {
			return u.Holder(n.X)
		}
	case *ast.SelectorExpr:
		if s := u.Info.Selections[n]; s != nil && s.Kind() == types.MethodVal && !IsPointer(s.Recv()) {
			if IsPointer(s.Obj().(*types.Func).Signature().Recv().Type()) {
				return u.Holder(n.X)
			}
		}
	}
	return nil
}

// Holder returns the variable whose own storage holds e, or nil.
func (u *Unit) Holder(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if s := u.Info.Selections[e]; s != nil && !IsPointer(s.Recv()) {
			return u.Holder(e.X)
		}
	case *ast.IndexExpr:
		if _, isArray := u.Info.TypeOf(e.X).Underlying().(*types.Array); isArray {
			return u.Holder(e.X)
		}
	case *ast.Ident:
		return u.Info.Uses[e]
	}
	return nil
}

// IsPointer reports whether t is a pointer type, named or not.
func IsPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}
