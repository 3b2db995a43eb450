package worker

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// localVariables maps the path of each version of the user's packages to the addresses of its variables.
var localVariables sync.Map

func notePackage(marker any, addresses ...any) {
	localVariables.Store(reflect.TypeOf(marker).PkgPath(), addresses)
}

// isLibrary reports whether a type is declared by neither the notebook nor one of the user's packages.
func isLibrary(t reflect.Type) bool {
	_, local := localVariables.Load(t.PkgPath())
	return !local && t.PkgPath() != "" && t.PkgPath() != "main"
}

// roots returns the places, each addressable, from which a walk can get to an interface.
func roots(next *typeTable) []reflect.Value {
	all := slices.AppendSeq(liveClosures(), maps.Values(allVariables()))
	for _, list := range hooks.Held() {
		all = append(all, reflect.ValueOf(list).Elem())
	}
	for path, addresses := range localVariables.Range {
		if path != next.newestPath(path.(string)) {
			continue // the old code would no longer know its own values
		}
		for _, address := range addresses.([]any) {
			all = append(all, reflect.ValueOf(address).Elem())
		}
	}
	return slices.DeleteFunc(all, func(v reflect.Value) bool { return !reachesInterface(v.Type()) })
}

// retype is hooks.Retype.
func retype(ctx context.Context, fill func()) {
	next := nextTable.Load()
	switchOver := sync.OnceFunc(func() {
		if next != nil {
			table.Store(next)
			hooks.HasVersions.Store(true)
		}
		successors.Clear()
		if fill != nil {
			fill()
		}
	})
	if next == nil {
		switchOver()
		return
	}
	w := newWalk()
	for _, root := range roots(next) {
		w.later(root)
	}
	// A goroutine that made new versions any sooner would put them beside old ones, as two keys of one map.
	work := func() bool {
		switchOver()
		return w.advance()
	}
	if len(w.todo) > 0 && !whileStill(ctx, work) && ctx.Err() == nil {
		warn("A goroutine is busy outside the notebook's code, so values inside variables keep their old set of methods.")
	}
	switchOver()
	redirectMethods()
	w.warnOfClosedFunctions()
	if ctx.Err() == nil {
		nextTable.CompareAndSwap(next, nil)
	}
}
