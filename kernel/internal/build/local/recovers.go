package local

import (
	"go/ast"
	"go/types"
)

// Recovers reports whether a function or method of that name calls recover itself,
// which works only if no other function stands between it and the defer statement.
func (s *Source) Recovers(name string) bool {
	if s.recovering == nil {
		s.recovering = map[string]bool{}
		for _, file := range s.parse() {
			for _, decl := range file.Decls {
				if f, ok := decl.(*ast.FuncDecl); ok && callsRecover(f) {
					s.recovering[f.Name.Name] = true
				}
			}
		}
	}
	return s.recovering[name]
}

func callsRecover(f *ast.FuncDecl) (found bool) {
	ast.Inspect(f, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "recover" {
			found = true
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral
	})
	return found
}
