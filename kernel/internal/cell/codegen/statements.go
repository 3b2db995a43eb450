package codegen

import (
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
	_, isFunction := g.parent(1).(*ast.FuncDecl)
	woke, recurs := false, isFunction && g.recursive[g.member]
	g.spliceRange(n, open, n.End(), func(child ast.Node) {
		stmt := child.(ast.Stmt)
		switch stmt.(type) {
		case *ast.CaseClause, *ast.CommClause:
			g.node(stmt)
			return
		case *ast.DeferStmt: // it releases what the statement before took
		default:
			if woke {
				g.print(wokeTest)
			}
			woke = false
		}
		if recurs && (g.usesFunction(stmt) || find(stmt, g.callsThroughValue)) { // after the base case, where half the calls end
			g.print(loopedTest)
			recurs = false
		}
		g.statement(stmt)
		woke = woke || g.mayBlock(stmt)
	})
}

// opening returns the code that goes first in a block.
func (g *generator) opening(block ast.Node) string {
	owner := g.parent(1)
	if _, isBlock := block.(*ast.BlockStmt); !isBlock {
		owner = g.parent(2) // a clause, within the body of its statement
	}
	switch owner := owner.(type) {
	case *ast.FuncLit:
		code := ""
		if _, starts := g.parent(3).(*ast.GoStmt); starts && g.parent(2).(*ast.CallExpr).Fun == owner {
			code = "defer " + hook + "Recover();"
		}
		if g.mayRecur(owner) {
			code += loopedTest
		}
		return code
	case *ast.ForStmt, *ast.RangeStmt:
		if owner != g.untested && !g.endsSoon(owner) {
			return loopedTest
		}
	case *ast.IfStmt:
		if g.mayBlock(owner.Init, owner.Cond) {
			return wokeTest
		}
	case *ast.SwitchStmt:
		if block != owner.Body && g.mayBlock(owner.Init, owner.Tag) {
			return wokeTest
		}
	case *ast.SelectStmt:
		return g.selectOpening(owner, block)
	}
	return ""
}

// statement writes a statement that stands in a list, where more may be added.
func (g *generator) statement(stmt ast.Stmt) {
	if g.bySlot && !g.doubled && g.doubleLoop(stmt) {
		return
	}
	if isLoop(stmt) {
		g.loop(stmt)
		return
	}
	if labeled, ok := stmt.(*ast.LabeledStmt); ok {
		g.splice(labeled, func(child ast.Node) {
			if child == labeled.Stmt {
				g.statement(labeled.Stmt)
			} else {
				g.node(child)
			}
		})
		return
	}
	if branch, ok := stmt.(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
		g.print(loopedTest)
	}
	g.flushed(stmt, func() {
		if assign, ok := stmt.(*ast.AssignStmt); !ok || !g.delayedAssign(assign) {
			g.node(stmt)
		}
	})
	if g.topLevel {
		g.writeThrough(stmt)
	}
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

// delayedAssign writes x = slow() so that a cell that was interrupted meanwhile
// leaves x alone. It reports whether it wrote anything.
func (g *generator) delayedAssign(s *ast.AssignStmt) bool {
	if !g.topLevel || s.Tok == token.DEFINE || s.Tok == token.SHL_ASSIGN || s.Tok == token.SHR_ASSIGN || !g.mayBlock(s) {
		return false
	}
	if slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { _, ok := e.(*ast.Ident); return !ok }) ||
		!slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return g.variableAt(e) != nil }) {
		return false
	}
	var all, temps, targets []string
	for i, left := range s.Lhs {
		if all = append(all, "_"); left.(*ast.Ident).Name != "_" {
			all[i] = temporary(i)
			temps, targets = append(temps, all[i]), append(targets, g.capture(func() { g.node(left) }))
		}
	}
	g.print("{", commas(temps), " := ", commas(targets), ";", commas(all), " = ")
	g.spliceRange(s, s.Rhs[0].Pos(), s.End(), g.node)
	g.print(";", wokeTest, commas(targets), s.Tok.String(), commas(temps), "}")
	return true
}

func temporary(i int) string { return mark + "t" + strconv.Itoa(i) }

func commas(list []string) string { return strings.Join(list, ", ") }

// goStmt starts the goroutine in a function that survives its panic. As in Go,
// the function and its arguments are evaluated at once.
func (g *generator) goStmt(s *ast.GoStmt) {
	if _, ok := s.Call.Fun.(*ast.FuncLit); ok {
		g.splice(s, g.node) // opening adds the deferred call
		return
	}
	temps := 0
	evaluate := func(e ast.Expr) string {
		tv := g.Info.Types[e]
		if tv.Value != nil || tv.IsNil() || tv.IsBuiltin() || g.namesFunction(e) {
			return g.capture(func() { g.node(e) })
		}
		names := []string{temporary(temps)}
		if tuple, ok := tv.Type.(*types.Tuple); ok {
			for i := 1; i < tuple.Len(); i++ {
				names = append(names, temporary(temps+i))
			}
		}
		temps += len(names)
		typ := ""
		switch ast.Unparen(e).(type) {
		case *ast.BinaryExpr, *ast.UnaryExpr: // a shift or comparison takes its type from the parameter
			if _, basic := tv.Type.Underlying().(*types.Basic); basic {
				typ, _ = g.trySpell(types.Default(tv.Type))
			}
		}
		g.print("var ", commas(names), " ", typ, " = ")
		g.placed(e)
		g.print(";")
		return commas(names)
	}
	g.print("{")
	fun, args := evaluate(s.Call.Fun), make([]string, len(s.Call.Args))
	for i, arg := range s.Call.Args {
		args[i] = g.guarded(s.Call, arg, evaluate(arg))
	}
	if s.Call.Ellipsis.IsValid() {
		args[len(args)-1] += "..."
	}
	g.place(s.Pos())
	g.print("go func() { defer ", hook, "Recover(); ", fun, "(", commas(args), ") }()}")
	g.place(s.End())
}

// call passes the arguments that need it through a hook.
func (g *generator) call(call *ast.CallExpr) {
	g.splice(call, func(child ast.Node) {
		if arg := child.(ast.Expr); arg != call.Fun && g.guardFor(call, arg) != "" {
			g.print(g.guarded(call, arg, g.capture(func() { g.node(arg) })))
		} else {
			g.node(child)
		}
	})
}

func (g *generator) guarded(call *ast.CallExpr, arg ast.Expr, text string) string {
	if guard := g.guardFor(call, arg); guard != "" {
		return hook + guard + "(" + text + ")"
	}
	return text
}

// guardFor returns the hook that an argument passes through, or "". It knows
// WaitGroup.Go, errgroup's Go and TryGo, the AfterFuncs, subtests and flags.
func (g *generator) guardFor(call *ast.CallExpr, arg ast.Expr) string {
	f := g.Callee(call)
	if f != nil && f.Name() == "Run" && f.Pkg().Path() == "testing" && len(call.Args) == 2 && arg == call.Args[1] {
		return "GuardTest"
	}
	if f != nil && f.Signature().Recv() == nil && f.Pkg().Path() == "flag" && f.Signature().Params().Len() >= 3 {
		if i := slices.Index(call.Args, arg); f.Signature().Params().At(i).Name() == "name" {
			return "FreeFlag"
		}
	}
	if f == nil || f.Pkg() == g.Package || !slices.Contains([]string{"Go", "TryGo", "AfterFunc"}, f.Name()) {
		return ""
	}
	switch sig, _ := g.Info.TypeOf(arg).(*types.Signature); {
	case sig == nil || sig.Params().Len() > 0:
	case sig.Results().Len() == 0:
		return "Guard"
	case sig.Results().Len() == 1 && scope.IsError(sig.Results().At(0).Type()):
		return "GuardErr"
	}
	return ""
}

// selector replaces the functions that would end the worker.
func (g *generator) selector(sel *ast.SelectorExpr) {
	f, _ := g.Info.Uses[sel.Sel].(*types.Func)
	if selection := g.Info.Selections[sel]; f == nil || f.Pkg() == nil || selection != nil && selection.Kind() == types.MethodExpr {
		g.splice(sel, g.node)
		return
	}
	switch f.Pkg().Path() + "." + f.Name() {
	case "os.Exit", "syscall.Exit":
		g.print(hook, "Exit")
	case "flag.Parse":
		switch receiver := f.Signature().Recv(); {
		case receiver == nil:
			g.print(hook, "ParseFlags")
		case types.Identical(g.Info.TypeOf(sel.X), receiver.Type()):
			g.print(hook, "FlagParser(")
			g.node(sel.X)
			g.print(")")
		default:
			g.splice(sel, g.node)
		}
	case "log.Fatal", "log.Fatalf", "log.Fatalln":
		g.print(hook, f.Name(), "(")
		g.node(sel.X)
		g.print(".Output)")
	default:
		g.splice(sel, g.node)
	}
}
