package scope

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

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
	// Extras are the members that only Options asked for, and that compile.
	Extras []*Member
	// Broken says why the rest of Options.Stored do not.
	Broken   map[*Stored]syntax.Problem
	Bindings []*Binding
	// Rebound lists the names that the cell declares or gives a method.
	Rebound []string
	// Dropped says why earlier methods are left out.
	Dropped []DroppedMethod
	// Stranded are the variables that would have followed an edit to their type, but for Options.OneProgram.
	Stranded []*Variable

	owners       map[types.Object]*Member
	variables    map[types.Object]*Variable
	localTypes   map[*types.TypeName]localType
	before, next *Scope
	// typeDependencies is filled on demand, once next is final.
	typeDependencies map[*decl]Dependencies
}

// A Member is one item in a Unit.
type Member struct {
	Item *syntax.Item
	// Fresh says that the item is in the cell itself.
	Fresh bool
	// Variable is set for a variable of an earlier cell.
	Variable *Variable
	// Stored is set for one of Options.Stored.
	Stored *Stored
	// Outdated is set for a retired type's method that runs as it was, and says why.
	Outdated *syntax.Problem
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
	// New says that the variable has no storage yet, Replaces that another has its name until
	// then, and Retypes that the other has another type.
	New, Replaces, Retypes bool
	// Assigns is set where := assigns to a variable of the same cell, as it does within a function.
	Assigns *Binding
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
	if u.isLocal(t) {
		return u.localType(t).identity
	}
	if u.next.liveDecl(t.Name()) != nil {
		return u.next.identities[syntax.Unmark(t.Name())].name
	}
	return t.Name()
}

// DefinesType reports whether the member declares a type that is no alias.
func (m *Member) DefinesType() bool { return m.decl != nil && m.decl.definesType() }

// Frozen reports whether the member is out of the reach of redefinitions.
func (m *Member) Frozen() bool { return m.decl != nil && m.decl.frozen }

// Permanent spells a type so that stored code can hold it. The text is equal for identical types.
func (u *Unit) Permanent(t types.Type) (text string, spellable bool) {
	return u.PermanentSpeller(true).Spell(t)
}

// PermanentSpeller returns the Speller behind Permanent.
func (u *Unit) PermanentSpeller(canonical bool) Speller {
	return Speller{
		Home: u.Package, Canonical: canonical, TypeName: u.Identity, NamesLocal: u.HasTwin,
		Origin:      func(t *types.TypeName) *types.Package { return u.next.origin(t) },
		PackageName: func(p *types.Package) string { return u.next.packageName(p.Path(), p.Name()) },
	}
}

// Imported returns the newest versions of the packages that the cell's own import declarations name.
func (u *Unit) Imported() (paths []string) {
	for _, it := range u.Code.Items {
		if it.Kind == syntax.Import {
			paths = append(paths, u.next.Newest(importPath(it)))
		}
	}
	return paths
}

// StepsUpTo counts the steps up to the last that has one of some bindings, which are given by number.
func (u *Unit) StepsUpTo(bindings []int) (count int) {
	for _, number := range bindings {
		count = max(count, 1+slices.Index(u.Steps, u.Bindings[number].Step))
	}
	return count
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
		if u.before.lost[b.Name] && next.variables[b.Name] == nil {
			next.lost[b.Name] = true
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
