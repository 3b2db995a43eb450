package export

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// In a notebook, a function value uses the newest definition of every name. In a
// program it keeps those of the place where it was made. So a variable that may lead
// to one must not be used once a definition that it depends on has been replaced.

// dependences holds, for each definition, the place of a function value that relies on it.
type dependences map[scope.Definition]token.Position

// hold records that a variable, and so its aliases, may lead to function values with some needs.
func (v *view) hold(holder *scope.Variable, needs dependences) {
	for _, alias := range v.aliasesOf(holder) {
		if v.held[alias] == nil {
			v.held[alias] = dependences{}
		}
		maps.Copy(v.held[alias], needs)
	}
}

// checkHeld refuses if a step uses a variable that may hold an outdated function value.
func (v *view) checkHeld(holder *scope.Variable, step *scope.Member) {
	byName := func(a, b scope.Definition) int { return cmp.Compare(a.String(), b.String()) }
	for _, d := range slices.SortedFunc(maps.Keys(v.held[holder]), byName) {
		if cell := v.ReplacedBy(d, step); cell != "" {
			v.refuse("%s uses %s, which may lead to the function at %s; it depends on %s, which %s redefined in between",
				step.Item.Start, holder.Name, v.held[holder][d], d, cell)
		}
	}
}

// functionValues returns what the function values and goroutines that members make depend on.
func (v *view) functionValues(members []*scope.Member) dependences {
	all := dependences{}
	for _, m := range members {
		called := map[ast.Node]bool{}
		for node := range ast.Preorder(m.Item.Node) {
			switch node := node.(type) {
			case *ast.CallExpr:
				called[node.Fun] = true
			case *ast.SelectorExpr:
				called[node.Sel] = called[node]
			case *ast.IndexExpr:
				called[node.X] = called[node]
			case *ast.FuncLit, *ast.GoStmt:
				v.addDependences(all, node, node.Pos())
			case *ast.Ident:
				if code := v.codeOf(node); code != nil && !called[node] {
					v.addDependences(all, code, node.Pos())
				}
			}
		}
	}
	return all
}

// codeOf returns what runs when the function or method that id names is called as
// a value, or nil. A function's value keeps its body, and a method's does not.
func (v *view) codeOf(id *ast.Ident) ast.Node {
	switch m, _ := v.named(v.Info.Uses[id]); {
	case m != nil && m.Item.Kind == syntax.Func:
		return m.Item.Node
	case m != nil && m.Item.Kind == syntax.Method:
		return id
	}
	return nil
}

// addDependences adds all that code names, and all that those declarations name in turn.
func (v *view) addDependences(all dependences, code ast.Node, made token.Pos) {
	for node := range ast.Preorder(code) {
		id, _ := node.(*ast.Ident)
		d, replaceable := v.DefinitionOf(v.Info.Uses[id])
		if _, known := all[d]; known || !replaceable {
			continue
		}
		all[d] = v.Fset.Position(made)
		if m, _ := v.named(v.Info.Uses[id]); m != nil {
			v.addDependences(all, m.Item.Node, made)
		}
	}
}

// mayLeadToCode reports whether t can hold a function, or a channel to a goroutine.
// It leaves out errors, which nearly every step has a variable for.
func mayLeadToCode(t types.Type) bool {
	errorInterface := types.Universe.Lookup("error").Type().Underlying()
	return scope.Holds(t, func(t types.Type) bool {
		switch under := t.Underlying().(type) {
		case *types.Signature, *types.Chan:
			return true
		case *types.Interface:
			return under != errorInterface
		}
		return false
	})
}

// handlers stands for where net/http keeps them, which is no variable of the notebook's.
var handlers = &scope.Variable{Name: "net/http"}

// watchHandlers treats any use of net/http in members as one of the handlers that it has been given.
func (v *view) watchHandlers(members []*scope.Member, needs dependences) {
	for _, m := range members {
		for _, ref := range m.Item.Refs {
			imported, _ := v.Info.Uses[ref.Ident].(*types.PkgName)
			if imported == nil || imported.Imported().Path() != handlers.Name {
				continue
			}
			v.checkHeld(handlers, members[0])
			if slices.Contains([]string{"Handle", "HandleFunc", "ListenAndServe", "Serve"}, ref.Selected) {
				v.hold(handlers, needs)
			}
		}
	}
}
