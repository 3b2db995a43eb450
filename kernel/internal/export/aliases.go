package export

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// After p := &x or ys := xs[1:], a change made through one variable shows in the other.
// Such variables are aliases until one gets a new value, and a hazard of one is a hazard of all.

// aliasesOf returns a variable and all its aliases.
func (v *view) aliasesOf(variable *scope.Variable) []*scope.Variable {
	if all := v.aliases[variable]; all != nil {
		return all
	}
	return []*scope.Variable{variable}
}

// detach parts a variable that gets a whole new value from its aliases, unless they may point to the variable itself.
func (v *view) detach(variable *scope.Variable) {
	if v.pointedTo[variable] {
		return
	}
	others := slices.DeleteFunc(slices.Clone(v.aliases[variable]), func(a *scope.Variable) bool { return a == variable })
	for _, alias := range others {
		v.aliases[alias] = others
	}
	delete(v.aliases, variable)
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
		holder := v.RootVariable(target)
		if holder == nil || !scope.CanShare(v.Info.TypeOf(target)) {
			continue
		}
		for _, source := range v.sharedWith(values[min(i, len(values)-1)]) {
			if source == nil || slices.Contains(v.aliasesOf(holder), source) {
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
	if !scope.CanShare(v.Info.TypeOf(value)) {
		return nil
	}
	var parts []ast.Expr
	switch e := ast.Unparen(value).(type) {
	case *ast.SliceExpr:
		if _, isArray := v.Info.TypeOf(e.X).Underlying().(*types.Array); isArray {
			v.pointedTo[v.RootVariable(e)] = true
		}
		return []*scope.Variable{v.RootVariable(e)}
	case *ast.UnaryExpr:
		v.pointedTo[v.RootVariable(e)] = true
		return append(v.sharedWith(e.X), v.RootVariable(e.X))
	case *ast.CompositeLit:
		parts = slices.Clone(e.Elts)
		for i, part := range parts {
			if pair, ok := part.(*ast.KeyValueExpr); ok {
				parts[i] = pair.Value
			}
		}
	case *ast.CallExpr:
		parts = e.Args
		if e.Ellipsis.IsValid() && !scope.CanShare(elementOf(v.Info.TypeOf(e))) { // append copies the elements
			parts = parts[:len(parts)-1]
		}
		if function := v.Info.Types[e.Fun]; !function.IsBuiltin() && !function.IsType() {
			parts = slices.DeleteFunc(slices.Clone(parts), func(arg ast.Expr) bool { return !isAddress(arg) })
		}
	default:
		return []*scope.Variable{v.RootVariable(e)}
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

func elementOf(t types.Type) types.Type {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		return slice.Elem()
	}
	return t
}
