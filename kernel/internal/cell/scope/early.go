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
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit, *ast.DeferStmt, *ast.GoStmt:
			return false
		case *ast.CallExpr:
			if literal, ok := n.Fun.(*ast.FuncLit); ok {
				ast.Inspect(literal.Body, visit)
			}
			name := calledName(n.Fun)
			callee := c.unit.Owner(c.unit.Info.Uses[name])
			if callee != nil && callee.Item.Kind == syntax.Func && !callee.Frozen() && c.early[name] == nil {
				c.early[name] = c.usedAtOnce(callee, pending, map[*Member]bool{})
				found = found || c.early[name] != nil
			}
		}
		return true
	}
	ast.Inspect(step.Item.Node, visit)
	return found
}

// calledName returns the f of f and f[T], or nil.
func calledName(function ast.Expr) *ast.Ident {
	switch e := ast.Unparen(function).(type) {
	case *ast.Ident:
		return e
	case *ast.IndexExpr:
		return calledName(e.X)
	case *ast.IndexListExpr:
		return calledName(e.X)
	}
	return nil
}

// usedAtOnce returns those of some variables' names that a function uses before it returns, directly or not.
// A literal counts if it is called or passed to a call. Any other may be meant for later, when the new variables exist.
func (c *checker) usedAtOnce(function *Member, among map[string]*Member, seen map[*Member]bool) (names []string) {
	seen[function] = true
	ast.PreorderStack(function.Item.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			_, isInCall := stack[len(stack)-1].(*ast.CallExpr)
			_, isStarted := stack[len(stack)-2].(*ast.GoStmt)
			return isInCall && !isStarted
		case *ast.Ident:
			obj := c.unit.Info.Uses[n]
			if among[n.Name] != nil && obj != nil && obj.Name() == c.next.variables[n.Name].checkName() {
				names = append(names, n.Name)
			} else if owner := c.unit.Owner(obj); owner != nil && c.unit.FuncAt(n) != nil && !seen[owner] {
				names = append(names, c.usedAtOnce(owner, among, seen)...)
			}
		}
		return true
	})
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
