package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// Three things must reach the newest function of a name, and do so through a slot with
// a forwarder: a method table, a value taken from a package that can be reloaded, and
// a call in code that may wait while another cell runs. All other calls are direct.

// methodSlot returns the slot that calls the newest method of a name.
func (g *generator) methodSlot(receiverType types.Type, f *types.Func, at ast.Node) string {
	o := origin{forwarder, f.Name(), g.Fset.Position(at.Pos())}
	return g.slotFor(o, func(speller scope.Speller) string {
		c, _ := passingOn(receiverType, f.Signature(), speller)
		call := receiver + "." + f.Name() + "(" + commas(c.arguments[1:]) + ")"
		return "func _" + c.signature() + " {" + c.returning(call) + "}"
	})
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
