package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// Go cannot stop a goroutine from outside. So a stop test, which reads the flag that an
// interrupt sets, stands in each loop and recursion, and after whatever can block.

// A stop names the hook that a test calls, which decides how soon after an interrupt it acts.
type stop string

const (
	loopStop     stop = "StopInLoop"
	waitStop     stop = "StopAfterWait"
	lateStop     stop = "StopLate"
	lateLoopStop stop = "StopLateInLoop"
)

func stopTest(s stop) string { return "if " + flag + " != 0 { " + hook + string(s) + "() };" }

// stopTest returns the test for a place.
func (g *generator) stopTest(s stop, at ast.Node) string { return stopTest(g.stopAt(s, at)) }

// stopAt returns s, or its later form in code that gets time to finish.
func (g *generator) stopAt(s stop, at ast.Node) stop {
	switch {
	case !g.isIn(g.finishing, at):
		return s
	case s == loopStop:
		return lateLoopStop
	}
	return lateStop
}

// stopAfter chooses the test that follows a wait. What follows a wait for a context is
// meant to run after an interrupt, and gets time to.
func (g *generator) stopAfter(wait ast.Node) stop {
	if s, ok := wait.(*ast.ExprStmt); ok {
		wait = s.X
	}
	if receive, ok := wait.(*ast.UnaryExpr); ok {
		call, _ := receive.X.(*ast.CallExpr)
		if call != nil && g.Callee(call) != nil && g.Callee(call).FullName() == "(context.Context).Done" {
			return lateStop
		}
	}
	return waitStop
}

// simpleStatement writes a call, a send or a receive. If that waits in the header of
// another statement, where nothing can follow it, it shares a function with its stop test.
func (g *generator) simpleStatement(stmt ast.Stmt, write func()) {
	parent := g.parent(1)
	inHeader := parent != nil && !standsInList(stmt, parent) && !is[*ast.CommClause](parent)
	if !inHeader || !g.mayBlock(stmt) || g.recovers(stmt) != nil {
		write()
		return
	}
	g.print("func() {")
	write()
	g.print(";", g.stopTest(g.stopAfter(stmt), stmt), "}()")
}

// awaited writes a call that can wait. Unless a stop test comes before
// anything can use its values, they pass through one.
func (g *generator) awaited(e ast.Expr, write func()) {
	values := 1
	if tuple, ok := g.Info.TypeOf(e).(*types.Tuple); ok {
		values = tuple.Len()
	}
	if values == 0 || g.neverRuns || g.testFollows(e) {
		write()
		return
	}
	parameters, typed, names := make([]string, values), make([]string, values), make([]string, values)
	for i := range values {
		parameters[i], names[i] = "T"+strconv.Itoa(i), temporary(i)
		typed[i] = names[i] + " " + parameters[i]
	}
	s := g.stopAt(g.stopAfter(e), e)
	helper := fmt.Sprint(mark, "then", s, values)
	g.helpers[helper] = fmt.Sprintf("func %s[%s interface{}](%s) (%[2]s) { %[4]s return %[5]s }",
		helper, commas(parameters), commas(typed), stopTest(s), commas(names))
	g.print(helper, "(")
	write()
	g.print(")")
}

// testFollows reports whether the values of e go nowhere but to new variables or to a caller.
func (g *generator) testFollows(e ast.Expr) bool {
	switch parent := g.parent(1).(type) {
	case nil, *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
		return true
	case *ast.ReturnStmt:
		return len(parent.Results) == 1 && !g.defers()
	case *ast.ValueSpec:
		return last(parent.Values) == e
	case *ast.AssignStmt:
		inList := g.parent(2) == nil || standsInList(parent, g.parent(2))
		return parent.Tok == token.DEFINE && inList && last(parent.Rhs) == e
	}
	return false
}

// needsClosingTest reports whether stmt ends a block after which something could happen before the next stop test.
func (g *generator) needsClosingTest(stmt ast.Stmt) bool {
	body, ok := g.parent(1).(*ast.BlockStmt)
	if !ok || stmt != last(body.List) {
		return false
	}
	endsFunction := functionBody(g.parent(2)) == body && g.signature.Results().Len() == 0
	return g.actsBetweenRounds(g.parent(2)) || endsFunction && g.defers()
}

// defers reports whether the function being written defers calls. It then needs a test between a wait and its
// return. Without one, the deferred calls would start as ordinary code, which a test ends before it releases anything.
func (g *generator) defers() bool {
	body := functionBody(g.inFunction()[0])
	return body != nil && find(body, is[*ast.DeferStmt])
}

// actsBetweenRounds reports whether n is a loop whose header may do something before the test at the top of its body.
func (g *generator) actsBetweenRounds(n ast.Node) bool {
	switch loop := n.(type) {
	case *ast.ForStmt:
		return loop.Cond != nil || loop.Post != nil
	case *ast.RangeStmt:
		return loop.Tok == token.ASSIGN || g.blocks(loop)
	}
	return false
}

// testsOnEntry reports whether a library's loop, or recursion through values, could
// otherwise call a function for ever without passing a stop test.
func (g *generator) testsOnEntry(function ast.Node) bool {
	lit, ok := function.(*ast.FuncLit)
	if !ok {
		return g.member.Item.Kind == syntax.Method && !g.hasStub(g.member)
	}
	call, _ := g.parent(1).(*ast.CallExpr)
	return call != nil && call.Fun != lit || find(lit.Body, g.callsThroughValue)
}

// callsThroughValue reports whether n calls a function value or an interface's method.
func (g *generator) callsThroughValue(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok || !g.Info.Types[call.Fun].IsValue() {
		return false
	}
	f := g.Callee(call)
	return f == nil || f.Signature().Recv() != nil && types.IsInterface(f.Signature().Recv().Type())
}

// usesFunction reports whether n mentions a notebook function or method.
func (g *generator) usesFunction(n ast.Node) bool {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok && g.Owner(g.FuncAt(id)) != nil {
			return true
		}
	}
	return false
}
