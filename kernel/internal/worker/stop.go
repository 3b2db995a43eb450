package worker

import (
	"bytes"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// Go cannot stop a goroutine from outside, so notebook code tests a flag and
// stops itself. Code that sees its flag up asks whose goroutine it is on.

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

// stopped lists the stopped tasks that still have goroutines.
var stopped atomic.Pointer[[]*task]

// stoppedTasks returns a list that an append copies.
func stoppedTasks() []*task {
	if list := stopped.Load(); list != nil {
		return slices.Clip(*list)
	}
	return nil
}

func goroutineID() uint64 {
	var header [40]byte // "goroutine 7 [running]:"
	id, _ := strconv.ParseUint(string(bytes.Fields(header[:runtime.Stack(header[:], false)])[1]), 10, 64)
	return id
}

// stoppedOwner returns the calling goroutine's task if that has stopped, and
// whether the goroutine has been ended and is running its deferred calls.
func stoppedOwner() (t *task, leaving bool) {
	if list := stoppedTasks(); len(list) > 0 {
		label := ownTaskLabel()
		for _, t := range list {
			if t.label == label {
				return t, isEnded()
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
	return t != nil && t.hasEnded()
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
		pprof.SetGoroutineLabels(pprof.WithLabels(t.labelled, pprof.Labels(endedLabel, "true")))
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
			if t.hasEnded() {
				t.narrowFlags(t.stacks())
			}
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
	t.narrowFlags(t.stacks())
	t.end()
}

func (t *task) setStopped(is bool) {
	flagsMu.Lock()
	defer flagsMu.Unlock()
	list := slices.DeleteFunc(slices.Clone(stoppedTasks()), func(other *task) bool { return other == t })
	if is {
		list, t.cellsLoaded, t.flagsNeeded = append(list, t), len(flags), slices.Clip(flags)
	}
	stopped.Store(&list)
	updateFlags()
}

func (t *task) hasGoroutines() bool {
	return t.labels.Load() == nil || t.first.Load() != 0 || t.stacks() != ""
}

// stacks returns the part of the goroutine profile that has the task's label.
func (t *task) stacks() string {
	var profile, own strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a buffer cannot fail
	for stack := range strings.SplitAfterSeq(profile.String(), "\n\n") {
		if strings.Contains(stack, strconv.Quote(control.TaskLabel)+":"+strconv.Quote(t.label)) {
			own.WriteString(stack)
		}
	}
	return own.String()
}
