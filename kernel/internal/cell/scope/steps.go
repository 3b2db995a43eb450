package scope

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// addSteps records a statement, or a declaration of variables with their bindings.
func (c *checker) addSteps(it *syntax.Item) (err error) {
	parts := []*syntax.Item{it}
	usesOwnNewName := slices.ContainsFunc(it.Refs, func(ref syntax.Ref) bool {
		isRef := func(id *ast.Ident) bool { return id.Name == ref.Name }
		return !c.before.Declares(ref.Name) && slices.ContainsFunc(it.Names, isRef)
	})
	if c.code.Program || usesOwnNewName {
		parts, err = it.Split(c.fset)
	}
	for _, part := range parts {
		step := &Member{Item: part, Fresh: true, names: slices.Repeat([]string{"_"}, len(part.Names))}
		for i, id := range part.Names {
			if id.Name == "_" {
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
	return err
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
			c.bindStep(step, neighbours, current, f)
		}
		maps.Copy(current, neighbours)
	}
}

func (c *checker) bindStep(step *Member, neighbours, current map[string]*Binding, f freezer) {
	for _, ref := range step.Item.Refs {
		b := neighbours[ref.Name]
		if b == nil || b.Step == step && !c.code.Program {
			b = current[ref.Name]
		}
		switch {
		case b != nil:
			step.refs = append(step.refs, b.Variable.checkName())
		case c.early[ref.Ident] != nil:
			step.refs = append(step.refs, c.calledEarly(ref))
		default:
			step.refs = append(step.refs, c.meaningAtStart(ref, f))
		}
	}
	// As in a function, a := that declares some new name assigns to the others.
	declaresNew := slices.ContainsFunc(step.Bindings, func(b *Binding) bool { return current[b.Name] == nil })
	if step.Item.Kind == syntax.Define && declaresNew && !c.redeclaring[step.Item] {
		for _, b := range step.Bindings {
			b.Assigns = current[b.Name]
		}
	}
}

func (m *Member) assigns() bool {
	return slices.ContainsFunc(m.Bindings, func(b *Binding) bool { return b.Assigns != nil })
}

// stopAssigning has each := that does not compile as an assignment declare its
// names again. It reports whether there was any.
func (c *checker) stopAssigning(faults []types.Error) (found bool) {
	for _, f := range faults {
		if m := c.unit.memberAt(f.Pos); m != nil && m.assigns() {
			c.redeclaring[m.Item], found = true, true
		}
	}
	return found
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

// checkedAs returns what stands for a member in the check: declarations at package
// level, and statements of the function that all steps share.
func (m *Member) checkedAs() ([]ast.Decl, []ast.Stmt) {
	switch node := m.Item.Node.(type) {
	case ast.Decl:
		return []ast.Decl{node}, nil
	case *ast.TypeSpec:
		return []ast.Decl{&ast.GenDecl{TokPos: node.Pos(), Tok: token.TYPE, Specs: []ast.Spec{node}}}, nil
	case *ast.ValueSpec:
		return []ast.Decl{&ast.GenDecl{TokPos: node.Pos(), Tok: token.VAR, Specs: []ast.Spec{node}}}, nil
	}
	switch {
	case m.Item.Kind != syntax.Define:
		return nil, []ast.Stmt{m.Item.Node.(ast.Stmt)}
	case m.assigns():
		return m.checkedAsAssignment()
	}
	return []ast.Decl{varDecl(m.Item.Names, m.Item.Values()...)}, nil
}

// checkedAsAssignment turns total, n := 7, 2 into var total = earlier; var n = 2; earlier = 7.
func (m *Member) checkedAsAssignment() (declarations []ast.Decl, statements []ast.Stmt) {
	names, values := m.Item.Names, m.Item.Values()
	if len(values) != len(names) {
		parts := make([]*ast.Ident, len(names))
		values = make([]ast.Expr, len(names))
		for i, id := range names {
			parts[i] = &ast.Ident{NamePos: id.Pos(), Name: numberedName(syntax.Mark, int(id.Pos()))}
			values[i] = &ast.Ident{NamePos: id.Pos(), Name: parts[i].Name}
		}
		declarations = append(declarations, varDecl(parts, m.Item.Values()...))
	} else {
		values = slices.Clone(values)
	}
	for _, b := range m.Bindings {
		if b.Assigns != nil {
			earlier := &ast.Ident{NamePos: b.ident().Pos(), Name: b.Assigns.Variable.checkName()}
			assignment := &ast.AssignStmt{Lhs: []ast.Expr{earlier}, Tok: token.ASSIGN, Rhs: []ast.Expr{values[b.Index]}}
			if b.Index == 1 && m.isCommaOK() { // only the expression itself gives an untyped boolean
				assignment.Lhs, assignment.Rhs = []ast.Expr{ast.NewIdent("_"), earlier}, m.Item.Values()
			}
			statements, values[b.Index] = append(statements, assignment), earlier
		}
	}
	for i := range names {
		declarations = append(declarations, varDecl(names[i:i+1], values[i]))
	}
	return declarations, statements
}

// isCommaOK reports whether a declaration takes two values from m[k], <-c or x.(T).
func (m *Member) isCommaOK() bool {
	values := m.Item.Values()
	_, isCall := ast.Unparen(values[0]).(*ast.CallExpr)
	return len(m.Item.Names) == 2 && len(values) == 1 && !isCall
}

func varDecl(names []*ast.Ident, values ...ast.Expr) ast.Decl {
	spec := &ast.ValueSpec{Names: names, Values: values}
	return &ast.GenDecl{TokPos: spec.Pos(), Tok: token.VAR, Specs: []ast.Spec{spec}}
}
