package worker

import (
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/interrupts"
)

// An interrupt raises the flags at once, but a goroutine has to see the task through its
// phases. Notebook code gives way whenever that one is late, however many are busy.

// A task polls for its interrupt: a goroutine that a timer wakes tends to run next, even among busy library calls.
const interruptPoll = 5 * time.Millisecond

func (t *task) awaitInterrupt() {
	for ; !t.hasEnded(); time.Sleep(interruptPoll) {
		if t.isInterrupted() {
			t.abort(&control.Failure{Kind: control.Interrupted})
			return
		}
	}
}

func (t *task) isInterrupted() bool { return interrupts.Last() == t.ID }

// isOverdue reports whether the task is to stop, and its next phase should have begun.
func (t *task) isOverdue() bool {
	if !t.isInterrupted() && t.phase.Load() == running {
		return false
	}
	due := t.phaseEnds.Load()
	return (due == nil || time.Now().After(*due)) && !t.hasEnded()
}
