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
	// stoppingFirst ends the first goroutine, and gives the others time to act on the context.
	stoppingFirst
	// stoppingLoops ends the others between two rounds of a loop, where they hold no lock.
	stoppingLoops
	// stoppingAll ends any goroutine at any test.
	stoppingAll
)

// graces holds how long each phase waits for the goroutines to end.
var graces = [...]time.Duration{
	stoppingFirst: 120 * time.Millisecond, stoppingLoops: 80 * time.Millisecond, stoppingAll: 80 * time.Millisecond,
}

// deferredGrace is how long the deferred calls of an ended goroutine may loop.
const deferredGrace = 200 * time.Millisecond

// A goroutine inherits the profiler labels of the one that starts it, so the
// pointer to them tells which task it belongs to. The runtime keeps this function
// for such use (go.dev/issue/67401).
//
//go:linkname profilerLabels runtime/pprof.runtime_getProfLabel
func profilerLabels() unsafe.Pointer

var (
	tasksByLabels sync.Map
	// stopped lists the stopped tasks that still have goroutines.
	stopped atomic.Pointer[[]*task]

	flagsMu sync.Mutex
	flags   []*uint32
	// pause, while it is set, holds all notebook code at its next test until it is closed.
	pause atomic.Pointer[chan struct{}]
)

// adopt makes the calling goroutine the task's first.
func (t *task) adopt() {
	pprof.SetGoroutineLabels(t.labelled)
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

// addFlag registers the flag of a cell that begins.
func addFlag(flag *uint32, t *task) {
	flagsMu.Lock()
	flags = append(flags, flag)
	flagsMu.Unlock()
	if t.phase.Load() != running {
		t.setStopped(true)
	}
}

// updateFlags raises the flags that are needed, and lowers the rest. The caller holds flagsMu.
func updateFlags() {
	raised := 0
	if pause.Load() != nil {
		raised = len(flags)
	} else if list := stopped.Load(); list != nil {
		for _, t := range *list {
			raised = max(raised, t.flagsRaised)
		}
	}
	for i, flag := range flags {
		if i < raised {
			atomic.StoreUint32(flag, 1)
		} else {
			atomic.StoreUint32(flag, 0)
		}
	}
}

func pauseNotebookCode() (resume func()) {
	set := func(gate *chan struct{}) {
		flagsMu.Lock()
		defer flagsMu.Unlock()
		pause.Store(gate)
		updateFlags()
	}
	gate := make(chan struct{})
	set(&gate)
	return func() {
		set(nil)
		close(gate)
	}
}

// stoppedOwner returns the calling goroutine's task if that has stopped, and
// whether the goroutine has been ended and is running its deferred calls.
func stoppedOwner() (t *task, leaving bool) {
	if list := stopped.Load(); list != nil {
		labels := (*byte)(profilerLabels())
		for _, t := range *list {
			if labels != nil && (labels == t.labels.Load() || labels == t.leavingLabels.Load()) {
				return t, labels != t.labels.Load()
			}
		}
	}
	return nil, false
}

func isLeaving() bool {
	_, leaving := stoppedOwner()
	return leaving
}

func isTooLate() bool {
	t, _ := stoppedOwner()
	return t != nil && !t.update(func(*control.Result) {})
}

// mustStop reports whether the calling goroutine's task has reached a phase: one for
// the task's first goroutine, and one for the others.
func mustStop(first, others int32) bool {
	t, leaving := stoppedOwner()
	switch {
	case t == nil:
		return false
	case leaving:
		return others == stoppingLoops && time.Since(*t.lastEnded.Load()) > deferredGrace
	}
	phase := t.phase.Load()
	return phase >= others || phase >= first && goroutineID() == t.first.Load()
}

// obey is a stop test.
func obey(first, others int32) {
	if gate := pause.Load(); gate != nil {
		<-*gate
	}
	if t, _ := stoppedOwner(); t != nil && mustStop(first, others) {
		t.lastEnded.Store(new(time.Now()))
		pprof.SetGoroutineLabels(t.leaving)
		t.leavingLabels.Store((*byte)(profilerLabels()))
		runtime.Goexit()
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
		for wait := time.Millisecond; t.hasGoroutines(); wait = min(2*wait, 5*time.Second) {
			time.Sleep(wait)
		}
		t.setStopped(false)
		close(gone)
	}()
	for phase := stoppingFirst; phase <= stoppingAll; phase++ {
		t.phase.Store(phase)
		select {
		case <-gone:
		case <-time.After(graces[phase]):
		}
	}
	// A goroutine whose panic has brought us here is not counted, and has deferred calls to come.
	t.update(func(r *control.Result) { r.Abandoned = true })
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
		list, t.flagsRaised = append(list, t), len(flags)
	}
	stopped.Store(&list)
	updateFlags()
}

func (t *task) hasGoroutines() bool {
	if t.labels.Load() == nil {
		return true // the first is yet to start
	}
	var profile bytes.Buffer
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a buffer cannot fail
	return bytes.Contains(profile.Bytes(), []byte(strconv.Quote(control.TaskLabel)+":"+strconv.Quote(t.label())))
}
