package publish

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/publish/internal/pages"
	"github.com/bvtlab/bvtlab/publish/internal/parallel"
	"github.com/bvtlab/bvtlab/publish/internal/sitedir"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// A Site says what to publish where.
type Site struct {
	// Title heads every page. If it is empty, _book.json or the home page gives it.
	Title string
	// Paths lists notebooks, Markdown files and folders of them, in the order of the pages.
	Paths []string
	// Out is the folder to write to. It may hold an earlier site and other files.
	Out string
	// NoExecute shows the outputs that are saved in the notebooks, and runs nothing.
	NoExecute bool
}

// Publish executes the site's notebooks, without changing their files, and
// writes its pages. If any notebook fails, nothing is written.
func (r Runner) Publish(ctx context.Context, site Site) error {
	if err := site.checkOut(); err != nil {
		return err
	}
	book, err := site.plan()
	if err != nil {
		return err
	}
	err = parallel.Each(len(book.Sources), runtime.GOMAXPROCS(0), func(i int) error { return load(&book.Sources[i]) })
	if err != nil {
		return err
	}
	status := newStatus(r.Log, 0)
	if site.NoExecute {
		for _, warning := range cellsNeverRun(book) {
			status.say("%s", warning)
		}
	} else if err := r.executeAll(ctx, book, status); err != nil {
		return err
	}
	built, err := new(pages.Builder).Build(book)
	if err != nil {
		return err
	}
	for _, warning := range built.Warnings {
		status.say("%s", warning)
	}
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err := sitedir.Write(site.Out, built.Files); err != nil {
		return err
	}
	status.say("published %s", filepath.Join(site.Out, "index.html"))
	return nil
}

func (site Site) checkOut() error {
	if info, err := os.Stat(site.Out); err == nil && !info.IsDir() {
		return fmt.Errorf("cannot publish to %s: it is not a folder", site.Out)
	}
	return nil
}

// load reads a source from its file.
func load(source *pages.Source) (err error) {
	if !isMarkdown(source.Path) {
		source.Notebook, err = notebook.Read(source.Path)
		return err
	}
	source.Text, err = readText(source.Path)
	if err != nil {
		return fmt.Errorf("%s: %w", source.Path, err)
	}
	return nil
}

// executeAll stops every notebook when one fails.
func (r Runner) executeAll(ctx context.Context, book pages.Book, status *status) error {
	notebooks := slices.DeleteFunc(slices.Clone(book.Sources), func(s pages.Source) bool { return s.Notebook == nil })
	status.expect(len(notebooks))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(r.Jobs, 1))
	for _, source := range notebooks {
		group.Go(func() error {
			if running.Err() != nil {
				return errInterrupted
			}
			return r.executeForPage(running, source.Notebook, source.Path, status)
		})
	}
	return group.Wait()
}

func (r Runner) executeForPage(ctx context.Context, nb *notebook.Notebook, path string, status *status) error {
	return (&execution{Runner: r, nb: nb, sliders: output.SlidersInAdvance}).runFile(ctx, path, status)
}

// cellsNeverRun warns of the first such cell in each notebook.
func cellsNeverRun(book pages.Book) (warnings []string) {
	for _, source := range book.Sources {
		if source.Notebook == nil {
			continue
		}
		neverRun := func(cell *notebook.Cell) bool { return runs(cell) && cell.Count == 0 && len(cell.Outputs) == 0 }
		if i := slices.IndexFunc(source.Notebook.Cells, neverRun); i >= 0 {
			const format = "warning: %s, cell %d: it was saved without being run, so it has no output"
			warnings = append(warnings, fmt.Sprintf(format, source.Path, i+1))
		}
	}
	return warnings
}
