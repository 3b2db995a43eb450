package codegen

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// unreadErrors finds the error variables that a step assigns and that nothing in
// the cell reads before the next assignment.
func (g *generator) unreadErrors() map[*scope.Member][]*scope.Variable {
	if g.Code.Program {
		return nil
	}
	readAnywhere := g.errorsReadByFunctions()
	unread, readLater := map[*scope.Member][]*scope.Variable{}, map[*scope.Variable]bool{}
	for _, m := range slices.Backward(g.Steps) {
		writes, reads := g.errorUses(m)
		plain := is[*ast.AssignStmt](m.Item.Node) || m.Item.Kind == syntax.Var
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

func (g *generator) errorsReadByFunctions() map[*scope.Variable]bool {
	read := map[*scope.Variable]bool{}
	for _, m := range g.Members {
		if m.Fresh && isFunction(m) {
			_, reads := g.errorUses(m)
			for _, v := range reads {
				read[v] = true
			}
		}
	}
	return read
}

// isSentinel recognises var ErrNotFound = ..., which reports no failure.
func isSentinel(m *scope.Member, v *scope.Variable) bool {
	return m.Item.Kind == syntax.Var && len(m.Item.Names) == 1 && len(v.Name) > 3 && strings.EqualFold(v.Name[:3], "err")
}

// errorUses lists the package variables of type error that m assigns and reads.
func (g *generator) errorUses(m *scope.Member) (writes, reads []*scope.Variable) {
	targets := map[ast.Node]bool{}
	for n := range ast.Preorder(m.Item.Node) {
		for _, target := range scope.Assigned(n) {
			targets[target] = true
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
