package worker

import (
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// Go cannot stop a goroutine from outside, so notebook code tests a flag and
// stops itself. Code that sees its flag up asks whose goroutine it is on.

// The phases of a task.
const (
	running int32 = iota
	// stoppingFirst ends the first goroutine, and gives the others time to act on the context.
	stoppingFirst
	// stoppingOthers ends the others too, where they hold no lock.
	stoppingOthers
	// stoppingAll ends any goroutine at any test.
	stoppingAll
)

// graces holds how long each phase waits for the goroutines to end.
var graces = [...]time.Duration{
	stoppingFirst: 120 * time.Millisecond, stoppingOthers: 80 * time.Millisecond, stoppingAll: 80 * time.Millisecond,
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

// stoppedOwner returns the calling goroutine's task if that has stopped, and
// whether the goroutine has been ended and is running its deferred calls.
func stoppedOwner() (t *task, leaving bool) {
	list := stoppedTasks()
	// Stored code of earlier cells comes here at each test for as long as a stopped task lingers, so it must be quick.
	if t := latest.Load(); len(list) == 0 || t != nil && t.ownsCaller() && t.phase.Load() == running {
		return nil, false
	}
	label := ownTaskLabel()
	for _, t := range list {
		if t.label == label {
			return t, isEnded()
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

// A stopTest says in which phase it ends a task's first goroutine, and in which the others.
type stopTest struct {
	first, others int32
	// inLoop says that it also ends deferred calls, once they have had their time.
	inLoop bool
}

var (
	loopStop     = stopTest{stoppingFirst, stoppingOthers, true}
	lateLoopStop = stopTest{stoppingAll, stoppingAll, true}
	waitStop     = stopTest{stoppingFirst, stoppingOthers, false}
	lateStop     = stopTest{stoppingAll, stoppingAll, false}
	inputStop    = stopTest{stoppingFirst, stoppingFirst, false}
)

// applies reports whether the test would end the calling goroutine.
func (s stopTest) applies() bool {
	t, leaving := stoppedOwner()
	switch {
	case t == nil:
		return false
	case leaving:
		return s.inLoop && t.graceLeft() < 0
	}
	phase := t.phase.Load()
	if hooks.Goroutine() == t.first.Load() {
		return phase >= s.first
	}
	return phase >= s.others && (phase != stoppingOthers || !hooks.HoldsLock())
}

func (s stopTest) obey() {
	if gate := pause.Load(); gate != nil {
		<-*gate
	}
	if s.applies() {
		quit()
	}
	if t := latest.Load(); t != nil && t.isOverdue() {
		runtime.Gosched()
	}
}

func quit() {
	if t := owner(); t != nil && !isEnded() {
		t.lastEnded.Store(new(time.Now()))
		pprof.SetGoroutineLabels(pprof.WithLabels(t.labelled, pprof.Labels(endedLabel, "true")))
	}
	runtime.Goexit()
}

// startAfresh makes a goroutine that a deferred call has started an ordinary one of its task, which tests
// can end. After the task it ends at once, or a goroutine that starts itself again would never be gone.
func startAfresh() {
	t, leaving := stoppedOwner()
	if leaving && t.hasEnded() {
		runtime.Goexit()
	} else if leaving {
		pprof.SetGoroutineLabels(t.labelled)
	}
}

// graceLeft is how much longer the deferred calls of the task's ended goroutines may loop.
func (t *task) graceLeft() time.Duration {
	if ended := t.lastEnded.Load(); ended != nil {
		return deferredGrace - time.Since(*ended)
	}
	return 0
}

// abort stops a running task, and ends it with a failure, which may be nil.
func (t *task) abort(f *control.Failure) {
	if !t.fail(f) || !t.phase.CompareAndSwap(running, stoppingFirst) {
		return
	}
	t.setStopped(true)
	pprof.SetGoroutineLabels(t.labelled) // for the goroutines that context.AfterFunc starts
	t.cancel()
	disown()
	stdin.close(t)
	gone := make(chan struct{})
	go func() {
		for wait := time.Millisecond; t.hasGoroutines(); wait = min(2*wait, 5*time.Second) {
			time.Sleep(wait)
		}
		t.setStopped(false)
		close(gone)
	}()
	await := func(limit time.Duration) {
		t.phaseEnds.Store(new(time.Now().Add(limit)))
		select {
		case <-gone:
		case <-time.After(limit):
		}
	}
	for phase := stoppingFirst; phase <= stoppingAll; phase++ {
		t.phase.Store(phase)
		if phase == stoppingAll {
			close(t.stopping)
		}
		await(graces[phase])
	}
	await(t.graceLeft())
	close(t.over)
	// A goroutine whose panic has brought us here is not counted, and has deferred calls to come.
	t.update(func(r *control.Result) { r.Abandoned, r.Stopped = true, true })
	t.end()
	updateFlags() // which were all up while the task was overdue
}

func (t *task) setStopped(is bool) {
	changeFlags(func() {
		list := slices.DeleteFunc(slices.Clone(stoppedTasks()), func(other *task) bool { return other == t })
		if is {
			list, t.cellsLoaded = append(list, t), len(flags)
		}
		stopped.Store(&list)
	})
}

func (t *task) hasGoroutines() bool {
	if t.labels.Load() == nil || t.first.Load() != 0 {
		return true
	}
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a buffer cannot fail
	return strings.Contains(profile.String(), strconv.Quote(control.TaskLabel)+":"+strconv.Quote(t.label))
}
