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

// declareImports makes the cell's imports part of the next scope.
func (c *checker) declareImports() error {
	var paths []string
	for _, it := range c.code.Items {
		if it.Kind != syntax.Import {
			continue
		}
		path := importPath(it)
		if path == "C" {
			return syntax.Problems{{Position: it.Start, Message: `a cell cannot import "C": put the cgo code in a package and import that`}}
		}
		paths = append(paths, path)
	}
	if err := c.resolvePackages(paths); err != nil {
		return err
	}
	for _, it := range c.code.Items {
		if it.Kind != syntax.Import {
			continue
		}
		path := importPath(it)
		pkg, err := c.importer.Import(path)
		if err != nil {
			return err
		}
		name := pkg.Name()
		if alias := it.Node.(*ast.ImportSpec).Name; alias != nil {
			name = alias.Name
		}
		c.next.imported = appendNew(c.next.imported, path)
		c.cellImports[name] = pkg
		switch name {
		case "_":
		case ".":
			c.next.dots = appendNew(c.next.dots, path)
		default:
			c.unbind(name)
			c.next.imports[name] = path
		}
	}
	return nil
}

func importPath(it *syntax.Item) string {
	path, _ := strconv.Unquote(it.Node.(*ast.ImportSpec).Path.Value) // the parser has checked the literal
	return path
}

// resolvePackages makes paths importable, and blames the import that fails.
func (c *checker) resolvePackages(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	err := c.importer.Resolve(paths)
	for _, it := range c.code.Items {
		if err != nil && it.Kind == syntax.Import && strings.HasPrefix(err.Error(), "import "+importPath(it)+":") {
			return syntax.Problems{{Position: it.Start, Message: err.Error()}}
		}
	}
	return err
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

func (c *checker) unbind(name string) {
	delete(c.next.decls, name)
	delete(c.next.variables, name)
	c.unit.Rebound = append(c.unit.Rebound, name)
}

// declare enters the cell's functions, constants, types and variables.
func (c *checker) declare() error {
	var problems syntax.Problems
	claimed := map[string]syntax.Kind{}
	claim := func(name string, id *ast.Ident, kind syntax.Kind) {
		if earlier, ok := claimed[name]; ok && (kind != syntax.Var || earlier != syntax.Var) {
			problems = append(problems, syntax.Problem{Position: c.fset.Position(id.Pos()), Message: name + " is declared twice in this cell"})
		}
		claimed[name] = kind
	}
	var methods []*decl
	for _, it := range c.code.Items {
		switch it.Kind {
		case syntax.Import:
		case syntax.Var, syntax.Define, syntax.Statement:
			if err := c.addSteps(it); err != nil {
				return err
			}
		default:
			d := &decl{Item: it, pinned: map[string]string{}}
			c.fresh = append(c.fresh, d)
			if it.Kind == syntax.Method {
				methods = append(methods, d)
				continue
			}
			for _, id := range it.Names {
				if id.Name != "_" && id.Name != "init" {
					claim(id.Name, id, it.Kind)
					c.declareName(id.Name, d)
				}
			}
		}
	}
	for _, d := range methods {
		if receiver, id := c.next.receiverOf(d), d.Names[0]; id.Name != "_" {
			claim(receiver+"."+id.Name, id, syntax.Method)
			c.next.editMethods(receiver)[id.Name] = d
			c.unit.Rebound = append(c.unit.Rebound, receiver)
		}
	}
	for _, b := range c.unit.Bindings {
		claim(b.Name, b.ident(), syntax.Var)
		c.unbind(b.Name)
		c.next.variables[b.Name] = b.Variable
	}
	if problems != nil {
		return problems
	}
	for _, d := range c.fresh {
		c.pinAmbient(d)
	}
	c.next.settleTypes(c.before, c.unit.Rebound)
	c.bindSteps()
	return nil
}

func (c *checker) declareName(name string, d *decl) {
	c.unbind(name)
	c.next.decls[name] = d
	spec, ok := d.Node.(*ast.TypeSpec)
	if !ok {
		return
	}
	if c.code.Program {
		delete(c.next.methods, name) // a whole program has all its methods in it
	}
	// A field replaces an earlier method of its name.
	if fields, ok := spec.Type.(*ast.StructType); ok && len(c.next.methods[name]) > 0 {
		methods := c.next.editMethods(name)
		for _, field := range fields.Fields.List {
			for _, id := range field.Names {
				delete(methods, id.Name)
			}
		}
	}
}

// editMethods returns a type's methods as a map that no other scope shares.
func (s *Scope) editMethods(receiver string) map[string]*decl {
	methods := map[string]*decl{}
	maps.Copy(methods, s.methods[receiver])
	s.methods[receiver] = methods
	return methods
}

// receiverOf returns the type that a method belongs to, looking through aliases.
func (s *Scope) receiverOf(method *decl) string {
	name := method.Receiver()
	for range len(s.decls) {
		d := s.decls[name]
		if d == nil || d.Kind != syntax.Type || d.definesType() {
			break
		}
		name = syntax.BaseName(d.Node.(*ast.TypeSpec).Type)
	}
	return name
}

// pinAmbient binds d for good to the packages and predeclared names that it uses.
func (c *checker) pinAmbient(d *decl) {
	for _, ref := range d.Refs {
		// Code moved out of a main function may have a variable named like a package.
		pkg := c.cellImports[ref.Name]
		meansPackage := pkg != nil && c.next.decls[ref.Name] == nil && pkg.Scope().Lookup(ref.Selected) != nil
		if c.next.Declares(ref.Name) && !meansPackage && !c.meansPredeclared(ref.Name) {
			continue
		}
		if name := c.next.ambient(ref); name != "" {
			d.pinned[ref.Name] = name
		}
	}
}

// meansPredeclared reports whether a whole program, which was written on its own,
// means Go's max or len by a name that an earlier cell may have taken.
func (c *checker) meansPredeclared(name string) bool {
	return c.code.Program && types.Universe.Lookup(name) != nil && !slices.Contains(c.unit.Rebound, name)
}

// addSteps records a statement, or a declaration of variables with their bindings.
func (c *checker) addSteps(it *syntax.Item) (err error) {
	parts := []*syntax.Item{it}
	usesOwnNewName := slices.ContainsFunc(it.Refs, func(ref syntax.Ref) bool {
		return !c.before.Declares(ref.Name) && slices.ContainsFunc(it.Names, func(id *ast.Ident) bool { return id.Name == ref.Name })
	})
	if c.code.Program || usesOwnNewName {
		if parts, err = it.Split(c.fset); err != nil {
			return err
		}
	}
	for _, part := range parts {
		step := &Member{Item: part, Fresh: true}
		for i, id := range part.Names {
			if step.names = append(step.names, "_"); id.Name == "_" {
				continue
			}
			if slices.ContainsFunc(step.Bindings, func(b *Binding) bool { return b.Name == id.Name }) {
				return syntax.Problems{{Position: c.fset.Position(id.Pos()), Message: id.Name + " is repeated on the left side"}}
			}
			b := &Binding{Name: id.Name, Number: len(c.unit.Bindings), Step: step, Index: i}
			b.Variable = &Variable{ID: c.next.number(), Name: id.Name}
			step.names[i] = b.Variable.checkName()
			step.Bindings, c.unit.Bindings = append(step.Bindings, b), append(c.unit.Bindings, b)
		}
		c.unit.Steps = append(c.unit.Steps, step)
	}
	return nil
}

// bindSteps gives each reference in a step the variable that is current there.
func (c *checker) bindSteps() {
	current := map[string]*Binding{}
	f := c.before.freezer()
	for _, group := range groups(c.unit.Steps) {
		neighbours := map[string]*Binding{}
		for _, step := range group {
			for _, b := range step.Bindings {
				neighbours[b.Name] = b
			}
		}
		for _, step := range group {
			for _, ref := range step.Item.Refs {
				b := neighbours[ref.Name]
				if b == nil || b.Step == step && !c.code.Program {
					b = current[ref.Name]
				}
				if b != nil {
					step.refs = append(step.refs, b.Variable.checkName())
				} else {
					step.refs = append(step.refs, c.meaningAtStart(ref, f))
				}
			}
		}
		maps.Copy(current, neighbours)
	}
}

// meaningAtStart resolves a name that no step so far has declared.
func (c *checker) meaningAtStart(ref syntax.Ref, f freezer) string {
	if c.meansPredeclared(ref.Name) {
		return ref.Name
	}
	later := c.next.variables[ref.Name]
	if later == c.before.variables[ref.Name] || later == nil {
		if name := c.next.bound(ref.Name); name != "" {
			return name
		}
	} else if c.cellImports[ref.Name] == nil {
		if v := c.before.variables[ref.Name]; v != nil {
			return v.checkName()
		}
		if c.before.decls[ref.Name] != nil {
			return f.pin(liveName(ref.Name))
		}
	}
	if name := c.next.ambient(ref); name != "" {
		return name
	}
	if ref.Deferred && later != nil {
		return later.checkName()
	}
	return liveName(ref.Name)
}

// groups splits steps into runs of neighbouring var declarations of distinct
// names, and single other steps.
func groups(steps []*Member) (all [][]*Member) {
	names, from := map[string]bool{}, 0
	for i, step := range steps {
		repeats := slices.ContainsFunc(step.Bindings, func(b *Binding) bool { return names[b.Name] })
		if i > from && (step.Item.Kind != syntax.Var || steps[from].Item.Kind != syntax.Var || repeats) {
			all, from = append(all, steps[from:i]), i
			clear(names)
		}
		for _, b := range step.Bindings {
			names[b.Name] = true
		}
	}
	if from < len(steps) {
		all = append(all, steps[from:])
	}
	return all
}

// packageLevel returns the declaration by which a member enters the check, or
// nil for a statement.
func packageLevel(it *syntax.Item) ast.Decl {
	switch node := it.Node.(type) {
	case ast.Decl:
		return node
	case *ast.TypeSpec:
		return &ast.GenDecl{TokPos: node.Pos(), Tok: token.TYPE, Specs: []ast.Spec{node}}
	case *ast.ValueSpec:
		return &ast.GenDecl{TokPos: node.Pos(), Tok: token.VAR, Specs: []ast.Spec{node}}
	}
	if it.Kind == syntax.Define {
		spec := &ast.ValueSpec{Names: it.Names, Values: it.Values()}
		return &ast.GenDecl{TokPos: spec.Pos(), Tok: token.VAR, Specs: []ast.Spec{spec}}
	}
	return nil
}
