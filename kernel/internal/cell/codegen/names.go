package codegen

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// names holds what things are called in generated code.
type names struct {
	packages map[string]string
	types    map[types.Object]string
	taken    map[string]bool
	// embedded maps an embedded field to the type that gives it its name.
	embedded map[*types.Var]types.Object
	inits    map[types.Object]string
}

func newNames(u *scope.Unit) names {
	n := names{
		packages: map[string]string{}, types: map[types.Object]string{}, taken: map[string]bool{},
		embedded: map[*types.Var]types.Object{}, inits: map[types.Object]string{},
	}
	for i, m := range u.Calls {
		if f := u.Object(m); f.Name() == "init" {
			n.inits[f] = fmt.Sprint("init", mark, i)
		}
	}
	return n
}

// nameTypes names every type after its content, local types too.
func (g *generator) nameTypes() {
	for _, m := range g.members {
		var content *digest
		locals := 0
		for n := range ast.Preorder(m.Item.Node) {
			id, _ := n.(*ast.Ident)
			if field, ok := g.Info.Defs[id].(*types.Var); ok && field.Embedded() {
				g.embedded[field] = g.Info.Uses[id]
			}
			spec, ok := n.(*ast.TypeSpec)
			if !ok || spec.Assign.IsValid() || spec.Name.Name == "_" {
				continue
			}
			if content == nil {
				content = new(g.content([]*scope.Member{m}, nil))
			}
			obj := g.Info.Defs[spec.Name]
			if n == m.Item.Node {
				key := sha256.Sum256(append(content[:], g.Identity(obj.(*types.TypeName))...))
				g.types[obj] = g.history.typeName(obj.Name(), key, true)
			} else {
				locals++
				key := sha256.Sum256(fmt.Append(content[:], m.Item.Fingerprint, locals))
				g.types[obj] = g.history.typeName(obj.Name(), key, false)
			}
			g.taken[g.types[obj]] = true
		}
	}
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
	if name := g.types[obj] + g.inits[obj]; name != "" {
		return name
	}
	name := obj.Name()
	if obj.Parent() != g.Package.Scope() || name == "_" {
		return name
	}
	if _, isFunc := obj.(*types.Func); g.taken[name] || isFunc && (token.IsExported(name) || name == "main") {
		return syntax.Mark + name
	}
	return name
}

func (g *generator) spell(t types.Type) string {
	text, _ := g.trySpell(t)
	return text
}

func (g *generator) trySpell(t types.Type) (text string, spellable bool) {
	if _, spellable = g.Permanent(t); !spellable {
		return "", false
	}
	return scope.Speller{
		Home: g.Package, PackageName: g.packageName,
		TypeName: func(name *types.TypeName) string { return g.objectName(name) },
	}.Spell(t)
}
