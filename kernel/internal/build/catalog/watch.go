package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// sourceExtensions are those of the files that the go command builds from.
// Notebooks, which often share the folder, are saved all the time.
var sourceExtensions = strings.Fields(".go .c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .F .for .f90 .s .S .sx .swig .swigcxx .syso")

// A watch notices that a package's files may have changed.
type watch struct {
	dir    string
	others []string // files that are not source, and folders of embedded files
	state  string
}

// newWatch watches a package that was compiled from its files as they were at started.
func newWatch(l *listing, started time.Time) *watch {
	w := &watch{dir: l.Dir, others: []string{l.Module.GoMod}}
	for _, name := range l.EmbedFiles {
		w.others = append(w.others, filepath.Join(l.Dir, name))
		if folder := filepath.Dir(name); folder != "." {
			w.others = append(w.others, filepath.Join(l.Dir, folder))
		}
	}
	state, edited := w.look(started)
	if !edited {
		w.state = state
	}
	return w
}

func (w *watch) changed() bool {
	if w == nil {
		return false
	}
	state, _ := w.look(time.Now())
	return state != w.state
}

// look describes the files, and says whether one was written between since and now.
func (w *watch) look(since time.Time) (state string, edited bool) {
	paths := slices.Clone(w.others)
	entries, _ := os.ReadDir(w.dir) // a folder that is gone has changed
	for _, entry := range entries {
		if name := entry.Name(); slices.Contains(sourceExtensions, filepath.Ext(name)) && !strings.HasSuffix(name, "_test.go") {
			paths = append(paths, filepath.Join(w.dir, name))
		}
	}
	const tick = 10 * time.Millisecond // file times come from a coarser clock
	var b strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			written := info.ModTime()
			fmt.Fprintln(&b, path, info.Size(), written.UnixNano())
			edited = edited || written.After(since.Add(-tick)) && written.Before(time.Now())
		}
	}
	return b.String(), edited
}
