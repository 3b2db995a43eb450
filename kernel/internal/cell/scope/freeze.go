package scope

import (
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A freezer copies declarations of a scope, with every reference pinned to what
// it means in that scope, so that they outlive redefinitions.
type freezer struct {
	*Scope
	copies map[*decl]*decl
}

func (s *Scope) freezer() freezer { return freezer{s, map[*decl]*decl{}} }

// retire freezes a type. Its methods keep their types, and use the newest of all
// else for as long as they compile that way.
func (f freezer) retire(name string) {
	numbered := f.identities[name].name
	f.frozen[numbered] = f.copy(f.decls[name], []string{numbered})
	f.retiredMethods[numbered] = nil
	for _, method := range f.methodsOf(liveName(name)) {
		frozen := f.copy(method, f.declaredNames(method))
		retired := &decl{Item: method.Copy(f.fset), pinned: maps.Clone(method.pinned), fallback: frozen}
		for _, ref := range method.Refs {
			if d := f.liveDecl(f.resolve(method, ref)); d != nil && d.Kind == syntax.Type {
				retired.pinned[ref.Name] = frozen.pinned[ref.Name]
			}
		}
		f.retiredMethods[numbered] = append(f.retiredMethods[numbered], retired)
	}
}

// pin returns a name that means for ever what checkName means now.
func (f freezer) pin(checkName string) string {
	d := f.liveDecl(checkName)
	switch {
	case d == nil:
		return checkName
	case d.definesType():
		return f.identities[syntax.Unmark(checkName)].name
	}
	if f.copies[d] == nil {
		names := f.declaredNames(d)
		for i, n := range names {
			if n != "_" {
				names[i] = numberedName(syntax.Unmark(n), f.number())
			}
		}
		frozen := f.copy(d, names)
		for _, n := range names {
			f.frozen[n] = frozen
		}
	}
	return f.copies[d].fixedNames[slices.Index(f.declaredNames(d), checkName)]
}

func (f freezer) copy(d *decl, names []string) *decl {
	frozen := &decl{Item: d.Copy(f.fset), pinned: map[string]string{}, fixedNames: names, frozen: true}
	f.copies[d] = frozen
	for _, ref := range d.Refs {
		frozen.pinned[ref.Name] = f.pin(f.resolve(d, ref))
	}
	return frozen
}

// Pins reports whether a frozen declaration or an abandoned goroutine needs v after it has lost its name.
func (s *Scope) Pins(v *Variable) bool {
	all := slices.Collect(maps.Values(s.frozen))
	for _, methods := range s.retiredMethods {
		for _, method := range methods {
			all = append(all, method.fallback)
		}
	}
	return v.abandoned || slices.ContainsFunc(all, func(d *decl) bool { return s.numbered[d.pinned[v.Name]] == v })
}
