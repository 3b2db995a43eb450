package codegen

import (
	"fmt"
	"go/ast"
	"go/constant"
)

// Every loop has a stop test at its top. The test is cheap, but the call behind it makes
// the compiler spill registers in every round. So a loop whose rounds cost only a few
// instructions runs without one if it has few rounds, and otherwise in stretches with
// the test between them.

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
