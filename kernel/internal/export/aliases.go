package export

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// After p := &x or ys := xs[1:], a change made through one variable shows in the other.
// Such variables are aliases from then on, and a hazard of one is a hazard of all.

// aliasesOf returns a variable and all its aliases.
func (v *view) aliasesOf(variable *scope.Variable) []*scope.Variable {
	if all := v.aliases[variable]; all != nil {
		return all
	}
	return []*scope.Variable{variable}
}

// watchAliases joins the variables that a statement makes aliases.
func (v *view) watchAliases(node ast.Node) {
	var targets, values []ast.Expr
	switch node := node.(type) {
	case *ast.AssignStmt:
		targets, values = node.Lhs, node.Rhs
	case *ast.ValueSpec:
		values = node.Values
		for _, name := range node.Names {
			targets = append(targets, name)
		}
	}
	if len(values) == 0 {
		return
	}
	for i, target := range targets {
		holder := v.rootVariable(target)
		for _, source := range v.sharedWith(values[min(i, len(values)-1)]) {
			if holder == nil || source == nil || slices.Contains(v.aliasesOf(holder), source) {
				continue
			}
			all := slices.Concat(v.aliasesOf(holder), v.aliasesOf(source))
			for _, alias := range all {
				v.aliases[alias] = all
			}
		}
	}
}

// sharedWith returns the variables whose memory a value may lead to. A function's
// result is taken to be its own, but for the addresses that it was given.
func (v *view) sharedWith(value ast.Expr) (sources []*scope.Variable) {
	if !scope.Holds(v.Info.TypeOf(value), isReference) {
		return nil
	}
	var parts []ast.Expr
	switch e := ast.Unparen(value).(type) {
	case *ast.UnaryExpr:
		return append(v.sharedWith(e.X), v.rootVariable(e.X))
	case *ast.CompositeLit:
		parts = slices.Clone(e.Elts)
		for i, part := range parts {
			if pair, ok := part.(*ast.KeyValueExpr); ok {
				parts[i] = pair.Value
			}
		}
	case *ast.CallExpr:
		parts = e.Args
		if function := v.Info.Types[e.Fun]; !function.IsBuiltin() && !function.IsType() {
			parts = slices.DeleteFunc(slices.Clone(parts), func(arg ast.Expr) bool { return !isAddress(arg) })
		}
	default:
		return []*scope.Variable{v.rootVariable(e)}
	}
	for _, part := range parts {
		sources = append(sources, v.sharedWith(part)...)
	}
	return sources
}

func isAddress(e ast.Expr) bool {
	unary, ok := ast.Unparen(e).(*ast.UnaryExpr)
	return ok && unary.Op == token.AND
}

func isReference(t types.Type) bool {
	switch t := t.(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Interface:
		return true
	case *types.Tuple:
		return t.Len() > 0
	}
	return false
}
