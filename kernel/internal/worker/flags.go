package worker

import (
	"sync"
	"sync/atomic"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/interrupts"
)

// Each loaded cell has a flag, which its stop tests read. Code runs at full speed while its flag is down.
// A stopped task's goroutines never run the code of later cells, so only the earlier flags are up for them.

var (
	flagsMu sync.Mutex
	flags   []*uint32
	// pause, while it is set, holds all notebook code at its next test until it is closed.
	pause atomic.Pointer[chan struct{}]
)

// addFlag registers the flag of a cell that begins.
func addFlag(flag *uint32, t *task) {
	changeFlags(func() {
		flags = append(flags, flag)
		interrupts.Watch(flag)
	})
	if t.phase.Load() != running {
		t.setStopped(true)
	}
}

// updateFlags raises the flags that are needed, and lowers the rest.
func updateFlags() { changeFlags(func() {}) }

// changeFlags makes a change under flagsMu, and updates the flags.
func changeFlags(change func()) {
	flagsMu.Lock()
	defer flagsMu.Unlock()
	change()
	needed := 0
	for _, t := range stoppedTasks() {
		needed = max(needed, t.cellsLoaded)
	}
	if t := latest.Load(); pause.Load() != nil || t != nil && t.isOverdue() {
		needed = len(flags)
	}
	for i, flag := range flags {
		var up uint32
		if i < needed {
			up = 1
		}
		atomic.StoreUint32(flag, up)
	}
}

func pauseNotebookCode() (resume func()) {
	set := func(gate *chan struct{}) { changeFlags(func() { pause.Store(gate) }) }
	gate := make(chan struct{})
	set(&gate)
	return func() {
		set(nil)
		close(gate)
	}
}
