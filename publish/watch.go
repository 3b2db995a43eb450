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
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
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
	w := &watcher{Runner: r, site: site, server: server, disk: newDisk(events.Add), sources: map[string]*watched{}}
	changed := make(chan struct{}, 1)
	go w.listen(events, changed)
	newStatus(r.Log, 0).say("serving http://%s/ (Ctrl-C stops it)", listener.Addr())
	for {
		w.rebuild(ctx)
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		}
		time.Sleep(settle)
		select {
		case <-changed: // part of the same save
		default:
		}
	}
}

// A watcher keeps what one build of a watch leaves for the next.
type watcher struct {
	Runner
	site    Site
	server  *preview.Server
	disk    *disk
	builder pages.Builder
	sources map[string]*watched // by Source.Path
	// running maps the absolute path of each notebook that is running to its *run.
	running sync.Map
	// restless counts the builds in a row whose runs ended up out of date.
	restless int
	// said holds the warnings and errors of the last build.
	said []string
	// unwritten says that site.Out is behind the server.
	unwritten bool
}

func (w *watcher) listen(events *fsnotify.Watcher, changed chan<- struct{}) {
	for {
		select {
		case event, open := <-events.Events:
			if !open {
				return
			}
			w.stopIfOutdated(event.Name)
		case <-events.Errors: // events were lost, and a build looks at everything anyway
		}
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}

// rebuild shows every failure, and keeps the last good page of the source that has it.
func (w *watcher) rebuild(ctx context.Context) {
	status := newStatus(w.Log, 0)
	warnings, err := w.build(ctx, status)
	if ctx.Err() != nil {
		return
	}
	if err == nil && w.unwritten && w.restless == 0 {
		err = sitedir.Write(w.site.Out, w.server.Files())
		w.unwritten = err != nil
	}
	w.server.SetError(err)
	if err != nil {
		warnings = append(warnings, "error: "+err.Error())
	}
	for _, message := range warnings {
		if !slices.Contains(w.said, message) {
			status.say("%s", message)
		}
	}
	w.said = warnings
}

func (w *watcher) build(ctx context.Context, status *status) (warnings []string, err error) {
	w.disk.forget()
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
	failures := forEach(book.Sources, runtime.GOMAXPROCS(0), w.reload)
	if !w.site.NoExecute {
		failures = append(failures, w.executeOutdated(ctx, book.Sources, status)...)
	}
	built, err := w.builder.Build(book)
	if err != nil || ctx.Err() != nil {
		return nil, err
	}
	if w.server.Show(built.Files, built.Pages) {
		w.unwritten = w.site.Out != ""
		status.say("updated the site")
	}
	return built.Warnings, errors.Join(append(failures, watchErr)...)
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
