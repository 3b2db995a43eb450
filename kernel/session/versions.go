package session

import (
	"go/ast"
	"go/types"
	"iter"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// madeBy holds, for each variable, the plain paths of the user's packages whose code may have made what it holds.
type madeBy map[*scope.Variable][]string

func (made madeBy) add(v *scope.Variable, paths []string) {
	made[v] = slices.Compact(slices.Sorted(slices.Values(append(made[v], paths...))))
}

// noteLocalCode records what the user's packages may have made in a cell: the values that it
// declares from their code or their variables, and any function or interface that it could reach.
func (r *run) noteLocalCode(unit *scope.Unit, imports []string) {
	made, holders := r.worker.madeBy, unit.CodeHolders()
	paths := r.localPaths(imports...)
	for _, v := range holders {
		paths = append(paths, made[v]...)
	}
	if len(paths) == 0 {
		return
	}
	for _, b := range unit.Bindings {
		for id := range identifiersReached(unit, valueOf(b)) {
			obj := unit.Info.Uses[id]
			if v := unit.VariableOf(obj); slices.Contains(holders, v) {
				made.add(b.Variable, made[v])
			}
			if isCodeOrState(obj) {
				made.add(b.Variable, r.localPaths(obj.Pkg().Path()))
			}
		}
	}
	for _, v := range holders {
		made.add(v, paths)
	}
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

// isCodeOrState reports whether obj is a function, a method or a variable of a package.
func isCodeOrState(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Func:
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

// identifiersReached yields the identifiers under roots, and in all of the notebook's declarations that they use.
func identifiersReached(unit *scope.Unit, roots ...ast.Node) iter.Seq[*ast.Ident] {
	var used []*scope.Member
	for id := range identifiers(roots) {
		if owner := unit.Owner(unit.Info.Uses[id]); owner != nil {
			used = append(used, owner)
		}
	}
	for _, m := range scope.Reach(used, scope.Variables|scope.Methods) {
		roots = append(roots, m.Item.Node)
	}
	return identifiers(roots)
}

func identifiers(roots []ast.Node) iter.Seq[*ast.Ident] {
	return func(yield func(*ast.Ident) bool) {
		for _, root := range roots {
			for n := range ast.Preorder(root) {
				if id, ok := n.(*ast.Ident); ok && !yield(id) {
					return
				}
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
	for id := range identifiersReached(unit, fresh...) {
		pkg := packageOf(unit.Info.Uses[id])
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
			if slices.Contains(r.worker.madeBy[v], plain) || next.HasOldType(v, plain) {
				return false
			}
		}
		return true
	}), nil
}
