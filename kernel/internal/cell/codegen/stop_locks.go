package codegen

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// An interrupt should leave no lock held. So code under a lock gets time to
// reach its Unlock, and a goroutine that gets a lock too late gives it back.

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
				g.noteConditions(statements[from-1], statements[from:i], statements)
				from = len(statements)
			}
		}
	}
}

// noteConditions is given a Lock and the statements that run under it, out of all those in a list.
// A goroutine that wakes too late from a Cond's Wait in them gives that lock back.
func (g *generator) noteConditions(locking ast.Node, locked, all []ast.Node) {
	lock := g.syncMethod(locking, "Lock", "RLock")
	defers := func(n ast.Node) bool { return find(n, is[*ast.DeferStmt]) }
	if lock == nil || pathStart(lock.X) == nil || slices.ContainsFunc(all, defers) {
		return
	}
	hidesLock := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && id.Name == pathStart(lock.X).Name && g.Info.Uses[id] == nil
	}
	if slices.ContainsFunc(locked, func(n ast.Node) bool { return find(n, hidesLock) }) {
		return
	}
	for _, stmt := range locked {
		for _, n := range findAll(stmt, func(n ast.Node) bool { return g.syncMethod(n, "Wait") != nil }) {
			if g.calledBy(n).FullName() == "(*sync.Cond).Wait" {
				g.lockUpkeep[n] = func() string { return givingBack(g.path(lock.X), lock) }
			}
		}
	}
}

// keepLocksInOrder follows a statement, or the opening of a block.
func (g *generator) keepLocksInOrder(n ast.Node) {
	if upkeep := g.lockUpkeep[n]; upkeep != nil {
		g.print(";", upkeep())
	}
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

// pathStart returns the a of an expression like a.b.c, or nil for any other.
func pathStart(e ast.Expr) *ast.Ident {
	if sel, ok := e.(*ast.SelectorExpr); ok {
		return pathStart(sel.X)
	}
	id, _ := e.(*ast.Ident)
	return id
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
	return fmt.Sprintf("if %s != 0 && %sMustStop() { %s.%s(); %[2]sStopLate() }", flag, hook, lock, unlock)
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
