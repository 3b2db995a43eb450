package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/publish/internal/pages"
	"github.com/bvtlab/bvtlab/publish/internal/sitedir"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// A Site says what to publish where.
type Site struct {
	// Title heads the index and every page's contents.
	Title string
	// Paths lists notebooks, and folders of them, in the order of the pages.
	Paths []string
	// Out is the folder to write to. It may hold an earlier site and other files.
	Out string
}

// Publish executes the site's notebooks, without changing their files, and
// writes its pages. If any notebook fails, nothing is written.
func (r Runner) Publish(ctx context.Context, site Site) error {
	paths, err := find(site.Paths)
	if err != nil {
		return err
	}
	if info, err := os.Stat(site.Out); err == nil && !info.IsDir() {
		return fmt.Errorf("cannot publish to %s: it is not a folder", site.Out)
	}
	notebooks := make([]*notebook.Notebook, len(paths))
	unreadable := make([]error, len(paths))
	for i, path := range paths {
		notebooks[i], unreadable[i] = notebook.Read(path)
	}
	if err := errors.Join(unreadable...); err != nil {
		return err
	}

	status := newStatus(r.Log, len(paths))
	book, err := pages.New(cmp.Or(site.Title, "Notebooks"), paths, status.say)
	if err != nil {
		return err
	}
	var adding sync.Mutex
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(r.Jobs, 1))
	for i, nb := range notebooks {
		group.Go(func() error {
			if running.Err() != nil {
				return errInterrupted
			}
			if err := r.executeFile(running, nb, paths[i], output.SlidersInAdvance, status); err != nil {
				return err
			}
			adding.Lock()
			defer adding.Unlock()
			return book.Add(i, nb)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	files, err := book.Files()
	if err != nil {
		return err
	}
	if err := sitedir.Write(site.Out, files); err != nil {
		return err
	}
	status.say("published %s", filepath.Join(site.Out, "index.html"))
	return nil
}
