package session

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// madeBy holds, for each variable, the plain paths of the user's packages whose code may have made what it holds.
type madeBy map[*scope.Variable][]string

func (made madeBy) add(v *scope.Variable, paths []string) {
	if v != nil && len(paths) > 0 {
		made[v] = slices.Compact(slices.Sorted(slices.Values(append(made[v], paths...))))
	}
}

// noteLocalCode records what the user's packages may have made in a cell: the values that its steps declare
// or change by means of their code, constants or variables, and any function or interface that it could reach.
func (r *run) noteLocalCode(unit *scope.Unit, imports []string) {
	made, holders := r.worker.madeBy, unit.CodeHolders()
	paths := r.localPaths(imports...)
	for _, v := range holders {
		paths = append(paths, made[v]...)
	}
	if len(paths) == 0 {
		return
	}
	for _, step := range unit.Steps {
		for _, b := range step.Bindings {
			made.add(b.Variable, r.makersIn(unit, reached(unit, valueOf(b)), holders))
		}
		code := reached(unit, step.Item.Node)
		makers := r.makersIn(unit, code, holders)
		for _, v := range unit.MayChange(nodes(code)) {
			made.add(v, makers)
		}
	}
	for _, v := range holders {
		made.add(v, paths)
	}
}

// makersIn returns the user's packages that some code uses, by name or through one of holders.
func (r *run) makersIn(unit *scope.Unit, code []ast.Node, holders []*scope.Variable) (paths []string) {
	for obj := range objectsUsed(unit, code) {
		if v := unit.VariableOf(obj); slices.Contains(holders, v) {
			paths = append(paths, r.worker.madeBy[v]...)
		}
		if isCodeOrState(obj) {
			paths = append(paths, r.localPaths(obj.Pkg().Path())...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// localPaths returns the plain paths of those packages that are the user's.
func (r *run) localPaths(paths ...string) (plain []string) {
	for _, path := range paths {
		if r.builder.IsLocal(path) {
			plain = append(plain, local.PlainPath(path))
		}
	}
	return plain
}

// isCodeOrState reports whether obj is a function, a method, a constant or a variable of a package.
func isCodeOrState(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Func, *types.Const:
		return obj.Pkg() != nil
	case *types.Var:
		return obj.Kind() == types.PackageVar
	default:
		return false
	}
}

// valueOf returns the expression that gives a variable its first value, or else its whole declaration.
func valueOf(b *scope.Binding) ast.Node {
	values := b.Step.Item.Values()
	if len(values) == len(b.Step.Item.Names) {
		return values[b.Index]
	}
	return b.Step.Item.Node
}
