package session

import (
	"errors"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A use says that one cell has used both a variable and a package of the user's, given by its plain path.
type use struct {
	variable *scope.Variable
	path     string
}

func (r *run) noteLocalImports(unit *scope.Unit, imports []string) {
	for _, path := range imports {
		if r.builder.IsLocal(path) {
			for _, v := range unit.CodeHolders() {
				r.worker.usedWith[use{v, local.PlainPath(path)}] = true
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
	fresh := slices.DeleteFunc(slices.Clone(unit.Members), func(m *scope.Member) bool { return !m.Fresh })
	asked := map[*types.Package]bool{nil: true}
	for _, m := range scope.Reach(fresh, scope.Variables|scope.Methods) {
		for n := range ast.Preorder(m.Item.Node) {
			id, _ := n.(*ast.Ident)
			pkg := packageOf(unit.Info.Uses[id])
			if asked[pkg] {
				continue
			}
			asked[pkg] = true
			err := r.builder.OutOfDate(pkg.Path())
			switch {
			case err == nil:
			case m.Variable != nil: // its type is in text that the kernel wrote
				return syntax.Problems{{Message: err.Error()}}
			default:
				return syntax.Problems{{Position: r.fset.Position(id.Pos()), Message: err.Error()}}
			}
		}
	}
	return nil
}

// packageOf returns the package that obj belongs to or stands for, or nil.
func packageOf(obj types.Object) *types.Package {
	switch obj := obj.(type) {
	case nil:
		return nil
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
	var typeLists []types.Object
	for _, path := range paths {
		pkg, err := r.Import(path)
		if err != nil {
			return nil, err
		}
		if list := pkg.Scope().Lookup(local.TypesVariable); list != nil {
			typeLists = append(typeLists, list)
		}
	}
	next, err := r.scope.WithVersions(versions, r)
	if err != nil {
		return nil, err
	}
	r.scope = next
	r.worker.history.Reloaded(typeLists)
	return slices.DeleteFunc(next.Variables(), func(v *scope.Variable) bool {
		for plain := range versions {
			if r.worker.usedWith[use{v, plain}] || next.HasOldType(v, plain) {
				return false
			}
		}
		return true
	}), nil
}

// remove forgets variables, functions, methods, constants and types.
func (r *run) remove(names []string) error {
	if err := r.ready(); err != nil {
		return err
	}
	for _, name := range names {
		if !r.scope.Declares(name) && !r.scope.HasMethod(name) {
			return errors.New(name + " is not declared")
		}
	}
	next, removed := r.scope.Without(names)
	r.scope = next
	r.release(removed)
	r.worker.history.Review()
	return nil
}

// restore goes back to the functions, methods, constants and types of an earlier scope.
func (r *run) restore(earlier *scope.Scope) error {
	r.scope = r.scope.WithDeclarationsOf(earlier)
	if r.starting == nil && r.worker != nil {
		r.worker.history.Review()
	}
	return nil
}
