// Package scope keeps what a notebook has declared, and type-checks each cell
// against it.
//
// A cell is checked as one package that holds the cell and the earlier
// declarations that it needs. Before the check every free identifier is given
// its check name:
//
//	rate     a live function, constant or type goes by its own name, so the newest wins
//	xʹ7      a variable has a number, so one name can stand for several in a cell
//	fmtʹ2    so has a package, so a variable cannot hide it from earlier functions
//	boxʹ3    so has a type that was redefined, and all that its methods used then
//
// A Scope never changes. Checking a cell derives the next one, which the caller
// adopts only if the cell runs.
package scope

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A Scope is the state of a notebook between two cells.
type Scope struct {
	*archive
	decls     map[string]*decl
	variables map[string]*Variable
	// methods are by receiver and name. They outlive a redefinition of the receiver.
	methods    map[string]map[string]*decl
	identities map[string]identity
	// imports maps names to paths; imported has blank and dot imports too.
	imports        map[string]string
	imported, dots []string
	// lost holds the names of variables that died with a worker.
	lost map[string]bool
}

// The archive holds everything that has a number. It only grows, and all scopes
// of a notebook share it.
type archive struct {
	fset          *token.FileSet
	last          int
	typeNames     map[digest]string
	packageNames  map[string]string
	packagePaths  map[string]string
	frozen        map[string]*decl
	frozenMethods map[string][]*decl
	numbered      map[string]*Variable
}

// A decl is a function, method, type, group of constants or variable.
type decl struct {
	*syntax.Item
	// pinned holds the check names of references that no later cell can rebind.
	pinned map[string]string
	// frozenNames are the check names of a frozen decl's Names.
	frozenNames []string
}

// A Variable is a package variable with storage in the worker.
type Variable struct {
	ID   int
	Name string
	// Type is written for people.
	Type string
	// Cell names the cell that declared the variable last.
	Cell string
	// Unspellable says that only a Witness can give the type in source.
	Unspellable bool
	// Frozen says that a frozen declaration may use the variable.
	Frozen bool

	// key is equal for identical types.
	key  string
	decl *decl
}

// contextName is the check name of the predeclared ctx.
const contextName = "ctx" + syntax.Mark + "0"

// New returns the scope of an empty notebook.
func New(fset *token.FileSet) *Scope {
	s := &Scope{
		archive: &archive{
			fset: fset, typeNames: map[digest]string{}, packageNames: map[string]string{}, packagePaths: map[string]string{},
			frozen: map[string]*decl{}, frozenMethods: map[string][]*decl{}, numbered: map[string]*Variable{},
		},
		decls: map[string]*decl{}, variables: map[string]*Variable{}, methods: map[string]map[string]*decl{},
		identities: map[string]identity{}, imports: map[string]string{}, lost: map[string]bool{},
	}
	ctx := &Variable{Name: "ctx", Type: "context.Context"}
	ctx.decl = s.synthetic("ctx "+s.packageName("context", "context")+".Context", contextName, nil)
	s.numbered[contextName] = ctx
	return s
}

func (s *Scope) clone() *Scope {
	c := *s
	c.decls, c.variables, c.methods = maps.Clone(s.decls), maps.Clone(s.variables), maps.Clone(s.methods)
	c.identities, c.imports = maps.Clone(s.identities), maps.Clone(s.imports)
	c.imported, c.dots = slices.Clip(s.imported), slices.Clip(s.dots)
	return &c
}

// Declares reports whether name is a variable, function, constant or type.
func (s *Scope) Declares(name string) bool { return s.decls[name] != nil || s.variables[name] != nil }

// Variables returns the live variables by name.
func (s *Scope) Variables() []*Variable {
	return slices.SortedFunc(maps.Values(s.variables), func(a, b *Variable) int { return strings.Compare(a.Name, b.Name) })
}

// A Declaration is a live function, constant or type.
type Declaration struct {
	Name string
	*syntax.Item
}

// Declarations returns the live functions, constants and types by name.
func (s *Scope) Declarations() (all []Declaration) {
	for _, name := range slices.Sorted(maps.Keys(s.decls)) {
		all = append(all, Declaration{name, s.decls[name].Item})
	}
	return all
}

// Imported returns the paths of all import declarations so far.
func (s *Scope) Imported() []string { return slices.Clone(s.imported) }

// WithoutVariables returns what is left when the worker dies.
func (s *Scope) WithoutVariables() *Scope {
	next := s.clone()
	next.lost = maps.Clone(s.lost)
	for name := range s.variables {
		next.lost[name] = true
	}
	clear(next.variables)
	return next
}

// Without returns the scope less some names, and the variables among them.
func (s *Scope) Without(names []string) (next *Scope, removed []*Variable) {
	next = s.clone()
	for _, name := range names {
		if v := next.variables[name]; v != nil {
			removed = append(removed, v)
		}
		delete(next.variables, name)
		delete(next.decls, name)
		delete(next.methods, name)
	}
	next.settleTypes(s, names)
	return next, removed
}

// WithDeclarationsOf returns the scope with the functions, methods, constants and types of another.
func (s *Scope) WithDeclarationsOf(other *Scope) *Scope {
	next := s.clone()
	next.decls, next.methods, next.identities = other.decls, other.methods, other.identities
	return next
}

// checkName returns the name that v has in a check.
func (v *Variable) checkName() string { return numberedName(v.Name, v.ID) }

// IsContext reports whether v is the predeclared ctx.
func (v *Variable) IsContext() bool { return v.ID == 0 }

func numberedName(name string, n int) string { return name + syntax.Mark + strconv.Itoa(n) }

func (a *archive) number() int {
	a.last++
	return a.last
}

func (a *archive) packageName(path, name string) string {
	if a.packageNames[path] == "" {
		numbered := numberedName(name, a.number())
		a.packageNames[path], a.packagePaths[numbered] = numbered, path
	}
	return a.packageNames[path]
}

// liveName returns the check name of a live declaration, which keeps clear of
// the predeclared names that earlier code may mean.
func liveName(name string) string {
	if types.Universe.Lookup(name) != nil {
		return name + syntax.Mark
	}
	return name
}

// bound returns the check name of what the notebook has declared as name, or "".
func (s *Scope) bound(name string) string {
	if v := s.variables[name]; v != nil {
		return v.checkName()
	}
	if s.decls[name] != nil {
		return liveName(name)
	}
	return ""
}

// ambient returns the check name of a package or predeclared name, or "".
func (s *Scope) ambient(ref syntax.Ref) string {
	switch path := s.imports[ref.Name]; {
	case ref.Key && types.Universe.Lookup(ref.Name) == nil:
		return ""
	case path != "":
		return s.packageName(path, ref.Name)
	case types.Universe.Lookup(ref.Name) != nil:
		return ref.Name
	case ref.Name == "ctx":
		return contextName
	case token.IsExported(ref.Selected) && AutoImports[ref.Name] != "":
		return s.packageName(cmp.Or(namesakes[ref.Name+"."+ref.Selected], AutoImports[ref.Name]), ref.Name)
	}
	return ""
}

// resolve returns the check name that a reference in d has now.
func (s *Scope) resolve(d *decl, name string) string {
	if pinned, ok := d.pinned[name]; ok {
		if s.isLive(pinned) {
			return liveName(syntax.Unmark(pinned))
		}
		return pinned
	}
	if bound := s.bound(name); bound != "" {
		return bound
	}
	return liveName(name)
}

// liveDecl returns the live declaration with a check name, or nil.
func (s *Scope) liveDecl(checkName string) *decl {
	if name := strings.TrimSuffix(checkName, syntax.Mark); liveName(name) == checkName {
		return s.decls[name]
	}
	return nil
}

// synthetic makes the declaration of a variable from text. References that
// pinned lacks are check names already.
func (a *archive) synthetic(text, name string, pinned map[string]string) *decl {
	it, err := syntax.NewItem(a.fset, syntax.Var, text, token.Position{Filename: syntax.Mark, Line: 1, Column: 1})
	if err != nil {
		panic("scope: cannot parse var " + text + ": " + err.Error())
	}
	d := &decl{Item: it, pinned: map[string]string{}}
	for _, ref := range it.Refs {
		d.pinned[ref.Name] = ref.Name
	}
	maps.Copy(d.pinned, pinned)
	for _, id := range it.Names {
		if d.frozenNames = append(d.frozenNames, name); id.Name == "_" {
			d.frozenNames[len(d.frozenNames)-1] = "_"
		}
	}
	return d
}
