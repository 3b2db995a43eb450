package debugger

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"go/types"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
)

// A local is a variable that the user's code declares within a function.
type local struct {
	value delve.Variable
	// expression is what Delve knows it by.
	expression string
}

// locals returns those of a frame by the user's names for them.
func (d *Debugger) locals(scope delve.Scope) (map[string]local, error) {
	all, err := d.target.Locals(scope)
	locals := map[string]local{}
	for _, v := range all {
		// In a closure that was compiled again, a mark follows a captured variable, and two its address.
		name := strings.TrimRight(v.Name, syntax.Mark)
		switch {
		case !token.IsIdentifier(name) || strings.Contains(name, syntax.Mark) || v.Shadowed():
		case v.Name == name+syntax.Mark+syntax.Mark && len(v.Children) == 1:
			locals[name] = local{v.Children[0], "*" + v.Name}
		default:
			locals[name] = local{v, v.Name}
		}
	}
	return locals, err
}

// evaluate reads an expression in a frame or, between cells, among the notebook's variables.
func (d *Debugger) evaluate(args arguments) (body object, err error) {
	err = d.whileHalted(func() error {
		scope := delve.AnyScope
		var locals map[string]local
		if d.stopped() && args.FrameID != 0 {
			scope = scopeOf(args.FrameID)
			locals, _ = d.locals(scope) // Delve will name one that it cannot find
		}
		expression, err := renamed(args.Expression, func(name string) string {
			if v, ok := locals[name]; ok {
				return v.expression
			}
			return cmp.Or(d.notebook.Variables[name], d.notebook.Constants[name])
		})
		if err != nil {
			return err
		}
		v, err := d.target.Evaluate(scope, expression)
		if err == nil {
			row := d.target.row("", v)
			body = object{"result": row.Value, "variablesReference": row.Reference}
		}
		return err
	})
	return body, err
}

// renamed replaces each name in an expression for which meaning returns text. Fields keep theirs.
func renamed(expression string, meaning func(name string) string) (string, error) {
	tree, err := parser.ParseExpr(expression)
	if err != nil {
		return "", err
	}
	fields := map[*ast.Ident]bool{}
	for node := range ast.Preorder(tree) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if name := types.ExprString(node.Fun); types.Universe.Lookup(name) == nil {
				return "", fmt.Errorf("the debugger runs no code, so it cannot call %s", name)
			}
		case *ast.SelectorExpr:
			fields[node.Sel] = true
		case *ast.Ident:
			if text := meaning(node.Name); text != "" && !fields[node] {
				node.Name = "(" + text + ")"
			}
		}
	}
	var text strings.Builder
	err = printer.Fprint(&text, token.NewFileSet(), tree)
	return text.String(), err
}
