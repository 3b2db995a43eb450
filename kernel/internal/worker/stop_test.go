package worker

import (
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// survives reports whether a goroutine of a task in some phase gets past a stop test.
func survives(phase int32, first bool, test func()) bool {
	t := newTask(&control.Task{ID: 1})
	t.phase.Store(phase)
	t.setStopped(true)
	defer t.setStopped(false)
	result := make(chan bool)
	try := func() {
		passed := false
		defer func() { result <- passed }()
		test()
		passed = true
	}
	go func() {
		t.adopt()
		if first {
			try()
		} else {
			go try()
		}
	}()
	return <-result
}

func TestEachStopTestActsInItsPhase(t *testing.T) {
	installHooks()
	for _, c := range []struct {
		name          string
		test          func()
		first, others int32
	}{
		{"StopInLoop", hooks.StopInLoop, stoppingFirst, stoppingOthers},
		{"StopAfterWait", hooks.StopAfterWait, stoppingFirst, stoppingOthers},
		{"StopLateInLoop", hooks.StopLateInLoop, stoppingAll, stoppingAll},
		{"StopLate", hooks.StopLate, stoppingAll, stoppingAll},
	} {
		for phase := stoppingFirst; phase <= stoppingAll; phase++ {
			first, other := survives(phase, true, c.test), survives(phase, false, c.test)
			if first != (phase < c.first) || other != (phase < c.others) {
				t.Errorf("%s in phase %d: the first goroutine survives: %v, another: %v", c.name, phase, first, other)
			}
		}
	}
}

func TestOnlyCellsBeforeAStoppedTaskPayForIt(t *testing.T) {
	var earlier, later uint32
	stopping := &task{}
	addFlag(&earlier, stopping)
	stopping.setStopped(true)
	addFlag(&later, &task{})
	pauseNotebookCode()()
	if earlier == 0 || later != 0 {
		t.Errorf("while it stops, the flags are %d and %d", earlier, later)
	}
	stopping.setStopped(false)
	if earlier != 0 {
		t.Error("the flag stays up after it has gone")
	}
}

func TestASlotSaysItsNoteOnce(t *testing.T) {
	installHooks()
	var notes []string
	hooks.Warn = func(note string) { notes = append(notes, note) }
	var s hooks.Slot
	call := func() int { return hooks.Newest(&s, func() int { return 1 })() }
	empty := call()
	s.Fill(func() int { return 2 }, "")
	filled := call()
	s.Fill(nil, "stale")
	if kept := call() + call(); empty != 1 || filled != 2 || kept != 4 || len(notes) != 1 {
		t.Errorf("got %d, %d and %d, with the notes %q", empty, filled, kept, notes)
	}
}
