package scope

import (
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A Definition is what a name of the notebook stood for when some code used it.
// Those of one text, or of one variable, are equal.
type Definition struct {
	receiver, name string
	text           Digest
	variable       *Variable
}

// String returns the name, with the receiver of a method.
func (d Definition) String() string {
	if d.receiver != "" {
		return d.receiver + "." + d.name
	}
	return d.name
}

// DefinitionOf returns the definition behind obj, unless no cell can replace it.
func (u *Unit) DefinitionOf(obj types.Object) (d Definition, replaceable bool) {
	if v := u.VariableOf(obj); v != nil {
		return Definition{name: v.Name, variable: v}, !v.IsContext()
	}
	m := u.Owner(obj)
	if m == nil {
		return d, false
	}
	d = Definition{name: syntax.Unmark(obj.Name()), text: m.Item.Fingerprint}
	if m.Item.Kind == syntax.Method {
		d.receiver = m.Item.Receiver()
	}
	return d, true
}

// ReplacedBy names the cell that has put another definition in the place of d by
// the time that a step begins. It returns "" if d still holds.
func (u *Unit) ReplacedBy(d Definition, step *Member) (cell string) {
	now := u.next.decls[d.name]
	if d.receiver != "" {
		now = u.next.methods[d.receiver][d.name]
	} else if now == nil {
		v, cell := u.variableBefore(step, d.name)
		if v != d.variable {
			return cell
		}
	}
	if now != nil && now.Fingerprint != d.text {
		return now.Start.Filename
	}
	return ""
}

// variableBefore returns the variable that has a name when a step begins, or nil,
// and the cell that declared it.
func (u *Unit) variableBefore(step *Member, name string) (v *Variable, cell string) {
	if earlier := u.before.variables[name]; earlier != nil {
		v, cell = earlier, earlier.Cell
	}
	for _, other := range u.Steps {
		if other == step {
			break
		}
		if i := slices.IndexFunc(other.Bindings, func(b *Binding) bool { return b.Name == name }); i >= 0 {
			v, cell = other.Bindings[i].Variable, other.Item.Start.Filename
		}
	}
	return v, cell
}
