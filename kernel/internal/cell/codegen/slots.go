package codegen

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A function literal may outlive its cell, and must then call the newest version
// of each notebook function. It calls through a slot: a variable, shared by all
// cells, that a redefinition fills again.

// A slot holds a function, an instance of a generic one, or a method expression.
type slot struct {
	// expression names the function in any later check. key adds the signature,
	// since a new signature needs a new slot.
	expression, key string
	signature       *types.Signature
	// code names the function in this program, and roots are what it is made of.
	code  func() string
	roots []*scope.Member
}

// epochName is the variable that holds History.epoch in the worker.
const epochName = mark + "epoch"

func (g *generator) funcLit(lit *ast.FuncLit) {
	outer := g.writer
	g.topLevel, g.bySlot = false, g.bySlot || !g.shortLived(lit)
	g.splice(lit, g.node)
	g.writer = outer
}

// shortLived reports whether a literal is only run on the spot.
func (g *generator) shortLived(lit *ast.FuncLit) bool {
	switch parent := g.parent(1).(type) {
	case *ast.CallExpr:
		if parent.Fun == lit {
			_, starts := g.parent(2).(*ast.GoStmt)
			return !starts
		}
		f := g.Callee(parent)
		return f != nil && f.Pkg() != nil && (f.Pkg().Path() == "sort" || f.Pkg().Path() == "slices")
	case *ast.AssignStmt:
		id, ok := parent.Lhs[0].(*ast.Ident)
		local := g.Info.Defs[id]
		return ok && len(parent.Lhs) == 1 && local != nil && g.VariableOf(local) == nil && !g.usedAsValue[local]
	}
	return false
}

// slotOf returns the slot for an expression that names a notebook function or
// method, if it can have one.
func (g *generator) slotOf(e ast.Expr) (s slot, ok bool) {
	f := g.FuncAt(e)
	owner := g.Owner(f)
	if f == nil || owner == nil || strings.Contains(owner.Item.Doc, "//go:uintptrescapes") { // that needs a direct call
		return s, false
	}
	s.signature, s.roots = f.Signature(), []*scope.Member{owner}
	var mentioned []types.Type
	format := func(name string, spelled []string) string { return name }
	if owner.Item.Kind == syntax.Method {
		sel, _ := e.(*ast.SelectorExpr)
		if selection := g.Info.Selections[sel]; selection == nil || len(selection.Index()) > 1 {
			return s, false
		}
		receiver := f.Signature().Recv()
		params := append([]*types.Var{receiver}, slices.Collect(f.Signature().Params().Variables())...)
		s.signature = types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), f.Signature().Results(), f.Signature().Variadic())
		mentioned = []types.Type{receiver.Type()}
		format = func(name string, spelled []string) string { return "(" + spelled[0] + ")." + name }
	} else if instance, generic := g.Info.Instances[firstIdent(e)]; generic {
		s.signature, mentioned = instance.Type.(*types.Signature), slices.Collect(instance.TypeArgs.Types())
		format = func(name string, spelled []string) string { return name + "[" + commas(spelled) + "]" }
	}
	name := strings.TrimSuffix(f.Name(), mark)
	signature, ok := g.Permanent(s.signature)
	ok = ok && !strings.Contains(name, mark) && (name != "main" || owner.Item.Kind == syntax.Method)
	permanent := make([]string, len(mentioned))
	for i, t := range mentioned {
		text, spellable := g.Permanent(t)
		permanent[i], ok, s.roots = text, ok && spellable, append(s.roots, g.typesIn(t)...)
	}
	s.expression = format(f.Name(), permanent)
	s.key = s.expression + " " + signature
	s.code = func() string {
		spelled := make([]string, len(mentioned))
		for i, t := range mentioned {
			spelled[i] = g.spell(t)
		}
		return format(g.objectName(f), spelled)
	}
	return s, ok
}

func firstIdent(e ast.Expr) *ast.Ident {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			return id
		}
	}
	return nil
}

// throughSlot writes n if it is a function's name or a method's call that can go
// through a slot, and reports whether it is.
func (g *generator) throughSlot(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Ident, *ast.IndexExpr, *ast.IndexListExpr:
		if !g.namesFunction(n.(ast.Expr)) {
			return false
		}
		s, ok := g.slotOf(n.(ast.Expr))
		if ok {
			g.print(g.useSlot(s))
		}
		return ok
	case *ast.CallExpr:
		sel, _ := n.Fun.(*ast.SelectorExpr)
		selection := g.Info.Selections[sel]
		if selection == nil || selection.Kind() != types.MethodVal || len(n.Args) == 1 && isTuple(g.Info.TypeOf(n.Args[0])) {
			return false
		}
		s, ok := g.slotOf(sel)
		if !ok {
			return false
		}
		g.print(g.useSlot(s), "(")
		if wants, has := isPointer(s.signature.Params().At(0).Type()), isPointer(selection.Recv()); wants && !has {
			g.print("&")
		} else if has && !wants {
			g.print("*")
		}
		g.spliceRange(sel, sel.X.Pos(), sel.X.End(), g.node)
		g.print(",")
		g.place(n.Lparen + 1)
		g.spliceRange(n, n.Lparen+1, n.End(), g.node)
		return true
	}
	return false
}

func isTuple(t types.Type) bool {
	_, ok := t.(*types.Tuple)
	return ok
}

// doubleLoop writes a computing loop twice: with direct calls, which can be
// inlined, for as long as no slot has changed, and through slots for afterwards.
// It reports whether it wrote anything.
func (g *generator) doubleLoop(stmt ast.Stmt) bool {
	if _, labeled := g.parent(1).(*ast.LabeledStmt); labeled || !isLoop(stmt) || g.mayBlock(stmt) {
		return false
	}
	calls := g.usesFunction(stmt) && canBeCopied(stmt)
	if calls {
		g.doublesLoops, g.doubled, g.bySlot = true, true, false
		g.print("if ", epochName, " == ", strconv.Itoa(g.epoch), " {")
		g.loop(stmt)
		g.print("} else {")
		g.bySlot = true
		g.loop(stmt)
		g.print("}")
		g.doubled = false
	}
	return calls
}

// useSlot returns the name of a slot's variable.
func (g *generator) useSlot(s slot) string {
	if g.slots[s.key] = s; g.history.slots[s.key] == 0 {
		g.history.slots[s.key] = len(g.history.slots) + 1
	}
	return mark + "slot" + strconv.Itoa(g.history.slots[s.key])
}

func (g *generator) fillSlots() {
	for _, key := range slices.Sorted(maps.Keys(g.slots)) {
		s := g.slots[key]
		g.watches["_ = "+s.expression] = g.watch(s.roots)
		g.print(g.useSlot(s), " = ", s.code(), "\n")
	}
	if g.epoch != g.history.epoch {
		g.print(epochName, " = ", strconv.Itoa(g.epoch), "\n")
	}
}

func (g *generator) slotVariables() {
	if len(g.slots) > 0 || g.doublesLoops {
		g.print("//go:linkname ", epochName, " vars.epoch\nvar ", epochName, " int\n")
	}
	for _, key := range slices.Sorted(maps.Keys(g.slots)) {
		name := g.useSlot(g.slots[key])
		g.print("//go:linkname ", name, " vars.", syntax.Unmark(name), "\nvar ", name, " ", g.spell(g.slots[key].signature), "\n")
	}
}
