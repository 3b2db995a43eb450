package scope

import (
	"go/ast"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A function sees the variables that its names have at the end of the cell. In
//
//	data := normalised()
//
// that is still zero if the step makes a new variable, as it does for another
// type. Such an early call goes to a frozen copy, which sees the old one.

// findEarlyCalls notes the names whose old variables each early call needs. It reports whether there was a further one.
func (c *checker) findEarlyCalls() (found bool) {
	pending := map[string]*Member{}
	for _, b := range slices.Backward(c.unit.Bindings) {
		if old := c.before.variables[b.Name]; old != nil && !c.code.Program && c.unit.replaces(b, old) {
			pending[b.Name] = b.Step
		}
	}
	for _, group := range groups(c.unit.Steps) {
		for _, step := range group {
			// The variables of one group are initialised in the order that they need each other.
			names := maps.Clone(pending)
			maps.DeleteFunc(names, func(_ string, by *Member) bool { return by != step && slices.Contains(group, by) })
			found = len(names) > 0 && c.noteEarlyCalls(step, names) || found
		}
		maps.DeleteFunc(pending, func(_ string, by *Member) bool { return slices.Contains(group, by) })
	}
	return found
}

func (c *checker) noteEarlyCalls(step *Member, pending map[string]*Member) (found bool) {
	ast.Inspect(step.Item.Node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit, *ast.DeferStmt, *ast.GoStmt:
			return false
		case *ast.CallExpr:
			name, _ := n.Fun.(*ast.Ident)
			callee := c.unit.Owner(c.unit.Info.Uses[name])
			if callee != nil && callee.Item.Kind == syntax.Func && !callee.Frozen() && c.early[name] == nil {
				c.early[name] = c.variablesReached(callee, pending)
				found = found || c.early[name] != nil
			}
		}
		return true
	})
	return found
}

// variablesReached returns those of some variables' names that a function uses, directly or not.
func (c *checker) variablesReached(function *Member, among map[string]*Member) (names []string) {
	for _, m := range Reach([]*Member{function}, Declarations) {
		for name := range among {
			if slices.Contains(m.refs, c.next.variables[name].checkName()) {
				names = append(names, name)
			}
		}
	}
	return names
}

// calledEarly returns the check name of the copy that an early call goes to.
func (c *checker) calledEarly(ref syntax.Ref) string {
	then := c.next.clone()
	for _, name := range c.early[ref.Ident] {
		then.variables[name] = c.before.variables[name]
	}
	return then.freezer().pin(liveName(ref.Name))
}
