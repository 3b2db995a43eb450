package codegen

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// call writes a call, and passes the arguments that need it through a hook.
func (g *generator) call(call *ast.CallExpr) {
	write := func() {
		g.splice(call, func(child ast.Node) {
			if child == call.Fun {
				g.node(child)
				return
			}
			if wrapper := g.wrapperFor(call, child.(ast.Expr)); wrapper != "" {
				g.print(hook, wrapper, "(")
				defer g.print(")")
			}
			if g.isCall(call) && g.Owner(g.Callee(call)) == nil {
				g.operand(child)
			} else {
				g.node(child)
			}
		})
	}
	if g.blocks(call) && g.Info.Types[call].Value == nil {
		g.awaited(call, write)
	} else {
		write()
	}
}

// wrapperFor returns the hook that an argument passes through, or "". It knows
// WaitGroup.Go, errgroup's Go and TryGo, the AfterFuncs, gonum's Minimize, subtests, flags,
// profiler labels, readers and wrapped errors.
func (g *generator) wrapperFor(call *ast.CallExpr, arg ast.Expr) string {
	f := g.Callee(call)
	if _, several := g.Info.TypeOf(arg).(*types.Tuple); several || f == nil || f.Pkg() == nil || f.Pkg() == g.Package {
		return ""
	}
	i := slices.Index(call.Args, arg)
	// Unlike f's own parameters, these start with the receiver in a method expression.
	parameters := g.Info.TypeOf(call.Fun).(*types.Signature).Params()
	path, parameter, wanted := f.Pkg().Path(), parameters.At(min(i, parameters.Len()-1)), g.parameterFor(call, i)
	switch {
	case path == "testing" && f.Name() == "Run" && parameter.Name() == "f":
		return "GuardTest"
	case path == "time" && f.Name() == "AfterFunc" && parameter.Name() == "f":
		return "Timer"
	case path == "flag" && f.Signature().Recv() == nil && len(call.Args) >= 3 && parameter.Name() == "name":
		return "FreeFlag"
	case path == "runtime/pprof" && (f.Name() == "Do" || f.Name() == "SetGoroutineLabels") && arg == call.Args[0]:
		return "KeepingTask"
	case path == "gonum.org/v1/gonum/optimize" && f.Name() == "Minimize" && arg == call.Args[0]:
		return "GuardFields"
	case path == "errors" && parameter.Name() == "err" && f.Name() != "Unwrap":
		return "Causes"
	case wanted.String() == "io.Reader" && g.mayBeFile(arg):
		return "Input"
	}
	startsGoroutine := slices.Contains([]string{"Go", "TryGo", "AfterFunc"}, f.Name())
	switch sig, _ := wanted.Underlying().(*types.Signature); {
	case !startsGoroutine || sig == nil || sig.Params().Len() > 0 || g.Info.Types[arg].IsNil():
	case sig.Results().Len() == 0:
		return "Guard"
	case sig.Results().Len() == 1 && scope.IsError(sig.Results().At(0).Type()):
		return "GuardErr"
	}
	return ""
}

func (g *generator) mayBeFile(e ast.Expr) bool {
	t := g.Info.TypeOf(e)
	return isInterface(t) || t.String() == "*os.File"
}

// selector replaces the functions that would end the worker, or take code out of the reach of an interrupt.
func (g *generator) selector(sel *ast.SelectorExpr) {
	f, _ := g.Info.Uses[sel.Sel].(*types.Func)
	selection := g.Info.Selections[sel]
	if f == nil || f.Pkg() == nil || selection != nil && selection.Kind() == types.MethodExpr {
		g.splice(sel, g.node)
		return
	}
	switch f.Pkg().Path() + "." + f.Name() {
	case "os.Exit", "syscall.Exit":
		g.print(hook, "Exit")
	case "iter.Pull", "iter.Pull2":
		g.print(hook, f.Name())
	case "flag.Parse":
		switch receiver := f.Signature().Recv(); {
		case receiver == nil:
			g.print(hook, "ParseFlags")
		case types.Identical(g.Info.TypeOf(sel.X), receiver.Type()):
			g.print(hook, "FlagParser(")
			g.node(sel.X)
			g.print(")")
		default:
			g.splice(sel, g.node)
		}
	case "log.Fatal", "log.Fatalf", "log.Fatalln":
		g.print(hook, f.Name(), "(")
		g.node(sel.X)
		g.print(".Output)")
	default:
		if !g.lockMethod(sel, f) {
			g.selection(sel)
		}
	}
}
