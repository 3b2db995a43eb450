package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/session"
	"github.com/bvtlab/bvtlab/publish/internal/paths"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// The tags that change how a cell runs.
const (
	skipTag    = "skip-execution"
	mayFailTag = "raises-exception"
)

var errInterrupted = errors.New("interrupted")

// An execution is one run of one notebook.
type execution struct {
	Runner
	nb *notebook.Notebook
	// sliders is the value of output.SlidersVariable.
	sliders string
	// timesCells records when every cell ran. Otherwise only a cell that has such
	// a record gets a new one, so that a second run changes no byte of most notebooks.
	timesCells bool

	kernel *session.Session
	record recorder
	count  int
	// cellFailed says that the run ended at a cell that failed or timed out.
	cellFailed bool
}

func (e *execution) runFile(ctx context.Context, path string, status *status) error {
	task := status.start(path, len(e.nb.Cells))
	err := e.run(ctx, filepath.Dir(path), task)
	task.finish(err)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (e *execution) run(ctx context.Context, dir string, task *task) (err error) {
	parametersCell, err := e.prepareParameters()
	if err != nil {
		return err
	}
	e.forgetLastRun()
	defer func() {
		if e.kernel != nil {
			err = errors.Join(err, e.kernel.Close())
		}
		e.record.save()
	}()
	for i := 0; i < len(e.nb.Cells); i++ { // parameters add a cell
		cell := e.nb.Cells[i]
		if !runs(cell) {
			continue
		}
		task.reach(i + 1)
		if err := e.start(ctx, dir, task.status); err != nil {
			return err
		}
		if err := e.runCell(ctx, cell); err != nil {
			e.cellFailed = ctx.Err() == nil
			firstLine, _, _ := strings.Cut(strings.TrimSpace(cell.Source), "\n")
			return fmt.Errorf("cell %d (In[%d]: %.60s) %w", i+1, cell.Count, strings.TrimSpace(firstLine), err)
		}
		if cell != parametersCell {
			continue
		}
		if err := e.injectParameters(ctx, i); err != nil {
			return err
		}
	}
	return nil
}

func runs(cell *notebook.Cell) bool {
	return cell.Type == notebook.Code && !cell.HasTag(skipTag) && strings.TrimSpace(cell.Source) != ""
}

// forgetLastRun clears the outputs, and the metadata that nbclient keeps about a run.
func (e *execution) forgetLastRun() {
	e.nb.SetMetadata("language_info", session.LanguageInfo())
	e.nb.SetMetadata("widgets", nil)
	for _, cell := range e.nb.Cells {
		if cell.Type != notebook.Code || cell.HasTag(skipTag) {
			continue
		}
		cell.Outputs, cell.Count = nil, 0
		if cell.HasMetadata("execution") {
			cell.SetMetadata("execution", struct{}{})
		}
	}
}

// start waits for the worker, whose first build must not count against the time limit of a cell.
func (e *execution) start(ctx context.Context, dir string, status *status) error {
	if e.kernel != nil {
		return nil
	}
	e.kernel = session.New(session.Config{
		Sources: e.Sources, Dir: paths.Absolute(dir), Env: []string{output.SlidersVariable + "=" + e.sliders},
		Progress: func(line string) { status.say("%s", line) },
	})
	if failure := e.kernel.Ready(ctx); failure != nil {
		return errors.New(account(failure))
	}
	return nil
}

// runCell returns an error that reads on from the name of the cell.
func (e *execution) runCell(ctx context.Context, cell *notebook.Cell) error {
	timeout := cmp.Or(e.Timeout, DefaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	e.count++
	cell.Count = e.count
	front, began := e.record.begin(cell, cancel), time.Now()
	failure := e.kernel.Execute(limited, session.Request{Code: cell.Source, Count: cell.Count, Frontend: front})
	flooded, setting := front.end(failure)
	if e.timesCells || cell.HasMetadata("execution") {
		cell.SetMetadata("execution", timing(began, time.Now()))
	}
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("was %w", errInterrupted)
	case flooded:
		return fmt.Errorf("wrote more than the limit of %d MiB", maxCellBytes>>20)
	case limited.Err() != nil:
		// A cell that watches its context may stop early without failing.
		return fmt.Errorf("timed out: it ran past the time limit of %v", timeout)
	case failure == nil || e.AllowErrors || cell.HasTag(mayFailTag):
		return nil
	case setting != "":
		return fmt.Errorf("failed with its slider at %s:\n%s", setting, account(failure))
	}
	return fmt.Errorf("failed:\n%s", account(failure))
}

// timing returns the dates of the messages that a Jupyter client would have seen.
func timing(began, ended time.Time) map[string]string {
	const layout = "2006-01-02T15:04:05.000000Z"
	first, last := began.UTC().Format(layout), ended.UTC().Format(layout)
	return map[string]string{
		"iopub.status.busy": first, "iopub.execute_input": first,
		"shell.execute_reply": last, "iopub.status.idle": last,
	}
}

func account(failure *session.Error) string {
	return output.StripEscapes(cmp.Or(strings.Join(failure.Traceback, "\n"), failure.Error()))
}
