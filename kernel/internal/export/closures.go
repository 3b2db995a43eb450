package export

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// In a notebook, a function value uses the newest definition of every name. In a
// program it keeps those of the place where it was made. So a variable that may hold
// one must not be used once a name that it depends on has been redefined.

// A definition is what a name stands for: a declaration's text, or a variable.
type definition struct {
	fingerprint scope.Digest
	variable    *scope.Variable
}

// A dependence says that the function value made at a place relies on a definition.
type dependence struct {
	definition
	at token.Position
}

// definitions returns what a member defines, by name. A method's name has its receiver.
func definitions(m *scope.Member) map[string]definition {
	all := map[string]definition{}
	switch {
	case m.Variable != nil:
		all[m.Variable.Name] = definition{variable: m.Variable}
	case m.Item.Kind == syntax.Method:
		all[m.Item.Receiver()+"."+m.Item.Names[0].Name] = definition{fingerprint: m.Item.Fingerprint}
	case m.Item.Kind < syntax.Var:
		for _, id := range m.Item.Names {
			all[id.Name] = definition{fingerprint: m.Item.Fingerprint}
		}
	}
	for _, b := range m.Bindings {
		all[b.Name] = definition{variable: b.Variable}
	}
	return all
}

// define makes the definitions of a member of the cell the newest.
func (v *view) define(m *scope.Member) {
	for name, d := range definitions(m) {
		v.newest[name] = dependence{d, m.Item.Start}
	}
}

// checkHeld refuses if a variable that is being used may hold an outdated function value.
func (v *view) checkHeld(holder *scope.Variable, at token.Position) {
	for _, name := range slices.Sorted(maps.Keys(v.held[holder])) {
		then := v.held[holder][name]
		if now, known := v.newest[name]; known && now.definition != then.definition {
			v.refuse("%s uses %s, which may hold the function at %s; it depends on %s, which %s redefined in between",
				at, holder.Name, then.at, name, now.at.Filename)
		}
	}
}

// functionValues returns what the function values that members make depend on.
func (v *view) functionValues(members []*scope.Member) map[string]dependence {
	all := map[string]dependence{}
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
			case *ast.FuncLit:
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

func (v *view) addDependences(all map[string]dependence, code ast.Node, made token.Pos) {
	at := v.Fset.Position(made)
	for node := range ast.Preorder(code) {
		id, _ := node.(*ast.Ident)
		obj := v.Info.Uses[id]
		if held := v.VariableOf(obj); held != nil {
			all[held.Name] = dependence{definition{variable: held}, at}
		}
		m, _ := v.named(obj)
		if m == nil {
			continue
		}
		for _, reached := range reach(m, false) {
			for _, used := range append([]*scope.Member{reached}, reached.Uses...) {
				for name, d := range definitions(used) {
					all[name] = dependence{d, at}
				}
			}
		}
	}
}

// mayHoldFunctions leaves out errors, which nearly every step has a variable for.
func mayHoldFunctions(t types.Type) bool {
	errorInterface := types.Universe.Lookup("error").Type().Underlying()
	return scope.Holds(t, func(t types.Type) bool {
		_, isFunction := t.Underlying().(*types.Signature)
		return isFunction || types.IsInterface(t) && t.Underlying() != errorInterface
	})
}
