package worker

import (
	"context"
	"runtime/pprof"
	"sync"
	"unsafe"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// A goroutine inherits the profiler labels of the one that starts it, so a label tells
// which task it belongs to.

// endedLabel marks a goroutine that a stop test has ended, and that is running its deferred calls.
const endedLabel = "bvtlab.ended"

// The runtime keeps these two for such use (go.dev/issue/67401).
//
//go:linkname profilerLabels runtime/pprof.runtime_getProfLabel
func profilerLabels() unsafe.Pointer

//go:linkname setProfilerLabels runtime/pprof.runtime_setProfLabel
func setProfilerLabels(labels unsafe.Pointer)

var (
	tasksByLabel sync.Map
	// someLabels holds a value of the private type in which package pprof keeps labels.
	someLabels = pprof.WithLabels(context.Background(), pprof.Labels())
)

// goroutineLabels shows the calling goroutine's labels to package pprof, which reads only those of contexts.
type goroutineLabels struct{ context.Context }

func (goroutineLabels) Value(key any) any {
	labels := someLabels.Value(key)
	words(unsafe.Pointer(&labels))[1] = profilerLabels()
	return labels
}

var ownLabels context.Context = goroutineLabels{context.Background()}

// keepingTask is a context whose labels leave any goroutine that takes them with its task.
type keepingTask struct{ context.Context }

func (c keepingTask) Value(key any) any {
	if someLabels.Value(key) == nil {
		return c.Context.Value(key)
	}
	ctx := c.Context
	for _, name := range []string{control.TaskLabel, endedLabel} {
		if value, ok := pprof.Label(ownLabels, name); ok {
			ctx = pprof.WithLabels(ctx, pprof.Labels(name, value))
		}
	}
	return ctx.Value(key)
}

// adopt makes the calling goroutine the task's first.
func (t *task) adopt() {
	tasksByLabel.Store(t.label, t)
	pprof.SetGoroutineLabels(t.labelled)
	t.first.Store(hooks.Goroutine())
	t.labels.Store((*byte)(profilerLabels()))
}

// disown takes the calling goroutine from its task.
func disown() {
	if t := owner(); t != nil {
		t.first.CompareAndSwap(hooks.Goroutine(), 0)
	}
	pprof.SetGoroutineLabels(context.Background())
}

// owner returns the task of the calling goroutine, or nil.
func owner() *task {
	t, _ := tasksByLabel.Load(ownTaskLabel())
	owner, _ := t.(*task)
	return owner
}

// ownTaskLabel returns the label of the calling goroutine's task, or "". A task's first
// goroutine gets it back if a library has replaced its labels.
func ownTaskLabel() string {
	label, ok := pprof.Label(ownLabels, control.TaskLabel)
	if ok {
		return label
	}
	id := hooks.Goroutine()
	for _, t := range append(stoppedTasks(), latest.Load()) {
		if t != nil && t.first.Load() == id {
			pprof.SetGoroutineLabels(t.labelled)
			return t.label
		}
	}
	return ""
}

// ownsCaller is a quick test that the calling goroutine is the task's. It misses one that has set labels of its own.
func (t *task) ownsCaller() bool {
	labels := (*byte)(profilerLabels())
	return labels != nil && labels == t.labels.Load()
}

func isEnded() bool {
	_, ended := pprof.Label(ownLabels, endedLabel)
	return ended
}
