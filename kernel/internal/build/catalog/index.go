package catalog

import (
	"context"
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// An index's file has a line per package, decoded only on demand, since a kernel
// reads it at each start. No path or name holds these separators.
const (
	indexFormat = "4"
	endOfLine   = "\x00\n"
	endOfField  = "\x01"
	endOfItem   = "\x02"
	fieldCount  = 10
)

// An index lists the packages of one lifetime, which lie in its cache entry.
type index struct {
	entry    *cache.Entry
	lifetime lifetime
	lines    map[string]string // by import path; nil until read
}

func (x *index) forget() { x.lines = nil }

func (x *index) read() {
	x.lines = map[string]string{}
	data, _ := os.ReadFile(x.entry.Path("index")) // absent until a package is added
	lines := strings.Split(string(data), endOfLine)
	for _, line := range lines[:len(lines)-1] { // the last is empty or cut short
		path, _, _ := strings.Cut(line, endOfField)
		x.lines[path] = line
	}
}

// find returns a package if the entry has it whole.
func (x *index) find(path string) *record {
	if x.lines == nil {
		x.read()
	}
	f := strings.Split(x.lines[path], endOfField)
	if len(f) != fieldCount {
		return nil
	}
	items := func(field string) []string {
		return slices.DeleteFunc(strings.Split(field, endOfItem), func(item string) bool { return item == "" })
	}
	r := &record{lifetime: x.lifetime, Package: tools.Package{
		Path: path, ID: f[1], Archive: x.entry.Path(f[2]), Types: x.entry.Path(f[3]), Module: f[5], Dir: f[6],
		GoFiles: items(f[7]), Imports: items(f[8]), CXX: f[9] == "true", Standard: x.lifetime == withToolchain,
	}}
	r.size, _ = strconv.ParseInt(f[4], 10, 64)
	if !r.whole() {
		return nil
	}
	return r
}

// add takes in the files of records, and points the records at them.
func (x *index) add(ctx context.Context, records []*record) error {
	if len(records) == 0 {
		return nil
	}
	unlock, err := x.entry.Lock(ctx, "index", nil)
	if err != nil {
		return err
	}
	defer unlock()
	x.read()
	for _, r := range records {
		if err := r.moveTo(x.entry.Dir); err != nil {
			return err
		}
		x.lines[r.Path] = strings.Join([]string{
			r.Path, r.ID, filepath.Base(r.Archive), filepath.Base(r.Types), strconv.FormatInt(r.size, 10), r.Module, r.Dir,
			strings.Join(r.GoFiles, endOfItem), strings.Join(r.Imports, endOfItem), strconv.FormatBool(r.CXX),
		}, endOfField)
	}
	content := strings.Join(slices.Collect(maps.Values(x.lines)), endOfLine) + endOfLine
	return cache.WriteFile(x.entry.Path("index"), []byte(content))
}

func (r *record) whole() bool { return r.sizeNow() == r.size }

// sizeNow returns the size of the record's files together, or -1 if one is lost.
func (r *record) sizeNow() (total int64) {
	for _, path := range slices.Compact([]string{r.Archive, r.Types}) {
		info, err := os.Stat(path)
		if err != nil {
			return -1
		}
		total += info.Size()
	}
	return total
}

// moveTo gives the record files in dir, in place of those in Go's cache.
func (r *record) moveTo(dir string) error {
	archive, types := r.Archive, r.Types
	r.size = r.sizeNow()
	name := filepath.Join(dir, cache.Key(r.Path, r.ID))
	r.Archive, r.Types = name+".a", name+".a"
	if types != archive {
		r.Types = name + ".types"
	}
	if r.size >= 0 && r.whole() {
		return nil
	}
	if err := share(archive, r.Archive); err != nil || types == archive {
		return err
	}
	return share(types, r.Types)
}

// share gives a file a second name or, on another file system, a copy.
func share(source, target string) error {
	partial := filepath.Join(filepath.Dir(target), ".partial-"+rand.Text())
	if os.Link(source, partial) == nil {
		defer tools.Remove(partial) // it stays if target is already the same file
		return os.Rename(partial, target)
	}
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return cache.WriteFile(target, data)
}
