package codegen

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// A function sees the variables that its names have at the end of the cell. One that replaces an
// older variable is zero until its declaration runs, where the user expects the old value. Package
// scope mends the calls that name a function. Other code that the cell compiles fails if it gets there so soon.

// findPremature notes the replacing declarations before whose end each member may run.
func (g *generator) findPremature() {
	g.mayPrecede = map[*scope.Member][]*scope.Binding{}
	for _, b := range g.Bindings {
		if !b.Replaces || len(b.Step.Item.Values()) == 0 || g.Code.Program {
			continue
		}
		upToIt := g.Steps[:1+slices.Index(g.Steps, b.Step)]
		for _, m := range scope.Reach(upToIt, scope.Variables|scope.Methods) {
			// A cell that is run again after an interrupt may see its variable's zero, as its first run did.
			expectsZero := m.Fresh && !b.Retypes
			if isFunction(m) && slices.Contains(m.Uses, b.Step) && !expectsZero {
				g.mayPrecede[m] = append(g.mayPrecede[m], b)
				g.helpers[hasRun(b)] = "var " + hasRun(b) + " bool"
			}
		}
	}
}

// hasRun names the variable that says whether a binding has run.
func hasRun(b *scope.Binding) string { return fmt.Sprint(mark, "hasRun", b.Number) }

// variableUse writes the use of a variable, through a check if that may come too early.
func (g *generator) variableUse(v *scope.Variable) {
	i := slices.IndexFunc(g.mayPrecede[g.member], func(b *scope.Binding) bool { return b.Variable == v })
	if i < 0 || slices.ContainsFunc(g.parents, g.isConstant) {
		g.print(variableName(v))
		return
	}
	b := g.mayPrecede[g.member][i]
	g.print(fmt.Sprintf("(*%sIfDeclared(&%s, %s, %q, %q))", hook, variableName(v), hasRun(b), b.Name, b.Step.Item.Start))
}

func (g *generator) isConstant(n ast.Node) bool {
	e, _ := n.(ast.Expr)
	return g.Info.Types[e].Value != nil
}
