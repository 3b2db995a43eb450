package codegen

import (
	"fmt"
	"go/ast"
	"slices"
	"strconv"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// partSize is the most steps in one function, where a cell can be divided. The
// compiler's time grows much faster than a function's length.
const partSize = 32

// steps writes the body of the cell's function. Its further functions have names that start with entry.
func (g *generator) steps(entry string) {
	unread := g.unreadErrors()
	for rest := g.Steps; len(rest) > 0; {
		size := min(partSize, len(rest))
		if g.jumps {
			size = len(rest)
		}
		part := rest[:size]
		rest = rest[size:]
		text := g.capture(func() { g.part(part, unread) })
		if len(rest) == 0 || slices.ContainsFunc(part, needsCellFunction) {
			g.print("{", text, "}\n")
		} else {
			name := entry + mark + strconv.Itoa(len(rest))
			g.helpers[name] = "//go:noinline\nfunc " + name + "() {\n" + text + "}" + hidden
			g.print(hidden, name, "()\n")
		}
	}
	g.print(hidden) // deferred calls run from no line of the cell
	for _, m := range g.Calls {
		g.print(stopTest(waitStop), g.objectName(g.Object(m)), "()\n")
	}
}

// needsCellFunction reports whether a step defers a call or returns.
func needsCellFunction(step *scope.Member) bool {
	return find(step.Item.Node, is[*ast.DeferStmt]) || find(step.Item.Node, is[*ast.ReturnStmt])
}

// part writes a run of steps.
func (g *generator) part(steps []*scope.Member, unread map[*scope.Member][]*scope.Variable) {
	g.declareCaches(steps)
	for _, m := range steps {
		g.enter(m)
		g.topLevel = true
		g.place(m.Item.Node.Pos())
		stmt, _ := m.Item.Node.(ast.Stmt)
		if !is[*ast.DeferStmt](stmt) {
			g.print(g.stopTest(waitStop, m.Item.Node))
		}
		switch {
		case m.Item.Kind != syntax.Statement:
			g.flushed(m.Item.Node, func() { g.declaration(m) })
		case m.Item == g.Code.Last:
			g.flushed(stmt, func() { g.result(stmt.(*ast.ExprStmt).X) })
		default:
			g.statement(stmt)
		}
		g.print(";")
		for _, v := range unread[m] {
			g.print(hook, fmt.Sprintf("Unread(%q, %q, %s);", m.Item.Start, v.Name, variableName(v)))
		}
		g.print("\n")
		g.fillSlots(m)
	}
}

// declaration writes a var or := as an assignment to the package variables.
func (g *generator) declaration(m *scope.Member) {
	// New storage is zero already, and may be too large to copy.
	reuses := slices.ContainsFunc(m.Bindings, func(b *scope.Binding) bool { return !b.New })
	if len(m.Item.Values()) > 0 || g.jumps || reuses {
		g.print("{")
		g.temporaries(m)
		g.print(";", g.stopTest(waitStop, m.Item.Node))
		for _, b := range m.Bindings {
			g.print(variableName(b.Variable), " = ", temporary(b.Index), ";")
			if g.cached[b.Variable] {
				g.print(cacheName(b.Variable), " = ", temporary(b.Index), ";")
			}
		}
		g.print("};")
	}
	for _, b := range m.Bindings {
		g.print(hook, fmt.Sprintf("Declared(%d, %d, &%s);", b.Number, b.Variable.ID, variableName(b.Variable)))
		if g.helpers[hasRun(b)] != "" {
			g.print(hasRun(b), " = true;")
		}
	}
}

// temporaries writes a declaration with a temporary in the place of each variable.
func (g *generator) temporaries(m *scope.Member) {
	names, values := slices.Repeat([]string{"_"}, len(m.Item.Names)), m.Item.Values()
	keyword, operator := "var ", " = "
	for _, b := range m.Bindings {
		names[b.Index] = temporary(b.Index)
		if b.Assigns != nil {
			g.print(temporary(b.Index), " := ", variableName(b.Variable), ";")
			keyword, operator = "", " := "
		}
	}
	g.print(keyword, commas(names), " ")
	if spec, ok := m.Item.Node.(*ast.ValueSpec); ok && spec.Type != nil {
		g.node(spec.Type)
	}
	if len(values) > 0 {
		g.print(operator)
		g.place(values[0].Pos())
		g.spliceRange(m.Item.Node, values[0].Pos(), m.Item.Node.End(), g.node)
	}
}

// result writes the last expression.
func (g *generator) result(e ast.Expr) {
	if g.Info.Types[e].IsVoid() {
		g.node(e)
		return
	}
	r := g.ResultOf(e)
	g.print(hook, "Result(", strconv.FormatBool(!g.Code.Quiet && !r.Prints), ",", strconv.FormatBool(r.EndsInError), ")(")
	if r.Exact != "" {
		g.print(strconv.Quote(r.Exact))
	} else {
		g.operand(e)
	}
	g.print(")")
}
