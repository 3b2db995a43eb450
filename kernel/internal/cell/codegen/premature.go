package codegen

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// A function sees the variables that its names have at the end of the cell. One that replaces an
// older variable is zero until its declaration runs, where the user expects the old value. Package
// scope mends the calls that name a function. Any other code that gets there so soon fails.

// findPremature notes the replacing declarations before whose end each member may run.
func (g *generator) findPremature() {
	g.mayPrecede = map[*scope.Member][]*scope.Binding{}
	for _, b := range g.Bindings {
		if !b.Replaces || len(b.Step.Item.Values()) == 0 || g.Code.Program {
			continue
		}
		upToIt := g.Steps[:1+slices.Index(g.Steps, b.Step)]
		for _, m := range scope.Reach(upToIt, scope.Variables|scope.Methods) {
			if isFunction(m) && slices.Contains(m.Uses, b.Step) {
				g.mayPrecede[m] = append(g.mayPrecede[m], b)
				g.helpers[hasRun(b)] = "var " + hasRun(b) + " bool"
			}
		}
	}
}

// hasRun names the variable that says whether a binding has run.
func hasRun(b *scope.Binding) string { return fmt.Sprint(mark, "hasRun", b.Number) }

// refusePrematureUse goes before a statement.
func (g *generator) refusePrematureUse(stmt ast.Stmt) {
	for _, b := range g.mayPrecede[g.member] {
		if g.usesItself(stmt, b.Variable) {
			g.print(fmt.Sprintf("if !%s { %sTooEarly(%q, %q) };", hasRun(b), hook, b.Name, b.Step.Item.Start))
		}
	}
}

// usesItself reports whether a statement uses a variable outside the statements of its blocks.
func (g *generator) usesItself(stmt ast.Stmt, v *scope.Variable) (uses bool) {
	inner := map[ast.Node]bool{}
	ast.Inspect(stmt, func(n ast.Node) bool {
		if inner[n] {
			return false
		}
		for _, listed := range statementsOf(n) {
			inner[listed] = true
		}
		id, ok := n.(*ast.Ident)
		uses = uses || ok && g.variableAt(id) == v
		return true
	})
	return uses
}
