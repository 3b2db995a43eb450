package codegen

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// Code that has deferred an Unlock may let go of the lock while it waits. If it were
// stopped then, the deferred call would unlock it twice, and that ends the worker.

// noteDeferredUnlocks looks at the code that runs while an Unlock is deferred by one of some statements.
func (g *generator) noteDeferredUnlocks(statements []ast.Node) {
	for i, stmt := range statements {
		if !is[*ast.DeferStmt](stmt) || !g.leavesUnlocked(stmt) {
			continue
		}
		later := region{}
		for _, n := range statements[i+1:] {
			g.extend(later, n)
		}
		for n := range later {
			if body := functionBody(n); body != nil {
				g.noteRelocking(body, children(body))
			}
		}
		if !slices.ContainsFunc(statements, hasGoto) {
			g.noteRelocking(stmt, statements[i+1:])
		}
	}
}

// leavesUnlocked reports whether code, with the functions that it calls, has more Unlocks than Locks.
func (g *generator) leavesUnlocked(code ast.Node) bool {
	all, balance := region{}, 0
	g.extend(all, code)
	for part := range all {
		for n := range ast.Preorder(part) {
			if g.syncMethod(n, "Lock", "RLock") != nil {
				balance++
			} else if g.syncMethod(n, "Unlock", "RUnlock") != nil {
				balance--
			}
		}
	}
	return balance < 0
}

// noteRelocking finds each lock that some statements let go of for a while. A goroutine that
// is stopped meanwhile takes it again, by a call that is deferred at start, for the deferred Unlock.
func (g *generator) noteRelocking(start ast.Node, statements []ast.Node) {
	uses := map[string][]ast.Node{}
	for _, stmt := range statements {
		for _, n := range findAll(stmt, is[*ast.ExprStmt]) {
			if method := g.syncMethod(n, "Lock", "RLock", "Unlock", "RUnlock"); method != nil && !find(method.X, g.blocks) {
				lock := types.ExprString(method.X)
				uses[lock] = append(uses[lock], n)
			}
		}
	}
	unlocks := func(n ast.Node) bool { return g.syncMethod(n, "Unlock", "RUnlock") != nil }
	opening := ""
	for i, lock := range slices.Sorted(maps.Keys(uses)) {
		if !unlocks(uses[lock][0]) || !slices.ContainsFunc(uses[lock], func(n ast.Node) bool { return !unlocks(n) }) {
			continue
		}
		relock := fmt.Sprint(mark, "relock", g.Fset.Position(start.Pos()).Offset, mark, i)
		const format = "var %[1]s func(); defer func() { if %[1]s != nil && %[2]sLeaving() { %[1]s() } }();"
		opening += fmt.Sprintf(format, relock, hook)
		for _, n := range uses[lock] {
			g.lockUpkeep[n] = func() string { return relock + " = " + g.undoing(n) }
		}
	}
	if opening != "" {
		g.lockUpkeep[start] = func() string { return opening }
	}
}

// undoing returns the method value that takes a lock again after a statement that unlocks it, or else nil.
func (g *generator) undoing(stmt ast.Node) string {
	unlock := g.syncMethod(stmt, "Unlock", "RUnlock")
	if unlock == nil {
		return "nil"
	}
	return g.childText(unlock, unlock.X) + "." + strings.Replace(unlock.Sel.Name, "Unlock", "Lock", 1)
}
