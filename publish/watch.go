package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
	"github.com/bvtlab/bvtlab/publish/internal/parallel"
	"github.com/bvtlab/bvtlab/publish/internal/paths"
	"github.com/bvtlab/bvtlab/publish/internal/preview"
	"github.com/bvtlab/bvtlab/publish/internal/sitedir"
)

// settle is how long an editor gets to finish saving.
const settle = 30 * time.Millisecond

// Watch serves the site at a port of the loopback address, or at a free one if
// port is 0. It builds the site again after each change and reloads its pages in
// the browser, until ctx ends. If site.Out is set, each build without an error is
// written there too.
func (r Runner) Watch(ctx context.Context, site Site, port int) error {
	if err := site.checkOut(); err != nil {
		return err
	}
	if _, err := find(site.Paths, allPages); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return err
	}
	server := preview.Serve(listener)
	defer server.Close()
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watching for changes: %w", err)
	}
	defer events.Close()
	w := &watcher{
		Runner: r, site: site, server: server, disk: newDisk(events.Add), status: newStatus(r.Log, 0),
	}
	w.status.say("serving http://%s/ (Ctrl-C stops it)", listener.Addr())
	for changed := changes(events); ctx.Err() == nil; {
		w.rebuild(ctx)
		w.await(ctx, changed)
	}
	if w.batch != nil {
		<-w.batch.done
	}
	return nil
}

// A watcher keeps what one build of a watch leaves for the next.
type watcher struct {
	Runner
	site    Site
	server  *preview.Server
	disk    *disk
	status  *status
	builder pages.Builder
	sources map[string]*watched // by Source.Path
	// batch holds the runs that are under way, or is nil.
	batch  *batch
	unrest unrest
	// said holds the warnings and errors of the last build.
	said []string
	// unwritten says that site.Out is behind the server.
	unwritten bool
}

// changes returns a channel that holds a value after any number of events.
func changes(events *fsnotify.Watcher) <-chan struct{} {
	changed := make(chan struct{}, 1)
	go func() {
		for open := true; open; {
			select {
			case _, open = <-events.Events:
			case _, open = <-events.Errors: // events were lost, and a build looks at everything anyway
			}
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
	return changed
}

// await returns when there is cause to build again, or ctx ends.
func (w *watcher) await(ctx context.Context, changed <-chan struct{}) {
	var ran <-chan struct{}
	if w.batch != nil {
		ran = w.batch.done
	}
	select {
	case <-ctx.Done():
	case <-ran:
	case <-changed:
		time.Sleep(settle)
	}
	select {
	case <-changed: // part of the same save
	default:
	}
}

// rebuild shows every failure, and keeps the last good page of the source that has it.
func (w *watcher) rebuild(ctx context.Context) {
	warnings, err := w.build(ctx)
	if ctx.Err() != nil {
		return
	}
	if err == nil && w.unwritten && w.batch == nil {
		err = sitedir.Write(w.site.Out, w.server.Files())
		w.unwritten = err != nil
	}
	w.server.SetStatus(err, w.batch != nil)
	if err != nil {
		warnings = append(warnings, "error: "+err.Error())
	}
	for _, message := range warnings {
		if !slices.Contains(w.said, message) {
			w.status.say("%s", message)
		}
	}
	w.said = warnings
}

func (w *watcher) build(ctx context.Context) (warnings []string, err error) {
	w.disk.forget()
	w.collectRuns()
	watchErr := w.watchPaths()
	book, err := w.site.plan()
	if err != nil {
		return nil, err
	}
	previous := w.sources
	w.sources = map[string]*watched{}
	for _, source := range book.Sources {
		w.sources[source.Path] = cmp.Or(previous[source.Path], &watched{})
	}
	reload := func(i int) error { return w.reload(&book.Sources[i]) }
	failures := []error{watchErr, parallel.Each(len(book.Sources), runtime.GOMAXPROCS(0), reload)}
	if w.site.NoExecute {
		warnings = cellsNeverRun(book)
	} else {
		failures = append(failures, w.supplyOutputs(ctx, book.Sources)...)
	}
	if w.batch != nil && w.server.Files() == nil { // the first site waits for its outputs
		return nil, errors.Join(failures...)
	}
	built, err := w.builder.Build(book)
	if err != nil {
		return nil, err
	}
	if w.server.Show(built.Files, built.Pages) {
		w.unwritten = w.site.Out != ""
		w.status.say("updated the site")
	}
	return append(warnings, built.Warnings...), errors.Join(failures...)
}

// watchPaths makes sure that a new page is noticed, wherever it appears.
func (w *watcher) watchPaths() (err error) {
	for _, path := range w.site.Paths {
		if info, statErr := os.Stat(path); statErr != nil || !info.IsDir() {
			path = filepath.Dir(path)
		}
		_, listErr := w.disk.list(paths.Absolute(path))
		err = errors.Join(err, listErr)
	}
	return err
}
