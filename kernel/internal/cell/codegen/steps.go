package codegen

import (
	"fmt"
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// partSize is the most steps in one function, where a cell can be divided. The
// compiler's time grows much faster than a function's length.
const partSize = 32

// steps writes the body of the cell's function, and returns the further functions
// that it calls, whose names start with entry.
func (g *generator) steps(entry string) (functions string) {
	var parts strings.Builder
	unread := g.unreadErrors()
	for rest := g.Steps; len(rest) > 0; {
		size := min(partSize, len(rest))
		if g.jumps {
			size = len(rest)
		}
		part := rest[:size]
		rest = rest[size:]
		if text := g.capture(func() { g.part(part, unread) }); len(rest) == 0 || slices.ContainsFunc(part, needsCellFunction) {
			g.print("{", text, "}\n")
		} else {
			name := entry + mark + strconv.Itoa(len(rest))
			fmt.Fprintf(&parts, "//go:noinline\n//line %s:1:1\nfunc %s() {\n%s}\n", mark, name, text)
			g.print("//line ", mark, ":1:1\n", name, "()\n")
		}
	}
	g.print("//line ", mark, ":1:1\n") // deferred calls run from no line of the cell
	for _, m := range g.Calls {
		g.print(wokeTest, g.objectName(g.Object(m)), "()\n")
	}
	return parts.String()
}

// needsCellFunction reports whether a step defers a call or returns.
func needsCellFunction(step *scope.Member) bool {
	return find(step.Item.Node, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.DeferStmt, *ast.ReturnStmt:
			return true
		}
		return false
	})
}

// part writes a run of steps.
func (g *generator) part(steps []*scope.Member, unread map[*scope.Member][]*scope.Variable) {
	g.declareCaches(steps)
	for _, m := range steps {
		g.enter(m)
		g.topLevel = true
		g.place(m.Item.Node.Pos())
		stmt, _ := m.Item.Node.(ast.Stmt)
		if _, defers := stmt.(*ast.DeferStmt); !defers {
			g.print(wokeTest)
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
			g.print(hook, "Unread(", strconv.Quote(m.Item.Start.String()), ",", strconv.Quote(v.Name), ",", variableName(v), ");")
		}
		g.print("\n")
	}
}

// declaration writes a var or := as an assignment to the package variables.
func (g *generator) declaration(m *scope.Member) {
	temps := make([]string, len(m.Item.Names))
	for i := range temps {
		temps[i] = "_"
	}
	for _, b := range m.Bindings {
		temps[b.Index] = temporary(b.Index)
	}
	values := m.Item.Values()
	// New storage is zero already, and may be too large to copy.
	assigns := len(values) > 0 || g.jumps || slices.ContainsFunc(m.Bindings, func(b *scope.Binding) bool { return !b.New })
	if assigns {
		g.print("{ var ", commas(temps), " ")
		if spec, ok := m.Item.Node.(*ast.ValueSpec); ok && spec.Type != nil {
			g.node(spec.Type)
		}
		if len(values) > 0 {
			g.print(" = ")
			g.place(values[0].Pos())
			g.spliceRange(m.Item.Node, values[0].Pos(), m.Item.Node.End(), g.node)
		}
		g.print(";", wokeTest)
		for _, b := range m.Bindings {
			g.print(variableName(b.Variable), " = ", temps[b.Index], ";")
			if g.cached[b.Variable] {
				g.print(cacheName(b.Variable), " = ", temps[b.Index], ";")
			}
		}
		g.print("};")
	}
	for _, b := range m.Bindings {
		g.print(hook, "Declared(", strconv.Itoa(b.Number), ",", strconv.Itoa(b.Variable.ID), ",&", variableName(b.Variable), ");")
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
		g.node(e)
	}
	g.print(")")
}

// unreadErrors finds the error variables that a step assigns and that nothing in
// the cell reads before the next assignment.
func (g *generator) unreadErrors() map[*scope.Member][]*scope.Variable {
	if g.Code.Program {
		return nil
	}
	readAnywhere := map[*scope.Variable]bool{}
	for _, m := range g.Members {
		if m.Fresh && (m.Item.Kind == syntax.Func || m.Item.Kind == syntax.Method) {
			_, reads := g.errorUses(m)
			for _, v := range reads {
				readAnywhere[v] = true
			}
		}
	}
	unread, readLater := map[*scope.Member][]*scope.Variable{}, map[*scope.Variable]bool{}
	for i := len(g.Steps) - 1; i >= 0; i-- {
		m := g.Steps[i]
		writes, reads := g.errorUses(m)
		_, plain := m.Item.Node.(*ast.AssignStmt)
		plain = plain || m.Item.Kind == syntax.Var
		for _, v := range reads {
			readLater[v] = readLater[v] || !plain // a compound statement may read after it writes
		}
		for _, v := range writes {
			if !readLater[v] && !readAnywhere[v] && !isSentinel(m, v) {
				unread[m], readLater[v] = append(unread[m], v), true
			}
		}
		for _, v := range writes {
			readLater[v] = false
		}
		for _, v := range reads {
			readLater[v] = true
		}
	}
	return unread
}

// isSentinel recognises var ErrNotFound = ..., which reports no failure.
func isSentinel(m *scope.Member, v *scope.Variable) bool {
	return m.Item.Kind == syntax.Var && len(m.Item.Names) == 1 && len(v.Name) > 3 && strings.EqualFold(v.Name[:3], "err")
}

// errorUses lists the package variables of type error that m assigns and reads.
func (g *generator) errorUses(m *scope.Member) (writes, reads []*scope.Variable) {
	targets := map[ast.Node]bool{}
	for n := range ast.Preorder(m.Item.Node) {
		if assign, ok := n.(*ast.AssignStmt); ok {
			for _, left := range assign.Lhs {
				targets[left] = true
			}
		}
		id, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		obj := g.Info.ObjectOf(id)
		switch v := g.VariableOf(obj); {
		case v == nil || !scope.IsError(obj.Type()):
		case targets[id] || g.Info.Defs[id] != nil:
			writes = append(writes, v)
		default:
			reads = append(reads, v)
		}
	}
	return writes, reads
}
