package syntax

import (
	"go/ast"
	"slices"
)

// freeIdents lists an item's references to the notebook, its own names included.
//
// Names must be bound before types can be checked, so this uses the parser's
// resolution. That is deprecated for being unsure of composite literal keys,
// which are marked here and settled by the type check.
func freeIdents(file *ast.File, it *Item) (refs []Ref) {
	free := make(map[*ast.Ident]bool, len(file.Unresolved))
	for _, id := range file.Unresolved {
		free[id] = true
	}
	ast.PreorderStack(it.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok || id.Name == "_" || len(stack) == 0 {
			return true
		}
		ref := Ref{Ident: id, Name: id.Name}
		switch parent := stack[len(stack)-1].(type) {
		case *ast.SelectorExpr:
			if parent.X == id {
				ref.Selected = parent.Sel.Name
			}
		case *ast.KeyValueExpr:
			ref.Key = parent.Key == id
		}
		own := id.Obj != nil && id.Obj == file.Scope.Lookup(id.Name) && id.Obj.Pos() != id.Pos()
		if own || free[id] || ref.Key && id.Obj == nil {
			ref.Deferred = slices.ContainsFunc(stack, func(n ast.Node) bool {
				_, ok := n.(*ast.FuncLit)
				return ok
			})
			refs = append(refs, ref)
		}
		return true
	})
	return refs
}
