// Package supervisor starts a worker, carries its output to a Sink in the order
// it was made, and finds out how it died.
package supervisor

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// answerTime is how long a worker may take to answer an interrupt.
const answerTime = 700 * time.Millisecond

// A Sink receives a worker's output, one call at a time.
type Sink interface {
	Stream(name, text string)
	Publish(relay.Message)
	Stray(*control.Failure)
}

// A Prompter asks the user for a line.
type Prompter func(context.Context) (string, error)

// A Process is a running worker.
type Process struct {
	cmd    *exec.Cmd
	output *output

	sending              sync.Mutex
	requests, interrupts *os.File

	// replies carries prompts and results; dead is closed once death is set.
	replies chan control.Event
	dead    chan struct{}
	death   *Death

	tasks int
	// silent says that the last interrupt went unanswered.
	silent bool
}

// A Death is the error of a task whose worker is gone.
type Death struct {
	// Status is as in "signal: killed"; Report is what the Go runtime printed.
	Status, Report string
}

func (d *Death) Error() string { return "the worker died (" + d.Status + ")" }

// Start runs cmd as a worker, in a process group of its own so that signals for
// the kernel miss it. The worker ends that group when the kernel goes away.
func Start(cmd *exec.Cmd, sink Sink) (p *Process, err error) {
	var readers, writers [5]*os.File // standard output, standard error, events, requests, interrupts
	for i := range readers {
		readers[i], writers[i], err = os.Pipe()
		if err != nil {
			break
		}
	}
	if err == nil {
		cmd.Stdout, cmd.Stderr = writers[0], writers[1]
		cmd.ExtraFiles = []*os.File{readers[3], writers[2], readers[4]}
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		err = cmd.Start()
	}
	closeAll(writers[0], writers[1], writers[2], readers[3], readers[4])
	if err != nil {
		closeAll(readers[0], readers[1], readers[2], writers[3], writers[4])
		return nil, err
	}
	p = &Process{
		cmd: cmd, output: newOutput(sink, readers[0], readers[1]), requests: writers[3], interrupts: writers[4],
		replies: make(chan control.Event, 16), dead: make(chan struct{}),
	}
	go p.listen(readers[2])
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // a pipe has nothing to lose
	}
}

// listen handles events until the worker dies.
func (p *Process) listen(events *os.File) {
	for decoder := json.NewDecoder(bufio.NewReaderSize(events, 1<<16)); ; {
		var e control.Event
		if decoder.Decode(&e) != nil {
			break
		}
		p.output.deliver(e)
		if e.Wait {
			p.Send(control.Request{Proceed: true})
		}
		if e.Result != nil || e.Prompt != 0 {
			p.replies <- e
		}
	}
	p.kill()
	_ = p.cmd.Wait() // ProcessState has the rest
	p.death = &Death{Status: p.cmd.ProcessState.String(), Report: p.output.close()}
	closeAll(events, p.requests, p.interrupts)
	close(p.dead)
}

// Send sends a request. If that fails the worker is dead, which Run reports.
func (p *Process) Send(r control.Request) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = json.NewEncoder(p.requests).Encode(r)
}

// Run runs a task, and interrupts it when ctx ends. Its error is a *Death.
func (p *Process) Run(ctx context.Context, task control.Task, prompt Prompter) (control.Result, error) {
	p.tasks++
	task.ID, task.AllowInput = p.tasks, prompt != nil
	p.Send(control.Request{Task: &task})

	var prompts sync.WaitGroup
	defer prompts.Wait()
	promptCtx, endPrompt := context.WithCancel(ctx)
	defer endPrompt()
	var overdue <-chan time.Time
	for interrupted := ctx.Done(); ; {
		select {
		case e := <-p.replies:
			p.silent = false
			if e.Result != nil && e.Result.Task == task.ID {
				return *e.Result, nil
			}
			if e.Prompt == task.ID {
				prompts.Go(func() { p.answer(promptCtx, prompt) })
			}
		case <-interrupted:
			_ = binary.Write(p.interrupts, binary.NativeEndian, uint64(task.ID)) // a death is seen below
			interrupted, overdue = nil, time.After(answerTime)
		case <-overdue:
			if p.silent {
				p.kill()
				continue
			}
			p.silent = true
			return control.Result{Failure: &control.Failure{
				Kind:    control.Interrupted,
				Message: "the worker does not answer; if the next cell hangs, interrupting it replaces the worker",
			}}, nil
		case <-p.dead:
			return control.Result{}, p.death
		}
	}
}

func (p *Process) answer(ctx context.Context, prompt Prompter) {
	line, err := prompt(ctx)
	if !errors.Is(ctx.Err(), context.Canceled) {
		p.Send(control.Request{Input: &control.Input{Line: line, End: err != nil || line == "\x04"}})
	}
}

// Death returns how the worker died, or nil if it lives.
func (p *Process) Death() *Death {
	select {
	case <-p.dead:
		return p.death
	default:
		return nil
	}
}

// PID returns the ID of the worker's process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

func (p *Process) kill() { _ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) }

// Close ends the worker and what it started.
func (p *Process) Close() {
	if p.Death() == nil {
		p.kill()
		<-p.dead
	}
}
