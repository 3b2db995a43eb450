package column

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// spanRows is enough rows to be worth a goroutine.
const spanRows = 1 << 16

// InParallel calls job for each i from 0 to jobs-1, on all the cores. Jobs run
// no code of a user's, and are over too soon to need a context.
func InParallel(jobs int, job func(i int)) {
	if jobs == 1 {
		job(0)
		return
	}
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(jobs); i = next.Add(1) - 1 {
			job(int(i))
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), jobs) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

// InSpans calls job for spans of rows that together cover 0 to n.
func InSpans(n int, job func(from, to int)) {
	InParallel((n+spanRows-1)/spanRows, func(span int) { job(span*spanRows, min(n, (span+1)*spanRows)) })
}
