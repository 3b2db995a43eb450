package codegen

import (
	"go/ast"
	"go/types"
)

// flushed keeps what a statement prints to standard error in its place among
// what others print to standard output.
func (g *generator) flushed(stmt ast.Node, write func()) {
	if !g.printsToStderr(stmt) {
		write()
		return
	}
	g.print(hook, "Flush();")
	write()
	g.print(";", hook, "Flush()")
}

// printsToStderr reports whether a simple statement uses os.Stderr or println.
func (g *generator) printsToStderr(stmt ast.Node) (prints bool) {
	switch stmt.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.ValueSpec:
	default:
		return false
	}
	panics := false
	ast.Inspect(stmt, func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		switch obj := g.Info.Uses[id].(type) {
		case *types.Builtin:
			prints = prints || obj.Name() == "print" || obj.Name() == "println"
			panics = panics || obj.Name() == "panic"
		case *types.Var:
			prints = prints || obj.Name() == "Stderr" && obj.Pkg().Path() == "os" && !obj.IsField()
		}
		_, literal := n.(*ast.FuncLit)
		return !literal
	})
	return prints && !panics // nothing may follow the panic that ends a function
}
