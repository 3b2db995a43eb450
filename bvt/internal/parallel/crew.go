package parallel

import (
	"context"
	"runtime"
	"sync/atomic"
)

// A Crew shares out jobs that take microseconds, which is less than it takes to wake a
// goroutine. So its members never sleep until they are dismissed. One goroutine gives the
// orders, and works too. The jobs must not panic.
type Crew struct {
	size      int
	order     atomic.Pointer[order]
	dismissed atomic.Bool
}

type order struct {
	job        func(i int)
	jobs       int64
	next, done atomic.Int64
}

// NewCrew starts a crew of at most size: only the caller, if other work fills the cores.
func NewCrew(ctx context.Context, size int) *Crew {
	c := &Crew{size: max(min(size, runtime.GOMAXPROCS(0)), 1)}
	if ctx.Value(busyKey{}) != nil {
		c.size = 1
	}
	c.order.Store(new(order))
	for range c.size - 1 {
		go func() {
			for !c.dismissed.Load() {
				c.order.Load().work()
				runtime.Gosched()
			}
		}()
	}
	return c
}

// Size returns the number of members. No result may depend on it.
func (c *Crew) Size() int { return c.size }

// Dismiss ends the crew's goroutines.
func (c *Crew) Dismiss() { c.dismissed.Store(true) }

// Do calls job for each i from 0 to jobs-1, and returns when all are done.
func (c *Crew) Do(jobs int, job func(i int)) {
	o := &order{job: job, jobs: int64(jobs)}
	c.order.Store(o)
	o.work()
	for o.done.Load() < o.jobs {
		runtime.Gosched()
	}
}

// Spans cuts 0..n into parts even spans, and calls job for each as Do does.
func (c *Crew) Spans(n, parts int, job func(part, from, to int)) {
	c.Do(parts, func(part int) { job(part, part*n/parts, (part+1)*n/parts) })
}

func (o *order) work() {
	for o.next.Load() < o.jobs {
		if i := o.next.Add(1) - 1; i < o.jobs {
			o.job(int(i))
			o.done.Add(1)
		}
	}
}
