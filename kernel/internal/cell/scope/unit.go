package scope

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A Unit is a checked cell with the earlier declarations that it needs. Its
// objects have check names, while its syntax trees keep the user's.
type Unit struct {
	Fset    *token.FileSet
	Info    *types.Info
	Package *types.Package
	Code    *syntax.Code

	// Members holds everything in the package.
	Members []*Member
	// Steps are the statements and variable declarations, in running order.
	Steps []*Member
	// Calls are the init functions and then main, which run after the steps.
	Calls []*Member
	// Extras are those of Options.Extras that still compile.
	Extras   []*Member
	Bindings []*Binding
	// Rebound lists the names that the cell declares or gives a method.
	Rebound []string
	// Dropped says why earlier methods are left out.
	Dropped []DroppedMethod

	owners       map[types.Object]*Member
	variables    map[types.Object]*Variable
	before, next *Scope
}

// A Member is one item in a Unit.
type Member struct {
	Item *syntax.Item
	// Fresh says that the item is in the cell itself.
	Fresh bool
	// Variable is set for a variable of an earlier cell.
	Variable *Variable
	// Bindings are the variables that a step declares.
	Bindings []*Binding
	// Uses are the members that the item names, and Methods those of a type.
	Uses, Methods []*Member

	// names and refs are the check names of the item's Names and Refs.
	names, refs []string
	decl        *decl
}

// A Binding gives a name to a variable, new or not, when its step has run.
type Binding struct {
	Name string
	// Number is the index in Unit.Bindings, and Index that in the step's Names.
	Number, Index int
	Step          *Member
	Variable      *Variable
	// New says that the variable has no storage yet.
	New bool
}

// A DroppedMethod stopped compiling when something else was redefined.
type DroppedMethod struct {
	Receiver, Name string
	Cause          syntax.Problem
}

func (b *Binding) ident() *ast.Ident { return b.Step.Item.Names[b.Index] }

// Object returns the object of a member's first name.
func (u *Unit) Object(m *Member) types.Object { return u.Info.Defs[m.Item.Names[0]] }

// Owner returns the member that declares a package-level object or a method.
func (u *Unit) Owner(obj types.Object) *Member {
	if f, _ := obj.(*types.Func); f != nil {
		obj = f.Origin()
	}
	return u.owners[obj]
}

// VariableOf returns the variable that obj stands for, or nil.
func (u *Unit) VariableOf(obj types.Object) *Variable { return u.variables[obj] }

// Identity returns the name under which the notebook knows one definition of a
// type for ever.
func (u *Unit) Identity(t *types.TypeName) string {
	if u.next.liveDecl(t.Name()) != nil {
		return u.next.identities[syntax.Unmark(t.Name())].name
	}
	return t.Name()
}

// Permanent spells a type so that Options.Extras of a later check can hold it.
// The text is equal for identical types.
func (u *Unit) Permanent(t types.Type) (text string, spellable bool) {
	return u.speller(true).Spell(t)
}

func (u *Unit) speller(canonical bool) Speller {
	return Speller{
		Home: u.Package, Canonical: canonical, TypeName: u.Identity,
		PackageName: func(p *types.Package) string { return u.next.packageName(p.Path(), p.Name()) },
	}
}

// Imported returns the paths of all import declarations, the cell's included.
func (u *Unit) Imported() []string { return u.next.Imported() }

// Witness declares name with the type of a variable declaration's index'th
// variable, by the same expression. text prints a part of the item.
func Witness(it *syntax.Item, index int, name string, text func(ast.Node) string) string {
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
		key, spellable := u.Permanent(obj.Type())
		if b.New = previous == nil || previous.key != key; b.New {
			b.Variable.key, b.Variable.Unspellable = key, !spellable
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
		text, _ := u.speller(false).Spell(u.Info.Defs[b.ident()].Type())
		return u.next.synthetic(name+" "+text, name, nil)
	}
	pinned, f := map[string]string{}, u.next.freezer()
	for i, ref := range it.Refs {
		if v := u.next.numbered[b.Step.refs[i]]; v != nil {
			pinned[ref.Name] = v.checkName()
		} else {
			pinned[ref.Name] = f.pin(b.Step.refs[i])
		}
	}
	text := Witness(it, b.Index, name, func(n ast.Node) string { return it.Slice(n.Pos(), n.End()) })
	return u.next.synthetic(text, name, pinned)
}

// Commit returns the scope after the cell, of whose bindings those numbered in
// reached have run, and the variables that no name stands for any more.
func (u *Unit) Commit(reached []int) (next *Scope, replaced []*Variable) {
	next = u.next.clone()
	delete(next.decls, "main")
	var restored []string
	ran := make([]bool, len(u.Bindings))
	for _, number := range reached {
		ran[number] = true
	}
	for _, b := range u.Bindings {
		delete(next.variables, b.Name)
		if v := u.before.variables[b.Name]; v != nil {
			next.variables[b.Name] = v
		}
	}
	for _, b := range u.Bindings {
		if ran[b.Number] {
			next.variables[b.Name], b.Variable.Cell = b.Variable, b.Step.Item.Start.Filename
		}
	}
	for _, b := range u.Bindings {
		if d := u.before.decls[b.Name]; d != nil && next.variables[b.Name] == nil {
			next.decls[b.Name] = d
		}
		if !ran[b.Number] {
			restored = append(restored, b.Name)
		} else if next.variables[b.Name] != b.Variable {
			replaced = append(replaced, b.Variable)
		}
	}
	if restored != nil {
		next.settleTypes(u.next, restored)
	}
	for _, name := range u.Rebound {
		if v := u.before.variables[name]; v != nil && next.variables[name] != v {
			replaced = append(replaced, v)
		}
	}
	return next, replaced
}
