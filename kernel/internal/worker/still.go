package worker

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/mapread"
)

// stillTries bounds the wait for a moment when all other goroutines are blocked.
// One that is busy in a library has the processor for 10 ms of each try.
const stillTries = 30

// holdingStill is held by the one caller of whileStill.
var holdingStill sync.Mutex

// whileStill calls work, which must neither block nor panic, until it reports that it has
// no more to do. During each call no other goroutine runs, and none is half way through
// a write, so work may read and change the user's data without the user's locks.
// Notebook code waits at its stop tests. The result says whether the work is done.
func whileStill(ctx context.Context, work func() (more bool)) bool {
	holdingStill.Lock()
	defer holdingStill.Unlock()
	defer pauseNotebookCode()()
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // the collector blocks goroutines anywhere
	defer mapread.Release()
	runnable := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(runnable) // the first reading sets up tables
	more := true
	for failures := 0; more && failures < stillTries && ctx.Err() == nil; runtime.Gosched() {
		failures++
		mapread.Alone(func() {
			metrics.Read(runnable)
			if runnable[0].Value.Uint64() == 0 {
				more, failures = work(), 0
			}
		})
		if failures > stillTries/3 {
			time.Sleep(time.Millisecond)
		}
	}
	return !more
}
