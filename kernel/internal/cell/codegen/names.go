package codegen

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// names holds what things are called in generated code. Without its marks and the
// numbers after them, each name is the user's. Leading zeros keep the kinds apart.
type names struct {
	packages  map[string]string
	types     map[*types.TypeName]string
	functions map[types.Object]string
	// embedded maps an embedded field to the type that gives it its name.
	embedded map[*types.Var]types.Object
	// shadows holds the members that use a declaration named like a predeclared type,
	// and whose stored code could therefore not name that type.
	shadows map[*scope.Member]bool
	// stubs remembers hasStub, and slotOf holds the slot of each piece of stored code.
	stubs  map[*scope.Member]bool
	slotOf map[*scope.Member]*slot
}

func newNames(u *scope.Unit) names {
	n := names{
		packages: map[string]string{}, types: map[*types.TypeName]string{}, functions: map[types.Object]string{},
		embedded: map[*types.Var]types.Object{},
		shadows:  map[*scope.Member]bool{}, stubs: map[*scope.Member]bool{}, slotOf: map[*scope.Member]*slot{},
	}
	for i, m := range u.Calls {
		if f := u.Object(m); f.Name() == "init" {
			n.functions[f] = fmt.Sprint("init", mark, i)
		}
	}
	for _, m := range u.Members {
		n.noteDefinitions(u, m)
	}
	return n
}

func (n names) noteDefinitions(u *scope.Unit, m *scope.Member) {
	for node := range ast.Preorder(m.Item.Node) {
		id, _ := node.(*ast.Ident)
		if field, ok := u.Info.Defs[id].(*types.Var); ok && field.Embedded() {
			n.embedded[field] = u.Info.Uses[id]
		}
		if used := u.Info.Uses[id]; used != nil && used.Parent() == u.Package.Scope() && isPredeclaredType(id.Name) {
			n.shadows[m] = true
		}
	}
}

func isPredeclaredType(name string) bool {
	_, is := types.Universe.Lookup(name).(*types.TypeName)
	return is
}

// localName keeps a local name from hiding a predeclared one, which generated code may need.
// A group of constants can repeat one iota in two meanings, so that name stays.
func localName(name string) string {
	if types.Universe.Lookup(name) != nil && name != "iota" {
		return name + mark
	}
	return name
}

// parameterName keeps a type parameter from being hidden.
func parameterName(p *types.TypeParam) string { return p.Obj().Name() + mark + mark }

// typeName names a type after its layout and the signatures of its methods, and after
// those of all types that these mention. Two types that differed in any of that under
// one name would be taken for each other, and corrupt memory.
func (g *generator) typeName(root *types.TypeName) string {
	if g.types[root] != "" {
		return g.types[root]
	}
	reached, hash := []*types.TypeName{root}, sha256.New()
	speller := scope.Speller{
		Home: g.Package, Canonical: true, PackageName: (*types.Package).Path,
		TypeName: func(t *types.TypeName) string {
			reached = appendNew(reached, t)
			return fmt.Sprint(slices.Index(reached, t))
		},
	}
	for i := 0; i < len(reached); i++ {
		t := reached[i]
		layout, _ := speller.Spell(t.Type().Underlying())
		_, _ = fmt.Fprintln(hash, g.Identity(t), layout) // a hash cannot fail
		if owner := g.Owner(t); owner != nil {
			for _, method := range owner.Methods {
				_, _ = fmt.Fprintln(hash, g.methodKey(method, speller))
			}
		}
	}
	h, digest := g.history, scope.Digest(hash.Sum(nil))
	if h.typeNames[digest] == "" {
		h.typeNames[digest] = fmt.Sprint(syntax.Unmark(root.Name()), mark, "0", len(h.typeNames)+1)
	}
	name := h.typeNames[digest]
	g.types[root] = name
	if g.HasTwin(root) { // only at package level are the two one runtime type
		g.helpers[name] = "type " + name + " " + g.spell(root.Type().Underlying())
	}
	return name
}

// methodKey is what a method adds to its runtime type. Without a stub, that is all of its code.
func (g *generator) methodKey(m *scope.Member, speller scope.Speller) string {
	f := g.Object(m).(*types.Func)
	speller.Arguments = stubParameters(g.typeParameters(m))
	c, _ := passingOn(f.Signature().Recv().Type(), f.Signature(), speller)
	if g.hasStub(m) {
		return f.Name() + c.signature()
	}
	return fmt.Sprint(f.Name(), c.signature(), g.Dependencies(m).Digest)
}

func (g *generator) packageName(p *types.Package) string {
	if g.packages[p.Path()] == "" {
		g.packages[p.Path()] = fmt.Sprint(p.Name(), mark, mark, len(g.packages))
	}
	return g.packages[p.Path()]
}

// variableName is not exported, since a plugin would list an exported one.
func variableName(v *scope.Variable) string { return fmt.Sprint(mark, v.Name, mark, v.ID) }

// objectName returns the name of one of the notebook's objects.
func (g *generator) objectName(obj types.Object) string {
	if field, ok := obj.(*types.Var); ok && g.embedded[field.Origin()] != nil {
		obj = g.embedded[field.Origin()]
	}
	name := obj.Name()
	switch obj := obj.(type) {
	case *types.TypeName:
		if _, defined := obj.Type().(*types.Named); defined && !obj.IsAlias() && obj.Pkg() == g.Package && name != "_" {
			return g.typeName(obj)
		}
		if p, ok := obj.Type().(*types.TypeParam); ok && !obj.IsAlias() && obj.Pkg() == g.Package && name != "_" {
			return parameterName(p)
		}
	case *types.Func:
		if g.functions[obj] != "" {
			return g.functions[obj]
		}
		if obj.Parent() == g.Package.Scope() && (token.IsExported(name) || name == "main") {
			return mark + name
		}
	}
	if g.isLocalName(obj) {
		return localName(name)
	}
	return name
}

// speller writes types for the program, at the place being written.
func (g *generator) speller() scope.Speller {
	return scope.Speller{
		Home: g.Package, PackageName: g.packageName, TypeName: g.typeName, NamesLocal: g.HasTwin, Arguments: g.parameterNames,
	}
}

func (g *generator) spell(t types.Type) string {
	text, _ := g.speller().Spell(t)
	return text
}

// canSpell reports whether both stored code and the place being written can name some types.
func (g *generator) canSpell(list ...types.Type) bool {
	speller := g.PermanentSpeller(false)
	speller.Arguments = g.parameterNames
	_, spellable := spellAll(speller, list)
	return spellable && !g.shadows[g.member]
}

// changeable reports whether a redefinition or a reload can give t a new runtime type.
func (g *generator) changeable(t types.Type) (is bool) {
	scope.Speller{
		Home: g.Package,
		TypeName: func(*types.TypeName) string {
			is = true
			return ""
		},
		PackageName: func(p *types.Package) string {
			is = is || g.history.packages.IsLocal(p.Path())
			return ""
		},
	}.Spell(t)
	return is
}
