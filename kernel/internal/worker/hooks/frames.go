package hooks

import (
	"slices"
	"sync"
	"weak"
)

// A Frame shows the worker's walk some local variables of one call that may wait.
// Its zero value is ready, and costs nothing until Hold is called.
type Frame struct{ held *[]any }

var (
	// spareLists keeps a call from taking a lock that all goroutines share.
	spareLists = sync.Pool{New: newList}
	listsMu    sync.Mutex
	lists      []weak.Pointer[[]any]
)

func newList() any {
	list := new([]any)
	handle := weak.Make(list)
	listsMu.Lock()
	defer listsMu.Unlock()
	if len(lists) == cap(lists) {
		lists = slices.DeleteFunc(lists, func(p weak.Pointer[[]any]) bool { return p.Value() == nil })
		lists = slices.Grow(lists, len(lists))
	}
	lists = append(lists, handle)
	return list
}

// Hold keeps the first kept values of the frame, drops the rest, and appends others.
//
//go:noinline
func (f *Frame) Hold(kept int, values ...any) {
	if f.held == nil {
		f.held = spareLists.Get().(*[]any)
	}
	kept = min(kept, len(*f.held)) // a goto may have skipped a Hold
	clear((*f.held)[kept:])
	*f.held = append((*f.held)[:kept], values...)
}

// Release ends the use of a frame.
//
//go:noinline
func (f *Frame) Release() {
	if f.held != nil {
		f.Hold(0)
		spareLists.Put(f.held)
	}
}

// Held returns the lists that frames use. Read them only while no other goroutine runs.
func Held() (all []*[]any) {
	listsMu.Lock()
	defer listsMu.Unlock()
	for _, handle := range lists {
		if list := handle.Value(); list != nil {
			all = append(all, list)
		}
	}
	return all
}
