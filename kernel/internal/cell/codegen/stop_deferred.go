package codegen

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// The deferred calls of an abandoned goroutine must release what it holds, but come too late to assign.

// mayCleanUp reports whether n is a function that a later cell may defer through a value, as it would a cancel or a
// Close. Those with a loop and small methods are left out, since a test at each assignment would slow them.
func (g *generator) mayCleanUp(n ast.Node) bool {
	var signature *types.Signature
	switch n := n.(type) {
	case *ast.FuncLit:
		signature, _ = g.Info.TypeOf(n).(*types.Signature)
	case *ast.FuncDecl:
		if n.Type.Results != nil || g.mayBlock(n.Body) {
			signature, _ = g.Info.TypeOf(n.Name).(*types.Signature)
		}
	}
	if signature == nil || signature.Params().Len() > 0 || find(functionBody(n), isLoop) {
		return false
	}
	results := signature.Results()
	return results.Len() == 0 || results.Len() == 1 && scope.IsError(results.At(0).Type())
}

func (g *generator) mayAssignTooLate(stmt ast.Stmt) bool {
	return g.isIn(g.deferred, stmt) && slices.ContainsFunc(scope.Assigned(stmt), g.outlivesCall)
}

// insteadOfAssigning still makes a call such as the Close in err = f.Close(). It also
// leaves a loop that might go round for ever without its assignment.
func (g *generator) insteadOfAssigning(stmt ast.Stmt) (code string) {
	if s, ok := stmt.(*ast.AssignStmt); ok && len(s.Rhs) == 1 && g.isCall(s.Rhs[0]) && !find(s, is[*ast.FuncLit]) {
		code = g.childText(s, s.Rhs[0]) + ";"
	}
	canBreak := true
	for _, n := range slices.Backward(g.inFunction()) {
		loop, _ := n.(*ast.ForStmt)
		switch {
		case loop == nil || loop.Post != nil:
			canBreak = canBreak && !isLoop(n) && !isClause(n)
		case canBreak && loop.Cond != nil:
			return code + "break"
		default:
			return code + hook + "Quit()"
		}
	}
	return code
}

// outlivesCall reports whether the target of an assignment may be anything but a local
// variable, or a package's, such as the os.Stdout that a deferred call puts back.
func (g *generator) outlivesCall(target ast.Expr) bool {
	if sel, ok := target.(*ast.SelectorExpr); ok && g.Info.Selections[sel] == nil || is[*ast.Ident](target) {
		return g.variableAt(target) != nil
	}
	return !g.isLocalName(g.Holder(target))
}
