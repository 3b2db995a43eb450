// Package worker is the process in which cells run. It loads what the kernel has
// built, runs each piece of work as a task on a new goroutine, and keeps the
// variables. A process has one worker, so its state is in package variables.
package worker

import (
	"encoding/json"
	"flag"
	"log"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/interrupts"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

var (
	// sending is held from an event until its Proceed.
	sending sync.Mutex
	events  *json.Encoder
	proceed = make(chan struct{}, 1)
)

// Serve answers the kernel until it goes away, and then ends the process group.
func Serve() {
	syscall.CloseOnExec(control.RequestFD)
	syscall.CloseOnExec(control.EventFD)
	syscall.CloseOnExec(control.InterruptFD)
	go interrupts.Receive(control.InterruptFD)
	events = json.NewEncoder(os.NewFile(control.EventFD, "events"))
	events.SetEscapeHTML(false)
	requests := json.NewDecoder(os.NewFile(control.RequestFD, "requests"))

	relay.Send = func(m relay.Message) { send(control.Event{Message: &m, Wait: true}) }
	log.SetOutput(orderedStderr{})
	flag.CommandLine.Init("cell", flag.ContinueOnError) // a bad flag must not end the worker
	installHooks()
	for _, f := range standardFiles {
		pin(f)
	}
	known = currentPlace()
	for {
		var r control.Request
		if err := requests.Decode(&r); err != nil {
			_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL) // the kernel made this process lead a group
			os.Exit(1)
		}
		switch {
		case r.Task != nil:
			start(r.Task)
		case r.Proceed:
			proceed <- struct{}{}
		case r.Input != nil:
			stdin.answer(*r.Input)
		default:
			forget(r.Forget)
		}
	}
}

func send(e control.Event) {
	sending.Lock()
	defer sending.Unlock()
	if err := events.Encode(e); err == nil && e.Wait {
		<-proceed
	}
}

// flushesPerSecond bounds the time spent on keeping two streams in order. Nobody
// can follow their order in a faster flood.
const flushesPerSecond = 4000

var flushes struct {
	sync.Mutex
	since time.Time
	count int
}

// flush waits until the kernel has read all that was printed.
func flush() {
	flushes.Lock()
	if now := time.Now(); now.Sub(flushes.since) > time.Second {
		flushes.since, flushes.count = now, 0
	}
	flushes.count++
	allowed := flushes.count <= flushesPerSecond
	flushes.Unlock()
	if allowed {
		send(control.Event{Wait: true})
	}
}

// orderedStderr writes to standard error, in order with standard output.
type orderedStderr struct{}

func (orderedStderr) Write(p []byte) (int, error) {
	flush()
	defer flush()
	return os.Stderr.Write(p)
}
