package codegen

import (
	"go/ast"
	"go/types"
)

const goroutineOpening = "defer " + hook + "Recover(); if " + flag + " != 0 { " + hook + "Started() };"

// goStmt starts the goroutine in a function that survives its panic. As in Go,
// the function and its arguments are evaluated at once.
func (g *generator) goStmt(s *ast.GoStmt) {
	if is[*ast.FuncLit](s.Call.Fun) {
		outer := g.outlivesCell
		g.outlivesCell = true
		g.splice(s, g.node) // opening adds the deferred call
		g.outlivesCell = outer
		return
	}
	g.print("{")
	temporaries := 0
	fun, args := g.evaluate(s.Call.Fun, &temporaries), make([]string, len(s.Call.Args))
	for i, arg := range s.Call.Args {
		args[i] = g.evaluate(arg, &temporaries)
		if wrapper := g.wrapperFor(s.Call, arg); wrapper != "" {
			args[i] = hook + wrapper + "(" + args[i] + ")"
		}
	}
	if s.Call.Ellipsis.IsValid() {
		args[len(args)-1] += "..."
	}
	g.place(s.Pos())
	g.print("go func() {", goroutineOpening, fun, "(", commas(args), ") }()}")
	g.place(s.End())
}

// evaluate writes e's values to further temporaries, if it has any to compute, and returns what stands for it.
func (g *generator) evaluate(e ast.Expr, temporaries *int) string {
	tv := g.Info.Types[e]
	if tv.Value != nil || tv.IsNil() || tv.IsBuiltin() || g.namesFunction(e) {
		return g.text(e)
	}
	names := make([]string, 1)
	if tuple, ok := tv.Type.(*types.Tuple); ok {
		names = make([]string, tuple.Len())
	}
	for i := range names {
		names[i] = temporary(*temporaries)
		*temporaries++
	}
	typ := ""
	_, basic := tv.Type.Underlying().(*types.Basic)
	// A shift or comparison takes its type from the parameter.
	if basic && (is[*ast.BinaryExpr](ast.Unparen(e)) || is[*ast.UnaryExpr](ast.Unparen(e))) && g.canSpell(tv.Type) {
		typ = g.spell(types.Default(tv.Type))
	}
	g.print("var ", commas(names), " ", typ, " = ")
	g.placed(e)
	g.print(";")
	return commas(names)
}

// namesFunction reports whether e is a function's name, with nothing to evaluate.
func (g *generator) namesFunction(e ast.Expr) bool {
	f := g.FuncAt(e)
	return f != nil && f.Signature().Recv() == nil
}
