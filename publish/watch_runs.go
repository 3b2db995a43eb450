package publish

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
	"github.com/bvtlab/bvtlab/publish/internal/parallel"
	"github.com/bvtlab/bvtlab/publish/internal/paths"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// A watched is what a watcher knows of one source.
type watched struct {
	// loaded is the file as it was last read without error.
	loaded pages.Source
	// stamp is that of the file at the last attempt to read it, and err how that went.
	stamp paths.Stamp
	err   error
	// run is the notebook's latest that came to its end, or nil.
	run *run
	// shown is the last good notebook with its outputs, made of shownFrom and shownRun.
	shown, shownFrom *notebook.Notebook
	shownRun         *run
}

// A run is an execution of a notebook, with all that it depended on.
type run struct {
	source pages.Source
	code   string
	ctx    context.Context
	cancel context.CancelFunc

	inputs snapshot
	// executed is nil if the run was cancelled.
	executed *notebook.Notebook
	err      error
}

// A batch runs notebooks in the background, so that edits to prose show meanwhile.
// The results of its runs may be read once done is closed.
type batch struct {
	runs []*run
	done chan struct{}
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

// supplyOutputs starts the runs that are due, and gives every notebook its
// outputs. One that is waiting for a run, or has failed, keeps its last good page.
func (w *watcher) supplyOutputs(ctx context.Context, sources []pages.Source) (failures []error) {
	var due []pages.Source
	for i := range sources {
		s := w.sources[sources[i].Path]
		switch {
		case s.loaded.Notebook == nil:
			continue
		case w.isOutdated(s):
			due = append(due, s.loaded)
		case s.run.err != nil:
			failures = append(failures, s.run.err)
		case s.shownFrom != s.loaded.Notebook || s.shownRun != s.run:
			s.shown, s.shownFrom, s.shownRun = withOutputs(s.loaded.Notebook, s.run.executed), s.loaded.Notebook, s.run
		}
		// Without a good run the page is bare, as the saved outputs may be stale.
		sources[i].Notebook = s.shown
	}
	switch {
	case w.batch != nil:
		w.cancelObsoleteRuns()
	case len(due) > 0:
		w.startRuns(ctx, due)
	}
	return failures
}

func (w *watcher) isOutdated(s *watched) bool {
	return s.run == nil || !s.hasCodeOf(s.run) || !maps.Equal(s.run.inputs, w.disk.inputs(s.loaded))
}

func (s *watched) hasCodeOf(r *run) bool {
	return s != nil && s.loaded.Notebook != nil && codeOf(s.loaded.Notebook) == r.code
}

// cancelObsoleteRuns does not wait for old code, since the change may be the cure for an endless loop.
func (w *watcher) cancelObsoleteRuns() {
	for _, r := range w.batch.runs {
		if !w.sources[r.source.Path].hasCodeOf(r) {
			r.cancel()
		}
	}
}

func (w *watcher) startRuns(ctx context.Context, due []pages.Source) {
	b := &batch{done: make(chan struct{})}
	for _, source := range due {
		r := &run{source: source, code: codeOf(source.Notebook)}
		r.ctx, r.cancel = context.WithCancel(ctx)
		b.runs = append(b.runs, r)
		if w.unrest.batches == 0 {
			w.unrest.edited = append(w.unrest.edited, w.rewrittenInputs(w.sources[source.Path])...)
		}
	}
	w.batch = b
	w.status.expect(len(due))
	go func() {
		defer close(b.done)
		_ = parallel.Each(len(b.runs), w.Jobs, func(i int) error { // each run keeps its own error
			w.execute(b.runs[i])
			return nil
		})
	}()
}

func (w *watcher) execute(r *run) {
	defer r.cancel()
	if r.ctx.Err() != nil {
		return
	}
	r.inputs = w.disk.inputs(r.source)
	executed := r.source.Notebook.Clone()
	r.err = w.executeForPage(r.ctx, executed, r.source.Path, w.status)
	w.disk.forget()
	if r.ctx.Err() == nil {
		r.inputs.adoptWrites(w.disk.inputs(r.source), r.code, filepath.Dir(r.source.Path))
		r.executed = executed
	}
}

// collectRuns takes over the results of the batch, if it has ended.
func (w *watcher) collectRuns() {
	if w.batch == nil {
		return
	}
	select {
	case <-w.batch.done:
	default:
		return
	}
	wasEdited := false
	for _, r := range w.batch.runs {
		if s := w.sources[r.source.Path]; r.executed != nil && s.hasCodeOf(r) {
			s.run = r
		} else {
			wasEdited = true
		}
	}
	w.batch = nil
	if wasEdited {
		w.unrest = unrest{}
	} else {
		w.endUnrest()
	}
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
