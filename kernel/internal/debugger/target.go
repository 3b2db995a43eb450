package debugger

import (
	"errors"
	"slices"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
)

// The worker's functions at which the debugger halts for reasons of its own.
const (
	// loadedFunction runs between loading a cell and running it. Each cell has its
	// own copy of the functions that it calls, so breakpoints are set again there.
	loadedFunction = "plugin.(*Plugin).Lookup"
	// panicFunction runs on top of a panic that the user's code did not recover.
	panicFunction = "github.com/bvtlab/bvtlab/kernel/internal/worker.panicFailure"
)

// A target is the worker while Delve is attached to it.
type target struct {
	*delve.Client
	// command is what the worker does whenever it is not stopped.
	command delve.Command
	// halts delivers the end of the command that is under way, and is nil while halted.
	halts chan haltReport
	step  *step
	stop  *stop
	// waiting holds the stops of goroutines that reached a breakpoint together with the stopped one.
	waiting  []stop
	released bool

	// These are IDs of Delve's breakpoints.
	atLoad, atPanic int
	atLines         []int
	// expandable holds the values whose parts the client may ask for.
	expandable []func() ([]variable, error)
	// lastListed are the notebook's variables as the client last saw them, without their parts.
	lastListed []variable
}

type haltReport struct {
	delve.Halt
	err error
}

// A stop is a halt that the client knows of.
type stop struct {
	goroutine int
	reason    string
}

// keepRunning resumes a worker that is halted but not stopped.
func (t *target) keepRunning() <-chan haltReport {
	if t.halts != nil || t.stop != nil {
		return t.halts
	}
	halts, command, goroutine := make(chan haltReport, 1), t.command, 0
	if t.step != nil {
		goroutine = t.step.goroutine
	}
	go func() {
		halt, err := t.Run(command, goroutine)
		halts <- haltReport{halt, err}
	}()
	t.halts = halts
	return halts
}

var errDetached = errors.New("the debugger is not attached to a running notebook")

// whileHalted does work that needs the worker to stand still.
func (d *Debugger) whileHalted(work func() error) error {
	for d.target != nil && d.target.halts != nil {
		_ = d.target.Interrupt() // the command may not have begun yet, so it can take several tries
		select {
		case report := <-d.target.halts:
			d.halted(report)
		case <-time.After(20 * time.Millisecond):
		}
	}
	if d.target == nil {
		return errDetached
	}
	return work()
}

// halted decides whether a halt is a stop, and if not, how the worker goes on.
func (d *Debugger) halted(report haltReport) {
	t := d.target
	t.halts = nil
	if report.Exited || report.err != nil && t.command == delve.Continue {
		d.forgetTarget() // the worker has died, which the session will report
		return
	}
	t.command = delve.Continue
	stops, loaded := d.breakpointsHit(report.Threads)
	if loaded && d.setBreakpoints() != nil {
		d.forgetTarget()
		return
	}
	switch {
	case t.released:
		t.step = nil
	case stops != nil:
		d.stopAt(stops...)
	case t.step != nil && !report.NextInProgress:
		d.goOnStepping(report.err)
	}
}

// breakpointsHit returns the stops that the client has asked for, and whether a cell has been loaded.
func (d *Debugger) breakpointsHit(threads []delve.Thread) (stops []stop, loaded bool) {
	t := d.target
	for _, thread := range threads {
		if thread.Breakpoint == nil {
			continue
		}
		switch id := thread.Breakpoint.ID; {
		case id == t.atLoad:
			loaded = true
		case slices.Contains(t.atLines, id):
			stops = append(stops, stop{thread.GoroutineID, "breakpoint"})
		case d.stopOnPanic && (id == t.atPanic || slices.Contains(delve.FatalBreakpoints, id)):
			stops = append(stops, stop{thread.GoroutineID, "exception"})
		}
	}
	return stops, loaded
}

// stopAt shows the first of stops, and keeps the others for when the client continues.
func (d *Debugger) stopAt(stops ...stop) {
	t := d.target
	_ = t.CancelStep() // there may be none
	t.step, t.stop, t.waiting = nil, &stops[0], stops[1:]
	d.emit("stopped", object{"reason": t.stop.reason, "threadId": t.stop.goroutine, "allThreadsStopped": true})
}

// resume ends a stop, if there is one.
func (d *Debugger) resume(command delve.Command) {
	t := d.target
	if t.stop != nil {
		d.emit("continued", object{"threadId": t.stop.goroutine, "allThreadsContinued": true})
		t.command, t.stop, t.expandable = command, nil, nil
	}
}

// setBreakpoints gives a halted worker the client's breakpoints, in all the code that it now has.
func (d *Debugger) setBreakpoints() (err error) {
	t := d.target
	if t.atLoad == 0 {
		t.atLoad, err = t.BreakAtFunction(loadedFunction)
		if err == nil {
			t.atPanic, err = t.BreakAtFunction(panicFunction)
		}
	}
	for _, id := range t.atLines {
		err = errors.Join(err, t.ClearBreakpoint(id))
	}
	t.atLines = nil
	for path, lines := range d.breakpoints {
		for _, file := range d.sources.filesOf(path) {
			for _, line := range lines {
				// It is no fault if no loaded code comes from the line.
				if id, err := t.BreakAtLine(file, line); err == nil {
					t.atLines = append(t.atLines, id)
				}
			}
		}
	}
	return err
}
