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
		for n := range nodes(code) {
			for _, target := range mayChange(unit, n) {
				made.add(unit.VariableOf(unit.Info.Uses[rootOf(target)]), makers)
			}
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

// assignedIn returns the names of the variables that some steps declare or assign to, themselves or in functions.
func assignedIn(unit *scope.Unit, steps []*scope.Member) (names []string) {
	for _, m := range scope.Reach(steps, scope.Declarations) {
		for _, b := range m.Bindings {
			names = append(names, b.Name)
		}
		for n := range ast.Preorder(m.Item.Node) {
			for _, target := range scope.Assigned(n) {
				if v := unit.VariableOf(unit.Info.Uses[rootOf(target)]); v != nil {
					names = append(names, v.Name)
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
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

// mayChange returns the expressions that n assigns to, sends on or takes the address of. A method with a pointer
// receiver may change that, and a call with no result but an error its slices, maps and pointers.
func mayChange(unit *scope.Unit, n ast.Node) (targets []ast.Expr) {
	switch n := n.(type) {
	case *ast.SendStmt:
		return []ast.Expr{n.Chan}
	case *ast.SelectorExpr:
		if f := unit.FuncAt(n); f != nil && f.Signature().Recv() != nil && isReference(f.Signature().Recv().Type()) {
			return []ast.Expr{n.X}
		}
	case *ast.CallExpr:
		if result := unit.Info.Types[n]; result.IsVoid() || scope.IsError(result.Type) {
			return slices.DeleteFunc(slices.Clone(n.Args), func(e ast.Expr) bool { return !isReference(unit.Info.TypeOf(e)) })
		}
	}
	return scope.Changed(n)
}

func isReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		return true
	}
	return false
}

// rootOf returns the x of x.f[i] and its likes, or nil.
func rootOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return rootOf(e.X)
	case *ast.IndexExpr:
		return rootOf(e.X)
	case *ast.SliceExpr:
		return rootOf(e.X)
	case *ast.StarExpr:
		return rootOf(e.X)
	}
	return nil
}
