package codegen

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// A goroutine may wait while another cell adds a method, and then go on in its own code, which
// knows only the old runtime type. Its values must still equal those of everyone else. So what it
// puts in an interface gets the newest type, and the worker's walk is shown its variables.

// waiting says how the function being written can be in progress while another cell runs.
type waiting struct {
	// isGoroutine says that a goroutine starts in it.
	isGoroutine bool
	// staysLong says that it, or a function that it is part of, waits long or is called directly by one that does.
	staysLong bool
	// hasFrame says that it shows variables to the walk, and held lists those shown at the place being written.
	hasFrame bool
	held     []*types.Var
}

// noteWaiting is called on entering a function. A literal that is not kept is part of the function around it.
func (g *generator) noteWaiting(function ast.Node, kept bool) {
	lasts := g.outlivesCell && !g.neverRuns && !g.member.Frozen()
	waits := g.waitsLong(function, g.parents)
	g.waiting = waiting{
		isGoroutine: g.startsGoroutine(function, g.parents),
		staysLong:   lasts && (waits || g.directlyCalled[g.member] || g.staysLong && !kept),
		hasFrame:    lasts && waits && slices.ContainsFunc(g.holdersUsed(function, function.Pos()), needsHolding),
	}
}

func (g *generator) startsGoroutine(function ast.Node, parents []ast.Node) bool {
	if declaration, ok := function.(*ast.FuncDecl); ok {
		return g.started[g.Info.Defs[declaration.Name]]
	}
	if len(parents) < 2 {
		return false
	}
	call, _ := last(parents).(*ast.CallExpr)
	if call == nil || call.Fun == function {
		return is[*ast.GoStmt](parents[len(parents)-2])
	}
	return strings.HasPrefix(g.wrapperFor(call, function.(ast.Expr)), "Guard")
}

// waitsLong reports whether n is a function that idles, or a goroutine's that can wait at all.
func (g *generator) waitsLong(n ast.Node, parents []ast.Node) bool {
	body := functionBody(n)
	return body != nil && (g.startsGoroutine(n, parents) && g.mayBlock(body) || g.mayIdle(body))
}

// findDirectlyCalled finds the functions of which waiting code goes on calling its own copy: those that
// it defers, and those in its inner loops and literals. They must agree with it about types.
func (g *generator) findDirectlyCalled() {
	g.directlyCalled = map[*scope.Member]bool{}
	for _, m := range g.members {
		ast.PreorderStack(m.Item.Node, nil, func(n ast.Node, parents []ast.Node) bool {
			waits := g.waitsLong(n, parents) || g.lasting[m] && isLoop(n) && g.mayBlock(n)
			if waits {
				g.noteDirectCalls(n)
			}
			return !waits
		})
	}
}

func (g *generator) noteDirectCalls(waitingCode ast.Node) {
	for n := range ast.Preorder(waitingCode) {
		literal, _ := n.(*ast.FuncLit)
		if is[*ast.DeferStmt](n) || isLoop(n) && !g.mayBlock(n) || literal != nil && !g.mayBlock(literal.Body) {
			g.noteAllCalls(n)
		}
	}
}

func (g *generator) noteAllCalls(code ast.Node) {
	for n := range ast.Preorder(code) {
		id, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		if callee := g.Owner(g.FuncAt(id)); callee != nil && !g.directlyCalled[callee] {
			g.directlyCalled[callee] = true
			g.noteAllCalls(callee.Item.Node)
		}
	}
}

// mayMeetVersions reports whether types can get new versions while the code being written is in progress.
func (g *generator) mayMeetVersions() bool { return g.staysLong || g.callsByName(nil) }

// canWrap reports whether e means the same when it passes through a function. A constant may contain no call,
// and the compiler reads a variable after the calls beside it, as in fmt.Println(stack, stack.Pop()).
func (g *generator) canWrap(e ast.Expr) bool {
	for _, parent := range g.parents {
		if outer, ok := parent.(ast.Expr); ok && g.Info.Types[outer].Value != nil {
			return false
		}
	}
	variable := g.Holder(e)
	isFixed := !g.Info.Types[e].Addressable() || g.isLocalName(variable) && !g.changed[variable]
	if isFixed || g.parent(1) == nil {
		return true
	}
	return !find(g.parent(1), func(n ast.Node) bool { return g.isCall(n) && n.Pos() >= e.End() })
}

// converted writes e if it is a value that waiting code puts in an interface, and reports whether it is.
func (g *generator) converted(e ast.Expr) bool {
	tv := g.Info.Types[e]
	if !g.outlivesCell || !tv.IsValue() || tv.IsNil() || g.inCommunication(e) {
		return false
	}
	to := g.destination(e)
	if _, several := tv.Type.(*types.Tuple); several || to == nil || !isInterface(to) || isInterface(tv.Type) {
		return false
	}
	if !g.mayHaveVersions(tv.Type) || !g.canSpell(to) || !g.mayMeetVersions() || !g.canWrap(e) {
		return false
	}
	g.print(hook, "Retyped[", g.spell(to), "](")
	g.place(e.Pos())
	g.unconverted(e)
	g.print(")")
	return true
}

// mayHaveVersions reports whether t can get a new runtime type, or can stand for a type that does.
func (g *generator) mayHaveVersions(t types.Type) bool { return isTypeParameter(t) || g.changeable(t) }

func isInterface(t types.Type) bool { return !isTypeParameter(t) && types.IsInterface(t) }

func isTypeParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}
