package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// blocking says where code can spend long, and so where it needs a stop test.
// A test costs little, but can keep a small function from being inlined.
type blocking struct {
	// blocks holds the functions for which mayBlock holds, and idlers those for which mayIdle does.
	blocks, idlers map[*scope.Member]bool
	// recursive holds one function of each cycle of calls.
	recursive map[*scope.Member]bool
	// finishing holds what gets time to finish after an interrupt: the statements between a Lock
	// and its Unlock, and those after a wait for a context. deferred holds what may be deferred.
	finishing, deferred region
	// follows writes the code that keeps a lock in order after a statement, or at the start of a function's body.
	follows map[ast.Node]func() string
	// costs remembers the cost of each function's body.
	costs map[*scope.Member]int
}

// A region is some code, with all the notebook's functions that it calls.
type region map[ast.Node]bool

func (g *generator) extend(r region, code ast.Node) {
	if r[code] {
		return
	}
	r[code] = true
	for n := range ast.Preorder(code) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		if owner := g.Owner(g.Callee(call)); owner != nil {
			g.extend(r, owner.Item.Node)
		}
		for _, literal := range g.literals[g.Holder(call.Fun)] {
			g.extend(r, literal)
		}
	}
}

// isIn reports whether the node being written is part of a region.
func (g *generator) isIn(r region, n ast.Node) bool {
	return r[n] || slices.ContainsFunc(g.parents, func(parent ast.Node) bool { return r[parent] })
}

// A stop names the hook that a test calls, which decides how soon after an interrupt it acts.
type stop string

const (
	loopStop     stop = "Looped"
	wakeStop     stop = "Woke"
	lateStop     stop = "Lingered"
	lateLoopStop stop = "LoopedLate"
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

// promptPackages hold functions whose time does not grow with the size of any data, but for the few in isPrompt.
var promptPackages = []string{
	"cmp", "math", "math/bits", "math/cmplx", "math/rand", "math/rand/v2", "sync/atomic", "unicode", "unicode/utf8",
}

// promptMethods holds small methods by package. A Lock has a test of its own, which releases it.
var promptMethods = map[string][]string{
	"sync":                   {"Lock", "RLock", "Unlock", "RUnlock"},
	"gonum.org/v1/gonum/mat": {"At", "AtVec", "Set", "SetVec", "Len", "Dims"},
}

func (g *generator) findBlocking() {
	g.blocking = blocking{
		recursive: map[*scope.Member]bool{}, finishing: region{}, deferred: region{},
		follows: map[ast.Node]func() string{}, costs: map[*scope.Member]int{},
	}
	functions := slices.DeleteFunc(slices.Clone(g.members), func(m *scope.Member) bool { return !isFunction(m) })
	callers := map[*scope.Member][]*scope.Member{}
	for _, m := range functions {
		for _, used := range m.Uses {
			callers[used] = append(callers[used], m)
		}
	}
	// One test in each cycle of calls is enough: where a search meets its own path.
	onPath, done := map[*scope.Member]bool{}, map[*scope.Member]bool{}
	var search func(*scope.Member)
	search = func(m *scope.Member) {
		g.recursive[m] = g.recursive[m] || onPath[m]
		if done[m] {
			return
		}
		done[m], onPath[m] = true, true
		for _, caller := range callers[m] {
			search(caller)
		}
		onPath[m] = false
	}
	for _, m := range functions {
		search(m)
	}
	withCallers := func(has func(ast.Node) bool) map[*scope.Member]bool {
		found := map[*scope.Member]bool{}
		todo := slices.DeleteFunc(slices.Clone(functions), func(m *scope.Member) bool { return !has(m.Item.Node) })
		for ; len(todo) > 0; todo = todo[1:] {
			if m := todo[0]; !found[m] {
				found[m], todo = true, append(todo, callers[m]...)
			}
		}
		return found
	}
	g.blocks, g.idlers = withCallers(g.mayBlock), withCallers(g.mayIdle)
	g.findRegions()
}

func (g *generator) findRegions() {
	for _, m := range g.members {
		for n := range ast.Preorder(m.Item.Node) {
			if is[*ast.BlockStmt](n) || is[*ast.CaseClause](n) || is[*ast.CommClause](n) {
				g.noteRegions(children(n))
			} else if is[*ast.DeferStmt](n) {
				g.extend(g.deferred, n)
			} else if g.mayCleanUp(n) {
				g.deferred[n] = true
			}
		}
	}
	g.noteRegions(g.stepNodes())
}

func (g *generator) noteRegions(statements []ast.Node) {
	g.noteLocked(statements)
	g.noteDeferredUnlocks(statements)
	g.noteCleanUp(statements)
}

// mayCleanUp reports whether n is a function that a later cell may defer through a value, as it would a cancel or a
// Close. Those with a loop and small methods are left out, since a test at each assignment would slow them.
func (g *generator) mayCleanUp(n ast.Node) bool {
	var signature *types.Signature
	switch n := n.(type) {
	case *ast.FuncLit:
		signature, _ = g.Info.TypeOf(n).(*types.Signature)
	case *ast.FuncDecl:
		if n.Type.Results != nil || g.mayBlock(n.Body) {
			signature, _ = g.Info.TypeOf(n.Name).(*types.Signature)
		}
	}
	if signature == nil || signature.Params().Len() > 0 || find(functionBody(n), isLoop) {
		return false
	}
	results := signature.Results()
	return results.Len() == 0 || results.Len() == 1 && scope.IsError(results.At(0).Type())
}

// noteCleanUp finds the statements of a list that come after a wait for a context.
func (g *generator) noteCleanUp(statements []ast.Node) {
	if i := slices.IndexFunc(statements, func(n ast.Node) bool { return g.stopAfter(n) == lateStop }); i >= 0 {
		for _, stmt := range statements[i+1:] {
			g.extend(g.finishing, stmt)
		}
	}
}

func (g *generator) stepNodes() (all []ast.Node) {
	for _, step := range g.Steps {
		all = append(all, step.Item.Node)
	}
	return all
}

// find reports whether match holds for code that runs as part of n.
func find(n ast.Node, match func(ast.Node) bool) (found bool) {
	ast.Inspect(n, func(n ast.Node) bool {
		_, literal := n.(*ast.FuncLit)
		found = found || n != nil && match(n)
		return !found && !literal
	})
	return found
}

// findAll returns the nodes that find would stop at.
func findAll(code ast.Node, match func(ast.Node) bool) (all []ast.Node) {
	find(code, func(n ast.Node) bool {
		if match(n) {
			all = append(all, n)
		}
		return false
	})
	return all
}

// mayBlock reports whether n can wait, or run long outside the notebook.
func (g *generator) mayBlock(n ast.Node) bool { return find(n, g.waits) }

// isCall reports whether n calls a function, and is no conversion or built-in.
func (g *generator) isCall(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && !g.Info.Types[call.Fun].IsType() && !g.Info.Types[call.Fun].IsBuiltin()
}

func (g *generator) waits(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		switch g.Info.TypeOf(n.X).Underlying().(type) {
		case *types.Chan, *types.Signature, *types.Interface:
			return true
		}
	case *ast.CallExpr:
		if !g.isCall(n) {
			return false
		}
		f := g.Callee(n)
		if owner := g.Owner(f); f != nil && owner != nil {
			return g.blocks[owner]
		}
		return f == nil || !isPrompt(f)
	}
	return false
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
	return wakeStop
}

func isPrompt(f *types.Func) bool {
	if f.Pkg() == nil || f.Pkg().Path() == "context" || slices.Contains(promptPackages, f.Pkg().Path()) {
		return !slices.Contains([]string{"Perm", "Shuffle", "Read"}, f.Name())
	}
	return f.Signature().Recv() != nil && slices.Contains(promptMethods[f.Pkg().Path()], f.Name())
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
