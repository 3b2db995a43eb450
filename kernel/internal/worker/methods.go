package worker

import (
	"reflect"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load/itabs"
)

// redirectMethods has calls through interfaces reach the newest methods of reloaded types, even
// on the values that no walk can find or retype, such as the handler of a running server.
func redirectMethods() {
	for _, table := range itabs.All() {
		inter, old := table.Types()
		current := version(old, 0) // which is old itself after an edit was undone
		if current == nil {
			continue
		}
		for i := range inter.NumMethod() {
			if code := entryOf(current, inter.Method(i)); code != 0 {
				table.Redirect(i, code)
			}
		}
	}
}

// entryOf returns the code that a method table of t would have for an interface's method, or 0 if t has none that fits.
func entryOf(t reflect.Type, wanted reflect.Method) uintptr {
	if _, has := t.MethodByName(wanted.Name); has && !isDirect(t) {
		t = reflect.PointerTo(t) // which is what the interface holds
	}
	method, has := t.MethodByName(wanted.Name)
	if !has {
		return 0
	}
	_, got := parts(method.Type)
	_, want := parts(wanted.Type)
	if method.Type.NumOut() != wanted.Type.NumOut() || !slices.EqualFunc(got[1:], want, sameLayout) { // less the receiver
		return 0
	}
	return method.Func.Pointer()
}
