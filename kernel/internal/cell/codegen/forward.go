package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// Three things must reach the newest function of a name, and do so through a slot with
// a forwarder: a method table, a value taken from a package that can be reloaded, and
// a call in code that may wait while another cell runs. All other calls are direct.

const receiver = mark + "r"

// passingOn spells a signature, with a receiver, if there is one, as its first parameter.
func passingOn(receiverType types.Type, sig *types.Signature, speller scope.Speller) (c callText, ok bool) {
	ok = true
	spell := func(t types.Type) string {
		text, spellable := speller.Spell(t)
		ok = ok && spellable
		return text
	}
	if receiverType != nil {
		c.parameters, c.arguments = []string{receiver + " " + spell(receiverType)}, []string{receiver}
	}
	for i := range sig.Params().Len() {
		name, t := fmt.Sprint(mark, "a", i), sig.Params().At(i).Type()
		parameter, argument := name+" "+spell(t), name
		if sig.Variadic() && i == sig.Params().Len()-1 {
			parameter, argument = name+" ..."+spell(t.(*types.Slice).Elem()), name+"..."
		}
		c.parameters, c.arguments = append(c.parameters, parameter), append(c.arguments, argument)
	}
	for result := range sig.Results().Variables() {
		c.results = append(c.results, spell(result.Type()))
	}
	return c, ok
}

// withoutReceiver returns the method's own part of a call.
func (c callText) withoutReceiver() callText {
	return callText{parameters: c.parameters[1:], arguments: c.arguments[1:], results: c.results}
}

// methodSlot returns the slot that calls the newest method of a name.
func (g *generator) methodSlot(receiverType types.Type, f *types.Func, at ast.Node) string {
	o := origin{forwarder, f.Name(), g.Fset.Position(at.Pos())}
	return g.slotFor(o, func(speller scope.Speller) string {
		c, _ := passingOn(receiverType, f.Signature(), speller)
		call := receiver + "." + f.Name() + "(" + commas(c.arguments[1:]) + ")"
		return "func _" + c.signature() + " {" + c.returning(call) + "}"
	})
}

// bodyName is that of the method that holds a method's code. The user's name goes to a stub.
func bodyName(method string) string { return mark + method }

// hasStub reports whether a member is a method that can be redefined within its runtime type.
func (g *generator) hasStub(m *scope.Member) bool {
	if m == nil || m.Item.Kind != syntax.Method || m.Item.Names[0].Name == "_" {
		return false
	}
	has, known := g.stubs[m]
	if !known {
		sig, speller := g.Object(m).Type().(*types.Signature), g.PermanentSpeller(false)
		speller.Arguments = stubParameters(g.typeParameters(m))
		_, spellable := passingOn(sig.Recv().Type(), sig, speller)
		has = spellable && !g.needsDirectCall(m)
		g.stubs[m] = has
	}
	return has
}

func (g *generator) needsDirectCall(m *scope.Member) bool {
	return g.recovers(m.Item.Node.(*ast.FuncDecl).Body) != nil || strings.Contains(m.Item.Doc, "//go:uintptrescapes")
}

// recovers returns where code calls recover, which works only in the function that was deferred.
func (g *generator) recovers(code ast.Node) []ast.Node {
	return findAll(code, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && g.Info.Uses[id] == types.Universe.Lookup("recover")
	})
}

func stubParameters(parameters []*types.TypeParam) map[*types.TypeParam]string {
	names := map[*types.TypeParam]string{}
	for i, p := range parameters {
		names[p] = fmt.Sprint(mark, "P", i)
	}
	return names
}

// stub writes the method that stands in the type's method table.
func (g *generator) stub(m *scope.Member) {
	f := g.Object(m).(*types.Func)
	g.parameterNames = stubParameters(g.typeParameters(m))
	c, _ := passingOn(f.Signature().Recv().Type(), f.Signature(), g.speller())
	own := c.withoutReceiver()
	g.print(hidden, "func (", c.parameters[0], ") ", f.Name(), own.signature(), " {", stopTest(lateStop))
	g.print(guard(g.methodSlot(f.Signature().Recv().Type(), f, m.Item.Node), c))
	g.print(c.returning(receiver+"."+bodyName(f.Name())+"("+commas(own.arguments)+")"), "}\n")
}

// callsBody reports whether a selector's call can go straight to a method's body.
func (g *generator) callsBody(sel *ast.SelectorExpr) bool {
	method := g.Owner(g.FuncAt(sel))
	if g.calls[sel] == nil || !g.hasStub(method) {
		return false
	}
	return g.inForwarder() || method.Outdated == nil && !g.callsByName(method)
}

func (g *generator) inForwarder() bool {
	s := g.slotOf[g.member]
	return s != nil && s.kind == forwarder
}

// callsByName reports whether the call being written must reach the newest version of its callee.
func (g *generator) callsByName(callee *scope.Member) bool {
	if !g.outlivesCell || callee == g.member || g.member.Frozen() || g.inForwarder() || g.neverRuns {
		return false
	}
	for _, n := range slices.Backward(g.parents) {
		switch n := n.(type) {
		case *ast.FuncLit:
			return g.immovable || g.mayBlock(n.Body)
		case *ast.FuncDecl:
			return g.immovable || g.mayBlock(n.Body)
		case *ast.ForStmt, *ast.RangeStmt:
			return g.immovable || g.mayBlock(n)
		}
	}
	return false
}

// functionSlot returns the slot that calls the newest version of the function that e
// names, and the name of the present one with its type arguments.
func (g *generator) functionSlot(e ast.Expr) (pointer, present string, ok bool) {
	name := withoutTypeArguments(e)
	id, _ := name.(*ast.Ident)
	if sel, qualified := name.(*ast.SelectorExpr); qualified {
		id = sel.Sel
	}
	sig, typeArguments := g.Info.TypeOf(e).(*types.Signature), []types.Type(nil)
	if instance, generic := g.Info.Instances[id]; generic {
		sig, typeArguments = instance.Type.(*types.Signature), slices.Collect(instance.TypeArgs.Types())
	}
	if !g.canSpell(append(typeArguments, sig)...) {
		return "", "", false
	}
	instantiated := func(name string, speller scope.Speller) string {
		if arguments, _ := spellAll(speller, typeArguments); arguments != nil {
			return name + "[" + commas(arguments) + "]"
		}
		return name
	}
	pointer = g.slotFor(origin{forwarder, id.Name, g.Fset.Position(e.Pos())}, func(speller scope.Speller) string {
		c, _ := passingOn(nil, sig, speller)
		callee := instantiated(g.member.Item.Slice(name.Pos(), name.End()), speller)
		return "func _" + c.signature() + " {" + c.returning(callee+"("+commas(c.arguments)+")") + "}"
	})
	g.calls[name] = g.calls[e]
	return pointer, instantiated(g.capture(func() { g.plainNode(name) }), g.speller()), true
}

func withoutTypeArguments(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return ast.Unparen(e.X)
	case *ast.IndexListExpr:
		return ast.Unparen(e.X)
	default:
		return e
	}
}

// lateBound writes e if it names a function that needs a forwarder, and reports whether it does.
func (g *generator) lateBound(e ast.Expr) bool {
	f := g.FuncAt(e)
	if f == nil || f.Pkg() == nil || g.neverRuns || g.member.Frozen() {
		return false
	}
	if sel, ok := g.parent(1).(*ast.SelectorExpr); ok && sel.Sel == e || isInstantiation(g.parent(1), e) {
		return false
	}
	owner, local := g.Owner(f), g.history.packages.IsLocal(f.Pkg().Path())
	if g.calls[e] == nil {
		return local && !g.history.packages.Recovers(f) && g.localValue(e, f)
	}
	_, deferred := g.parent(2).(*ast.DeferStmt)
	redefinable := local || owner != nil && !owner.Frozen() && !g.needsDirectCall(owner)
	if deferred || !redefinable || !g.callsByName(owner) {
		return false
	}
	if method := f.Signature().Recv(); method != nil { // one of the notebook's has a stub
		return local && !types.IsInterface(method.Type()) && g.localValue(e, f)
	}
	pointer, present, ok := g.functionSlot(e)
	if ok {
		g.print(hook, "Newest(", pointer, ", ", present, ")")
	}
	return ok
}

func isInstantiation(parent ast.Node, name ast.Expr) bool {
	e, ok := parent.(ast.Expr)
	return ok && withoutTypeArguments(e) == name
}

// localValue writes a function or method of a package that can be reloaded, as a
// function that looks up the newest version in each call.
func (g *generator) localValue(e ast.Expr, f *types.Func) bool {
	sel, _ := ast.Unparen(e).(*ast.SelectorExpr)
	if selection := g.Info.Selections[sel]; selection != nil && selection.Kind() == types.MethodVal {
		return g.localMethodValue(sel, f)
	}
	pointer, present, ok := g.functionSlot(e)
	if !ok {
		return false
	}
	c, _ := passingOn(nil, g.Info.TypeOf(e).(*types.Signature), g.speller())
	function := c.signature() + " {" + guard(pointer, c) + c.returning(present+"("+commas(c.arguments)+")") + "}"
	if len(g.typeParameters(g.member)) > 0 {
		g.print("func", function)
		return true
	}
	name := fmt.Sprint(mark, f.Name(), mark, "000", len(g.helpers))
	g.helpers[name] = "func " + name + function
	g.print(name)
	return true
}

func (g *generator) localMethodValue(sel *ast.SelectorExpr, f *types.Func) bool {
	t, operand := g.Info.TypeOf(sel.X), "("
	wants, has := scope.IsPointer(f.Signature().Recv().Type()), scope.IsPointer(t)
	callsLater := func(argument ast.Expr) bool { return find(argument, g.isCall) }
	if call := g.calls[sel]; call != nil && slices.ContainsFunc(call.Args, callsLater) {
		wants = wants || has || g.Info.Types[sel.X].Addressable() // the compiler copies the receiver after those calls
	}
	if wants && !has {
		t, operand = types.NewPointer(t), "(&"
	} else if has && !wants && len(g.Info.Selections[sel].Index()) == 1 {
		t, operand = t.Underlying().(*types.Pointer).Elem(), "(*" // Go copies the receiver now
	}
	if !g.canSpell(t) && f.Exported() { // the worker redirects the calls through an interface
		method := types.NewFunc(token.NoPos, nil, f.Name(), g.Info.TypeOf(sel).(*types.Signature))
		t = types.NewInterfaceType([]*types.Func{method}, nil)
	}
	if operand == "(&" && !g.Info.Types[sel.X].Addressable() || !g.canSpell(t, f.Signature()) {
		return false
	}
	c, _ := passingOn(t, f.Signature(), g.speller())
	own := c.withoutReceiver()
	g.print("func(", c.parameters[0], ") func", own.signature(), " { _ = ", receiver, ".", f.Name()) // nil panics now
	g.print("; return func", own.signature(), " {")
	g.print(guard(g.methodSlot(t, f, sel), c), c.returning(receiver+"."+f.Name()+"("+commas(own.arguments)+")"), "}}")
	g.print(operand, g.text(sel.X), ")")
	g.place(sel.End())
	return true
}
