package codegen

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// An instance holds the type arguments of a generic member: as stored code spells them, as the
// program does, and in a way that is equal for the types that the loader takes for one.
type instance struct{ permanent, code, runtime []string }

func (g *generator) typeParameters(m *scope.Member) []*types.TypeParam {
	if !isFunction(m) && m.Item.Kind != syntax.Type {
		return nil
	}
	t := g.Object(m).Type()
	if m.Item.Kind == syntax.Method {
		return slices.Collect(t.(*types.Signature).RecvTypeParams().TypeParams())
	}
	if generic, ok := t.(interface{ TypeParams() *types.TypeParamList }); ok {
		return slices.Collect(generic.TypeParams().TypeParams())
	}
	return nil
}

func bind(parameters []*types.TypeParam, arguments []string) map[*types.TypeParam]string {
	bound := map[*types.TypeParam]string{}
	for i, argument := range arguments {
		bound[parameters[i]] = argument
	}
	return bound
}

func spellAll(speller scope.Speller, list []types.Type) (texts []string, spellable bool) {
	for _, t := range list {
		text, ok := speller.Spell(t)
		if !ok {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, true
}

// spellers write a type of one instance in the same three ways.
type spellers struct{ permanent, code, runtime scope.Speller }

func (g *generator) spellers(m *scope.Member, in instance) spellers {
	s, parameters := spellers{g.PermanentSpeller(true), g.speller(), g.speller()}, g.typeParameters(m)
	s.permanent.Arguments = bind(parameters, in.permanent)
	s.code.Arguments, s.code.Canonical = bind(parameters, in.code), true
	s.runtime.Arguments, s.runtime.Canonical = bind(parameters, in.runtime), true
	s.runtime.PackageName = (*types.Package).Path
	return s
}

// findInstances follows instantiations from the code that is not generic, as the compiler will.
func (g *generator) findInstances() {
	g.instances, g.hasUnnamedInstance = map[*scope.Member][]instance{}, map[*scope.Member]bool{}
	for _, m := range g.members {
		if len(g.typeParameters(m)) == 0 {
			g.instances[m] = []instance{{}}
			g.instantiate(m, instance{})
		}
	}
}

// instantiate adds the instances that one instance of m names.
func (g *generator) instantiate(m *scope.Member, in instance) {
	s := g.spellers(m, in)
	for n := range ast.Preorder(m.Item.Node) {
		id, _ := n.(*ast.Ident)
		used, generic := g.Info.Instances[id]
		owner := g.Owner(g.Info.Uses[id])
		if !generic || owner == nil {
			continue
		}
		arguments := slices.Collect(used.TypeArgs.Types())
		texts, spellable := spellAll(s.permanent, arguments)
		known := func(other instance) bool { return slices.Equal(other.permanent, texts) }
		if slices.ContainsFunc(g.instances[owner], known) || !spellable && g.hasUnnamedInstance[owner] {
			continue
		}
		next := instance{permanent: texts}
		next.code, _ = spellAll(s.code, arguments)
		next.runtime, _ = spellAll(s.runtime, arguments)
		all := append([]*scope.Member{owner}, owner.Methods...)
		for _, each := range all {
			if spellable {
				g.instances[each] = append(g.instances[each], next)
			} else {
				g.hasUnnamedInstance[each] = true
			}
		}
		for _, each := range all {
			g.instantiate(each, next)
		}
	}
}
