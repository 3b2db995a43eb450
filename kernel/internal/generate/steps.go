package generate

import (
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/source"
)

// steps writes the body of the cell's function.
func (g *generator) steps() {
	unread := g.unreadErrors()
	g.declareCaches()
	for _, m := range g.Steps {
		g.enter(m)
		g.topLevel = true
		g.place(m.Item.Node.Pos())
		stmt, _ := m.Item.Node.(ast.Stmt)
		if _, defers := stmt.(*ast.DeferStmt); !defers {
			g.print(wokeTest)
		}
		switch {
		case m.Item.Kind != source.Statement:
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
	for _, m := range g.Calls {
		g.print("//line ", mark, ":1:1\n", wokeTest, g.objectName(g.Object(m)), "()\n")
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
	tv := g.Info.Types[e]
	if tv.IsVoid() {
		g.node(e)
		return
	}
	show, endsInError := !g.Code.Quiet, false
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && !g.Info.Types[call.Fun].IsType() {
		last := tv.Type
		if tuple, ok := last.(*types.Tuple); ok {
			last = tuple.At(tuple.Len() - 1).Type()
		}
		endsInError = isError(last)
		if f := g.callee(call); f != nil && f.Pkg() != nil && f.Pkg().Path() == "fmt" {
			show = show && !strings.HasPrefix(f.Name(), "Print") && !strings.HasPrefix(f.Name(), "Fprint")
		}
	}
	g.print(hook, "Result(", strconv.FormatBool(show), ",", strconv.FormatBool(endsInError), ")(")
	if overflows(tv) {
		g.print(strconv.Quote(tv.Value.ExactString()))
	} else {
		g.node(e)
	}
	g.print(")")
}

// overflows reports whether an untyped constant is too large for its default type.
func overflows(tv types.TypeAndValue) bool {
	switch basic, _ := tv.Type.(*types.Basic); {
	case basic == nil || tv.Value == nil:
		return false
	case basic.Kind() == types.UntypedInt:
		_, fits := constant.Int64Val(tv.Value)
		return !fits
	case basic.Kind() == types.UntypedFloat:
		f, _ := constant.Float64Val(tv.Value)
		return math.IsInf(f, 0)
	}
	return false
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// unreadErrors finds the error variables that a step assigns and that nothing in
// the cell reads before the next assignment.
func (g *generator) unreadErrors() map[*scope.Member][]*scope.Variable {
	if g.Code.Program {
		return nil
	}
	readAnywhere := map[*scope.Variable]bool{}
	for _, m := range g.Members {
		if m.Fresh && (m.Item.Kind == source.Func || m.Item.Kind == source.Method) {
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
		plain = plain || m.Item.Kind == source.Var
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
	return m.Item.Kind == source.Var && len(m.Item.Names) == 1 && len(v.Name) > 3 && strings.EqualFold(v.Name[:3], "err")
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
		case v == nil || !isError(obj.Type()):
		case targets[id] || g.Info.Defs[id] != nil:
			writes = append(writes, v)
		default:
			reads = append(reads, v)
		}
	}
	return writes, reads
}
