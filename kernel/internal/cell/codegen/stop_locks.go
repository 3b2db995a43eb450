package codegen

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// lockHook returns the hook that stands for the receiver of a method for locking, or "".
func lockHook(f *types.Func) string {
	switch receiver := f.Signature().Recv().Type(); {
	case f.Name() == "RLocker":
	case receiver.String() == "*sync.Mutex":
		return "(*" + hook + "Mutex)"
	case receiver.String() == "*sync.RWMutex":
		return "(*" + hook + "RWMutex)"
	case !types.IsInterface(receiver) || !isLockMethod(f):
	case (f.Name() == "Lock" || f.Name() == "Unlock") && isLocker(receiver):
		return hook + "Locker"
	default:
		return hook + "Tracked[interface{ " + f.Name() + lockSignatures[f.Name()] + " }]"
	}
	return ""
}

var lockSignatures = map[string]string{
	"Lock": "()", "Unlock": "()", "TryLock": "() bool", "RLock": "()", "RUnlock": "()", "TryRLock": "() bool",
}

func isLockMethod(method types.Object) bool {
	return method != nil && method.Type().String() == "func"+lockSignatures[method.Name()]
}

func isLocker(t types.Type) bool {
	has := func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
		return isLockMethod(method)
	}
	return has("Lock") && has("Unlock")
}

// lockMethod writes a selector if it is a method of a lock, and reports whether it is.
func (g *generator) lockMethod(sel *ast.SelectorExpr, f *types.Func) bool {
	selection := g.Info.Selections[sel]
	if selection == nil || lockHook(f) == "" {
		return false
	}
	t, path, embedded := selection.Recv(), "", selection.Index()
	for _, i := range embedded[:len(embedded)-1] {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		field := t.Underlying().(*types.Struct).Field(i)
		if !field.Exported() && field.Pkg() != g.Package { // the notebook cannot name it
			return false
		}
		t, path = field.Type(), path+"."+g.objectName(field)
	}
	operator := "&"
	if scope.IsPointer(t) || types.IsInterface(t) {
		operator = ""
	}
	g.print(lockHook(f), "(", operator, g.childText(sel, sel.X), path, ").", f.Name())
	g.place(sel.End())
	return true
}

// noteLocked gives the statements between a Lock and its Unlock time to finish, so that they leave their data
// whole. It goes by names, the user's own helpers included, since a wrong guess only delays an interrupt a little.
func (g *generator) noteLocked(statements []ast.Node) {
	calls := func(names ...string) func(ast.Node) bool {
		return func(n ast.Node) bool {
			f := g.calledBy(n)
			return f != nil && slices.Contains(names, strings.ToLower(f.Name()))
		}
	}
	locks, unlocks := calls("lock", "rlock"), calls("unlock", "runlock")
	from := len(statements)
	for i, stmt := range statements {
		if locks(stmt) {
			from = min(from, i+1)
		} else if from <= i && find(stmt, unlocks) {
			for _, held := range statements[from : i+1] {
				g.extend(g.finishing, held)
			}
			if unlocks(stmt) {
				from = len(statements)
			}
		}
	}
}

// calledBy returns the function of a statement that only calls one, or nil.
func (g *generator) calledBy(stmt ast.Node) *types.Func {
	if s, ok := stmt.(*ast.ExprStmt); ok && is[*ast.CallExpr](s.X) {
		return g.Callee(s.X.(*ast.CallExpr))
	}
	return nil
}
