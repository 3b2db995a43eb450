package celltest

import (
	"context"
	"fmt"
	"sync"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// exits holds, by the context of each cell that is running tests, the call of
// os.Exit that one of them has made, or "".
var exits sync.Map

// An exit in a test would end its cell, and with status 0 as a success. It becomes
// a panic, which fails that test and lets the others run.
var interceptExits = sync.OnceFunc(func() {
	endCell := hooks.Exit
	hooks.Exit = func(status int) {
		cell := hooks.Context()
		if _, testing := exits.Load(cell); !testing {
			endCell(status)
		}
		call := fmt.Sprintf("os.Exit(%d) in a test", status)
		exits.Store(cell, call)
		panic(call)
	}
})

// withoutExits calls run, and returns any call of os.Exit during it, which the test
// may have recovered from.
func withoutExits(cell context.Context, run func()) (call string) {
	interceptExits()
	exits.Store(cell, "")
	defer exits.Delete(cell)
	run()
	made, _ := exits.Load(cell)
	return made.(string)
}
