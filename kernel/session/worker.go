package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/internal/build"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/codegen"
	"github.com/bvtlab/bvtlab/kernel/internal/supervisor"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// A worker is a worker process with what it has loaded.
type worker struct {
	*supervisor.Process
	history *codegen.History
	loaded  map[string]bool
	madeBy  madeBy
}

// A startup opens the builder and starts a worker, in the background, so that an
// interrupt of the cell that waits for it wastes nothing.
type startup struct {
	done chan struct{}
	err  error

	mu sync.Mutex
	// latest is the last line of progress, and listener whoever waits.
	latest   string
	listener func(string)
}

func (s *Session) start() {
	up := &startup{done: make(chan struct{})}
	s.starting = up
	dir, env := s.dir, slices.Clone(s.env)
	go func() {
		defer close(up.done)
		up.err = s.startWorker(dir, env, up.report)
	}()
}

func (s *Session) startWorker(dir string, env []string, report build.Progress) (err error) {
	if s.builder == nil {
		config := build.Config{Sources: s.config.Sources, Dir: s.config.Dir, Fset: s.fset, Debug: s.config.Tracer != nil}
		s.builder, err = build.Open(s.life, config, report)
		if err != nil {
			return err
		}
	}
	cmd, err := s.builder.NewWorker(s.life, report)
	if err != nil {
		return err
	}
	cmd.Dir, cmd.Env = existingFolder(dir), env
	process, err := supervisor.Start(cmd, s.front)
	if err != nil {
		return fmt.Errorf("start the worker: %w", err)
	}
	s.worker = &worker{
		Process: process, history: codegen.NewHistory(s.builder),
		loaded: map[string]bool{}, madeBy: madeBy{},
	}
	s.worker.history.PlainLoops = s.config.Tracer != nil
	return nil
}

func (up *startup) report(line string) {
	up.mu.Lock()
	defer up.mu.Unlock()
	up.latest = line
	if up.listener != nil {
		up.listener(line)
	}
}

func (up *startup) wait(ctx context.Context, listener func(string)) error {
	select {
	case <-up.done:
		return nil
	default:
	}
	listen := func(listener func(string)) {
		up.mu.Lock()
		defer up.mu.Unlock()
		up.listener = listener
		if listener != nil && up.latest != "" {
			listener(up.latest)
		}
	}
	listen(listener)
	defer listen(nil)
	select {
	case <-up.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ready returns once there is a live worker.
func (r *run) ready() error {
	for replaced := false; ; replaced = true {
		if r.starting == nil && r.worker == nil {
			r.start()
		}
		if up := r.starting; up != nil {
			if err := up.wait(r.ctx, r.progress); err != nil {
				return err
			}
			r.starting = nil
			if up.err != nil {
				return up.err
			}
		}
		death := r.worker.Death()
		if death == nil {
			return nil
		}
		failure := r.replaceWorker(death)
		if replaced {
			return failure
		}
		r.front.warn("While no cell was running, " + death.Error() + ".\n" + strings.Join(failure.Traceback, "\n"))
	}
}

func (s *Session) stopWorker() {
	if s.worker != nil {
		s.worker.Close()
		s.worker = nil
		s.front.Publish(Message{Type: output.WorkerGone})
	}
}

// replaceWorker replaces a dead worker, and returns the account of its death.
func (r *run) replaceWorker(death *supervisor.Death) *Error {
	lost := r.scope.Variables()
	r.scope = r.scope.WithoutVariables()
	r.stopWorker()
	r.start()
	return r.deathReport(death, lost)
}

// task has the worker run a task. The error is the task's failure or the worker's.
func (r *run) task(task control.Task) (control.Result, error) {
	if err := r.ctx.Err(); err != nil {
		return control.Result{}, err
	}
	var prompt supervisor.Prompter
	if r.AllowInput {
		prompt = r.Frontend.Input
	}
	task.Count, task.Profile = r.Count, r.profiling
	r.clearProgress()
	result, err := r.worker.Run(r.ctx, task, prompt)
	if death, died := errors.AsType[*supervisor.Death](err); died {
		return result, r.replaceWorker(death)
	}
	if place := result.Place; place != nil {
		if place.Dir != r.dir {
			r.builder.SetDir(place.Dir)
		}
		r.dir, r.env = place.Dir, nil
		for _, entry := range place.Env {
			r.env = append(r.env, string(entry))
		}
	}
	if result.Failure != nil {
		return result, r.failed(result.Failure)
	}
	return result, nil
}

// load has the worker load a task's library, and run it if it is a cell.
func (r *run) load(task control.Task) (control.Result, error) {
	result, err := r.task(task)
	if result.Loaded {
		r.builder.Loaded(*task.Library)
	}
	return result, err
}

const (
	plotPackage  = "gonum.org/v1/plot"
	plotsDisplay = "github.com/bvtlab/bvtlab/kernel/display/plots"
)

// initialise loads those of paths that the worker lacks.
func (r *run) initialise(paths []string) error {
	w := r.worker
	missing := slices.DeleteFunc(paths, func(path string) bool { return w.loaded[path] || path == "unsafe" })
	if len(missing) == 0 {
		return nil
	}
	if err := r.Resolve(missing); err != nil {
		return err
	}
	if !w.loaded[plotsDisplay] && slices.ContainsFunc(missing, r.offersPlots) {
		missing = append(missing, plotsDisplay)
		if err := r.Resolve(missing); err != nil {
			return err
		}
	}
	slices.Sort(missing)
	libraries, err := r.builder.Imports(r.ctx, slices.Compact(missing))
	if err != nil {
		return err
	}
	for _, library := range libraries {
		if _, err := r.load(control.Task{Library: &library}); err != nil {
			return err
		}
	}
	for _, path := range missing {
		w.loaded[path] = true
		delete(r.unloadable, path)
	}
	return nil
}

// importAgain gives a new worker the imports of earlier cells, since an init may register something.
// A package that no longer loads must not fail the cells that do without it.
func (r *run) importAgain() error {
	paths := slices.DeleteFunc(r.scope.Imported(), func(path string) bool { return r.unloadable[path] })
	if r.initialise(slices.Clone(paths)) == nil {
		return nil
	}
	for _, path := range paths {
		if err := cmp.Or(r.ctx.Err(), r.ready()); err != nil {
			return err
		}
		if err := r.initialise([]string{path}); err != nil && r.ctx.Err() == nil {
			r.unloadable[path] = true
			r.front.warn("The import of " + path + " is left out until a cell needs it: " + firstLine(err.Error()))
		}
	}
	return cmp.Or(r.ctx.Err(), r.ready()) // an init may have ended the worker
}

// offersPlots reports whether a package can give a cell a *plot.Plot to display.
func (r *run) offersPlots(path string) bool {
	if r.builder.IsStandard(path) {
		return false
	}
	pkg, err := r.Import(path)
	isPlot := func(p *types.Package) bool { return p.Path() == plotPackage }
	return err == nil && (isPlot(pkg) || slices.ContainsFunc(pkg.Imports(), isPlot))
}

// Resolve and Import make a run a scope.Importer.
func (r *run) Resolve(paths []string) error { return r.builder.Resolve(r.ctx, paths, r.progress) }

func (r *run) Import(path string) (*types.Package, error) { return r.builder.Import(path) }
