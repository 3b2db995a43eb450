package scope

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// An Importer supplies packages. Resolve comes before Import.
type Importer interface {
	Resolve(paths []string) error
	types.Importer
}

// Options adjust a check.
type Options struct {
	// Extras is told which names the cell rebinds, and which definitions of types
	// are then live. It returns further texts to check, each of the form "_ T" or
	// "_ = f". One that fails is left out.
	Extras func(rebound []string, isLive func(identity string) bool) []string
	// Everything adds all live declarations to the extras.
	Everything bool
}

type checker struct {
	fset         *token.FileSet
	importer     Importer
	code         *syntax.Code
	before, next *Scope
	unit         *Unit

	fresh, extras []*decl
	cellImports   map[string]*types.Package
	// broken holds the earlier declarations that are left out.
	broken map[*decl]bool
	// respelled holds the identifiers whose check name only a check could tell.
	respelled map[*ast.Ident]string
	packages  []string
}

// Check type-checks a cell. If the error is syntax.Problems from the type
// check, the unit holds as much as could be made of the cell.
func (s *Scope) Check(code *syntax.Code, importer Importer, options Options) (*Unit, error) {
	c := &checker{
		fset: s.fset, importer: importer, code: code, before: s, next: s.clone(),
		cellImports: map[string]*types.Package{}, broken: map[*decl]bool{}, respelled: map[*ast.Ident]string{},
	}
	c.unit = &Unit{Fset: s.fset, Code: code, before: s, next: c.next}
	if err := c.declareImports(); err != nil {
		return nil, err
	}
	if err := c.declare(); err != nil {
		return nil, err
	}
	if options.Extras != nil {
		for _, text := range options.Extras(c.unit.Rebound, c.next.isLive) {
			c.extras = append(c.extras, s.synthetic(text, "_", nil))
		}
	}
	if options.Everything {
		for _, name := range slices.Sorted(maps.Keys(s.decls)) {
			c.extras = append(c.extras, s.decls[name])
		}
	}
	for again := true; again; {
		c.gather()
		if err := c.resolvePackages(c.packages); err != nil {
			return nil, err
		}
		faults := c.typeCheck()
		c.link()
		if c.respell() {
			continue
		}
		faults = c.relevant(faults)
		if problems := c.blame(faults); problems != nil {
			return c.unit, problems
		}
		again = c.dropBroken(faults)
	}
	c.unit.settleVariables()
	c.unit.order()
	return c.unit, nil
}

// gather collects the cell's members and all that they might refer to.
func (c *checker) gather() {
	u := c.unit
	u.Members, u.Extras, c.packages = slices.Clone(u.Steps), nil, slices.Clone(c.next.dots)
	members := map[*decl]*Member{}
	add := func(d *decl) *Member {
		if members[d] == nil && !c.broken[d] {
			m := &Member{Item: d.Item, decl: d, names: c.next.declaredNames(d)}
			for _, ref := range d.Refs {
				m.refs = append(m.refs, c.next.resolve(d, ref.Name))
			}
			members[d], u.Members = m, append(u.Members, m)
		}
		return members[d]
	}
	for _, d := range c.fresh {
		add(d).Fresh = true
	}
	for _, d := range c.extras {
		if m := add(d); m != nil {
			u.Extras = append(u.Extras, m)
		}
	}
	for i := 0; i < len(u.Members); i++ {
		m := u.Members[i]
		for _, name := range m.refs {
			if path := c.next.packagePaths[name]; path != "" {
				c.packages = appendNew(c.packages, path)
			} else if v := c.next.numbered[name]; v != nil {
				if held := add(v.decl); held != nil {
					held.Variable = v
				}
			} else if d := c.next.liveDecl(name); d != nil {
				add(d)
			} else if d := c.next.frozen[name]; d != nil {
				add(d)
			}
		}
		if m.Item.Kind == syntax.Type {
			for _, d := range c.next.methodsOf(m.names[0]) {
				if method := add(d); method != nil {
					m.Methods = append(m.Methods, method)
				}
			}
		}
	}
}

func (s *Scope) methodsOf(checkName string) (all []*decl) {
	if d := s.liveDecl(checkName); d == nil || !d.definesType() {
		return s.frozenMethods[checkName]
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
		if d := packageLevel(m.Item); d != nil {
			file.Decls = append(file.Decls, d)
		} else {
			body.List = append(body.List, m.Item.Node.(ast.Stmt))
		}
	}
	file.Decls = append(file.Decls, &ast.FuncDecl{Name: ast.NewIdent("_"), Type: &ast.FuncType{Params: &ast.FieldList{}}, Body: body})

	c.unit.Info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
		Scopes: map[ast.Node]*types.Scope{},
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
		if slices.Contains(c.next.dots, path) {
			add(".", path)
		}
	}
	return imports
}

// link records which member declares each object, and which members each uses.
func (c *checker) link() {
	u := c.unit
	u.owners, u.variables = map[types.Object]*Member{}, map[types.Object]*Variable{}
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
	known, info := len(c.respelled), c.unit.Info
	for _, m := range c.unit.Members {
		for i, ref := range m.Item.Refs {
			if field, _ := info.Uses[ref.Ident].(*types.Var); ref.Key && m.refs[i] != ref.Name && (field == nil || !field.IsField()) {
				c.respelled[ref.Ident] = m.refs[i]
			}
		}
	}
	for _, m := range c.unit.Members {
		if m.Item.Kind != syntax.Type || !strings.Contains(m.names[0], syntax.Mark) {
			continue
		}
		for _, user := range c.unit.Members {
			for n := range ast.Preorder(user.Item.Node) {
				sel, ok := n.(*ast.SelectorExpr)
				if !ok || info.Uses[sel.Sel] != nil || sel.Sel.Name != m.Item.Names[0].Name || info.TypeOf(sel.X) == nil {
					continue
				}
				if field, _, _ := types.LookupFieldOrMethod(info.TypeOf(sel.X), true, c.unit.Package, m.names[0]); field != nil {
					c.respelled[sel.Sel] = m.names[0]
				}
			}
		}
	}
	return len(c.respelled) > known
}

// Reach returns roots and every member that they use, directly or not. With
// methods, a type uses all its methods.
func Reach(roots []*Member, methods bool) []*Member {
	var all []*Member
	seen := map[*Member]bool{}
	add := func(members []*Member) {
		for _, m := range members {
			if !seen[m] {
				seen[m], all = true, append(all, m)
			}
		}
	}
	add(roots)
	for i := 0; i < len(all); i++ {
		if add(all[i].Uses); methods {
			add(all[i].Methods)
		}
	}
	return all
}
