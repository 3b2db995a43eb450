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
// Checking a cell derives the next Scope, which the caller adopts only if the cell
// runs. What a name means in a Scope never changes.
//
// The words used here:
//
//	live     what a name means now
//	retired  a type that was redefined, and that variables may still have
//	frozen   a copy of a declaration that keeps the meaning of all its names
//	twin     a frozen copy, at package level, of a type that a function declares
//	pinned   a reference that no later cell can rebind
//	step     a statement or a declaration of variables, at top level
//	stored   code that the worker holds after its cell has ended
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
	versions
	decls     map[string]*decl
	variables map[string]*Variable
	// methods are by receiver and name. They outlive a redefinition of the receiver.
	methods    map[string]map[string]*decl
	identities map[string]identity
	// imports maps names to paths; imported has blank and dot imports too.
	imports        map[string]string
	imported, dots []string
	// lost holds the names of variables that died with a worker, and that no cell has declared since.
	lost map[string]bool
}

// The archive holds everything that has a number. It only grows, and all scopes
// of a notebook share it.
type archive struct {
	fset         *token.FileSet
	last         int
	typeNames    map[Digest]string
	packageNames map[string]string
	packagePaths map[string]string
	frozen       map[string]*decl
	// retiredMethods are those of the frozen types.
	retiredMethods map[string][]*decl
	numbered       map[string]*Variable
}

// A decl is a function, method, type, group of constants or variable.
type decl struct {
	*syntax.Item
	// pinned holds the check names of references that no later cell can rebind.
	pinned map[string]string
	// fixedNames, if set, are the check names of the Names.
	fixedNames []string
	// frozen says that every reference is pinned, even to its version of a package.
	frozen bool
	// fallback, if set, takes the decl's place when that does not compile.
	fallback *decl
}

// contextName is the check name of the predeclared ctx.
const contextName = "ctx" + syntax.Mark + "0"

// New returns the scope of an empty notebook.
func New(fset *token.FileSet) *Scope {
	s := &Scope{
		archive: &archive{
			fset: fset, typeNames: map[Digest]string{}, numbered: map[string]*Variable{},
			packageNames: map[string]string{}, packagePaths: map[string]string{},
			frozen: map[string]*decl{}, retiredMethods: map[string][]*decl{},
		},
		decls: map[string]*decl{}, variables: map[string]*Variable{}, methods: map[string]map[string]*decl{},
		identities: map[string]identity{}, imports: map[string]string{}, lost: map[string]bool{},
	}
	ctx := &Variable{Name: "ctx", Type: "context.Context"}
	ctx.decl = s.synthetic(syntax.Var, "ctx "+s.packageName("context", "context")+".Context", contextName)
	s.numbered[contextName] = ctx
	return s
}

func (s *Scope) clone() *Scope {
	c := *s
	c.decls, c.variables, c.methods = maps.Clone(s.decls), maps.Clone(s.variables), maps.Clone(s.methods)
	c.identities, c.imports, c.lost = maps.Clone(s.identities), maps.Clone(s.imports), maps.Clone(s.lost)
	c.imported, c.dots = slices.Clip(s.imported), slices.Clip(s.dots)
	return &c
}

// Declares reports whether name is a variable, function, constant or type.
func (s *Scope) Declares(name string) bool { return s.decls[name] != nil || s.variables[name] != nil }

// HasMethod reports whether a name such as T.String is that of a live method.
func (s *Scope) HasMethod(name string) bool {
	receiver, method, _ := strings.Cut(name, ".")
	return s.methods[receiver][method] != nil
}

// Variables returns the live variables by name.
func (s *Scope) Variables() []*Variable {
	byName := func(a, b *Variable) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(s.variables), byName)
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
	next := s.Losing(slices.Collect(maps.Keys(s.variables)))
	next.versions = versions{}
	next.settleTypes(s, slices.Collect(maps.Values(s.plain)))
	return next
}

// Losing returns the scope in which some variables are lost.
func (s *Scope) Losing(names []string) *Scope {
	next := s.clone()
	for _, name := range names {
		if next.variables[name] != nil {
			next.lost[name] = true
		}
		delete(next.variables, name)
	}
	return next
}

// Lost returns the names of the lost variables, in order.
func (s *Scope) Lost() []string { return slices.Sorted(maps.Keys(s.lost)) }

// Without returns the scope less some names, and the variables among them. A method is named as T.String.
func (s *Scope) Without(names []string) (next *Scope, removed []*Variable) {
	next = s.clone()
	for _, name := range names {
		if v := next.variables[name]; v != nil {
			removed = append(removed, v)
		}
		delete(next.variables, name)
		delete(next.lost, name)
		delete(next.decls, name)
		delete(next.methods, name)
		if receiver, method, isMethod := strings.Cut(name, "."); isMethod {
			next.methods[receiver] = maps.Clone(next.methods[receiver])
			delete(next.methods[receiver], method)
		}
	}
	next.settleTypes(s, names)
	return next, removed
}

// WithNamesOf returns the scope in which names mean what they do in another, but for the values of
// variables. Each of the other's variables, live or lost, comes from s or else from spare, or is lost.
func (s *Scope) WithNamesOf(other *Scope, spare []*Variable) *Scope {
	next := other.clone()
	next.versions, next.identities = s.versions, maps.Clone(s.identities)
	for name := range other.variables {
		next.lost[name] = true
	}
	clear(next.variables)
	for _, v := range slices.Concat(s.Variables(), spare) {
		if next.lost[v.Name] {
			next.variables[v.Name] = v
			delete(next.lost, v.Name)
		}
	}
	next.settleTypes(s, slices.AppendSeq(slices.Collect(maps.Keys(s.decls)), maps.Keys(other.decls)))
	return next
}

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
		return s.packageName(s.Newest(path), ref.Name)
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
func (s *Scope) resolve(d *decl, ref syntax.Ref) string {
	pinned, ok := d.pinned[ref.Name]
	switch path := s.packagePaths[pinned]; {
	case !ok && s.lost[ref.Name]: // a variable named max must not turn into Go's
		return liveName(ref.Name)
	case !ok:
		return cmp.Or(s.bound(ref.Name), ref.Name)
	case s.isLive(pinned):
		return liveName(syntax.Unmark(pinned))
	case s.successors[path] == "":
		return pinned
	case pinned == ref.Name || d.frozen && d.Kind == syntax.Type: // it describes values that exist
		return s.packageName(s.newestWithLayout(path, ref.Selected), syntax.Unmark(pinned))
	case d.frozen:
		return pinned
	default:
		return s.packageName(s.Newest(path), syntax.Unmark(pinned))
	}
}

// declOf returns the live or frozen declaration with a check name, or nil.
func (s *Scope) declOf(checkName string) *decl {
	return cmp.Or(s.liveDecl(checkName), s.frozen[checkName])
}

// liveDecl returns the live declaration with a check name, or nil.
func (s *Scope) liveDecl(checkName string) *decl {
	if name := strings.TrimSuffix(checkName, syntax.Mark); liveName(name) == checkName {
		return s.decls[name]
	}
	return nil
}
