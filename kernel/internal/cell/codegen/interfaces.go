package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// Adding or removing a method gives a type a new runtime type, and a value in an
// interface carries the old one. The worker retypes what variables, closures and waiting loops
// lead to. What only a library holds is retyped when notebook code asserts, compares or passes it.

// A knownType is one that the worker has been told of.
type knownType struct {
	stored       *scope.Stored
	dependencies scope.Dependencies
	// runtimeType is equal for types that the loader takes for one.
	runtimeType string
}

// refreshTypes returns the stored code that names each known type with a new runtime type.
func (g *generator) refreshTypes() (code []*scope.Member) {
	for _, spelling := range g.history.affectedTypes(g.Rebound) {
		known := g.history.types[spelling]
		m := g.extra(known.stored)
		if m != nil && g.noteType(spelling, g.StoredType(m), g.spellers(m, instance{}), known) {
			code, g.newVersions = append(code, m), true
		}
	}
	return code
}

// noteType brings what is known of a type up to date, and reports whether the worker must be told.
func (g *generator) noteType(spelling string, t types.Type, s spellers, known knownType) bool {
	runtimeType, _ := s.runtime.Spell(t)
	g.knownTypes[spelling] = knownType{known.stored, g.StoredDependencies(known.stored, true), runtimeType}
	if runtimeType != known.runtimeType {
		g.announced[spelling], _ = s.code.Spell(t)
	}
	return runtimeType != known.runtimeType
}

// noteNewTypes finds the types in one instance of a member that an interface may come to hold.
func (g *generator) noteNewTypes(m *scope.Member, in instance) {
	seen, s := map[types.Type]bool{}, g.spellers(m, in)
	for n := range ast.Preorder(m.Item.Node) {
		e, ok := n.(ast.Expr)
		if !ok || seen[g.Info.TypeOf(e)] {
			continue
		}
		t := g.Info.TypeOf(e)
		seen[t] = true
		if !g.mayBeHeld(t) {
			continue
		}
		spelling, ok := s.permanent.Spell(t)
		if ok && g.history.types[spelling].stored == nil && g.announced[spelling] == "" {
			g.noteType(spelling, t, s, knownType{stored: g.StoreType(spelling)})
		}
	}
}

// announceTypes tells the worker of new runtime types.
func (g *generator) announceTypes() {
	for _, m := range g.members {
		for _, in := range g.instances[m] {
			g.noteNewTypes(m, in)
		}
	}
	for _, path := range g.history.newPaths {
		g.print(hook, "Reloaded(", strconv.Quote(path), ")\n")
	}
	for _, spelling := range slices.Sorted(maps.Keys(g.announced)) {
		g.print(hook, "Type(", strconv.Quote(spelling), ", (*", g.announced[spelling], ")(nil))\n")
	}
}

// mayBeHeld reports whether t can change, and is of a kind that an interface is likely to hold.
func (g *generator) mayBeHeld(t types.Type) bool {
	switch named := types.Unalias(t).(type) {
	case *types.Slice, *types.Array, *types.Map, *types.Struct:
		return g.changeable(t)
	case *types.Named:
		constraint, isInterface := t.Underlying().(*types.Interface)
		hasValues := (!isInterface || constraint.IsMethodSet()) && named.TypeParams().Len() == named.TypeArgs().Len()
		return hasValues && g.changeable(t)
	}
	return false
}

func (g *generator) hasVersions() bool { return g.history.retyped || g.newVersions }

// selection writes a field or method. The methods of a package have no stubs, so after a reload
// a receiver that the walk may have missed is retyped, wherever no tight loop pays for it.
func (g *generator) selection(sel *ast.SelectorExpr) {
	once := g.topLevel && !slices.ContainsFunc(g.parents, isLoop)
	if g.history.reloaded && g.Info.Selections[sel] != nil && (once || g.member.Stored != nil) {
		g.splice(sel, g.operand)
	} else {
		g.splice(sel, g.node)
	}
}

func (g *generator) binary(e *ast.BinaryExpr) {
	if g.Info.Types[e.Y].IsNil() {
		g.splice(e, g.node)
	} else {
		g.splice(e, g.operand)
	}
}

func (g *generator) switchStmt(s *ast.SwitchStmt) {
	g.splice(s, func(child ast.Node) {
		if child == s.Tag {
			g.operand(child)
		} else {
			g.node(child)
		}
	})
}

// operand writes a value that is compared, or passed to code that may not know its older versions.
// Stored code and waiting code may outlive the time when there are none.
func (g *generator) operand(n ast.Node) {
	e := n.(ast.Expr)
	if g.isInterfaceValue(e) && (g.hasVersions() || g.member.Stored != nil || g.mayMeetVersions()) && g.canWrap(e) {
		g.print(hook, "Retyped(")
		defer g.print(")")
	}
	g.node(n)
}

func (g *generator) isInterfaceValue(e ast.Expr) bool {
	tv := g.Info.Types[e]
	return tv.IsValue() && isInterface(tv.Type)
}

// holdersUsed returns the local variables that some code uses from a place on, and that can lead to an interface.
func (g *generator) holdersUsed(code ast.Node, from token.Pos) (holders []*types.Var) {
	for n := range ast.Preorder(code) {
		id, _ := n.(*ast.Ident)
		v, ok := g.Info.Uses[id].(*types.Var)
		if ok && id.Pos() >= from && g.isLocalName(v) && scope.HoldsCode(v.Type()) {
			holders = appendNew(holders, v)
		}
	}
	return holders
}

// shown returns what the walk is given of a variable: its value, if the walk need not write to the
// variable itself and it never changes. To take its address moves it to the heap.
func (g *generator) shown(v *types.Var) string {
	switch v.Type().Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature:
		if !g.changed[v] {
			return localName(v.Name())
		}
	}
	return "&" + localName(v.Name())
}

// capturedHolders returns what the walk is given of the holders that a function captures.
func (g *generator) capturedHolders(function *ast.FuncLit) (shown []string) {
	for _, v := range g.holdersUsed(function, function.Pos()) {
		if !within(v, function) {
			shown = append(shown, g.shown(v))
		}
	}
	return shown
}

// revealing writes a literal that shows the worker's walk some of its variables.
func (g *generator) revealing(lit *ast.FuncLit, shown []string) {
	const format = "/*line %s:1:1*/if %sReveal != nil { %[2]sReveal(%s); return };"
	g.entry = fmt.Sprintf(format, syntax.Generated, hook, commas(shown)) + g.entry
	done := fmt.Sprint(mark, "done", len(g.helpers))
	g.helpers[done] = "var " + done + " uintptr"
	g.print(hook, "Revealing(&", done, ", ")
	g.place(lit.Pos())
	g.splice(lit, func(child ast.Node) {
		if child == lit.Type {
			g.splice(child, func(list ast.Node) { g.withNames(list.(*ast.FieldList), lit.Type) })
		} else {
			g.node(child)
		}
	})
	g.print(")")
}

// withNames writes a list in a function's header. Results get names, so that a bare return is legal.
func (g *generator) withNames(list *ast.FieldList, header *ast.FuncType) {
	if list != header.Results || len(list.List) == 0 || list.List[0].Names != nil {
		g.node(list)
		return
	}
	g.print("(")
	for _, result := range list.List {
		g.print("_ ", g.text(result.Type), ",")
	}
	g.print(")")
}

// readsCapturedInterface reports whether id hands on an interface value that a stored
// closure has captured, where a walk may not get to it.
func (g *generator) readsCapturedInterface(id *ast.Ident) bool {
	obj := g.Info.Uses[id]
	if g.keptLiteral == nil || !g.isLocalName(obj) || within(obj, g.keptLiteral) || !g.isInterfaceValue(id) {
		return false
	}
	switch parent := g.parent(1).(type) {
	case *ast.SelectorExpr, *ast.TypeAssertExpr, *ast.ParenExpr:
		return false
	default:
		return !slices.Contains(scope.Changed(parent), ast.Expr(id)) && g.canWrap(id)
	}
}

func (g *generator) assertion(e *ast.TypeAssertExpr) {
	var concrete []ast.Expr
	matters := false
	for _, target := range g.assertedTypes(e) {
		switch tv := g.Info.Types[target]; {
		case !tv.IsType(): // case nil
		case isInterface(tv.Type):
			matters = true
		default:
			concrete, matters = append(concrete, target), matters || g.mayHaveVersions(tv.Type)
		}
	}
	g.splice(e, func(child ast.Node) {
		if child != e.X || !matters || !g.mayMeetVersions() && !g.hasVersions() {
			g.node(child)
			return
		}
		g.print(hook, "Asserted")
		if e.Type != nil && concrete == nil { // the newest version may no longer fit the operand's own interface
			g.print("[interface{}]")
		}
		g.print("(")
		g.node(e.X)
		g.print(", func(", temporary(0), " interface{}) bool { switch ", temporary(0), ".(type) { case nil")
		for _, target := range concrete {
			g.print(",")
			g.node(target)
		}
		g.print(": return true }; return false })")
		g.place(e.X.End())
	})
}

// assertedTypes returns the type of an assertion, or the cases of its switch.
func (g *generator) assertedTypes(e *ast.TypeAssertExpr) (all []ast.Expr) {
	if e.Type != nil {
		return []ast.Expr{e.Type}
	}
	for _, parent := range slices.Backward(g.parents) {
		if s, ok := parent.(*ast.TypeSwitchStmt); ok {
			for _, clause := range s.Body.List {
				all = append(all, clause.(*ast.CaseClause).List...)
			}
			break
		}
	}
	return all
}
