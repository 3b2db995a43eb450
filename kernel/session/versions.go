package session

import (
	"go/ast"
	"go/types"
	"iter"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// reached returns roots, and all of the notebook's declarations that they use.
func reached(unit *scope.Unit, roots ...ast.Node) []ast.Node {
	var used []*scope.Member
	for obj := range objectsUsed(unit, roots) {
		if owner := unit.Owner(obj); owner != nil {
			used = append(used, owner)
		}
	}
	for _, m := range scope.Reach(used, scope.Variables|scope.Methods) {
		roots = append(roots, m.Item.Node)
	}
	return roots
}

func nodes(roots []ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for _, root := range roots {
			for n := range ast.Preorder(root) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// objectsUsed yields what each identifier under roots refers to.
func objectsUsed(unit *scope.Unit, roots []ast.Node) iter.Seq[types.Object] {
	return func(yield func(types.Object) bool) {
		for n := range nodes(roots) {
			if id, ok := n.(*ast.Ident); ok && unit.Info.Uses[id] != nil && !yield(unit.Info.Uses[id]) {
				return
			}
		}
	}
}

// refuseOldCode fails if a cell, or a declaration that it reaches, names a package that
// could not be reloaded. Stored code does not count: every cell after a reload has it.
func (r *run) refuseOldCode(unit *scope.Unit) error {
	if unit == nil {
		return nil
	}
	var fresh []ast.Node
	for _, m := range unit.Members {
		if m.Fresh {
			fresh = append(fresh, m.Item.Node)
		}
	}
	for obj := range objectsUsed(unit, reached(unit, fresh...)) {
		pkg := packageOf(obj)
		if pkg == nil {
			continue
		}
		if err := r.builder.OutOfDate(pkg.Path()); err != nil {
			return syntax.Problems{{Message: err.Error()}}
		}
	}
	return nil
}

// packageOf returns the package that obj belongs to or stands for, or nil.
func packageOf(obj types.Object) *types.Package {
	switch obj := obj.(type) {
	case *types.PkgName:
		return obj.Imported()
	default:
		return obj.Pkg()
	}
}

// adoptVersions makes the notebook use new versions of packages, given by plain path. The next
// cell's program brings stored code and values up to date. The result lists the variables
// that may still hold something made by the old versions.
func (r *run) adoptVersions(versions map[string]string) (stale []*scope.Variable, err error) {
	paths := slices.Sorted(maps.Values(versions))
	if err := r.initialise(slices.Clone(paths)); err != nil {
		return nil, err
	}
	next, err := r.scope.WithVersions(versions, r)
	if err != nil {
		return nil, err
	}
	r.scope = next
	r.worker.history.Reloaded(paths)
	return slices.DeleteFunc(next.Variables(), func(v *scope.Variable) bool {
		for plain := range versions {
			if slices.Contains(r.worker.madeBy[v], plain) || next.HasOldType(v, plain) {
				return false
			}
		}
		return true
	}), nil
}
