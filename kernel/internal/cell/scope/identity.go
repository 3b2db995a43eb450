package scope

import (
	"crypto/sha256"
	"go/ast"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

type digest = [sha256.Size]byte

// An identity tells the definitions of one type name apart. It covers all that
// decides the layout of values, and no method, so that variables keep their
// type when methods change.
type identity struct {
	// name is the check name that the type has once it is redefined.
	name string
	// mentions holds every name that the definition depends on.
	mentions map[string]bool
}

func (d *decl) definesType() bool {
	spec, ok := d.Node.(*ast.TypeSpec)
	return ok && !spec.Assign.IsValid()
}

// isLive reports whether the name of an identity is that of a type's live definition.
func (s *Scope) isLive(name string) bool { return s.identities[syntax.Unmark(name)].name == name }

func (s *Scope) identify(typeName string) identity {
	mentions := map[string]bool{}
	hash := sha256.New()
	var visit func(name string)
	visit = func(name string) {
		if mentions[name] {
			return
		}
		mentions[name] = true
		hash.Write([]byte(s.bound(name) + ";"))
		d := s.decls[name]
		if d == nil {
			return
		}
		hash.Write(d.Fingerprint[:])
		for _, ref := range d.Refs {
			if pinned, ok := d.pinned[ref.Name]; ok {
				hash.Write([]byte(pinned + ";"))
			} else {
				visit(ref.Name)
			}
		}
	}
	visit(typeName)
	sum := digest(hash.Sum(nil))
	if s.typeNames[sum] == "" {
		s.typeNames[sum] = numberedName(typeName, s.number())
	}
	return identity{s.typeNames[sum], mentions}
}

// settleTypes brings the identities up to date after the names in rebound have
// changed, and freezes each type of before that is thereby retired.
func (s *Scope) settleTypes(before *Scope, rebound []string) {
	var stale []string
	for _, name := range rebound {
		if d := s.decls[name]; d != nil && d.definesType() {
			stale = append(stale, name)
		}
	}
	for name, id := range s.identities {
		if slices.ContainsFunc(rebound, func(n string) bool { return id.mentions[n] }) {
			stale = append(stale, name)
		}
	}
	f := before.freezer()
	slices.Sort(stale)
	for _, name := range slices.Compact(stale) {
		delete(s.identities, name)
		if d := s.decls[name]; d != nil && d.definesType() {
			s.identities[name] = s.identify(name)
		}
		if old, ok := before.identities[name]; ok && old.name != s.identities[name].name {
			f.retire(name)
		}
	}
}

// A freezer copies declarations of a scope, with every reference pinned to what
// it means in that scope, so that they outlive redefinitions.
type freezer struct {
	*Scope
	copies map[*decl]*decl
}

func (s *Scope) freezer() freezer { return freezer{s, map[*decl]*decl{}} }

// retire freezes a type and its methods.
func (f freezer) retire(name string) {
	numbered := f.identities[name].name
	f.frozen[numbered] = f.copy(f.decls[name], []string{numbered})
	f.frozenMethods[numbered] = nil
	for _, method := range slices.Sorted(maps.Keys(f.methods[name])) {
		f.frozenMethods[numbered] = append(f.frozenMethods[numbered], f.copy(f.methods[name][method], []string{method}))
	}
}

// pin returns a name that means for ever what checkName means now.
func (f freezer) pin(checkName string) string {
	if v := f.numbered[checkName]; v != nil {
		v.Frozen = true
	}
	d, name := f.liveDecl(checkName), syntax.Unmark(checkName)
	switch {
	case d == nil:
		return checkName
	case d.definesType():
		return f.identities[name].name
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
	return f.copies[d].frozenNames[slices.Index(f.declaredNames(d), checkName)]
}

func (f freezer) copy(d *decl, names []string) *decl {
	frozen := &decl{Item: d.Copy(f.fset), pinned: map[string]string{}, frozenNames: names}
	f.copies[d] = frozen
	for _, ref := range d.Refs {
		frozen.pinned[ref.Name] = f.pin(f.resolve(d, ref.Name))
	}
	return frozen
}

// declaredNames returns the check names of d's Names. A constant that was
// redefined apart from its group is blank.
func (s *Scope) declaredNames(d *decl) []string {
	if d.frozenNames != nil {
		return d.frozenNames
	}
	names := make([]string, len(d.Names))
	for i, id := range d.Names {
		switch {
		case d.Kind == syntax.Method || id.Name == "init":
			names[i] = id.Name
		case s.decls[id.Name] == d:
			names[i] = liveName(id.Name)
		default:
			names[i] = "_"
		}
	}
	return names
}
