package codegen

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// Every loop has a stop test at its top. The test is cheap, but the call behind it makes
// the compiler spill registers in every round. So a loop whose rounds cost only a few
// instructions runs without one if it has few rounds, and otherwise in stretches with
// the test between them.

func isLoop(n ast.Node) bool { return is[*ast.ForStmt](n) || is[*ast.RangeStmt](n) }

func bodyOf(loop ast.Node) *ast.BlockStmt {
	if s, ok := loop.(*ast.ForStmt); ok {
		return s.Body
	}
	return loop.(*ast.RangeStmt).Body
}

func isBreak(n ast.Node) bool {
	branch, ok := n.(*ast.BranchStmt)
	return ok && branch.Tok == token.BREAK
}

// loop writes a loop that stands in a list of statements.
func (g *generator) loop(loop ast.Stmt) {
	g.place(loop.Pos())
	rounds := untestedCost / g.roundCost(loop)
	if rounds == 0 || g.history.PlainLoops || is[*ast.LabeledStmt](g.parent(1)) {
		g.node(loop)
		return
	}
	if count := g.counter(loop); count != nil {
		g.print("if ", g.isShort(count, rounds), " {")
		g.withoutTest(loop, func() { g.placed(loop) })
		g.print("} else {")
		g.inStretches(loop, count, rounds)
		g.print("}")
	} else {
		g.withCountdown(loop, rounds)
	}
	g.place(loop.End())
}

// withCountdown writes a loop of unknown length with a test after so many rounds. The test
// leads back to the loop's start, so that the compiler does not take it as part of the loop.
func (g *generator) withCountdown(loop ast.Stmt, rounds int) {
	s, ok := loop.(*ast.ForStmt)
	// Each round has its own variables, which only their addresses could tell.
	if !ok || s.Cond == nil || find(s, func(n ast.Node) bool { return g.Addressed(n) != nil }) {
		g.node(loop)
		return
	}
	const format = "{%s; %s: for §left := %d; ; %s { if §left == 0 { %s goto %[2]s }; §left--; if !(%[6]s) { break };"
	at := g.Fset.Position(s.Pos())
	label := fmt.Sprint(mark, "again", at.Line, mark, at.Column)
	start, step, condition := g.childText(s, s.Init), g.childText(s, s.Post), g.childText(s, s.Cond)
	g.print(markedf(format, start, label, rounds, step, g.stopTest(loopStop, s), condition))
	outer := g.untested
	g.untested = loop
	g.body(loop)
	g.untested = outer
	g.print("}}")
}

func (g *generator) body(loop ast.Stmt) {
	body := bodyOf(loop)
	g.place(body.Pos())
	g.spliceRange(loop, body.Pos(), body.End(), g.node)
}

func (g *generator) withoutTest(loop ast.Stmt, write func()) {
	outer := g.untested
	g.untested = loop
	g.writingLate(loop, write)
	g.untested = outer
}

// isSmallNatural reports whether e is a constant from which counting up takes ages to overflow.
func (g *generator) isSmallNatural(e ast.Expr) bool {
	value := g.Info.Types[e].Value
	return value != nil && constant.Sign(value) >= 0 && constant.BitLen(constant.ToInt(value)) < 32
}

// A counter describes a loop that counts between bounds that it does not change.
type counter struct {
	// variable may be nil, from is nil for zero, and step is nil for one.
	variable       *ast.Ident
	from, to, step ast.Expr
	typ            *types.Basic
	down, closed   bool
	// overData says that to is a slice, array or string, whose length is the bound.
	overData bool
}

// counter returns nil for any other loop. The body must have a bounded cost,
// so that only its own assignments can move the bounds.
func (g *generator) counter(loop ast.Node) *counter {
	c := &counter{}
	switch s := loop.(type) {
	case *ast.RangeStmt:
		c.variable, _ = s.Key.(*ast.Ident)
		c.to = s.X
		if s.Tok == token.ASSIGN || g.cost(s.X, true) >= appendCost || find(s.X, g.isCall) { // it is evaluated twice
			return nil
		}
		if isSequence(g.Info.TypeOf(s.X)) || g.hasKind(s.X, types.IsString) {
			return &counter{to: s.X, typ: types.Typ[types.Int], overData: true}
		}
	case *ast.ForStmt:
		if !g.readCounter(s, c) {
			return nil
		}
	}
	typed := c.to
	if c.variable != nil && c.variable.Name != "_" {
		typed = c.variable
	}
	c.typ, _ = types.Default(g.Info.TypeOf(typed)).(*types.Basic)
	wide := []types.BasicKind{types.Int, types.Int64, types.Uint, types.Uint64}
	if c.typ == nil || !slices.Contains(wide, c.typ.Kind()) || !g.hasKind(c.to, types.IsInteger) {
		return nil
	}
	if c.down && c.typ.Info()&types.IsUnsigned != 0 || !g.hasFixedBounds(c, bodyOf(loop)) {
		return nil
	}
	return c
}

func (g *generator) hasFixedBounds(c *counter, body *ast.BlockStmt) bool {
	fixed := map[types.Object]bool{g.Info.Defs[c.variable]: true}
	for _, e := range []ast.Expr{c.from, c.to, c.step} {
		if e != nil && !g.isPlain(e, fixed, g.Info.Defs[c.variable]) {
			return false
		}
	}
	delete(fixed, nil)
	return !find(body, func(n ast.Node) bool {
		return slices.ContainsFunc(scope.Changed(n), func(target ast.Expr) bool { return fixed[g.Holder(target)] })
	})
}

// readCounter matches for i := a; i < b; i++ and its likes.
func (g *generator) readCounter(s *ast.ForStmt, c *counter) bool {
	start, _ := s.Init.(*ast.AssignStmt)
	test, _ := s.Cond.(*ast.BinaryExpr)
	targets := scope.Assigned(s.Post)
	if start == nil || start.Tok != token.DEFINE || len(start.Lhs) != 1 || test == nil || len(targets) != 1 {
		return false
	}
	c.variable, c.from, c.to = start.Lhs[0].(*ast.Ident), start.Rhs[0], test.Y
	for _, e := range []ast.Expr{test.X, targets[0]} {
		if id, _ := e.(*ast.Ident); g.Info.Uses[id] != g.Info.Defs[c.variable] {
			return false
		}
	}
	c.down, c.closed = test.Op == token.GTR || test.Op == token.GEQ, test.Op == token.LEQ || test.Op == token.GEQ
	if !c.down && !c.closed && test.Op != token.LSS {
		return false
	}
	if post, ok := s.Post.(*ast.AssignStmt); ok {
		c.step = post.Rhs[0]
		return post.Tok == token.ADD_ASSIGN && !c.down || post.Tok == token.SUB_ASSIGN && c.down
	}
	return (s.Post.(*ast.IncDecStmt).Tok == token.DEC) == c.down
}

// isPlain reports whether e can be evaluated again without any effect, and does
// not use the counter. It adds the variables of e to fixed.
func (g *generator) isPlain(e ast.Expr, fixed map[types.Object]bool, counter types.Object) bool {
	if g.Info.Types[e].Value != nil {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		obj := g.Info.Uses[e]
		fixed[obj] = true
		return obj != counter
	case *ast.BinaryExpr:
		arithmetic := e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL
		return arithmetic && g.isPlain(e.X, fixed, counter) && g.isPlain(e.Y, fixed, counter)
	case *ast.CallExpr:
		name, _ := e.Fun.(*ast.Ident)
		return name != nil && name.Name == "len" && g.Info.Types[name].IsBuiltin() && g.isPlain(e.Args[0], fixed, counter)
	}
	return false
}

func (g *generator) textOf(e ast.Expr, absent string) string {
	if e == nil {
		return absent
	}
	return "(" + g.text(e) + ")"
}

// isShort returns the header of an if that tests for few rounds.
func (g *generator) isShort(c *counter, rounds int) string {
	low, high, name := g.textOf(c.from, "0"), g.textOf(c.to, ""), c.typ.Name()
	if c.down {
		low, high = high, low
	} else if c.overData {
		high = "len" + high
	}
	few := "uint64(§high-§low)/%[5]d < uint64(§step)"
	if c.step == nil {
		few = "uint64(§high-§low) < %[5]d" // the compiler would still divide
	}
	format := "§low, §high, §step := %[1]s(%[2]s), %[1]s(%[3]s), %[1]s(%[4]s); §step > 0 && (§high < §low || " + few + ")"
	// A counter that overflows in its last step starts again.
	if c.down {
		format += " && §low-§step < §low"
	} else if c.closed || c.step != nil {
		format += " && §high+§step > §high"
	}
	return markedf(format, name, low, high, g.textOf(c.step, "1"), rounds)
}

// inStretches writes a long counting loop, after isShort.
func (g *generator) inStretches(loop ast.Stmt, c *counter, stretch int) {
	if c.overData || c.down || c.step != nil || c.from != nil && !g.isSmallNatural(c.from) || find(loop, isBreak) {
		g.place(loop.Pos())
		g.withCountdown(loop, stretch)
		return
	}
	below := " < "
	if c.closed {
		below = " <= "
	}
	const i, high, end = mark + "low", mark + "high", mark + "end"
	g.print("for ", i, below, high, " {", g.stopTest(loopStop, loop), end, " := ", high, ";")
	g.print(fmt.Sprintf("if %[1]s-%[2]s > %[3]d { %[1]s = %[2]s + %[3]d };", end, i, stretch))
	g.withoutTest(loop, func() {
		g.print("for ; ", i, below, end, "; ", i, "++ {")
		if c.variable != nil && c.variable.Name != "_" {
			name := localName(c.variable.Name)
			g.print(name, " := ", i, "; _ = ", name, ";")
		}
		g.body(loop)
		g.print("}")
	})
	g.print("}")
}
