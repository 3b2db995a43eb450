package publish

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
	"github.com/bvtlab/bvtlab/publish/internal/paths"
)

const (
	maxWatchedFiles = 100_000
	// A larger file counts as changed whenever it is written.
	maxComparedBytes = 4 << 20
)

// A snapshot maps the absolute paths of files to digests of their contents.
type snapshot map[string][sha256.Size]byte

// A disk takes snapshots, and watches every folder that it looks in.
type disk struct {
	watch func(dir string) error

	mu sync.Mutex
	// folders holds the snapshots taken since forget.
	folders map[string]snapshot
	files   map[string]digested
}

type digested struct {
	stamp  paths.Stamp
	digest [sha256.Size]byte
}

func newDisk(watch func(dir string) error) *disk {
	return &disk{watch: watch, folders: map[string]snapshot{}, files: map[string]digested{}}
}

// forget says that files may have changed.
func (d *disk) forget() {
	d.mu.Lock()
	defer d.mu.Unlock()
	clear(d.folders)
}

// list returns the files under dir, also through links to other folders.
func (d *disk) list(dir string) (files []string, err error) {
	seen := map[string]bool{}
	var visit func(path string, entry fs.DirEntry) error
	visit = func(path string, entry fs.DirEntry) error {
		switch {
		case len(files) == maxWatchedFiles:
			return fmt.Errorf("cannot watch %s: it holds over %d files", dir, maxWatchedFiles)
		case entry.IsDir():
			return d.enter(path, seen)
		case entry.Type() == fs.ModeSymlink && paths.StampOf(path) == (paths.Stamp{}):
			_ = walk(path, visit) // the link may lead nowhere
		default:
			files = append(files, path)
		}
		return nil
	}
	err = walk(dir, visit)
	return files, err
}

// enter watches a folder, or skips it if it has been seen under any name.
func (d *disk) enter(dir string, seen map[string]bool) error {
	resolved, _ := filepath.EvalSymlinks(dir) // if it fails, so does watch
	if seen[resolved] {
		return fs.SkipDir
	}
	seen[resolved] = true
	if err := d.watch(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot watch %s: %w", dir, err)
	}
	return nil
}

// inputs returns the files that a notebook may read: those in and under its
// folder, or the book's if its code climbs out, and any that its code names.
// Pages and what editors leave beside them count only if they are named, so that
// an edit to prose runs nothing.
func (d *disk) inputs(source pages.Source) snapshot {
	d.mu.Lock()
	defer d.mu.Unlock()
	dir := paths.Absolute(filepath.Dir(source.Path))
	reach := dir
	if code := codeOf(source.Notebook); strings.Contains(code, "../") || strings.Contains(code, `".."`) {
		reach = paths.Absolute(source.Root)
	}
	if d.folders[reach] == nil {
		d.folders[reach] = snapshot{}
		files, _ := d.list(reach) // the watcher reports the same failure for the whole book
		for _, file := range slices.DeleteFunc(files, belongsToWriting) {
			d.add(d.folders[reach], file)
		}
	}
	inputs := maps.Clone(d.folders[reach])
	for _, cell := range source.Notebook.Cells {
		for _, name := range cell.FileNames() {
			if file := paths.Resolve(dir, name); d.add(inputs, file) {
				_ = d.watch(filepath.Dir(file)) // if it fails, the next build still sees a change
			}
		}
	}
	return inputs
}

func belongsToWriting(path string) bool {
	name := filepath.Base(path)
	return isPage(name) || name == settingsName || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#")
}

// add reports whether path is a file.
func (d *disk) add(to snapshot, path string) bool {
	now := paths.StampOf(path)
	if now == (paths.Stamp{}) {
		return false
	}
	if d.files[path].stamp != now {
		content := fmt.Append(nil, now)
		if now.Size <= maxComparedBytes {
			content, _ = os.ReadFile(path) // a notebook cannot read it either
		}
		d.files[path] = digested{now, sha256.Sum256(content)}
	}
	to[path] = d.files[path].digest
	return true
}
