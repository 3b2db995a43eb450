package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// block writes a node whose statements follow the position open.
func (g *generator) block(n ast.Node, open token.Pos) {
	g.spliceRange(n, n.Pos(), open, g.node)
	g.print(g.opening(n))
	if follows := g.follows[n]; follows != nil {
		g.print(follows())
	}
	var waited ast.Stmt
	heldOutside := len(g.held)
	defer func(outer []*types.Var) { g.held = outer }(g.held)
	recurs := is[*ast.FuncDecl](g.parent(1)) && g.recursive[g.member]
	g.spliceRange(n, open, n.End(), func(child ast.Node) {
		stmt := child.(ast.Stmt)
		if is[*ast.CaseClause](stmt) || is[*ast.CommClause](stmt) {
			g.node(stmt)
			return
		}
		if waited != nil && !is[*ast.DeferStmt](stmt) { // that releases what the statement before took
			g.print(g.stopTest(g.stopAfter(waited), stmt))
			waited = nil
		}
		if recurs && g.usesFunction(stmt) { // after the base case, where half the calls end
			g.print(g.stopTest(loopStop, stmt))
			recurs = false
		}
		g.hold(n, stmt, heldOutside)
		g.statement(stmt)
		if g.mayBlock(stmt) {
			waited = stmt
		}
		if body, ok := n.(*ast.BlockStmt); !ok || waited == nil || stmt != last(body.List) {
			return
		}
		endsFunction := functionBody(g.parent(2)) == n && g.signature.Results().Len() == 0
		if g.actsBetweenRounds(g.parent(2)) || endsFunction && g.defers() {
			g.print(";", g.stopTest(g.stopAfter(waited), g.parent(2)))
		}
	})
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
		return loop.Tok == token.ASSIGN || g.waits(loop)
	}
	return false
}

func last[T any](list []T) T { return list[len(list)-1] }

const goroutineOpening = "defer " + hook + "Recover(); if " + flag + " != 0 { " + hook + "Started() };"

// opening returns the code that goes first in a block.
func (g *generator) opening(block ast.Node) string {
	owner := g.parent(1)
	if !is[*ast.BlockStmt](block) {
		owner = g.parent(2) // a clause, within the body of its statement
	}
	switch owner := owner.(type) {
	case *ast.FuncLit:
		if start, ok := g.parent(3).(*ast.GoStmt); ok && start.Call.Fun == owner {
			return goroutineOpening + g.entry
		}
		return g.entry
	case *ast.FuncDecl:
		return g.entry
	case *ast.ForStmt, *ast.RangeStmt:
		if owner != g.untested {
			return g.stopTest(loopStop, owner)
		}
	case *ast.SelectStmt:
		return g.selectOpening(owner, block)
	}
	return ""
}

// statement writes a statement that stands in a list, where more may be added.
func (g *generator) statement(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		g.loop(stmt)
		return
	case *ast.LabeledStmt:
		g.spliceRange(s, s.Pos(), s.Stmt.Pos(), g.node)
		g.spliceRange(s, s.Stmt.Pos(), s.End(), func(ast.Node) { g.statement(s.Stmt) })
		return
	case *ast.BranchStmt:
		if s.Tok == token.GOTO {
			g.print(g.stopTest(loopStop, s))
		}
	}
	// The deferred calls of an abandoned goroutine must release what it holds, but come too late to assign.
	if g.isIn(g.deferred, stmt) && slices.ContainsFunc(scope.Assigned(stmt), g.outlivesCall) {
		g.print("if ", flag, " == 0 || !", hook, "TooLate() {")
		defer g.print("} else {", g.insteadOfAssigning(stmt), "}")
	}
	g.flushed(stmt, func() {
		if !g.acquiring(stmt) {
			g.node(stmt)
		}
	})
	if follows := g.follows[stmt]; follows != nil {
		g.print(";", follows())
	}
	if g.topLevel {
		g.writeThrough(stmt)
	}
}

// insteadOfAssigning still makes a call such as the Close in err = f.Close(). It also
// leaves a loop that might go round for ever without its assignment.
func (g *generator) insteadOfAssigning(stmt ast.Stmt) (code string) {
	if s, ok := stmt.(*ast.AssignStmt); ok && len(s.Rhs) == 1 && g.isCall(s.Rhs[0]) && !find(s, is[*ast.FuncLit]) {
		code = g.childText(s, s.Rhs[0]) + ";"
	}
	canBreak := true
	for _, n := range slices.Backward(g.inFunction()) {
		loop, _ := n.(*ast.ForStmt)
		switch {
		case loop == nil || loop.Post != nil:
			canBreak = canBreak && !isLoop(n) && !is[*ast.CaseClause](n) && !is[*ast.CommClause](n)
		case canBreak && loop.Cond != nil:
			return code + "break"
		default:
			return code + hook + "Quit()"
		}
	}
	return code
}

// outlivesCall reports whether the target of an assignment may be anything but a local
// variable, or a package's, such as the os.Stdout that a deferred call puts back.
func (g *generator) outlivesCall(target ast.Expr) bool {
	if sel, ok := target.(*ast.SelectorExpr); ok && g.Info.Selections[sel] == nil || is[*ast.Ident](target) {
		return g.variableAt(target) != nil
	}
	return !g.isLocalName(g.Holder(target))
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
	test := g.stopTest(g.stopAfter(e), e)
	helper := fmt.Sprint(mark, "awaited", values, mark, len(test))
	g.helpers[helper] = fmt.Sprintf("func %s[%s interface{}](%s) (%[2]s) { %[4]s return %[5]s }",
		helper, commas(parameters), commas(typed), test, commas(names))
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

// flushed keeps what a statement prints to standard error in its place among
// what others print to standard output.
func (g *generator) flushed(stmt ast.Node, write func()) {
	if !g.printsToStderr(stmt) {
		write()
		return
	}
	g.print(hook, "Flush();")
	write()
	g.print(";", hook, "Flush()")
}

func temporary(i int) string { return mark + "t" + strconv.Itoa(i) }

func commas(list []string) string { return strings.Join(list, ", ") }

// goStmt starts the goroutine in a function that survives its panic. As in Go,
// the function and its arguments are evaluated at once.
func (g *generator) goStmt(s *ast.GoStmt) {
	if is[*ast.FuncLit](s.Call.Fun) {
		outer := g.outlivesCell
		g.outlivesCell = true
		g.splice(s, g.node) // opening adds the deferred call
		g.outlivesCell = outer
		return
	}
	g.print("{")
	temporaries := 0
	fun, args := g.evaluate(s.Call.Fun, &temporaries), make([]string, len(s.Call.Args))
	for i, arg := range s.Call.Args {
		args[i] = g.evaluate(arg, &temporaries)
		if wrapper := g.wrapperFor(s.Call, arg); wrapper != "" {
			args[i] = hook + wrapper + "(" + args[i] + ")"
		}
	}
	if s.Call.Ellipsis.IsValid() {
		args[len(args)-1] += "..."
	}
	g.place(s.Pos())
	g.print("go func() {", goroutineOpening, fun, "(", commas(args), ") }()}")
	g.place(s.End())
}

// evaluate writes e's values to further temporaries, if it has any to compute, and returns what stands for it.
func (g *generator) evaluate(e ast.Expr, temporaries *int) string {
	tv := g.Info.Types[e]
	if tv.Value != nil || tv.IsNil() || tv.IsBuiltin() || g.namesFunction(e) {
		return g.text(e)
	}
	names := make([]string, 1)
	if tuple, ok := tv.Type.(*types.Tuple); ok {
		names = make([]string, tuple.Len())
	}
	for i := range names {
		names[i] = temporary(*temporaries)
		*temporaries++
	}
	typ := ""
	_, basic := tv.Type.Underlying().(*types.Basic)
	// A shift or comparison takes its type from the parameter.
	if basic && (is[*ast.BinaryExpr](ast.Unparen(e)) || is[*ast.UnaryExpr](ast.Unparen(e))) && g.canSpell(tv.Type) {
		typ = g.spell(types.Default(tv.Type))
	}
	g.print("var ", commas(names), " ", typ, " = ")
	g.placed(e)
	g.print(";")
	return commas(names)
}
