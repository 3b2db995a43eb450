package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// An interrupt should leave no lock held, and unlock none twice, which would end the worker. So code
// under a lock gets time to reach its Unlock, and a goroutine that gets a lock too late gives it back.

// noteLocked finds what lies between a Lock and its Unlock in a list of statements. It goes by
// names, the user's own helpers included, since a wrong guess only delays an interrupt a little.
func (g *generator) noteLocked(statements []ast.Node) {
	calls := func(names ...string) func(ast.Node) bool {
		return func(n ast.Node) bool {
			s, ok := n.(*ast.ExprStmt)
			return ok && g.calledBy(s) != nil && slices.Contains(names, strings.ToLower(g.calledBy(s).Name()))
		}
	}
	locks, unlocks := calls("lock", "rlock"), calls("unlock", "runlock")
	from := len(statements)
	for i, stmt := range statements {
		if locks(stmt) {
			from = min(from, i+1)
		} else if from <= i && find(stmt, unlocks) {
			for _, held := range statements[from : i+1] {
				g.extend(g.finishing, held)
			}
			if unlocks(stmt) {
				g.noteConditions(statements, from, i)
				from = len(statements)
			}
		}
	}
}

// noteConditions has a goroutine that wakes too late from a Cond's Wait, between two
// of some statements, give back the lock that the first of them took.
func (g *generator) noteConditions(statements []ast.Node, from, to int) {
	lock := g.syncMethod(statements[from-1], "Lock", "RLock")
	defers := func(n ast.Node) bool { return find(n, is[*ast.DeferStmt]) }
	if lock == nil || !isPath(lock.X) || slices.ContainsFunc(statements, defers) {
		return
	}
	for _, held := range statements[from:to] {
		for _, n := range findAll(held, func(n ast.Node) bool { return g.syncMethod(n, "Wait") != nil }) {
			if g.calledBy(n).FullName() == "(*sync.Cond).Wait" {
				g.follows[n] = func() string { return givingBack(g.path(lock.X), lock) }
			}
		}
	}
}

// noteUnlockedWaits finds each deferred Unlock after which a list of statements lets go of the lock
// for a while. If the goroutine is stopped meanwhile, it takes the lock again for the deferred call.
func (g *generator) noteUnlockedWaits(statements []ast.Node) {
	for i, stmt := range statements {
		unlock := g.syncMethod(stmt, "Unlock", "RUnlock")
		if !is[*ast.DeferStmt](stmt) || unlock == nil || !isPath(unlock.X) || slices.ContainsFunc(statements, hasGoto) {
			continue
		}
		lockName := strings.Replace(unlock.Sel.Name, "Unlock", "Lock", 1)
		unlocked := fmt.Sprint(mark, "unlocked", g.Fset.Position(stmt.Pos()).Offset)
		isChange := func(n ast.Node) bool {
			method := g.syncMethod(n, unlock.Sel.Name, lockName)
			return method != nil && is[*ast.ExprStmt](n) && types.ExprString(method.X) == types.ExprString(unlock.X)
		}
		for _, later := range statements[i+1:] {
			for _, change := range findAll(later, isChange) {
				g.follows[change] = func() string { return fmt.Sprint(unlocked, " = ", g.calledBy(change).Name() != lockName) }
				g.follows[stmt] = func() string {
					const format = "%[1]s := false; defer func() { if %[1]s && %[2]sLeaving() { %[3]s.%[4]s() } }()"
					return fmt.Sprintf(format, unlocked, hook, g.path(unlock.X), lockName)
				}
			}
		}
	}
}

// hasGoto tells where no variable can be added, since a goto may not jump over one.
func hasGoto(code ast.Node) bool {
	return find(code, func(n ast.Node) bool {
		branch, ok := n.(*ast.BranchStmt)
		return ok && branch.Tok == token.GOTO
	})
}

// callIn returns the call of a statement that only makes or defers one, or nil.
func callIn(stmt ast.Node) (call *ast.CallExpr) {
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		call, _ = s.X.(*ast.CallExpr)
	case *ast.DeferStmt:
		call = s.Call
	}
	return call
}

func (g *generator) calledBy(stmt ast.Node) *types.Func {
	if call := callIn(stmt); call != nil {
		return g.Callee(call)
	}
	return nil
}

// syncMethod returns the selector of a statement that calls one of some methods of package sync, or nil.
func (g *generator) syncMethod(stmt ast.Node, names ...string) *ast.SelectorExpr {
	f := g.calledBy(stmt)
	if f == nil || f.Pkg() == nil || f.Pkg().Path() != "sync" || !slices.Contains(names, f.Name()) {
		return nil
	}
	if method, ok := callIn(stmt).Fun.(*ast.SelectorExpr); ok && g.Info.Types[method.X].IsValue() {
		return method
	}
	return nil
}

// isPath reports whether e is like a.b.c.
func isPath(e ast.Expr) bool {
	sel, ok := e.(*ast.SelectorExpr)
	return is[*ast.Ident](e) || ok && isPath(sel.X)
}

// path returns the code for such an expression, which may be part of another step.
func (g *generator) path(e ast.Expr) string {
	sel, ok := e.(*ast.SelectorExpr)
	if !ok {
		return g.text(e)
	}
	if field := g.Info.Selections[sel]; field != nil {
		return g.path(sel.X) + "." + g.objectName(field.Obj())
	}
	return g.path(sel.X) + "." + sel.Sel.Name
}

// givingBack returns the stop test that follows a wait for a lock.
func givingBack(lock string, method *ast.SelectorExpr) string {
	unlock := strings.Replace(method.Sel.Name, "Lock", "Unlock", 1)
	return fmt.Sprintf("if %s != 0 && %sAbandoned() { %s.%s(); %[2]sLingered() }", flag, hook, lock, unlock)
}

// acquiring writes a statement if it takes a lock, and reports whether it does.
func (g *generator) acquiring(stmt ast.Stmt) bool {
	method := g.syncMethod(stmt, "Lock", "RLock")
	if method == nil || is[*ast.DeferStmt](stmt) {
		return false
	}
	operator, t := "", g.Info.TypeOf(method.X)
	if g.Info.Types[method.X].Addressable() && !scope.IsPointer(t) && !types.IsInterface(t) {
		operator = "&"
	}
	lock := temporary(0)
	g.print("{", lock, " := ", operator)
	g.spliceRange(method, method.Pos(), method.X.End(), g.placed)
	g.print(";", lock, ".", method.Sel.Name, "();", givingBack(lock, method), "}")
	g.place(stmt.End())
	return true
}
