package hooks

import (
	"sync/atomic"
	"unsafe"
)

// Reflection cannot see what a closure has captured, so a closure of the notebook's tells.
var (
	// Reveal is set only while the worker calls such a closure and no other goroutine runs. The
	// closure then passes it its captured variables, or their addresses, and returns at once.
	Reveal func(captured ...any)
	// Reveals records a closure that does so, and reports whether it wants more with the same code.
	Reveals func(closure any) (more bool)
)

// Revealing returns a closure as it is, and has it recorded. Each literal has a
// variable done, for the address of its code once the worker wants no more of that.
func Revealing[F any](done *uintptr, closure F) F {
	code := **(**uintptr)(unsafe.Pointer(&closure))
	if atomic.LoadUintptr(done) != code && !Reveals(closure) {
		atomic.StoreUintptr(done, code)
	}
	return closure
}
