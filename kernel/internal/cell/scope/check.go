package scope

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// Options adjust a check.
type Options struct {
	// Stored is told which names the cell rebinds, and returns the stored code to check with it.
	Stored func(rebound []string) []*Stored
	// Everything adds all live declarations to the extras.
	Everything bool
	// OneProgram retires a type at any edit to what it mentions, as an exported program must, and fills Unit.Stranded.
	OneProgram bool
}

type checker struct {
	fset         *token.FileSet
	importer     Importer
	code         *syntax.Code
	before, next *Scope
	unit         *Unit

	oneProgram    bool
	fresh, extras []*decl
	stored        map[*decl]*Stored
	cellImports   map[string]*types.Package
	// redeclaring holds each := that cannot assign to the cell's variables, and so declares them again.
	redeclaring map[*syntax.Item]bool
	// early holds, by the name of the function in a call, the variables that the cell replaces only afterwards.
	early map[*ast.Ident][]string
	// broken holds the earlier declarations that are left out, each with the cause.
	broken map[*decl]syntax.Problem
	// respelled holds the identifiers whose check name only a check could tell.
	respelled map[*ast.Ident]string
	packages  []string
}

// errStartAgain says that a checker has added to redeclaring or to early.
var errStartAgain = errors.New("the check must start again")

// Check type-checks a cell. If the error is syntax.Problems from the type
// check, the unit holds as much as could be made of the cell.
func (s *Scope) Check(code *syntax.Code, importer Importer, options Options) (*Unit, error) {
	redeclaring, early := map[*syntax.Item]bool{}, map[*ast.Ident][]string{}
	for {
		c := newChecker(s, code, importer)
		c.redeclaring, c.early, c.oneProgram = redeclaring, early, options.OneProgram
		if unit, err := c.check(options); err != errStartAgain {
			return unit, err
		}
	}
}

func newChecker(s *Scope, code *syntax.Code, importer Importer) *checker {
	next := s.clone()
	return &checker{
		fset: s.fset, importer: importer, code: code, before: s, next: next,
		stored: map[*decl]*Stored{}, cellImports: map[string]*types.Package{},
		broken: map[*decl]syntax.Problem{}, respelled: map[*ast.Ident]string{},
		unit: &Unit{
			Fset: s.fset, Code: code, Broken: map[*Stored]syntax.Problem{}, before: s, next: next,
			typeDependencies: map[*decl]Dependencies{},
		},
	}
}

func (c *checker) check(options Options) (*Unit, error) {
	if err := c.declareImports(); err != nil {
		return nil, err
	}
	if err := c.declare(); err != nil {
		return nil, err
	}
	c.addExtras(options)
	for again := true; again; {
		c.gather()
		if err := c.resolvePackages(c.packages); err != nil {
			return nil, err
		}
		faults := c.typeCheck()
		c.recordUses()
		if c.respell() {
			continue
		}
		faults = c.relevant(faults)
		if c.fallBack(faults) {
			continue
		}
		if c.stopAssigning(faults) || c.findEarlyCalls() {
			return nil, errStartAgain
		}
		if problems := c.blame(faults); problems != nil {
			return c.unit, problems
		}
		again = c.dropBroken(faults)
	}
	c.unit.settleVariables()
	c.unit.order()
	return c.unit, nil
}

func (c *checker) addExtras(options Options) {
	if options.Stored != nil {
		for _, stored := range options.Stored(c.unit.Rebound) {
			c.extras, c.stored[stored.decl] = append(c.extras, stored.decl), stored
		}
	}
	if options.Everything {
		for _, name := range slices.Sorted(maps.Keys(c.before.decls)) {
			c.extras = append(c.extras, c.before.decls[name])
		}
	}
}

// gather collects the cell's members and all that they might refer to.
func (c *checker) gather() {
	u := c.unit
	u.Members, u.Extras, c.packages = slices.Clone(u.Steps), nil, c.next.newestOfAll(c.next.dots)
	members := map[*decl]*Member{}
	for _, d := range c.fresh {
		c.include(d, members).Fresh = true
	}
	for _, d := range c.extras {
		if m := c.include(d, members); m != nil {
			u.Extras = append(u.Extras, m)
		}
	}
	for i := 0; i < len(u.Members); i++ {
		m := u.Members[i]
		for _, name := range m.refs {
			c.includeName(name, members)
		}
		if m.Item.Kind != syntax.Type {
			continue
		}
		for _, d := range c.next.methodsOf(m.names[0]) {
			if method := c.include(d, members); method != nil {
				m.Methods = append(m.Methods, method)
			}
		}
	}
}

func (c *checker) includeName(checkName string, members map[*decl]*Member) {
	if path := c.next.packagePaths[checkName]; path != "" {
		c.packages = appendNew(c.packages, path)
	} else if v := c.next.numbered[checkName]; v != nil {
		if m := c.include(v.decl, members); m != nil {
			m.Variable = v
		}
	} else if d := c.next.declOf(checkName); d != nil {
		c.include(d, members)
	}
}

// include returns the member for a declaration, or nil if that is broken.
func (c *checker) include(d *decl, members map[*decl]*Member) *Member {
	if d == nil || members[d] != nil {
		return members[d]
	}
	if cause, broken := c.broken[d]; broken {
		m := c.include(d.fallback, members)
		if m != nil {
			m.Outdated = &cause
		}
		return m
	}
	m := &Member{Item: d.Item, Stored: c.stored[d], decl: d, names: c.next.declaredNames(d)}
	for _, ref := range d.Refs {
		m.refs = append(m.refs, c.next.resolve(d, ref))
	}
	members[d], c.unit.Members = m, append(c.unit.Members, m)
	return m
}

func (s *Scope) methodsOf(checkName string) (all []*decl) {
	if d := s.liveDecl(checkName); d == nil || !d.definesType() {
		return s.retiredMethods[checkName]
	}
	methods := s.methods[syntax.Unmark(checkName)]
	for _, name := range slices.Sorted(maps.Keys(methods)) {
		all = append(all, methods[name])
	}
	return all
}

// typeCheck checks the members under their check names. Variables declared by
// the cell stand at package level, so that functions see them and their types
// are inferred in whatever order is needed; other statements share one function.
func (c *checker) typeCheck() (faults []types.Error) {
	typed := map[*ast.Ident]string{}
	rename := func(id *ast.Ident, name string) {
		if _, done := typed[id]; !done && id.Name != name {
			typed[id], id.Name = id.Name, name
		}
	}
	defer func() {
		for id, name := range typed {
			id.Name = name
		}
	}()
	for id, name := range c.respelled {
		rename(id, name)
	}
	file := &ast.File{Name: ast.NewIdent("main"), Decls: []ast.Decl{c.importDecl()}}
	body := &ast.BlockStmt{}
	for _, m := range c.unit.Members {
		for i, id := range m.Item.Names {
			rename(id, m.names[i])
		}
		for i, ref := range m.Item.Refs {
			if !ref.Key {
				rename(ref.Ident, m.refs[i])
			}
		}
		declarations, statements := m.checkedAs()
		file.Decls, body.List = append(file.Decls, declarations...), append(body.List, statements...)
	}
	noParameters := &ast.FuncType{Params: &ast.FieldList{}}
	file.Decls = append(file.Decls, &ast.FuncDecl{Name: ast.NewIdent("_"), Type: noParameters, Body: body})

	c.unit.Info = &types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
		Types: map[ast.Expr]types.TypeAndValue{}, Scopes: map[ast.Node]*types.Scope{},
	}
	config := types.Config{
		Importer: c.importer, DisableUnusedImportCheck: true,
		Error: func(err error) { faults = append(faults, err.(types.Error)) },
	}
	c.unit.Package, _ = config.Check("main", c.fset, []*ast.File{file}, c.unit.Info) // faults has every error
	return faults
}

func (c *checker) importDecl() *ast.GenDecl {
	imports := &ast.GenDecl{Tok: token.IMPORT}
	add := func(name, path string) {
		literal := &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(path)}
		imports.Specs = append(imports.Specs, &ast.ImportSpec{Name: ast.NewIdent(name), Path: literal})
	}
	for _, path := range c.packages {
		if name := c.next.packageNames[path]; name != "" {
			add(name, path)
		}
		if slices.Contains(c.next.newestOfAll(c.next.dots), path) {
			add(".", path)
		}
	}
	return imports
}

// recordUses records which member declares each object, and which members each uses.
func (c *checker) recordUses() {
	u := c.unit
	u.owners, u.variables = map[types.Object]*Member{}, map[types.Object]*Variable{}
	u.localTypes = map[*types.TypeName]localType{}
	for _, m := range u.Members {
		for _, id := range m.Item.Names {
			if obj := u.Info.Defs[id]; obj != nil {
				u.owners[obj] = m
				if m.Variable != nil && id.Name != "_" {
					u.variables[obj] = m.Variable
				}
			}
		}
	}
	for _, m := range u.Members {
		m.Uses = nil
		seen := map[*Member]bool{nil: true}
		use := func(obj types.Object) {
			if used := u.Owner(obj); !seen[used] {
				seen[used], m.Uses = true, append(m.Uses, used)
			}
		}
		for n := range ast.Preorder(m.Item.Node) {
			if id, ok := n.(*ast.Ident); ok {
				use(u.Info.Uses[id])
			}
		}
		// An expression that a group of constants repeats can mean several things.
		for i, ref := range m.Item.Refs {
			if !ref.Key {
				use(u.Package.Scope().Lookup(m.refs[i]))
			}
		}
	}
}

// respell renames the keys of literals that turned out not to be fields, and the
// selectors of embedded types that have been redefined. It reports any change.
func (c *checker) respell() bool {
	known := len(c.respelled)
	for _, m := range c.unit.Members {
		for i, ref := range m.Item.Refs {
			field, _ := c.unit.Info.Uses[ref.Ident].(*types.Var)
			if ref.Key && m.refs[i] != ref.Name && (field == nil || !field.IsField()) {
				c.respelled[ref.Ident] = m.refs[i]
			}
		}
		if m.Item.Kind == syntax.Type && strings.Contains(m.names[0], syntax.Mark) {
			c.respellSelectors(m.Item.Names[0].Name, m.names[0])
		}
	}
	return len(c.respelled) > known
}

func (c *checker) respellSelectors(name, checkName string) {
	info := c.unit.Info
	for _, m := range c.unit.Members {
		for n := range ast.Preorder(m.Item.Node) {
			sel, ok := n.(*ast.SelectorExpr)
			if !ok || info.Uses[sel.Sel] != nil || sel.Sel.Name != name || info.TypeOf(sel.X) == nil {
				continue
			}
			if field, _, _ := types.LookupFieldOrMethod(info.TypeOf(sel.X), true, c.unit.Package, checkName); field != nil {
				c.respelled[sel.Sel] = checkName
			}
		}
	}
}

// A Kinship says which members Reach goes on to.
type Kinship int

// Declarations are always reached. The others can be combined.
const (
	// Declarations are the functions, methods, constants and types that a member names.
	Declarations Kinship = 0
	// Variables are the members that declare the variables which a member names.
	Variables Kinship = 1 << iota
	// Methods are all those of a type, named or not.
	Methods
)

// Reach returns roots and every member that they use, directly or not.
func Reach(roots []*Member, through Kinship) []*Member {
	var all []*Member
	seen := map[*Member]bool{}
	add := func(members []*Member, variables bool) {
		for _, m := range members {
			if !seen[m] && (variables || m.Item.Kind < syntax.Var) {
				seen[m], all = true, append(all, m)
			}
		}
	}
	add(roots, true)
	for i := 0; i < len(all); i++ {
		add(all[i].Uses, through&Variables != 0)
		if through&Methods != 0 {
			add(all[i].Methods, false)
		}
	}
	return all
}
