package worker

import (
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
	"weak"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// watchedClosures is how many closures of one literal a walk finds even if no variable leads to
// them, as none does to a server's handler. To watch one costs far more than to make it.
const watchedClosures = 1000

// A literal stands for the closures with one code that heed hooks.Reveal.
type literal struct {
	of      reflect.Type
	mu      sync.Mutex
	watched []weak.Pointer[uintptr]
}

// literals holds each by the address of its code.
var literals sync.Map

func noteRevealing(function any) (more bool) {
	closure := (*uintptr)(words(unsafe.Pointer(&function))[1]) // it starts with the address of its code
	known, ok := literals.Load(*closure)
	if !ok {
		known, _ = literals.LoadOrStore(*closure, &literal{of: reflect.TypeOf(function)})
	}
	l := known.(*literal)
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.watched) < watchedClosures {
		l.watched = append(l.watched, weak.Make(closure))
	}
	return len(l.watched) < watchedClosures
}

// liveClosures returns the watched closures that the collector has not freed, each addressable.
func liveClosures() (all []reflect.Value) {
	for _, known := range literals.Range {
		l := known.(*literal)
		l.mu.Lock()
		for _, watched := range l.watched {
			if closure := watched.Value(); closure != nil {
				all = append(all, reflect.NewAt(l.of, unsafe.Pointer(&closure)).Elem())
			}
		}
		l.mu.Unlock()
	}
	return all
}

// retypeCaptured goes on to the variables that a function has captured, if it reveals them.
func (w *walk) retypeCaptured(f reflect.Value) {
	if f.IsNil() {
		return
	}
	if _, reveals := literals.Load(f.Pointer()); !reveals {
		w.closed[closedFunction{f.Pointer(), f.Type()}] = true
		return
	}
	if !w.firstVisit(reflect.ValueOf(*(*unsafe.Pointer)(f.Addr().UnsafePointer()))) {
		return
	}
	var zeros []reflect.Value
	for t := range f.Type().Ins() {
		zeros = append(zeros, reflect.Zero(t))
	}
	hooks.Reveal = func(captured ...any) { w.retypeSlice(reflect.ValueOf(captured)) }
	if f.Type().IsVariadic() {
		f.CallSlice(zeros)
	} else {
		f.Call(zeros)
	}
	hooks.Reveal = nil
}

// A closedFunction is one that a walk could not look into.
type closedFunction struct {
	code uintptr
	of   reflect.Type
}

// warnOfClosedFunctions names the types of the functions that may still hand out old versions.
func (w *walk) warnOfClosedFunctions() {
	names := map[string]bool{}
	for f := range w.closed {
		if f.mayHoldValues() && handsOutVersions(f.of) {
			names[f.of.String()] = true
		}
	}
	if len(names) > 0 {
		warn("Values inside a method value or a library's closure may keep their old set of methods " +
			"until you make it again: " + strings.Join(slices.Sorted(maps.Keys(names)), ", "))
	}
}

// mayHoldValues reports whether the function is a method value, or a closure from outside the notebook.
func (f closedFunction) mayHoldValues() bool {
	function := runtime.FuncForPC(f.code)
	if function == nil {
		return false
	}
	file, _ := function.FileLine(f.code)
	name := function.Name()
	return strings.HasSuffix(name, "-fm") || strings.HasSuffix(file, ".go") && strings.Contains(name, ".func")
}

// handsOutVersions reports whether a function's results, or the arguments of its callbacks, have
// an interface that a type with several versions fits. It does not look into a library's structs.
func handsOutVersions(function reflect.Type) bool {
	todo, seen := slices.Collect(function.Outs()), map[reflect.Type]bool{}
	for in := range function.Ins() {
		if in.Kind() == reflect.Func {
			todo = slices.AppendSeq(todo, in.Ins())
		}
	}
	for ; len(todo) > 0; todo = todo[1:] {
		switch t := todo[0]; {
		case seen[t] || t.Kind() == reflect.Struct && t.Name() != "" && t.PkgPath() != "main":
		case t.Kind() == reflect.Interface:
			for version := range table.Load().versions {
				if reflect.PointerTo(version).Implements(t) {
					return true
				}
			}
		default:
			_, all := parts(t)
			seen[t], todo = true, append(todo, all...)
		}
	}
	return false
}
