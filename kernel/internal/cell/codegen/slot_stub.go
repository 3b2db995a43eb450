package codegen

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// bodyName is that of the method that holds a method's code. The user's name goes to a stub.
func bodyName(method string) string { return mark + method }

// hasStub reports whether a member is a method that can be redefined within its runtime type.
func (g *generator) hasStub(m *scope.Member) bool {
	if m == nil || m.Item.Kind != syntax.Method || m.Item.Names[0].Name == "_" {
		return false
	}
	has, known := g.stubs[m]
	if !known {
		sig, speller := g.Object(m).Type().(*types.Signature), g.PermanentSpeller(false)
		speller.Arguments = stubParameters(g.typeParameters(m))
		_, spellable := passingOn(sig.Recv().Type(), sig, speller)
		has = spellable && !g.needsDirectCall(m)
		g.stubs[m] = has
	}
	return has
}

func (g *generator) needsDirectCall(m *scope.Member) bool {
	return g.recovers(m.Item.Node.(*ast.FuncDecl).Body) != nil || strings.Contains(m.Item.Doc, "//go:uintptrescapes")
}

// recovers returns where code calls recover, which works only in the function that was deferred.
func (g *generator) recovers(code ast.Node) []ast.Node {
	return findAll(code, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && g.Info.Uses[id] == types.Universe.Lookup("recover")
	})
}

func stubParameters(parameters []*types.TypeParam) map[*types.TypeParam]string {
	names := map[*types.TypeParam]string{}
	for i, p := range parameters {
		names[p] = fmt.Sprint(mark, "P", i)
	}
	return names
}

// stub writes the method that stands in the type's method table.
func (g *generator) stub(m *scope.Member) {
	f := g.Object(m).(*types.Func)
	g.parameterNames = stubParameters(g.typeParameters(m))
	c, _ := passingOn(f.Signature().Recv().Type(), f.Signature(), g.speller())
	own := c.withoutReceiver()
	g.print(hidden, "func (", c.parameters[0], ") ", f.Name(), own.signature(), " {", stopTest(lateStop))
	g.print(guard(g.methodSlot(f.Signature().Recv().Type(), f, m.Item.Node), c))
	g.print(c.returning(receiver+"."+bodyName(f.Name())+"("+commas(own.arguments)+")"), "}\n")
}

// callsBody reports whether a selector's call can go straight to a method's body.
func (g *generator) callsBody(sel *ast.SelectorExpr) bool {
	method := g.Owner(g.FuncAt(sel))
	if g.calls[sel] == nil || !g.hasStub(method) {
		return false
	}
	return g.inForwarder() || method.Outdated == nil && !g.callsByName(method)
}
