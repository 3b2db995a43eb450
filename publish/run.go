// Package publish runs notebooks without Jupyter, and turns them into a static
// site.
//
// A [Runner] drives the same session as the kernel does, and stands in for the
// front end, so a notebook's outputs are those it would get in JupyterLab.
// Publishing has three steps, each finished before the next begins: run every
// notebook, make every file in memory, and only then touch the site's folder.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/session"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// DefaultTimeout is the time that a cell gets unless a Runner says otherwise.
const DefaultTimeout = 10 * time.Minute

// A Runner executes notebooks, each in a fresh session in its own folder.
type Runner struct {
	// Sources holds the files of this module that cells compile against.
	Sources fs.FS
	// Timeout limits each cell; 0 means DefaultTimeout.
	Timeout time.Duration
	// Jobs is how many notebooks run at once; 0 means one, in the order given.
	Jobs int
	// Log receives progress and warnings; nil means none.
	Log io.Writer
}

// Run executes notebooks, and those in folders, and saves their outputs. One
// that fails is left as it was, and does not stop the others.
func (r Runner) Run(ctx context.Context, paths ...string) error {
	paths, err := find(paths)
	if err != nil {
		return err
	}
	status := newStatus(r.Log, len(paths))
	failures := make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(max(r.Jobs, 1))
	for i, path := range paths {
		group.Go(func() error {
			if ctx.Err() != nil {
				return errInterrupted
			}
			failures[i] = notebook.Edit(path, func(nb *notebook.Notebook) error {
				return r.executeFile(ctx, nb, path, "", status)
			})
			return nil
		})
	}
	interrupted := group.Wait()
	return cmp.Or(errors.Join(failures...), interrupted)
}

// Execute runs the code cells of nb in the folder dir, and replaces their
// outputs. It stops at the first that fails.
//
// As in nbclient, a cell tagged "skip-execution" is left as it is, and one
// tagged "raises-exception" may fail.
func (r Runner) Execute(ctx context.Context, nb *notebook.Notebook, dir string) error {
	return r.execute(ctx, nb, dir, "", &task{status: newStatus(r.Log, 1)})
}

func (r Runner) executeFile(ctx context.Context, nb *notebook.Notebook, path, sliders string, status *status) error {
	task := status.start(filepath.Base(path), len(nb.Cells))
	err := r.execute(ctx, nb, filepath.Dir(path), sliders, task)
	task.finish(err)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

var errInterrupted = errors.New("interrupted")

func (r Runner) execute(ctx context.Context, nb *notebook.Notebook, dir, sliders string, task *task) (err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	var (
		kernel *session.Session
		record recorder
		count  int
	)
	defer func() {
		if kernel != nil {
			err = errors.Join(err, kernel.Close())
		}
		record.save()
	}()
	for i, cell := range nb.Cells {
		if cell.Type != notebook.Code || cell.HasTag("skip-execution") {
			continue
		}
		cell.Outputs, cell.Count = nil, 0
		if strings.TrimSpace(cell.Source) == "" {
			continue
		}
		task.reach(i + 1)
		if kernel == nil {
			kernel = session.New(session.Config{
				Sources: r.Sources, Dir: dir, Env: []string{output.SlidersVariable + "=" + sliders},
				Progress: func(line string) { task.status.say("%s", line) },
			})
			// The worker's first build must not count against the time limit of a cell.
			if failure := kernel.Ready(ctx); failure != nil {
				return errors.New(account(failure))
			}
		}
		count++
		cell.Count = count
		if err := r.executeCell(ctx, kernel, cell, &record); err != nil {
			firstLine, _, _ := strings.Cut(strings.TrimSpace(cell.Source), "\n")
			return fmt.Errorf("cell %d (In[%d]: %.60s) %w", i+1, count, strings.TrimSpace(firstLine), err)
		}
	}
	return nil
}

// executeCell returns an error that reads on from the name of the cell.
func (r Runner) executeCell(ctx context.Context, kernel *session.Session, cell *notebook.Cell, record *recorder) error {
	timeout := cmp.Or(r.Timeout, DefaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	front := record.begin(cell, cancel)
	failure := kernel.Execute(limited, session.Request{Code: cell.Source, Count: cell.Count, Frontend: front})
	flooded, setting := front.end(failure)
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("was %w", errInterrupted)
	case flooded:
		return fmt.Errorf("wrote more than the limit of %d MiB", maxCellBytes>>20)
	case limited.Err() != nil:
		// A cell that watches its context may stop early without failing.
		return fmt.Errorf("timed out: it ran past the time limit of %v", timeout)
	case failure == nil || cell.HasTag("raises-exception"):
		return nil
	case setting != "":
		return fmt.Errorf("failed with its slider at %s:\n%s", setting, account(failure))
	}
	return fmt.Errorf("failed:\n%s", account(failure))
}

func account(failure *session.Error) string {
	return output.StripEscapes(cmp.Or(strings.Join(failure.Traceback, "\n"), failure.Error()))
}
