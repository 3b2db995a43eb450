package session

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/diagnostics"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/editor"
	"github.com/bvtlab/bvtlab/kernel/internal/export"
	"github.com/bvtlab/bvtlab/kernel/internal/supervisor"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// A Session is one notebook's state. Call its methods one at a time, except
// Close, which may be called at any moment.
type Session struct {
	config Config
	life   context.Context
	end    context.CancelFunc
	// busy is held by whichever method is running.
	busy sync.Mutex

	fset  *token.FileSet
	scope *scope.Scope
	front *front
	shell supervisor.Shell
	// place is that of cells, as the worker last reported.
	place
	// ran is what %replay runs again and %export writes.
	ran []record
	// beforeEach has the scope in which each record began.
	beforeEach scope.Timeline
	// executed lists the cells that %replay accounts for.
	executed []execution
	// magics holds those with an effect that have run since the last record.
	magics []export.Magic
	// dropped holds the broken methods that the user has been told of.
	dropped map[scope.DroppedMethod]bool
	// unloadable holds the earlier imports that a new worker has failed to load.
	unloadable map[string]bool
	// library keeps the packages that completion has read.
	library editor.Library

	// starting, while it is set, owns builder and worker.
	starting *startup
	builder  *build.Builder
	worker   *worker
}

// New returns at once, and prepares the toolchain and the worker in the
// background. A failure to do so is reported by each Execute.
func New(config Config) *Session {
	s := &Session{config: config, fset: token.NewFileSet(), place: place{config.Dir, environment(config)}}
	s.life, s.end = context.WithCancel(context.Background())
	s.scope, s.front = scope.New(s.fset), &front{cells: diagnostics.Cells{}}
	s.dropped, s.unloadable = map[scope.DroppedMethod]bool{}, map[string]bool{}
	s.start()
	return s
}

// environment returns that of the first worker. Its PATH has the toolchain that
// installation recorded, so that !go works when Jupyter gives a bare one.
func environment(config Config) []string {
	env := os.Environ()
	if folders := os.Getenv(toolchain.PathVariable); folders != "" {
		env = append(env, "PATH="+strings.Trim(os.Getenv("PATH")+":"+folders, ":"))
	}
	return (&exec.Cmd{Env: append(env, config.Env...)}).Environ() // of two values, it keeps the later
}

// A run is one request being served.
type run struct {
	*Session
	Request
	ctx  context.Context
	cell *syntax.Cell
	// finally holds what magics have put off until the end of the cell.
	finally []func() error
	edits   cellEdits
	// including holds the files that %run and %load are in the middle of.
	including []string
	// profiling asks the worker for a CPU profile of the code that runs.
	profiling bool
	// progressID names the display of progress, once there is one.
	progressID    string
	progressShown bool
}

// serve calls work with the session to itself, and words its error.
func (s *Session) serve(ctx context.Context, req Request, work func(*run) error) (failure *Error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	defer func() {
		if value := recover(); value != nil {
			failure = newError("internal error", fmt.Sprint(value),
				"This is a fault in bvtlab. Your variables are intact.", string(debug.Stack()))
		}
	}()
	if s.life.Err() != nil {
		return newError("error", "the session is closed")
	}
	if req.Frontend != nil {
		s.front.use(req.Frontend)
	}
	r := &run{Session: s, Request: req, ctx: ctx}
	defer r.clearProgress()
	if err := work(r); err != nil {
		return r.explain(err)
	}
	return nil
}

// Execute runs a cell and returns nil if it succeeds. Cancelling ctx
// interrupts the cell, and Execute then returns within a second.
func (s *Session) Execute(ctx context.Context, req Request) *Error {
	if len(req.Code) > syntax.MaxCell {
		return newError("error", fmt.Sprintf("the cell is larger than %d MB: keep data in a file", syntax.MaxCell>>20))
	}
	return s.serve(ctx, req, func(r *run) (err error) {
		defer r.traceAfterCell()
		r.cell = s.front.addCell(req.Count, syntax.Clean(req.Code))
		defer func() { r.noteExecution(err) }()
		return r.runCell()
	})
}

// Ready waits until cells can run, which takes long only on a cold cache.
func (s *Session) Ready(ctx context.Context) *Error { return s.serve(ctx, Request{}, (*run).ready) }

// Evaluate returns the display of one expression.
func (s *Session) Evaluate(ctx context.Context, expr string) (Bundle, *Error) {
	var result resultCatcher
	failure := s.serve(ctx, Request{}, func(r *run) error {
		r.cell = s.front.addCell(0, expr)
		code, err := syntax.Parse(s.fset, expr, r.cell.Position(0))
		if err != nil {
			return err
		}
		if len(code.Items) != 1 || code.Last == nil {
			return errors.New("not an expression: " + expr)
		}
		defer s.front.divert(&result)()
		_, err = r.runCode(code, nil)
		return err
	})
	if result.data == nil && failure == nil {
		result.data = Bundle{"text/plain": []byte(`""`)}
	}
	return result.data, failure
}

// Deliver hands the worker a request for a frame of some controls, and waits for
// its handler, which is interruptible like a cell.
func (s *Session) Deliver(ctx context.Context, m Message, front Frontend) *Error {
	return s.serve(ctx, Request{Frontend: front}, func(r *run) error {
		if err := r.ready(); err != nil {
			return err
		}
		_, err := r.task(control.Task{Comm: &m})
		return err
	})
}

// IsComplete returns "complete", "incomplete" or "invalid", and for incomplete
// code the indent of the next line.
func IsComplete(code string) (status, indent string) { return syntax.Completeness(code) }

// Close ends the worker and its children and removes temporary files.
func (s *Session) Close() error {
	s.end()
	s.busy.Lock()
	defer s.busy.Unlock()
	if s.starting != nil {
		<-s.starting.done
	}
	s.shell.Close()
	s.stopWorker()
	builder := s.builder
	s.builder = nil
	if builder == nil {
		return nil
	}
	return builder.Close()
}
