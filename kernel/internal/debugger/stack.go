package debugger

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
)

// framesPerGoroutine lets one number stand for a frame of a goroutine.
const framesPerGoroutine = 1000

func scopeOf(frameID int) delve.Scope {
	return delve.Scope{GoroutineID: frameID / framesPerGoroutine, Frame: frameID % framesPerGoroutine}
}

func (d *Debugger) isUsers(f delve.Frame) bool { return d.sources.pathOf(f.File) != "" }

var errRunning = errors.New("the notebook is not stopped")

func (d *Debugger) stopped() bool { return d.target != nil && d.target.stop != nil }

// stackTrace lists the user's own calls.
func (d *Debugger) stackTrace(args arguments) (object, error) {
	shown := []object{}
	if !d.stopped() {
		return object{"stackFrames": shown}, errRunning
	}
	stack, err := d.target.Stack(args.ThreadID)
	for i, f := range stack {
		if d.isUsers(f) {
			shown = append(shown, object{
				"id":     args.ThreadID*framesPerGoroutine + i,
				"name":   frameName(f),
				"source": object{"name": filepath.Base(f.File), "path": d.sources.pathOf(f.File)},
				"line":   f.Line, "column": 1,
			})
		}
	}
	return object{"stackFrames": shown, "totalFrames": len(shown)}, err
}

// usersGoroutines returns those that are within the user's code, the newest first.
func (d *Debugger) usersGoroutines() ([]int, error) {
	ids, err := d.target.Goroutines()
	slices.Sort(ids)
	slices.Reverse(ids)
	return slices.DeleteFunc(ids, func(id int) bool {
		stack, _ := d.target.Stack(id) // a stack that cannot be read shows nothing
		return !slices.ContainsFunc(stack, d.isUsers)
	}), err
}

func (d *Debugger) threads(arguments) (object, error) {
	threads := []object{}
	if !d.stopped() {
		return object{"threads": threads}, nil
	}
	ids, err := d.usersGoroutines()
	for _, id := range ids {
		threads = append(threads, object{"id": id, "name": fmt.Sprint("goroutine ", id)})
	}
	return object{"threads": threads}, err
}

func (d *Debugger) pause(arguments) (object, error) {
	return nil, d.whileHalted(func() error {
		ids, err := d.usersGoroutines()
		if len(ids) > 0 && !d.stopped() {
			d.stopAt(stop{ids[0], "pause"})
		}
		return err
	})
}

// A step is one that the client asked for. It takes Delve several where it
// passes through generated code, the worker or a library.
type step struct {
	command   delve.Command
	goroutine int
	from      delve.Frame // the innermost of the user's
}

// resumer returns the command that ends a stop in a given way.
func resumer(command delve.Command) func(*Debugger, arguments) (object, error) {
	return func(d *Debugger, _ arguments) (object, error) {
		if !d.stopped() {
			return nil, errRunning
		}
		t := d.target
		stack, err := t.Stack(t.stop.goroutine)
		innermost := slices.IndexFunc(stack, d.isUsers)
		if command == delve.Continue || innermost < 0 {
			d.resume(delve.Continue)
			if len(t.waiting) > 0 {
				d.stopAt(t.waiting...)
			}
			return object{"allThreadsContinued": true}, err
		}
		t.step = &step{command, t.stop.goroutine, stack[innermost]}
		d.resume(d.nextMove(stack))
		return nil, err
	}
}

// goOnStepping stops if the step has reached another of the user's lines.
func (d *Debugger) goOnStepping(failure error) {
	t := d.target
	stack, err := t.Stack(t.step.goroutine)
	switch {
	case err != nil || !slices.ContainsFunc(stack, d.isUsers):
		t.step = nil // the cell, or the goroutine, has ended
	case failure != nil || d.isUsers(stack[0]) && t.step.endsAt(stack[0]):
		d.stopAt(stop{t.step.goroutine, "step"})
	default:
		t.command = d.nextMove(stack)
	}
}

func (s step) endsAt(f delve.Frame) bool {
	// Offsets are negative, so a caller's is the greater.
	switch {
	case f.FrameOffset > s.from.FrameOffset:
		return true
	case f.FrameOffset < s.from.FrameOffset:
		return s.command != delve.StepOut // the body of a loop over a function is a deeper call too
	}
	return s.command != delve.StepOut && (f.Line != s.from.Line || f.File != s.from.File)
}

// nextMove returns the command that takes a step further.
func (d *Debugger) nextMove(stack []delve.Frame) delve.Command {
	s, top := d.target.step, stack[0]
	switch {
	case d.isUsers(top):
		return s.command
	case !isGenerated(top):
		return delve.StepOut
	case s.command == delve.Step:
		return delve.Step // generated code may lead on to the user's
	case s.command == delve.Next && top.FrameOffset == s.from.FrameOffset:
		return delve.Step // after a redefinition, a stored function starts by calling its new body
	}
	return delve.Next
}
