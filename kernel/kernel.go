// Package kernel speaks the Jupyter protocol on behalf of a session.
//
// One goroutine serves the shell channel, a request at a time, and it alone
// calls the session. Another serves the control channel, so that a running
// cell can be interrupted or the kernel shut down. Beneath them, package socket
// keeps peers from harming each other, package wire signs and verifies, and
// package throttle paces what cells print.
package kernel

import (
	"context"
	"io/fs"
	"log"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/debugger"
	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/controls"
	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/socket"
	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/wire"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/session"
)

// Config says what a kernel runs with.
type Config struct {
	// Sources holds the files of this module that cells compile against.
	Sources fs.FS
	// Version is the version of bvtlab, as told to clients.
	Version string
	// Debugger says that cells are built so that they can be debugged, which is slower.
	Debugger bool
}

// Serve runs a kernel on the sockets that a connection file names. It returns
// after cleaning up when ctx ends, a client asks for a shutdown, the process
// gets SIGTERM or SIGHUP, or the process JPY_PARENT_PID dies. SIGINT interrupts
// the running cell, so it must not also end ctx.
func Serve(ctx context.Context, connectionFile string, config Config) error {
	connection, err := wire.ReadConnection(connectionFile)
	if err != nil {
		return err
	}
	listeners, err := connection.Listen()
	if err != nil {
		return err
	}
	k, err := start(ctx, connection, listeners, config.Version)
	if err != nil {
		return err
	}
	defer k.watchSignals()()
	go k.watchParent()
	notebook := session.Config{Sources: config.Sources, Env: []string{"BVTLAB_SLIDERS=live"}}
	if config.Debugger {
		k.startDebugger()
		notebook.Tracer = k.debugger
		notebook.Env = append(notebook.Env, control.TraceableVariable+"=1")
	}
	return k.serve(session.New(notebook))
}

// An engine runs cells. It is a session.Session, except in tests.
type engine interface {
	Execute(context.Context, session.Request) *session.Error
	Evaluate(ctx context.Context, expr string) (session.Bundle, *session.Error)
	Deliver(context.Context, session.Message, session.Frontend) *session.Error
	Complete(ctx context.Context, code string, cursor int) session.Completion
	Inspect(ctx context.Context, code string, cursor int) session.Bundle
	Close() error
}

const (
	// maxQueued requests are read ahead; further ones wait in their client.
	maxQueued = 10_000
	// stopTime is how long a shutdown waits for the running cell's reply.
	stopTime = 1500 * time.Millisecond
)

type kernel struct {
	version string
	started time.Time
	codec   *wire.Codec
	engine  engine
	// debugger is nil in the ordinary kernel.
	debugger *debugger.Debugger

	life context.Context
	stop context.CancelFunc

	shell, control, stdin *socket.Router
	iopub                 *socket.Publisher
	heartbeat             *socket.Echo

	shellQueue, controlQueue, debugQueue, answers chan *request

	running    atomic.Pointer[context.CancelFunc] // interrupts the latest shell request
	complained atomic.Int64                       // when a bad message was last logged, in Unix seconds

	// These belong to the shell goroutine.
	count   int
	history history
	failure *failure
	front   *frontend
	panels  *controls.Panels
}

// start opens the five channels. Requests wait in their queues until serve.
func start(ctx context.Context, connection wire.Connection, l wire.Listeners, version string) (*kernel, error) {
	codec, err := wire.NewCodec(connection.Scheme, *connection.Key)
	if err != nil {
		return nil, err
	}
	k := &kernel{
		version: version, started: time.Now(), codec: codec,
		panels:       newPanels(),
		shellQueue:   make(chan *request, maxQueued),
		controlQueue: make(chan *request),
		answers:      make(chan *request, 16),
	}
	k.life, k.stop = context.WithCancel(ctx)
	k.iopub = socket.NewPublisher(l.IOPub, k.welcome)
	k.publishStatus(nil, "starting")
	k.shell = socket.NewRouter(l.Shell, k.enqueue(k.shellQueue))
	k.control = socket.NewRouter(l.Control, k.enqueue(k.controlQueue))
	k.stdin = socket.NewRouter(l.Stdin, k.receiveAnswer)
	k.heartbeat = socket.NewEcho(l.Heartbeat)
	return k, nil
}

// serve answers requests until the kernel's life ends, and closes everything.
func (k *kernel) serve(e engine) error {
	k.engine = e
	shellDone := make(chan struct{})
	go func() {
		defer close(shellDone)
		k.each(k.shellQueue, k.serveShell)
	}()
	k.each(k.controlQueue, k.routeControl)
	select {
	case <-shellDone:
	case <-time.After(stopTime):
	}
	err := e.Close()
	var closing sync.WaitGroup
	for _, closeSocket := range []func(){k.shell.Close, k.control.Close, k.stdin.Close, k.iopub.Close, k.heartbeat.Close} {
		closing.Go(closeSocket)
	}
	closing.Wait()
	return err
}

func (k *kernel) each(queue <-chan *request, serve func(*request)) {
	for k.life.Err() == nil {
		select {
		case req := <-queue:
			serve(req)
		case <-k.life.Done():
		}
	}
}

// interrupt cancels the running shell request, if there is one.
func (k *kernel) interrupt() {
	if cancel := k.running.Load(); cancel != nil {
		(*cancel)()
	}
	if k.debugger != nil {
		go k.debugger.Release()
	}
}

func (k *kernel) enqueue(queue chan<- *request) func(*socket.Peer, [][]byte) {
	return func(from *socket.Peer, frames [][]byte) {
		if req := k.decode(from, frames); req != nil {
			select {
			case queue <- req:
			case <-k.life.Done():
			}
		}
	}
}

// decode returns nil for a bad message, and logs at most one of those a second.
func (k *kernel) decode(from *socket.Peer, frames [][]byte) *request {
	now := time.Now()
	m, err := k.codec.Decode(frames)
	if err != nil {
		if k.complained.Swap(now.Unix()) != now.Unix() {
			log.Printf("dropped a message: %v", err)
		}
		return nil
	}
	return &request{Message: m, from: from, received: now}
}

// publish broadcasts a message caused by parent, which may be nil.
func (k *kernel) publish(parent *request, m session.Message) {
	var header []byte
	if parent != nil {
		header = parent.RawHeader
	}
	frames, _ := k.codec.Encode([][]byte{[]byte(m.Type)}, m.Type, header, m.Metadata, m.Content)
	k.iopub.Publish(frames)
}

func (k *kernel) publishStatus(parent *request, state string) {
	k.publish(parent, message("status", object{"execution_state": state}))
}

func (k *kernel) welcome(topic string) [][]byte {
	content := wire.JSON(object{"subscription": topic})
	frames, _ := k.codec.Encode([][]byte{[]byte(topic)}, "iopub_welcome", nil, nil, content)
	return frames
}

// An object is the content of a message.
type object = map[string]any

func message(msgType string, content any) session.Message {
	return session.Message{Type: msgType, Content: wire.JSON(content)}
}
