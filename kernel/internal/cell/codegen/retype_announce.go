package codegen

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// A knownType is one that the worker has been told of.
type knownType struct {
	stored       *scope.Stored
	dependencies scope.Dependencies
	// runtimeType is equal for types that the loader takes for one.
	runtimeType string
}

// refreshTypes returns the stored code that names each known type with a new runtime type.
func (g *generator) refreshTypes() (code []*scope.Member) {
	for _, spelling := range g.history.affectedTypes(g.Rebound) {
		known := g.history.types[spelling]
		m := g.extra(known.stored)
		if m != nil && g.noteType(spelling, g.StoredType(m), g.spellers(m, instance{}), known) {
			code, g.newVersions = append(code, m), true
		}
	}
	return code
}

// noteType brings what is known of a type up to date, and reports whether the worker must be told.
func (g *generator) noteType(spelling string, t types.Type, s spellers, known knownType) bool {
	runtimeType, _ := s.runtime.Spell(t)
	g.knownTypes[spelling] = knownType{known.stored, g.StoredDependencies(known.stored, true), runtimeType}
	if runtimeType != known.runtimeType {
		g.announced[spelling], _ = s.code.Spell(t)
	}
	return runtimeType != known.runtimeType
}

// noteNewTypes finds the types in one instance of a member that an interface may come to hold.
func (g *generator) noteNewTypes(m *scope.Member, in instance) {
	seen, s := map[types.Type]bool{}, g.spellers(m, in)
	for n := range ast.Preorder(m.Item.Node) {
		e, ok := n.(ast.Expr)
		if !ok || seen[g.Info.TypeOf(e)] {
			continue
		}
		t := g.Info.TypeOf(e)
		seen[t] = true
		if !g.mayBeHeld(t) {
			continue
		}
		spelling, ok := s.permanent.Spell(t)
		if ok && g.history.types[spelling].stored == nil && g.announced[spelling] == "" {
			g.noteType(spelling, t, s, knownType{stored: g.StoreType(spelling)})
		}
	}
}

// announceTypes tells the worker of new runtime types.
func (g *generator) announceTypes() {
	for _, m := range g.members {
		for _, in := range g.instances[m] {
			g.noteNewTypes(m, in)
		}
	}
	for _, path := range g.history.newPaths {
		g.print(hook, "Reloaded(", strconv.Quote(path), ")\n")
	}
	for _, spelling := range slices.Sorted(maps.Keys(g.announced)) {
		g.print(hook, "Type(", strconv.Quote(spelling), ", (*", g.announced[spelling], ")(nil))\n")
	}
}

// mayBeHeld reports whether t can change, and is of a kind that an interface is likely to hold.
func (g *generator) mayBeHeld(t types.Type) bool {
	switch named := types.Unalias(t).(type) {
	case *types.Slice, *types.Array, *types.Map, *types.Struct:
		return g.changeable(t)
	case *types.Named:
		constraint, isInterface := t.Underlying().(*types.Interface)
		hasValues := (!isInterface || constraint.IsMethodSet()) && named.TypeParams().Len() == named.TypeArgs().Len()
		return hasValues && g.changeable(t)
	}
	return false
}
