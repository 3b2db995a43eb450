package codegen

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// An interrupt should leave no lock held. So code under a lock gets time to
// reach its Unlock, and a goroutine that gets a lock too late gives it back.

// noteLocked finds what lies between a Lock and its Unlock in a list of statements. It goes by
// names, the user's own helpers included, since a wrong guess only delays an interrupt a little.
func (g *generator) noteLocked(statements []ast.Node) {
	calls := func(names ...string) func(ast.Node) bool {
		return func(n ast.Node) bool {
			f := g.calledBy(n)
			return f != nil && slices.Contains(names, strings.ToLower(f.Name()))
		}
	}
	locks, unlocks := calls("lock", "rlock"), calls("unlock", "runlock")
	from := len(statements)
	for i, stmt := range statements {
		if locks(stmt) {
			from = min(from, i+1)
		} else if from <= i && find(stmt, unlocks) {
			for _, held := range statements[from : i+1] {
				g.extend(g.locked, held)
			}
			if unlocks(stmt) {
				from = len(statements)
			}
		}
	}
}

// calledBy returns the function or method of a statement that is only a call, or nil.
func (g *generator) calledBy(stmt ast.Node) *types.Func {
	if s, ok := stmt.(*ast.ExprStmt); ok {
		if call, ok := s.X.(*ast.CallExpr); ok {
			return g.Callee(call)
		}
	}
	return nil
}

// release returns the method that gives back the lock which a statement waits for, or "".
func (g *generator) release(stmt ast.Stmt) string {
	f := g.calledBy(stmt)
	switch {
	case f == nil || f.Pkg() == nil || f.Pkg().Path() != "sync":
		return ""
	case f.Name() == "Lock" || f.Name() == "RLock":
		return strings.Replace(f.Name(), "Lock", "Unlock", 1)
	case f.FullName() == "(*sync.Cond).Wait" && g.unlocksItself(stmt):
		return "L.Unlock"
	}
	return ""
}

// unlocksItself reports whether a statement lies between a Lock and an Unlock of its own function, which
// defers no call. To unlock twice would end the worker.
func (g *generator) unlocksItself(stmt ast.Stmt) bool {
	around := append(slices.Clone(g.inFunction()), stmt)
	code := []ast.Node{functionBody(around[0])}
	if g.topLevel {
		code = g.stepNodes()
	}
	defers := func(n ast.Node) bool { return find(n, is[*ast.DeferStmt]) }
	isLocked := func(n ast.Node) bool { return is[ast.Stmt](n) && g.locked[n] }
	return slices.ContainsFunc(around, isLocked) && !slices.ContainsFunc(code, defers)
}

// acquiring writes a statement if it waits for a lock, and reports whether it does.
func (g *generator) acquiring(stmt ast.Stmt) bool {
	release := g.release(stmt)
	if release == "" {
		return false
	}
	method, ok := stmt.(*ast.ExprStmt).X.(*ast.CallExpr).Fun.(*ast.SelectorExpr)
	if !ok || !g.Info.Types[method.X].IsValue() {
		return false
	}
	operator, t := "", g.Info.TypeOf(method.X)
	if g.Info.Types[method.X].Addressable() && !isPointer(t) && !types.IsInterface(t) {
		operator = "&"
	}
	lock := temporary(0)
	g.print("{", lock, " := ", operator)
	g.spliceRange(method, method.Pos(), method.X.End(), g.placed)
	g.print(";", lock, ".", method.Sel.Name, "();")
	g.print("if ", flag, " != 0 && ", hook, "Abandoned() { ", lock, ".", release, "();", hook, "Lingered() }}")
	g.place(stmt.End())
	return true
}
