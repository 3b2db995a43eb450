package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// These read syntax trees, and need no types.

func is[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

func last[T any](list []T) T { return list[len(list)-1] }

// children returns the nodes directly below n, in the order of the text.
func children(n ast.Node) (all []ast.Node) {
	ast.Inspect(n, func(child ast.Node) bool {
		if child != nil && child != n {
			all = append(all, child)
		}
		return child == n
	})
	// A function's type starts at its keyword, before the receiver and the name.
	if f, ok := n.(*ast.FuncDecl); ok {
		i := slices.Index(all, ast.Node(f.Type))
		return slices.Concat(all[:i], children(f.Type), all[i+1:])
	}
	return all
}

// find reports whether match holds for code that runs as part of n.
func find(n ast.Node, match func(ast.Node) bool) (found bool) {
	ast.Inspect(n, func(n ast.Node) bool {
		_, literal := n.(*ast.FuncLit)
		found = found || n != nil && match(n)
		return !found && !literal
	})
	return found
}

// findAll returns the nodes that find would stop at.
func findAll(code ast.Node, match func(ast.Node) bool) (all []ast.Node) {
	find(code, func(n ast.Node) bool {
		if match(n) {
			all = append(all, n)
		}
		return false
	})
	return all
}

func functionBody(n ast.Node) *ast.BlockStmt {
	switch n := n.(type) {
	case *ast.FuncLit:
		return n.Body
	case *ast.FuncDecl:
		return n.Body
	}
	return nil
}

func isLoop(n ast.Node) bool { return is[*ast.ForStmt](n) || is[*ast.RangeStmt](n) }

func bodyOf(loop ast.Node) *ast.BlockStmt {
	if s, ok := loop.(*ast.ForStmt); ok {
		return s.Body
	}
	return loop.(*ast.RangeStmt).Body
}

func isBreak(n ast.Node) bool {
	branch, ok := n.(*ast.BranchStmt)
	return ok && branch.Tok == token.BREAK
}

func isClause(n ast.Node) bool { return is[*ast.CaseClause](n) || is[*ast.CommClause](n) }

func standsInList(n, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.LabeledStmt:
		return true
	case *ast.CommClause:
		return parent.Comm != n
	}
	return false
}

func within(obj types.Object, n ast.Node) bool { return n.Pos() <= obj.Pos() && obj.Pos() < n.End() }

func appendNew[T comparable](list []T, v T) []T {
	if slices.Contains(list, v) {
		return list
	}
	return append(list, v)
}

func withoutTypeArguments(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return ast.Unparen(e.X)
	case *ast.IndexListExpr:
		return ast.Unparen(e.X)
	default:
		return e
	}
}
