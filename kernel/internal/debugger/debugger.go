// Package debugger answers Jupyter's debug requests, which are those of the Debug
// Adapter Protocol and a few more, by attaching Delve to the worker.
//
// One goroutine owns all state. While the worker runs, it waits for Delve or for
// a job, and a job that needs the worker halts it for as long as it takes. The
// worker is halted, then, for many reasons that the client never hears of. Only
// a stop is shown: a halt at a breakpoint, after a step, or on request.
package debugger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
	"github.com/bvtlab/bvtlab/kernel/session"
)

// A Debugger serves one notebook. It is its session's Tracer.
type Debugger struct {
	publish func(event any)
	jobs    chan func()
	life    context.Context
	end     context.CancelFunc
	ended   chan struct{}

	started     bool
	sequence    int
	sources     sources
	breakpoints map[string][]int // lines by path
	stopOnPanic bool
	notebook    session.Trace // as of the latest cell
	running     bool          // a cell's code
	target      *target       // nil unless attached
}

// New returns a debugger that is switched off. It hands its events to publish.
func New(publish func(event any)) *Debugger {
	d := &Debugger{
		publish: publish, jobs: make(chan func()), ended: make(chan struct{}),
		sources:     sources{texts: map[string]string{}, paths: map[string]string{}},
		breakpoints: map[string][]int{},
	}
	d.life, d.end = context.WithCancel(context.Background())
	go d.serve()
	return d
}

func (d *Debugger) serve() {
	defer close(d.ended)
	for {
		var halts <-chan haltReport
		if d.target != nil {
			halts = d.target.keepRunning()
		}
		select {
		case job := <-d.jobs:
			job()
		case report := <-halts:
			d.halted(report)
		case <-d.life.Done():
			d.detach()
			return
		}
	}
}

// do waits until the debugger's goroutine has done a job, or ctx ends before it starts.
func (d *Debugger) do(ctx context.Context, job func() error) error {
	done := make(chan error)
	select {
	case d.jobs <- func() { done <- job() }:
		return <-done
	case <-ctx.Done():
		return ctx.Err()
	case <-d.ended:
		return errors.New("the kernel is shutting down")
	}
}

// Close lets the worker go.
func (d *Debugger) Close() {
	d.end()
	<-d.ended
}

// BeforeRun implements session.Tracer.
func (d *Debugger) BeforeRun(ctx context.Context, notebook session.Trace, progress func(string)) error {
	return d.do(ctx, func() error {
		d.follow(notebook)
		d.running = true
		if d.target != nil {
			d.target.released = false
		}
		return d.attach(ctx, progress)
	})
}

// AfterCell implements session.Tracer.
func (d *Debugger) AfterCell(ctx context.Context, notebook session.Trace) {
	_ = d.do(ctx, func() error { // fails only when the kernel is ending
		d.follow(notebook)
		d.running = false
		return nil
	})
}

func (d *Debugger) follow(notebook session.Trace) {
	if notebook.Worker != d.notebook.Worker {
		d.detach()
	}
	d.notebook = notebook
	for name, text := range notebook.Cells {
		if d.sources.paths[name] == "" {
			d.sources.paths[name] = d.sources.add(text)
		}
	}
}

// Release lets the worker run, and passes over breakpoints until the next cell,
// so that an interrupt can take effect.
func (d *Debugger) Release() {
	_ = d.do(d.life, func() error { // fails only when there is nothing left to release
		if d.target != nil {
			d.target.released = true
			d.resume(delve.Continue)
		}
		return nil
	})
}

// attach does nothing while the debugger is off, or there is no worker.
func (d *Debugger) attach(ctx context.Context, progress func(string)) error {
	if !d.started || d.target != nil || d.notebook.Worker == 0 {
		return nil
	}
	client, err := delve.Attach(ctx, d.notebook.Worker, progress)
	if err != nil {
		return err
	}
	d.target = &target{Client: client, command: delve.Continue}
	if err := d.setBreakpoints(); err != nil {
		d.detach()
		return err
	}
	return nil
}

func (d *Debugger) detach() {
	_ = d.whileHalted(func() error { // fails only when already detached
		d.forgetTarget()
		return nil
	})
}

func (d *Debugger) forgetTarget() {
	d.resume(delve.Continue)
	d.target.Detach()
	d.target = nil
}

// An object is part of a message.
type object = map[string]any

func (d *Debugger) next() int {
	d.sequence++
	return d.sequence
}

func (d *Debugger) emit(event string, body object) {
	d.publish(object{"type": "event", "seq": d.next(), "event": event, "body": body})
}

// Answer returns the content of the debug_reply to a debug_request.
func (d *Debugger) Answer(content json.RawMessage) map[string]any {
	var request struct {
		Seq       int
		Command   string
		Arguments arguments
	}
	reply := object{"type": "response", "seq": 0, "body": object{}}
	err := json.Unmarshal(content, &request)
	if err == nil {
		err = d.do(d.life, func() error {
			reply["seq"] = d.next()
			command, known := commands[request.Command]
			if !known {
				return fmt.Errorf("the debugger has no command %q", request.Command)
			}
			body, err := command(d, request.Arguments)
			if body != nil {
				reply["body"] = body
			}
			return err
		})
	}
	reply["request_seq"], reply["command"], reply["success"] = request.Seq, request.Command, err == nil
	if err != nil {
		reply["message"] = usersNames(err.Error())
	}
	return reply
}
