package scope

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"hash"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A Digest stands for some code.
type Digest = [sha256.Size]byte

// Dependencies describe a declaration and all that it reaches.
type Dependencies struct {
	// Digest changes whenever one of them changes its meaning.
	Digest Digest
	// Names holds each name, and each package's path, whose redefinition may change the digest.
	Names map[string]bool

	// versions holds the paths of the versions of packages among them.
	versions map[string]bool
}

// MentionsAny reports whether redefining one of names may change the digest.
func (d Dependencies) MentionsAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return d.Names[name] })
}

// A digester follows references by name, and so needs no type check.
type digester struct {
	*Scope
	// withCode includes what changes behaviour but no layout: methods, and versions of packages.
	withCode     bool
	hash         hash.Hash
	names, paths map[string]bool
	order        map[*decl]int
	// types, unless nil, remembers the dependencies of types, which all their methods share.
	types map[*decl]Dependencies
}

func (s *Scope) digester(withCode bool) digester {
	return digester{s, withCode, sha256.New(), map[string]bool{}, map[string]bool{}, map[*decl]int{}, nil}
}

func (s *Scope) dependencies(d *decl, withCode bool) Dependencies {
	return s.digester(withCode).dependencies(d)
}

// dependencies describes a declaration as it will be after the cell.
func (u *Unit) dependencies(d *decl, withCode bool) Dependencies {
	g := u.next.digester(withCode)
	if withCode {
		g.types = u.typeDependencies
	}
	return g.dependencies(d)
}

func (g digester) dependencies(d *decl) Dependencies {
	if g.withCode {
		g.write(g.newestOfAll(g.dots))
	}
	g.decl(d)
	return Dependencies{Digest(g.hash.Sum(nil)), g.names, g.paths}
}

func (g digester) write(parts ...any) { _, _ = fmt.Fprintln(g.hash, parts...) } // a hash cannot fail

func (g digester) decl(d *decl) {
	if n, seen := g.order[d]; seen {
		g.write(n)
		return
	}
	g.order[d] = len(g.order)
	if g.types != nil && d.Kind == syntax.Type {
		g.wholeType(d)
		return
	}
	g.hash.Write(d.Fingerprint[:])
	for _, ref := range d.Refs {
		g.reference(g.resolve(d, ref), ref.Selected)
	}
	if g.withCode && d.Kind == syntax.Type {
		for _, method := range g.methodsOf(g.declaredNames(d)[0]) {
			g.decl(method)
		}
	}
}

func (g digester) wholeType(d *decl) {
	whole, known := g.types[d]
	if !known {
		whole = g.Scope.dependencies(d, true)
		g.types[d] = whole
	}
	g.hash.Write(whole.Digest[:])
	maps.Copy(g.names, whole.Names)
	maps.Copy(g.paths, whole.versions)
}

func (g digester) reference(checkName, selected string) {
	if path := g.packagePaths[checkName]; path != "" {
		g.names[g.plainPath(path)], g.paths[path] = true, true
		if !g.withCode {
			path = g.originPath(path, selected)
		}
		g.write(path)
		return
	}
	g.names[syntax.Unmark(checkName)] = true
	switch v, d := g.numbered[checkName], g.declOf(checkName); {
	case v != nil:
		g.write("variable", v.ID)
		if g.withCode && v.decl != nil {
			g.decl(v.decl)
		}
	case d != nil:
		g.decl(d)
	default:
		g.write(checkName)
	}
}

// Dependencies describes a member that is no step, as it will be after the cell.
func (u *Unit) Dependencies(m *Member) Dependencies { return u.dependencies(m.decl, true) }

// Version is equal for declarations that do the same. Where the digest of
// Dependencies covers all methods of a type, it covers those that m may call by name.
func (u *Unit) Version(m *Member) Digest {
	g := u.next.digester(false)
	for _, reached := range Reach([]*Member{m}, Declarations) {
		g.decl(reached.decl)
	}
	return Digest(g.hash.Sum(nil))
}

// An identity tells the definitions of one type name apart. It covers all that
// decides the layout of values, and no method, so that variables keep their
// type when methods change.
type identity struct {
	// name is the check name that the type has once it is redefined.
	name string
	Dependencies
}

func (d *decl) definesType() bool {
	spec, ok := d.Node.(*ast.TypeSpec)
	return ok && !spec.Assign.IsValid()
}

// isLive reports whether the name of an identity is that of a type's live definition.
func (s *Scope) isLive(name string) bool { return s.identities[syntax.Unmark(name)].name == name }

func (s *Scope) identify(typeName string) identity {
	layout := s.dependencies(s.decls[typeName], false)
	layout.Names[typeName] = true
	if s.typeNames[layout.Digest] == "" {
		s.typeNames[layout.Digest] = numberedName(typeName, s.number())
	}
	return identity{s.typeNames[layout.Digest], layout}
}

// settleTypes brings the identities up to date after the names in rebound have
// changed, and freezes each type of before that is thereby retired.
func (s *Scope) settleTypes(before *Scope, rebound []string) {
	stale := slices.Clone(rebound)
	for name, id := range s.identities {
		if id.MentionsAny(rebound) {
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

// declaredNames returns the check names of d's Names. A constant that was
// redefined apart from its group is blank.
func (s *Scope) declaredNames(d *decl) []string {
	if d.fixedNames != nil {
		return d.fixedNames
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
