package codegen

import (
	"go/ast"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// A callGraph takes a function that names another for its caller.
type callGraph struct {
	functions []*scope.Member
	callers   map[*scope.Member][]*scope.Member
}

func newCallGraph(functions []*scope.Member) callGraph {
	c := callGraph{functions, map[*scope.Member][]*scope.Member{}}
	for _, m := range functions {
		for _, used := range m.Uses {
			c.callers[used] = append(c.callers[used], m)
		}
	}
	return c
}

// oneOfEachCycle returns the functions at which a search meets its own path.
func (c callGraph) oneOfEachCycle() map[*scope.Member]bool {
	found, onPath, done := map[*scope.Member]bool{}, map[*scope.Member]bool{}, map[*scope.Member]bool{}
	var search func(*scope.Member)
	search = func(m *scope.Member) {
		found[m] = found[m] || onPath[m]
		if done[m] {
			return
		}
		done[m], onPath[m] = true, true
		for _, caller := range c.callers[m] {
			search(caller)
		}
		onPath[m] = false
	}
	for _, m := range c.functions {
		search(m)
	}
	return found
}

// withCallers returns the functions whose code matches, and all that call them, directly or not.
func (c callGraph) withCallers(match func(ast.Node) bool) map[*scope.Member]bool {
	found := map[*scope.Member]bool{}
	todo := slices.DeleteFunc(slices.Clone(c.functions), func(m *scope.Member) bool { return !match(m.Item.Node) })
	for ; len(todo) > 0; todo = todo[1:] {
		if m := todo[0]; !found[m] {
			found[m], todo = true, append(todo, c.callers[m]...)
		}
	}
	return found
}
