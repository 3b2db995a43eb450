package codegen

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// A flag test is cheap, but the call behind it makes the compiler spill registers
// in every round. So a tight loop has no test where it is known to end soon, and
// otherwise runs in stretches with the test between them.

const (
	// shortLoop is the most rounds of a tight loop that run without a test.
	shortLoop = 1 << 20
	// stretch is the number of rounds between the tests of a longer one.
	stretch = 1 << 14
)

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func bodyOf(loop ast.Node) *ast.BlockStmt {
	if s, ok := loop.(*ast.ForStmt); ok {
		return s.Body
	}
	return loop.(*ast.RangeStmt).Body
}

// canBeCopied reports whether n declares no label or type.
func canBeCopied(n ast.Node) bool {
	for n := range ast.Preorder(n) {
		switch n.(type) {
		case *ast.LabeledStmt, *ast.TypeSpec:
			return false
		}
	}
	return true
}

func isBreak(n ast.Node) bool {
	branch, ok := n.(*ast.BranchStmt)
	return ok && branch.Tok == token.BREAK
}

// loop writes a loop that stands in a list of statements.
func (g *generator) loop(loop ast.Stmt) {
	g.place(loop.Pos())
	if _, labeled := g.parent(1).(*ast.LabeledStmt); labeled {
		g.node(loop)
		return
	}
	for _, outer := range slices.Backward(g.parents) {
		if _, literal := outer.(*ast.FuncLit); literal || isLoop(outer) {
			if !literal && g.endsSoon(outer) {
				g.print(loopedTest) // in place of the outer loop's
			}
			break
		}
	}
	count := g.counter(loop)
	plain, _ := loop.(*ast.ForStmt)
	switch tight := !find(bodyOf(loop), isLoop) && !find(loop, g.takesLong) && canBeCopied(loop); {
	case !tight:
		g.node(loop)
	case g.endsSoon(loop):
		g.withoutTest(loop, func() { g.node(loop) })
	case count != nil:
		g.print("if ", g.isShort(count), " {")
		g.withoutTest(loop, func() { g.placed(loop) })
		g.print("} else {")
		g.inStretches(loop, count)
		g.print("}")
	case plain != nil && plain.Init == nil && plain.Post == nil && plain.Cond != nil:
		const left = mark + "left"
		g.print("for ", left, " := 0; ", left, " == 0; {", loopedTest)
		g.withoutTest(loop, func() {
			g.print("for ", left, " = ", strconv.Itoa(stretch), "; ", left, " != 0 && (")
			g.placed(plain.Cond)
			g.print("); ", left, "-- ")
			g.body(loop)
		})
		g.print("}")
	default:
		g.node(loop)
	}
	g.place(loop.End())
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

// endsSoon reports whether memory or a constant bounds a loop's rounds, each of
// which is brief but for the loops in it. It then needs no test of its own.
func (g *generator) endsSoon(loop ast.Node) bool {
	bounded := false
	if s, ok := loop.(*ast.RangeStmt); ok {
		bounded = g.rangesOverData(s)
	}
	if c := g.counter(loop); c != nil && c.step == nil && !c.down {
		length, _ := c.to.(*ast.CallExpr)
		bounded = bounded || length != nil && g.Info.Types[length].Value == nil && (c.from == nil || g.isNatural(c.from))
	}
	isLabel := func(n ast.Node) bool { _, ok := n.(*ast.LabeledStmt); return ok }
	return bounded && !find(bodyOf(loop), g.takesLong) && !find(loop, isLabel)
}

func (g *generator) isNatural(e ast.Expr) bool {
	value := g.Info.Types[e].Value
	return value != nil && constant.Sign(value) >= 0
}

// A counter describes a loop that counts between bounds that it does not change.
type counter struct {
	// variable may be nil, from is nil for zero, and step is nil for one.
	variable       *ast.Ident
	from, to, step ast.Expr
	typ            *types.Basic
	down, closed   bool
}

// counter returns nil for any other loop.
func (g *generator) counter(loop ast.Node) *counter {
	c := &counter{}
	switch s := loop.(type) {
	case *ast.RangeStmt:
		c.variable, _ = s.Key.(*ast.Ident)
		if c.to = s.X; s.Tok == token.ASSIGN {
			return nil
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
	if c.typ == nil || !slices.Contains(wide, c.typ.Kind()) || !isInteger(g.Info.TypeOf(c.to)) || c.down && c.typ.Info()&types.IsUnsigned != 0 {
		return nil
	}
	fixed := map[types.Object]bool{g.Info.Defs[c.variable]: true}
	for _, e := range []ast.Expr{c.from, c.to, c.step} {
		if e != nil && !g.isPlain(e, fixed, g.Info.Defs[c.variable]) {
			return nil
		}
	}
	delete(fixed, nil)
	for n := range ast.Preorder(bodyOf(loop)) {
		targets := assigned(n)
		if e, ok := n.(*ast.UnaryExpr); ok && e.Op == token.AND {
			targets = []ast.Expr{e.X}
		}
		for _, target := range targets {
			if id, ok := ast.Unparen(target).(*ast.Ident); ok && fixed[g.Info.Uses[id]] {
				return nil
			}
		}
	}
	return c
}

// readCounter matches for i := a; i < b; i++ and its likes.
func (g *generator) readCounter(s *ast.ForStmt, c *counter) bool {
	start, _ := s.Init.(*ast.AssignStmt)
	test, _ := s.Cond.(*ast.BinaryExpr)
	targets := assigned(s.Post)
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
	return "(" + g.capture(func() { g.node(e) }) + ")"
}

// isShort returns the header of an if that tests for few rounds.
func (g *generator) isShort(c *counter) string {
	low, high, name := g.textOf(c.from, "0"), g.textOf(c.to, ""), c.typ.Name()
	if c.down {
		low, high = high, low
	}
	return fmt.Sprintf("%[1]slow, %[1]shigh := %[2]s(%[3]s), %[2]s(%[4]s); %[1]shigh-%[1]slow <= %[5]d && %[6]s > 0",
		mark, name, low, high, shortLoop, g.textOf(c.step, "1"))
}

// inStretches writes a long counting loop, after isShort.
func (g *generator) inStretches(loop ast.Stmt, c *counter) {
	_, ranges := loop.(*ast.RangeStmt)
	// Only a range evaluates its bound once; another loop's may change behind its back.
	steady := ranges || g.Info.Types[c.to].Value != nil || !find(bodyOf(loop), func(n ast.Node) bool { return !g.isArithmetic(n) })
	if !steady || c.down || c.step != nil || c.from != nil && !g.isNatural(c.from) || find(loop, isBreak) {
		g.placed(loop)
		return
	}
	below := " < "
	if c.closed {
		below = " <= "
	}
	const i, high, end = mark + "low", mark + "high", mark + "end"
	g.print("for ", i, below, high, " {", loopedTest, end, " := ", high, ";")
	g.print(fmt.Sprintf("if %[1]s-%[2]s > %[3]d { %[1]s = %[2]s + %[3]d };", end, i, stretch))
	g.withoutTest(loop, func() {
		g.print("for ; ", i, below, end, "; ", i, "++ {")
		if c.variable != nil && c.variable.Name != "_" {
			g.print(c.variable.Name, " := ", i, "; _ = ", c.variable.Name, ";")
		}
		g.body(loop)
		g.print("}")
	})
	g.print("}")
}
