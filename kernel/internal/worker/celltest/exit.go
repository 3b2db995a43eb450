package celltest

import (
	"context"
	"sync"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// exits holds, by the context of each cell that is running tests, the exit that
// one of them has tried, or "".
var exits sync.Map

// failTest turns an exit, which would end its cell, and with status 0 as a success,
// into a panic. That fails one test and lets the others run.
func failTest(cause string) {
	cell := hooks.Context()
	if _, testing := exits.Load(cell); testing {
		exits.Store(cell, cause+" in a test")
		panic(cause + " in a test")
	}
}

// withoutExits calls run, and returns any exit during it, which the test
// may have recovered from.
func withoutExits(cell context.Context, run func()) (call string) {
	hooks.BeforeExit.Store(new(failTest))
	exits.Store(cell, "")
	defer exits.Delete(cell)
	run()
	made, _ := exits.Load(cell)
	return made.(string)
}
