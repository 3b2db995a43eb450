// Package publish runs notebooks without Jupyter, and turns them into a static
// site.
//
// A [Runner] drives the same session as the kernel does, and stands in for the
// front end, so a notebook's outputs are those it would get in JupyterLab.
// Publishing has three steps, each finished before the next begins: run every
// notebook, make every file in memory, and only then touch the site's folder.
// Watching repeats them after each change, and skips what would come out the same.
package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/publish/internal/parallel"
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
	// AllowErrors lets every cell fail, as if it were tagged "raises-exception".
	AllowErrors bool
	// Parameters holds new values, as a user types them, for the variables of the
	// cell tagged "parameters".
	Parameters map[string]string
	// Log receives progress and warnings; nil means none.
	Log io.Writer
}

// Run executes notebooks, and those in folders, and saves their outputs. One
// that fails is left as it was, and does not stop the others.
func (r Runner) Run(ctx context.Context, paths ...string) error {
	found, err := find(paths, notebooksOnly)
	if err != nil {
		return err
	}
	status := newStatus(r.Log, len(found))
	err = parallel.Each(len(found), r.Jobs, func(i int) error {
		if ctx.Err() != nil {
			return nil
		}
		return notebook.Edit(found[i].path, func(nb *notebook.Notebook) error {
			return (&execution{Runner: r, nb: nb}).runFile(ctx, found[i].path, status)
		})
	})
	if err == nil && ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

// RunTo executes one notebook and saves the result at out, with the time that
// each cell ran. If a cell fails, out shows its error and the outputs before it.
func (r Runner) RunTo(ctx context.Context, path, out string) error {
	original, err := os.Stat(path)
	if err != nil {
		return err
	}
	if original.IsDir() {
		return fmt.Errorf("%s is a folder, and only one notebook can be saved as %s", path, out)
	}
	switch existing, err := os.Stat(out); {
	case err == nil && os.SameFile(original, existing):
		return r.Run(ctx, path)
	case err == nil && existing.IsDir() || strings.HasSuffix(out, "/"):
		return r.RunTo(ctx, path, filepath.Join(out, filepath.Base(path)))
	}
	nb, err := notebook.Read(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return err
	}
	e := &execution{Runner: r, nb: nb, timesCells: true}
	err = e.runFile(ctx, path, newStatus(r.Log, 1))
	if err != nil && !e.cellFailed {
		return err
	}
	return errors.Join(err, nb.Write(out))
}

// Execute runs the code cells of nb in the folder dir, and replaces their
// outputs. It stops at the first that fails.
//
// As in nbclient, a cell tagged "skip-execution" is left as it is, and one
// tagged "raises-exception" may fail.
func (r Runner) Execute(ctx context.Context, nb *notebook.Notebook, dir string) error {
	return (&execution{Runner: r, nb: nb}).run(ctx, dir, &task{status: newStatus(r.Log, 1)})
}
