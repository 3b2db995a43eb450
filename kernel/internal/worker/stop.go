package worker

import (
	"bytes"
	"context"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// Go cannot stop a goroutine from outside, so notebook code tests a flag and
// stops itself. Each loaded cell has a flag. While a stopped task has goroutines
// left, the flags of all cells loaded before it stopped are up, and code that
// sees one asks whose goroutine it is on. Later cells run at full speed.

// The phases of a task.
const (
	running int32 = iota
	// stoppingFirst gives the other goroutines time to act on the context.
	stoppingFirst
	stoppingAll
)

// grace is how long each phase of stopping waits for goroutines to end.
const grace = 120 * time.Millisecond

// A goroutine inherits the profiler labels of the one that starts it, so the
// pointer to them tells which task it belongs to. The runtime keeps this function
// for such use (go.dev/issue/67401).
//
//go:linkname profilerLabels runtime/pprof.runtime_getProfLabel
func profilerLabels() unsafe.Pointer

const labelKey = control.TaskLabel

var (
	tasksByLabels sync.Map
	// stopped lists the stopped tasks that still have goroutines.
	stopped atomic.Pointer[[]*task]

	flagsMu sync.Mutex
	flags   []*uint32
)

// adopt makes the calling goroutine the task's first.
func (t *task) adopt() {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels(labelKey, t.label())))
	t.first.Store(goroutineID())
	t.labels.Store((*byte)(profilerLabels()))
	tasksByLabels.Store(profilerLabels(), t)
}

// disown takes the calling goroutine from its task.
func disown() { pprof.SetGoroutineLabels(context.Background()) }

// owner returns the task of the calling goroutine, or nil.
func owner() *task {
	t, _ := tasksByLabels.Load(profilerLabels())
	owner, _ := t.(*task)
	return owner
}

func goroutineID() uint64 {
	var header [40]byte // "goroutine 7 [running]:"
	id, _ := strconv.ParseUint(string(bytes.Fields(header[:runtime.Stack(header[:], false)])[1]), 10, 64)
	return id
}

// watch registers the flag of a cell that begins.
func watch(flag *uint32) {
	flagsMu.Lock()
	defer flagsMu.Unlock()
	flags = append(flags, flag)
	if t := owner(); t != nil && t.phase.Load() != running {
		atomic.StoreUint32(flag, 1)
	}
}

// obey ends the calling goroutine if its task is stopping. Only with looping can
// that be another goroutine than the first.
func obey(looping bool) {
	list := stopped.Load()
	if list == nil {
		return
	}
	labels := (*byte)(profilerLabels())
	for _, t := range *list {
		if t.labels.Load() == labels && (looping && t.phase.Load() == stoppingAll || goroutineID() == t.first.Load()) {
			disown() // so that its deferred calls run to their end
			runtime.Goexit()
		}
	}
}

// abort stops a running task, and ends it with a failure, which may be nil.
func (t *task) abort(f *control.Failure) {
	if !t.fail(f) || !t.phase.CompareAndSwap(running, stoppingFirst) {
		return
	}
	t.setStopped(true)
	t.cancel()
	stdin.close(t)
	gone := make(chan struct{})
	go func() {
		disown()
		for pause := time.Millisecond; ; pause = min(2*pause, 5*time.Second) {
			if time.Sleep(pause); !t.hasGoroutines() {
				break
			}
		}
		t.setStopped(false)
		close(gone)
	}()
	for _, phase := range []int32{stoppingFirst, stoppingAll} {
		t.phase.Store(phase)
		select {
		case <-gone:
		case <-time.After(grace):
		}
	}
	t.end()
}

func (t *task) setStopped(is bool) {
	flagsMu.Lock()
	defer flagsMu.Unlock()
	var list []*task
	if old := stopped.Load(); old != nil {
		list = slices.DeleteFunc(slices.Clone(*old), func(other *task) bool { return other == t })
	}
	if is {
		list = append(list, t)
	}
	stopped.Store(&list)
	if is || len(list) == 0 {
		for _, flag := range flags {
			atomic.StoreUint32(flag, uint32(len(list)))
		}
	}
}

func (t *task) hasGoroutines() bool {
	if t.labels.Load() == nil {
		return true // the first is yet to start
	}
	var profile bytes.Buffer
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a buffer cannot fail
	return bytes.Contains(profile.Bytes(), []byte(strconv.Quote(labelKey)+":"+strconv.Quote(t.label())))
}
