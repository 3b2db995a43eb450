// Package progress lets long work report how far it is to whoever made its
// context, so that bvt can drive a notebook's progress bar without importing
// the kernel.
package progress

import "context"

// A Bar follows one piece of work. Its methods are cheap, and safe to call
// from several goroutines.
type Bar interface {
	// Add records that n more steps are complete.
	Add(n int)
	// Done ends the work, complete or not.
	Done()
}

// A Starter makes the Bar for a piece of work of total steps.
type Starter func(label string, total int) Bar

type key struct{}

// With returns a context whose work reports to start. A nil start silences
// it, which suits work nested in other work.
func With(ctx context.Context, start Starter) context.Context {
	return context.WithValue(ctx, key{}, start)
}

// Start begins a piece of work. If nobody listens, the Bar does nothing.
func Start(ctx context.Context, label string, total int) Bar {
	if start, _ := ctx.Value(key{}).(Starter); start != nil {
		return start(label, total)
	}
	return silent{}
}

type silent struct{}

func (silent) Add(int) {}
func (silent) Done()   {}
