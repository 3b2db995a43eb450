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
	folders map[listing]snapshot
	files   map[string]digested
}

// A listing stands for the files under a folder, or only those that Go builds from.
type listing struct {
	dir    string
	onlyGo bool
}

type digested struct {
	stamp  paths.Stamp
	digest [sha256.Size]byte
}

func newDisk(watch func(dir string) error) *disk {
	return &disk{watch: watch, folders: map[listing]snapshot{}, files: map[string]digested{}}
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
// folder, or the book's if its code climbs out, the sources of its module, and
// any that its code names. Pages and what editors leave beside them count only if
// they are named, so that an edit to prose runs nothing.
func (d *disk) inputs(source pages.Source) snapshot {
	d.mu.Lock()
	defer d.mu.Unlock()
	dir := paths.Absolute(filepath.Dir(source.Path))
	reach := dir
	if code := codeOf(source.Notebook); strings.Contains(code, "../") || strings.Contains(code, `".."`) {
		reach = paths.Absolute(source.Root)
	}
	inputs := maps.Clone(d.snapshotOf(listing{dir: reach}))
	if module := moduleAround(dir); module != "" {
		maps.Copy(inputs, d.snapshotOf(listing{dir: module, onlyGo: true}))
	}
	for _, cell := range source.Notebook.Cells {
		for _, name := range cell.FileNames() {
			d.addNamed(inputs, dir, name)
		}
	}
	return inputs
}

func (d *disk) snapshotOf(l listing) snapshot {
	if d.folders[l] == nil {
		d.folders[l] = snapshot{}
		files, _ := d.list(l.dir) // the watcher reports such a failure within the book
		for _, file := range files {
			if !belongsToWriting(file) && (!l.onlyGo || isGoSource(file)) {
				d.add(d.folders[l], file)
			}
		}
	}
	return d.folders[l]
}

// addNamed adds the file of a name, or the files of a pattern such as "../data/*.csv".
func (d *disk) addNamed(to snapshot, dir, name string) {
	path := paths.Resolve(dir, name)
	matches, _ := filepath.Glob(path) // the name need not be a pattern
	for _, file := range append(matches, path) {
		if d.add(to, file) {
			_ = d.watch(filepath.Dir(file)) // if it fails, the next build still sees a change
		}
	}
}

// moduleAround returns the folder of the Go workspace or module that dir lies in, or "".
func moduleAround(dir string) (root string) {
	has := func(name string) bool { return paths.StampOf(filepath.Join(dir, name)) != (paths.Stamp{}) }
	for previous := ""; dir != previous; previous, dir = dir, filepath.Dir(dir) {
		if has("go.work") {
			return dir
		}
		if root == "" && has("go.mod") {
			root = dir
		}
	}
	return root
}

func isGoSource(path string) bool {
	return slices.Contains([]string{".go", ".mod", ".work", ".c", ".h", ".s"}, filepath.Ext(path))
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
