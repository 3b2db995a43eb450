package scope

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A Variable is a package variable with storage in the worker.
type Variable struct {
	ID   int
	Name string
	// Type is written for people.
	Type string
	// Cell names the cell that declared the variable last.
	Cell string
	// Unspellable says that its type has no name in the notebook, so that only Redeclare can give it.
	Unspellable bool

	// key is equal for identical types.
	key  string
	decl *decl
	// synchronises says that it holds a channel, a lock or the like, and abandoned
	// that goroutines of a failed cell may still use that.
	synchronises, abandoned bool
}

// checkName returns the name that v has in a check.
func (v *Variable) checkName() string { return numberedName(v.Name, v.ID) }

// IsContext reports whether v is the predeclared ctx.
func (v *Variable) IsContext() bool { return v.ID == 0 }

// EarlierContext returns the ctx that an earlier cell has declared, if a step derives a new ctx from it, and
// otherwise nil. Once that is cancelled, the step starts from the cell's own, so that it can run again.
func (u *Unit) EarlierContext(step *Member) types.Object {
	if !slices.ContainsFunc(step.Bindings, func(b *Binding) bool { return b.Name == "ctx" }) {
		return nil
	}
	for _, ref := range step.Item.Refs {
		obj := u.Info.Uses[ref.Ident]
		v := u.VariableOf(obj)
		if v != nil && v.Name == "ctx" && !v.IsContext() && !u.Owner(obj).Fresh && v.Type == "context.Context" {
			return obj
		}
	}
	return nil
}

// Redeclare declares name with the type of a variable declaration's index'th
// variable, by the same expression. text prints a part of the item.
func Redeclare(it *syntax.Item, index int, name string, text func(ast.Node) string) string {
	if spec, ok := it.Node.(*ast.ValueSpec); ok && spec.Type != nil {
		return name + " " + text(spec.Type)
	}
	if values := it.Values(); len(values) == len(it.Names) {
		return name + " = " + text(values[index])
	}
	names := slices.Repeat([]string{"_"}, len(it.Names))
	names[index] = name
	return strings.Join(names, ", ") + " = " + text(it.Values()[0])
}

// settleVariables decides for each binding whether it assigns to the variable
// that had its name or makes a new one.
func (u *Unit) settleVariables() {
	latest := map[string]*Variable{}
	for _, b := range u.Bindings {
		obj := u.Info.Defs[b.ident()]
		previous := latest[b.Name]
		if previous == nil {
			previous = u.before.variables[b.Name]
		}
		b.Replaces = previous != nil && u.replaces(b, previous)
		b.New = previous == nil || b.Replaces
		if b.New {
			key, spellable := u.Permanent(obj.Type())
			b.Retypes = b.Replaces && previous.key != key
			b.Variable.key, b.Variable.Unspellable = key, !spellable
			b.Variable.synchronises = Holds(obj.Type(), synchronises)
			b.Variable.Type = syntax.Unmark(types.TypeString(obj.Type(), u.qualifier))
			u.next.numbered[b.Variable.checkName()] = b.Variable
		} else {
			u.next.numbered[b.Variable.checkName()] = previous
			b.Variable = previous
		}
		latest[b.Name], u.variables[obj], u.next.variables[b.Name] = b.Variable, b.Variable, b.Variable
	}
	for _, b := range u.Bindings {
		if b.New {
			b.Variable.decl = u.variableDecl(b)
			b.Variable.decl.Doc = b.Step.Item.Doc
		}
	}
}

// replaces reports whether a binding cannot assign to the variable that had its name.
func (u *Unit) replaces(b *Binding, previous *Variable) bool {
	obj := u.Info.Defs[b.ident()]
	if obj == nil { // after an error
		return false
	}
	key, _ := u.Permanent(obj.Type())
	return previous.key != key || previous.abandoned
}

func (u *Unit) qualifier(p *types.Package) string {
	if p == u.Package {
		return ""
	}
	return p.Name()
}

// variableDecl returns the declaration by which later checks see a variable.
func (u *Unit) variableDecl(b *Binding) *decl {
	name, it := b.Variable.checkName(), b.Step.Item
	if !b.Variable.Unspellable {
		text, _ := u.PermanentSpeller(false).Spell(u.Info.Defs[b.ident()].Type())
		return u.next.synthetic(syntax.Var, name+" "+text, name)
	}
	pinned, f := map[string]string{}, u.next.freezer()
	for i, ref := range it.Refs {
		if v := u.next.numbered[b.Step.refs[i]]; v != nil {
			pinned[ref.Name] = v.checkName()
		} else {
			pinned[ref.Name] = f.pin(b.Step.refs[i])
		}
	}
	text := Redeclare(it, b.Index, name, func(n ast.Node) string { return it.Slice(n.Pos(), n.End()) })
	d := u.next.synthetic(syntax.Var, text, name)
	maps.Copy(d.pinned, pinned)
	// A reloaded package may give the expression another type.
	d.fallback = &decl{Item: d.Item, pinned: d.pinned, fixedNames: d.fixedNames, frozen: true}
	return d
}

// synthetic makes a declaration from text whose references are check names.
func (a *archive) synthetic(kind syntax.Kind, text, name string) *decl {
	d := &decl{Item: a.parse(kind, text), pinned: map[string]string{}}
	for _, ref := range d.Refs {
		d.pinned[ref.Name] = ref.Name
	}
	for _, id := range d.Names {
		if id.Name == "_" {
			d.fixedNames = append(d.fixedNames, "_")
		} else {
			d.fixedNames = append(d.fixedNames, name)
		}
	}
	return d
}

// Holds reports whether a value of type t has a part, however far behind pointers, whose type matches.
func Holds(t types.Type, match func(types.Type) bool) bool {
	seen := map[types.Type]bool{}
	var holds func(types.Type) bool
	holds = func(t types.Type) bool {
		t = types.Unalias(t)
		if seen[t] || match(t) {
			return !seen[t]
		}
		seen[t] = true
		switch t := t.(type) {
		case *types.Named:
			return holds(t.Underlying())
		case *types.Map:
			return holds(t.Key()) || holds(t.Elem())
		case interface{ Elem() types.Type }:
			return holds(t.Elem())
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holds(f.Type()) })
		}
		return false
	}
	return holds(t)
}

// HoldsCode reports whether a value of type t can hold a function or an interface.
func HoldsCode(t types.Type) bool {
	return Holds(t, func(t types.Type) bool {
		_, function := t.(*types.Signature)
		return function || types.IsInterface(t)
	})
}
