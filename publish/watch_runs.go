package publish

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
	"github.com/bvtlab/bvtlab/publish/internal/paths"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// maxRestless is how many builds in a row may be outdated by changes during
// their own runs. After that the notebooks must be making the changes themselves.
const maxRestless = 3

// A watched is what a watcher knows of one source.
type watched struct {
	// loaded is the file as it was last read without error.
	loaded pages.Source
	// stamp is that of the file at the last attempt to read it, and err how that went.
	stamp paths.Stamp
	err   error
	// run is the notebook's latest, or nil.
	run *run
	// shown is the last good notebook with its outputs, made of shownFrom and shownRun.
	shown, shownFrom *notebook.Notebook
	shownRun         *run
}

// A run is an execution of a notebook, with all that it depended on.
type run struct {
	code   string
	inputs snapshot
	cancel context.CancelFunc

	executed *notebook.Notebook
	err      error
}

// reload fills in a source, and reads its file only if that has changed.
func (w *watcher) reload(source *pages.Source) error {
	s := w.sources[source.Path]
	if now := paths.StampOf(source.Path); now != s.stamp || now == (paths.Stamp{}) {
		fresh := *source
		s.stamp, s.err = now, load(&fresh)
		if s.err == nil {
			s.loaded = fresh
		}
	}
	source.Notebook, source.Text = s.loaded.Notebook, s.loaded.Text
	return s.err
}

// codeOf returns all in a notebook that decides how it runs.
func codeOf(nb *notebook.Notebook) string {
	var code strings.Builder
	for _, cell := range nb.Cells {
		if runs(cell) {
			fmt.Fprintf(&code, "%d %t\n%s\n", len(cell.Source), cell.HasTag(mayFailTag), cell.Source)
		}
	}
	return code.String()
}

// isOutdated reports whether the source is a notebook that must run.
func (w *watcher) isOutdated(source pages.Source) bool {
	s := w.sources[source.Path]
	if s.loaded.Notebook == nil {
		return false
	}
	return s.run == nil || s.run.code != codeOf(s.loaded.Notebook) || !maps.Equal(s.run.inputs, w.disk.inputs(s.loaded))
}

// executeOutdated gives every notebook its outputs, from a new run where the last will not do.
func (w *watcher) executeOutdated(ctx context.Context, sources []pages.Source, status *status) []error {
	outdated := func() []pages.Source {
		return slices.DeleteFunc(slices.Clone(sources), func(s pages.Source) bool { return !w.isOutdated(s) })
	}
	due := outdated()
	status.total = len(due)
	if len(due) > 0 {
		w.server.SetBusy(true)
		defer w.server.SetBusy(false)
	}
	forEach(due, w.Jobs, func(source *pages.Source) error {
		w.execute(ctx, w.sources[source.Path], status)
		return nil
	})
	// A file that changed meanwhile has also called for the next build.
	w.restless++
	if len(due) == 0 || len(outdated()) == 0 {
		w.restless = 0
	}
	if w.restless == maxRestless {
		status.say("warning: files change on every run, so the notebooks are taken to write them, and do not run again")
		w.acceptInputs()
	}
	return forEach(sources, 1, func(source *pages.Source) error { return w.sources[source.Path].show(source) })
}

func (w *watcher) acceptInputs() {
	w.restless = 0
	for _, s := range w.sources {
		if s.run != nil {
			s.run.inputs = w.disk.inputs(s.loaded)
		}
	}
}

func (w *watcher) execute(ctx context.Context, s *watched, status *status) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &run{code: codeOf(s.loaded.Notebook), inputs: w.disk.inputs(s.loaded), cancel: cancel}
	r.executed = s.loaded.Notebook.Clone()
	path := paths.Absolute(s.loaded.Path)
	w.running.Store(path, r)
	defer w.running.Delete(path)
	s.run = nil
	if ctx.Err() == nil {
		r.err = w.executeForPage(ctx, r.executed, s.loaded.Path, status)
	}
	w.disk.forget()
	if ctx.Err() == nil {
		r.inputs.adoptWrites(w.disk.inputs(s.loaded), r.code, filepath.Dir(path))
		s.run = r
	}
}

// stopIfOutdated ends the run of a notebook whose code has just been changed,
// since the change may be the cure for an endless loop.
func (w *watcher) stopIfOutdated(path string) {
	r, ok := w.running.Load(path)
	if !ok {
		return
	}
	if nb, err := notebook.Read(path); err == nil && codeOf(nb) != r.(*run).code {
		r.(*run).cancel()
	}
}

// show puts the notebook with its outputs in source: after a failure, the last good one.
func (s *watched) show(source *pages.Source) (err error) {
	switch {
	case s.loaded.Notebook == nil:
		return nil
	case s.run == nil:
		err = errors.New(source.Path + ": it changed while it ran")
	case s.run.err != nil:
		err = s.run.err
	case s.shownFrom != s.loaded.Notebook || s.shownRun != s.run:
		s.shown, s.shownFrom, s.shownRun = withOutputs(s.loaded.Notebook, s.run.executed), s.loaded.Notebook, s.run
	}
	// Without a good run the page is bare, as the saved outputs may be stale.
	source.Notebook = s.shown
	return err
}

// withOutputs returns a copy of nb with the outputs of another that has the same code.
func withOutputs(nb, executed *notebook.Notebook) *notebook.Notebook {
	ran := slices.DeleteFunc(slices.Clone(executed.Cells), func(cell *notebook.Cell) bool { return !runs(cell) })
	nb = nb.Clone()
	for _, cell := range nb.Cells {
		if runs(cell) {
			cell.Outputs, cell.Count = ran[0].Outputs, ran[0].Count
			ran = ran[1:]
		} else if !cell.HasTag(skipTag) {
			cell.Outputs = nil
		}
	}
	return nb
}
