package scope

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// An identity goes by the text of all that a type mentions, which needs no type check. But
// much of that text has no say in its values: the names of parameters, a field's tag, or
// the other constants in a group. An edit to those must not retire the type.

// keepIdentities gives each type whose text has changed its earlier identity, if its layout has not.
func (c *checker) keepIdentities() {
	edited := map[string]Digest{}
	for name, old := range c.before.identities {
		if d := c.next.decls[name]; d != nil && d.definesType() && old.MentionsAny(c.unit.Rebound) {
			if digest := c.next.dependencies(d, false).Digest; digest != old.Digest {
				edited[name] = digest
			}
		}
	}
	if len(edited) == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(edited))
	before, after := c.layouts(c.before, names), c.layouts(c.next, names)
	for name, digest := range edited {
		identity, isSame := c.before.identities[name].name, after[name] != "" && after[name] == before[name]
		switch {
		case isSame && c.oneProgram:
			c.unit.Stranded = append(c.unit.Stranded, c.variablesMentioning(c.before, []string{name})...)
		case isSame:
			c.next.typeNames[digest] = identity
		case c.next.typeNames[digest] == identity:
			delete(c.next.typeNames, digest) // a package has changed since the two texts meant the same
		}
	}
}

// variablesMentioning returns the variables from before the cell whose types, as a scope has them, mention some types.
func (c *checker) variablesMentioning(s *Scope, names []string) []*Variable {
	return slices.DeleteFunc(c.before.Variables(), func(v *Variable) bool {
		return v.Unspellable || !s.dependencies(v.decl, false).MentionsAny(names)
	})
}

// layouts checks some types as a scope has them, and spells the layouts of those that compile.
// A generic type must also accept the arguments that it has in the types of variables.
func (c *checker) layouts(s *Scope, names []string) map[string]string {
	probe := newChecker(s, &syntax.Code{}, c.importer)
	for _, name := range names {
		probe.extras = append(probe.extras, s.decls[name])
	}
	for _, v := range c.variablesMentioning(s, names) {
		probe.extras = append(probe.extras, v.decl)
	}
	probe.gather()
	if probe.resolvePackages(probe.packages) != nil {
		return nil
	}
	faults := probe.typeCheck()
	probe.recordUses()
	layouts, failing := map[string]string{}, probe.failing(faults)
	for _, m := range probe.unit.Extras {
		switch _, fails := failing[m]; {
		case !fails && m.Item.Kind == syntax.Type:
			layouts[m.Item.Names[0].Name] = probe.unit.layout(probe.unit.Object(m).(*types.TypeName))
		case fails && m.Item.Kind == syntax.Var:
			mentioned := s.dependencies(m.decl, false).Names
			maps.DeleteFunc(layouts, func(name, _ string) bool { return mentioned[name] })
		}
	}
	return layouts
}

// layout spells a type, and all of the notebook's that it mentions.
func (u *Unit) layout(root *types.TypeName) string {
	reached, speller := []*types.TypeName{root}, u.PermanentSpeller(true)
	speller.WithoutTags = true
	speller.TypeName = func(t *types.TypeName) string {
		if !slices.Contains(reached, t) {
			reached = append(reached, t)
		}
		return t.Name()
	}
	var text strings.Builder
	for i := 0; i < len(reached); i++ {
		t := reached[i].Type()
		speller.Arguments = map[*types.TypeParam]string{}
		if named, ok := t.(*types.Named); ok {
			for p := range named.TypeParams().TypeParams() {
				speller.Arguments[p] = fmt.Sprint(p.Index())
			}
		}
		underlying, _ := speller.Spell(t.Underlying())
		fmt.Fprintln(&text, len(speller.Arguments), underlying)
	}
	return text.String()
}
