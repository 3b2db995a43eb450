package export

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// An earlier version of a method can stay under another name, but an interface
// finds a method by its own. So a method that may have been called that way must
// be the same, or as absent, at the end of the notebook.

// sought holds the methods that libraries look for in any value.
var sought = strings.Fields(`String GoString Format Error Unwrap Is As LogValue MarshalJSON UnmarshalJSON MarshalText
	UnmarshalText MarshalXML UnmarshalXML MarshalBinary UnmarshalBinary GobEncode GobDecode`)

// watchMethods records the methods that a step may call through an interface.
func (v *view) watchMethods(step *scope.Member) {
	members := scope.Reach([]*scope.Member{step}, scope.Methods)
	for _, m := range members {
		if m.DefinesType() {
			v.met[v.declaration(m)] = true
		}
	}
	w := methodWatch{v, step.Item.Start}
	if step.Item == v.Code.Last && !v.Code.Quiet {
		w.handOver(v.Info.TypeOf(step.Item.Node.(*ast.ExprStmt).X))
	}
	for _, m := range members {
		for node := range ast.Preorder(m.Item.Node) {
			w.node(node)
		}
	}
}

type methodWatch struct {
	*view
	at token.Position
}

func (w methodWatch) node(node ast.Node) {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		f, _ := w.Info.Uses[node.Sel].(*types.Func)
		if f != nil && f.Signature().Recv() != nil && types.IsInterface(f.Signature().Recv().Type()) {
			w.anyType(f.Name())
		}
	case *ast.TypeAssertExpr:
		w.through(w.Info.TypeOf(node.Type))
	case *ast.CaseClause:
		for _, e := range node.List {
			if w.Info.Types[e].IsType() {
				w.through(w.Info.TypeOf(e))
			}
		}
	case *ast.CallExpr:
		w.call(node)
	}
}

func (w methodWatch) note(receiver *declaration, names ...string) {
	for _, name := range names {
		call := methodCall{receiver, name, receiver.methods[name]}
		if _, known := w.calls[call]; !known {
			w.calls[call] = w.at
		}
	}
}

func (w methodWatch) anyType(name string) {
	for receiver := range w.met {
		if receiver.methods[name] != nil {
			w.note(receiver, name)
		}
	}
}

// through notes that any type may have been asked for the methods of t, if that
// is an interface.
func (w methodWatch) through(t types.Type) {
	for receiver := range w.met {
		w.note(receiver, methodsOf(t)...)
	}
}

func methodsOf(t types.Type) (names []string) {
	if t != nil && types.IsInterface(t) {
		for method := range t.Underlying().(*types.Interface).Methods() {
			names = append(names, method.Name())
		}
	}
	return names
}

// call notes what a library can do with the arguments that it takes as interfaces.
func (w methodWatch) call(call *ast.CallExpr) {
	signature, _ := w.Info.TypeOf(call.Fun).(*types.Signature)
	f, fun := w.Callee(call), w.Info.Types[call.Fun]
	if signature == nil || f != nil && f.Pkg() == w.Package || fun.IsBuiltin() || fun.IsType() {
		return
	}
	for i, arg := range call.Args {
		param := signature.Params().At(min(i, signature.Params().Len()-1)).Type()
		for _, t := range parts(param) {
			for _, name := range methodsOf(t) {
				w.anyType(name)
			}
			if types.IsInterface(t) && methodsOf(t) == nil {
				w.handOver(w.Info.TypeOf(arg))
			}
		}
	}
}

// handOver notes that a library may have printed or encoded a value of type t.
func (w methodWatch) handOver(t types.Type) {
	for _, t := range parts(t) {
		if named, ok := t.(*types.Named); ok {
			if m, _ := w.named(named.Obj()); m != nil && !types.IsInterface(t) {
				w.note(w.declaration(m), sought...)
			}
		}
		if types.IsInterface(t) {
			for receiver := range w.met {
				if !slices.ContainsFunc(methodsOf(t), func(name string) bool { return receiver.methods[name] == nil }) {
					w.note(receiver, sought...)
				}
			}
		}
	}
}

// parts returns t and every type that a value of t can lead to.
func parts(t types.Type) (all []types.Type) {
	if results, ok := t.(*types.Tuple); ok {
		for result := range results.Variables() {
			all = append(all, parts(result.Type())...)
		}
		return all
	}
	scope.Holds(t, func(part types.Type) bool {
		all = append(all, part)
		return false
	})
	return all
}

// checkMethods refuses if a method has changed since an interface led to it.
func (e *exporter) checkMethods() {
	var changed []methodCall
	for call := range e.calls {
		if call.receiver.methods[call.name] != call.method {
			changed = append(changed, call)
		}
	}
	if changed == nil {
		return
	}
	call := slices.MinFunc(changed, func(a, b methodCall) int {
		return cmp.Or(cmp.Compare(e.calls[a].String(), e.calls[b].String()), cmp.Compare(a.name, b.name))
	})
	change := "a later cell changed what it uses"
	if now := call.receiver.methods[call.name]; call.method == nil {
		change = now.item.Start.Filename + " added it afterwards"
	} else if now == nil {
		change = "it is gone by the end"
	} else if now.item.Fingerprint != call.method.item.Fingerprint {
		change = now.item.Start.Filename + " redefined it afterwards"
	}
	e.refuse("%s may depend on the method %s of %s through an interface, and %s; "+
		"in a program a type has the same methods throughout",
		e.calls[call], call.name, call.receiver.names[0].wanted, change)
}
