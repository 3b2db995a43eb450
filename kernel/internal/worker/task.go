package worker

import (
	"context"
	"runtime/pprof"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/bvtlab/bvtlab/internal/progress"
	"github.com/bvtlab/bvtlab/kernel/display"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// A task is a cell, or other work that may run the user's code. It owns the
// goroutine that it starts on and all that descend from it.
type task struct {
	*control.Task
	ctx    context.Context
	cancel context.CancelFunc
	// stopping is closed at the phase stoppingAll, and over when deferred calls have had their time.
	stopping, over chan struct{}
	// first is the goroutine that the task starts on, from when that is adopted until it leaves.
	first atomic.Uintptr
	// label is the value of the profiler label that marks the task's goroutines, and labelled carries it.
	label    string
	labelled context.Context
	// labels is what profilerLabels returns for labelled, once the first goroutine is adopted.
	labels atomic.Pointer[byte]
	// lastEnded is when a stop test last ended a goroutine.
	lastEnded atomic.Pointer[time.Time]
	phase     atomic.Int32
	phaseEnds atomic.Pointer[time.Time]
	profile   cpuProfile
	// cellsLoaded counts the cells that had begun when it stopped. flagsMu guards it.
	cellsLoaded int

	mu     sync.Mutex
	result control.Result
	ended  bool
}

// latest is the task that runs, or ran last.
var latest atomic.Pointer[task]

func newTask(request *control.Task) *task {
	t := &task{Task: request, label: strconv.Itoa(request.ID), result: control.Result{Task: request.ID}}
	t.ctx, t.cancel = context.WithCancel(progress.With(keepingTask{context.Background()},
		func(label string, total int) progress.Bar { return display.Progress(label, total) }))
	t.stopping, t.over = make(chan struct{}), make(chan struct{})
	t.labelled = pprof.WithLabels(context.Background(), pprof.Labels(control.TaskLabel, t.label))
	return t
}

func start(request *control.Task) {
	t := newTask(request)
	latest.Store(t)
	updateFlags() // an interrupt that came too late has left them up
	reopenStandardFiles()
	stdin.open(t)
	go t.awaitInterrupt()
	go func() {
		t.adopt()
		defer t.first.Store(0)
		defer func() {
			value := recover()
			hooks.EndLocks(value != nil)
			if value != nil {
				t.fail(panicFailure(value))
				disown()
				abandoned := t.hasGoroutines()
				t.update(func(r *control.Result) { r.Abandoned = abandoned })
			}
			if t.phase.Load() == running {
				t.end()
			}
		}()
		t.run()
		if t.StopAtEnd {
			failFromAnywhere(nil)
		}
	}()
}

func (t *task) run() {
	if t.Place != nil {
		if err := enter(t.Place); err != nil {
			t.fail(&control.Failure{Kind: control.Error, Message: err.Error()})
			return
		}
	}
	switch {
	case t.Library != nil:
		entry, err := load.Open(*t.Library)
		if err != nil {
			t.fail(&control.Failure{Kind: control.LoadError, Message: err.Error()})
			return
		}
		t.update(func(r *control.Result) { r.Loaded = true })
		if entry != nil && t.Profile {
			if err := t.profile.start(); err != nil {
				t.fail(&control.Failure{Kind: control.Error, Message: err.Error()})
				return
			}
		}
		if entry != nil {
			began, used := time.Now(), cpuTime()
			entry()
			t.update(func(r *control.Result) { r.Wall, r.CPU = time.Since(began), cpuTime()-used })
		}
	case t.Comm != nil && relay.Receive != nil:
		relay.Receive(*t.Comm)
	case t.Describe != nil:
		values := describe(t.ctx, t.Describe)
		t.update(func(r *control.Result) { r.Values = values })
	}
}

// update changes the result, unless it has been sent, and reports whether it did.
func (t *task) update(change func(*control.Result)) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ended {
		change(&t.result)
	}
	return !t.ended
}

func (t *task) hasEnded() bool { return !t.update(func(*control.Result) {}) }

// fail records the task's first failure, and reports whether the task is on.
func (t *task) fail(f *control.Failure) bool {
	return t.update(func(r *control.Result) {
		if r.Failure == nil {
			r.Failure = f
		}
	})
}

// end sends the result, once.
func (t *task) end() {
	t.mu.Lock()
	first, result := !t.ended, t.result
	t.ended = true
	t.mu.Unlock()
	if first {
		stdin.close(t)
		result.Place, result.Profile = changedPlace(), t.profile.stop()
		send(control.Event{Result: &result})
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail with these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
