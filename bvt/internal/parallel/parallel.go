// Package parallel spreads numbered jobs over the cores. The caller decides how
// work is cut into jobs, from its size alone, so results never depend on the
// number of cores.
//
// Jobs may run a user's code. A panic in it, or a runtime.Goexit, which is how
// a notebook interrupts it, ends the work with an error.
package parallel

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/bvtlab/bvtlab/internal/panicked"
	"github.com/bvtlab/bvtlab/internal/progress"
)

// ErrStopped reports a job whose goroutine exited before the job returned.
var ErrStopped = errors.New("a function was stopped before it returned")

// busyKey marks a context whose outer work already occupies every core.
type busyKey struct{}

// Run calls job for each i from 0 to jobs-1, and returns once none is running.
// The first failure cancels the rest; the error is that of the lowest job that
// failed by itself. Work nested in a job reports no progress.
func Run(ctx context.Context, jobs int, job func(ctx context.Context, i int) error) error {
	if ctx.Value(busyKey{}) != nil {
		return runInTurn(ctx, jobs, job)
	}
	inner, cancel := context.WithCancel(progress.With(ctx, nil))
	defer cancel()
	cores := runtime.GOMAXPROCS(0)
	if jobs >= cores {
		inner = context.WithValue(inner, busyKey{}, true)
	}
	q := &queue{jobs: jobs, job: job, cancel: cancel, failed: jobs}
	var running sync.WaitGroup
	for range min(cores, jobs) {
		running.Add(1)
		go func() {
			defer running.Done()
			q.work(inner)
		}()
	}
	running.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	return q.failure
}

func runInTurn(ctx context.Context, jobs int, job func(ctx context.Context, i int) error) error {
	for i := range jobs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := panicked.Guard(func() error { return job(ctx, i) }); err != nil {
			return err
		}
	}
	return nil
}

// A queue hands out the jobs of one Run.
type queue struct {
	jobs   int
	job    func(ctx context.Context, i int) error
	cancel context.CancelFunc
	next   atomic.Int64

	mu      sync.Mutex
	failure error
	failed  int // the job that failure came from
}

// work does jobs until none is left or one fails.
func (q *queue) work(ctx context.Context) {
	var i int
	var err error
	defer func() { q.report(i, err) }()
	for err == nil && ctx.Err() == nil {
		i = int(q.next.Add(1)) - 1
		if i >= q.jobs {
			return
		}
		err = ErrStopped // stands if the job calls Goexit
		err = panicked.Guard(func() error { return q.job(ctx, i) })
	}
}

func (q *queue) report(i int, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	echo := q.failure != nil && errors.Is(err, context.Canceled)
	if err != nil && i < q.failed && !echo {
		q.failure, q.failed = err, i
		q.cancel()
	}
}

// Spans cuts 0..n into parts even spans, and calls job for each as Run does.
// A single span runs on the caller's goroutine.
func Spans(ctx context.Context, n, parts int, job func(ctx context.Context, part, from, to int) error) error {
	if parts == 1 {
		return panicked.Guard(func() error { return job(ctx, 0, 0, n) })
	}
	return Run(ctx, parts, func(ctx context.Context, part int) error {
		return job(ctx, part, part*n/parts, (part+1)*n/parts)
	})
}

// Parts returns into how many spans to cut n items, so that each has at least
// grain of them.
func Parts(n, grain int) int { return min(max(n/grain, 1), 64) }

// Factorise calls f, a factorisation of the given order that cannot be stopped.
// If ctx ends first, it returns at once and leaves f to finish unheeded, so f must
// use no memory that the caller would reuse.
func Factorise(ctx context.Context, order int, f func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if order < 100 { // over in milliseconds
		f()
		return nil
	}
	done := make(chan error, 1)
	go func() {
		done <- panicked.Guard(func() error {
			f()
			return nil
		})
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
