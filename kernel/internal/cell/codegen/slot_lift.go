package codegen

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A body is lifted out of its surroundings so that a later cell can compile it alone:
//
//	func(x float64) float64 { calls++; return x * scale }
//
// with a local calls is stored as
//
//	func _(callsʹʹ *int, x float64) float64 { (*callsʹʹ)++; return x * scale }

// A function is a literal or a declaration.
type function struct {
	name      string
	header    *ast.FuncType
	body      *ast.BlockStmt
	signature *types.Signature
}

// surroundings are what a body takes from around it.
type surroundings struct {
	// variables are the parameters and the captured variables.
	variables []*types.Var
	// typeNames are type parameters and local aliases.
	typeNames []*types.TypeName
	constants []*ast.GenDecl
	// notebook holds the package-level names that can be redefined, but for those that forwarders can reach.
	notebook []string
	// depends says that a redefinition can change the body, and stuck that it cannot be lifted.
	depends, stuck bool
	// recovers holds the body's own uses of recover.
	recovers []ast.Node
}

// function writes a literal or a declaration. If it is a value that may be kept, it gets a guard.
func (g *generator) function(n ast.Node, f function, kept bool) {
	outer := g.writer
	g.topLevel, g.entry, g.signature = false, "", f.signature
	g.outlivesCell = g.outlivesCell || kept
	if kept && !g.neverRuns && !g.member.Frozen() {
		g.keptLiteral, g.entry = n, g.guardOf(f)
	}
	g.noteWaiting(n, kept)
	if g.hasFrame {
		g.entry += frameOpening
	}
	if kept || g.testsOnEntry(n) {
		g.entry = "/*line " + syntax.Generated + ":1:1*/" + stopTest(lateStop) + g.entry
		g.entry += syntax.Directive(g.Fset.Position(f.body.Lbrace + 1))
	}
	var holders []string
	lit, _ := n.(*ast.FuncLit)
	if lit != nil && kept {
		holders = g.capturedHolders(lit)
	}
	if holders != nil {
		g.revealing(lit, holders)
	} else {
		g.splice(n, g.node)
	}
	g.writer = outer
}

func (g *generator) guardOf(f function) string {
	s := g.surroundings(f)
	o := origin{lifted, f.name, g.Fset.Position(f.header.Pos())}
	switch {
	case !s.depends:
		return ""
	case !s.stuck:
		pointer := g.slotFor(o, func(speller scope.Speller) string { return g.lift(f, s, speller) })
		return guard(pointer, g.liftedCall(f, s, g.speller()))
	}
	g.immovable, o.kind = true, immovable
	if s.notebook == nil {
		return ""
	}
	text := "func _() { _ = []any{" + commas(s.notebook) + "} }"
	return markedf("if §s := &%s; §s.Filled() { §s.Code() };", g.store(o, text))
}

func (g *generator) isLocalName(obj types.Object) bool {
	_, isPackage := obj.(*types.PkgName)
	return obj != nil && !isPackage && obj.Pkg() == g.Package && obj.Parent() != nil && obj.Parent() != g.Package.Scope()
}

func (g *generator) surroundings(f function) (s surroundings) {
	s.recovers = g.recovers(f.body)
	s.stuck = !g.canSpell(types.NewSignatureType(nil, nil, nil, nil, f.signature.Results(), false))
	s.depends = g.changeable(f.signature)
	for todo := []ast.Node{f.body}; len(todo) > 0; todo = todo[1:] {
		for n := range ast.Preorder(todo[0]) {
			id, _ := n.(*ast.Ident)
			switch obj := g.Info.Uses[id]; {
			case obj == nil || obj.Pkg() == nil || within(obj, todo[0]) || isResult(obj, f):
			case !g.isLocalName(obj):
				g.noteGlobal(&s, id, obj)
			default:
				todo = append(todo, g.noteLocal(&s, obj, todo[0] != f.body)...)
			}
		}
	}
	slices.SortFunc(s.constants, func(a, b *ast.GenDecl) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return s
}

func isResult(obj types.Object, f function) bool {
	return f.header.Results != nil && within(obj, f.header.Results)
}

func (g *generator) noteGlobal(s *surroundings, id *ast.Ident, obj types.Object) {
	v, owner := g.VariableOf(obj), g.Owner(obj)
	called := g.calls[id] != nil && g.canSpell(obj.Type())
	forwarded := owner != nil && (owner.Item.Kind == syntax.Method || owner.Item.Kind == syntax.Func && called)
	if owner != nil && !forwarded && (v == nil || !v.IsContext()) {
		s.notebook = appendNew(s.notebook, id.Name)
	}
	s.depends = s.depends || s.notebook != nil || forwarded || g.history.packages.IsLocal(obj.Pkg().Path())
}

// noteLocal records a name from the enclosing function, and returns any declaration that must come along.
func (g *generator) noteLocal(s *surroundings, obj types.Object, inConstant bool) []ast.Node {
	s.depends = s.depends || g.changeable(obj.Type())
	switch obj := obj.(type) {
	case *types.Var:
		s.variables, s.stuck = appendNew(s.variables, obj), s.stuck || inConstant || !g.canSpell(obj.Type())
	case *types.TypeName:
		s.typeNames, s.stuck = appendNew(s.typeNames, obj), s.stuck || !g.canSpell(obj.Type())
	case *types.Const:
		for n := range ast.Preorder(g.member.Item.Node) {
			if d, ok := n.(*ast.GenDecl); ok && d.Tok == token.CONST && within(obj, d) && !slices.Contains(s.constants, d) {
				s.constants = append(s.constants, d)
				return []ast.Node{d}
			}
		}
	}
	return nil
}

// liftedRecover is the parameter that stands for recover.
const liftedRecover = "recover" + mark + "0"

// liftedName returns what a variable is called as a parameter of the lifted function,
// and whether that parameter is its address. The body may declare a captured name again.
func (g *generator) liftedName(f function, v *types.Var) (name string, byAddress bool) {
	if within(v, f.header) {
		return v.Name(), false
	}
	if g.changed[v] || g.mayComeToChange(v.Type()) {
		return v.Name() + mark + mark, true // which tells a debugger to follow the pointer
	}
	return v.Name() + mark, false
}

// mayComeToChange reports whether code that leaves a variable of type t alone could change it when it is
// compiled again, as it does once a method that it calls takes a pointer.
func (g *generator) mayComeToChange(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Array, *types.TypeParam:
		return true
	case *types.Named, *types.Struct:
		return !types.IsInterface(t) && g.changeable(t) || isSequence(t)
	}
	return false
}

func (g *generator) liftedCall(f function, s surroundings, speller scope.Speller) (c callText) {
	for _, v := range s.variables {
		t, argument := v.Type(), localName(v.Name())
		name, byAddress := g.liftedName(f, v)
		if byAddress {
			t, argument = types.NewPointer(t), "&"+argument
		}
		spelled, _ := speller.Spell(t)
		c.parameters, c.arguments = append(c.parameters, name+" "+spelled), append(c.arguments, argument)
	}
	if s.recovers != nil {
		// Only the function that was deferred can recover, so it does, and lends what it gets.
		c.first = markedf("§caught := %sCaught{Value: recover()}; defer §caught.Resume();", hook)
		c.parameters = append(c.parameters, liftedRecover+" func() interface{}")
		c.arguments = append(c.arguments, mark+"caught.Recover")
	}
	for result := range f.signature.Results().Variables() {
		spelled, _ := speller.Spell(result.Type())
		c.results = append(c.results, result.Name()+" "+spelled)
	}
	return c
}

// lift returns the text to store.
func (g *generator) lift(f function, s surroundings, speller scope.Speller) string {
	var text strings.Builder
	text.WriteString("func _" + g.liftedCall(f, s, speller).signature() + " {")
	for _, name := range s.typeNames {
		spelled, _ := speller.Spell(name.Type())
		text.WriteString("type " + name.Name() + " = " + spelled + ";")
	}
	from := token.NoPos
	copyUpTo := func(to token.Pos) {
		text.WriteString(syntax.Directive(g.Fset.Position(from)) + g.member.Item.Slice(from, to))
	}
	for _, d := range s.constants {
		from = d.Pos()
		copyUpTo(d.End())
		text.WriteString(";")
	}
	from = f.body.Lbrace + 1
	for n := range ast.Preorder(f.body) {
		id, _ := n.(*ast.Ident)
		v, _ := g.Info.Uses[id].(*types.Var)
		name, byAddress := liftedRecover, false
		if slices.Contains(s.variables, v) {
			name, byAddress = g.liftedName(f, v)
		} else if !slices.Contains(s.recovers, n) {
			continue
		}
		if byAddress {
			name = "(*" + name + ")"
		}
		copyUpTo(id.Pos())
		text.WriteString(name)
		from = id.End()
	}
	copyUpTo(f.body.End())
	return text.String()
}

// isKept reports whether a literal may be called after the call that made it has returned.
func (g *generator) isKept(lit *ast.FuncLit) bool {
	switch parent := g.parent(1).(type) {
	case *ast.CallExpr:
		f, i := g.Callee(parent), slices.Index(parent.Args, ast.Expr(lit))
		if i < 0 || f == nil || f.Pkg() == nil || f.Pkg().Path() != "sort" && f.Pkg().Path() != "slices" {
			return i >= 0
		}
		// These packages keep no function that they take as a function, but may keep an element.
		parameters := f.Signature().Params()
		_, callback := parameters.At(min(i, parameters.Len()-1)).Type().(*types.Signature)
		return !callback
	case *ast.AssignStmt:
		holder := g.assignedTo(parent, lit)
		return !g.isLocalName(holder) || g.escapes[holder] || g.outlivesCell && g.waitsBetweenCalls(holder)
	}
	return true
}

// waitsBetweenCalls reports whether a loop calls a local variable's function and also waits, as a server's does.
func (g *generator) waitsBetweenCalls(holder types.Object) bool {
	called := func(n ast.Node) types.Object {
		if call, ok := n.(*ast.CallExpr); ok && is[*ast.Ident](call.Fun) {
			return g.Holder(call.Fun)
		}
		return nil
	}
	callsHolder := func(n ast.Node) bool { return called(n) == holder }
	waitsElsewhere := func(n ast.Node) bool { return g.blocks(n) && !g.isLocalName(called(n)) }
	for n := range ast.Preorder(g.member.Item.Node) {
		if isLoop(n) && find(n, callsHolder) && find(n, waitsElsewhere) {
			return true
		}
	}
	return false
}

// assignedTo returns the variable that a statement assigns one of its values to, or nil.
func (g *generator) assignedTo(parent ast.Node, value ast.Expr) types.Object {
	if s, ok := parent.(*ast.AssignStmt); ok && len(s.Lhs) == len(s.Rhs) && slices.Contains(s.Rhs, value) {
		if id, ok := s.Lhs[slices.Index(s.Rhs, value)].(*ast.Ident); ok {
			return g.Info.ObjectOf(id)
		}
	}
	return nil
}
