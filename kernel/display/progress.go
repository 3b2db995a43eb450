package display

import (
	"fmt"
	"html"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

const (
	progressDelay    = 500 * time.Millisecond
	progressInterval = 250 * time.Millisecond
)

// A Bar shows how far a piece of work is. Its methods are cheap, and safe to
// call from several goroutines.
type Bar struct {
	label string
	total int
	steps atomic.Int64
	// due is set while a redraw is scheduled. Only Add schedules the next, so
	// a Bar that is dropped without Done goes quiet.
	due atomic.Bool

	mu   sync.Mutex
	view *View
	done bool
}

// Progress returns the bar for work of total steps, or of an unknown number if
// total is 0. It appears once the work has lasted half a second, and disappears
// at [Bar.Done]. Outside a notebook it shows nothing.
func Progress(label string, total int) *Bar {
	b := &Bar{label: label, total: total}
	b.due.Store(true)
	if relay.Send != nil {
		time.AfterFunc(progressDelay, b.redraw)
	}
	return b
}

// Add records that n more steps are complete.
func (b *Bar) Add(n int) {
	b.steps.Add(int64(n))
	if !b.due.Load() && b.due.CompareAndSwap(false, true) {
		time.AfterFunc(progressInterval, b.redraw)
	}
}

// Done removes the bar.
func (b *Bar) Done() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.view != nil && !b.done {
		// The protocol cannot remove one output, only empty it.
		b.view.Update("")
	}
	b.done = true
}

func (b *Bar) redraw() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.done {
		return
	}
	b.due.Store(false)
	steps := b.steps.Load()
	count, attributes := fmt.Sprint(steps), ""
	if b.total > 0 {
		count = fmt.Sprintf("%d of %d", steps, b.total)
		attributes = fmt.Sprintf(` value="%d" max="%d"`, steps, b.total)
	}
	out := Output{Data: object{
		mimePlain: b.label + ": " + count,
		mimeHTML:  fmt.Sprintf("<label>%s <progress%s></progress> %s</label>", html.EscapeString(b.label), attributes, count),
	}}
	if b.view == nil {
		// A client that cannot update a display would keep the bar for ever, so it gets none.
		b.view = Live("")
	}
	b.view.Update(out)
}
