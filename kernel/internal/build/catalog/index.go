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

// The index has a line per package, decoded only on demand, since a kernel
// reads it at each start. No path or name holds these separators.
const (
	indexFormat = "3"
	endOfLine   = "\x00\n"
	endOfField  = "\x01"
	endOfItem   = "\x02"
)

// A shelf is a cache entry that holds archives and their index.
type shelf struct {
	entry    *cache.Entry
	lifetime lifetime
	lines    map[string]string // by import path; nil until read
}

func (s *shelf) forget() { s.lines = nil }

func (s *shelf) read() {
	s.lines = map[string]string{}
	data, _ := os.ReadFile(s.entry.Path("index")) // without one, the shelf is empty
	lines := strings.Split(string(data), endOfLine)
	for _, line := range lines[:len(lines)-1] { // the last is empty or cut short
		path, _, _ := strings.Cut(line, endOfField)
		s.lines[path] = line
	}
}

// find returns a package if the shelf has it whole.
func (s *shelf) find(path string) *record {
	if s.lines == nil {
		s.read()
	}
	f := strings.Split(s.lines[path], endOfField)
	if len(f) != 9 {
		return nil
	}
	items := func(field string) []string {
		return slices.DeleteFunc(strings.Split(field, endOfItem), func(item string) bool { return item == "" })
	}
	r := &record{lifetime: s.lifetime, Package: tools.Package{
		Path: path, ID: f[1], Archive: s.entry.Path(f[2]), Module: f[4], Dir: f[5], GoFiles: items(f[6]), Imports: items(f[7]),
		Standard: s.lifetime == withToolchain, CXX: f[8] == "true",
	}}
	r.size, _ = strconv.ParseInt(f[3], 10, 64)
	if !r.whole() {
		return nil
	}
	return r
}

// add takes in the archives of records, and points the records at them.
func (s *shelf) add(ctx context.Context, records []*record) error {
	if len(records) == 0 {
		return nil
	}
	unlock, err := s.entry.Lock(ctx, "index", nil)
	if err != nil {
		return err
	}
	defer unlock()
	s.read()
	for _, r := range records {
		if err := r.moveTo(s.entry.Dir); err != nil {
			return err
		}
		s.lines[r.Path] = strings.Join([]string{
			r.Path, r.ID, filepath.Base(r.Archive), strconv.FormatInt(r.size, 10), r.Module, r.Dir,
			strings.Join(r.GoFiles, endOfItem), strings.Join(r.Imports, endOfItem), strconv.FormatBool(r.CXX),
		}, endOfField)
	}
	index := strings.Join(slices.Collect(maps.Values(s.lines)), endOfLine) + endOfLine
	return cache.WriteFile(s.entry.Path("index"), []byte(index))
}

func (r *record) whole() bool {
	info, err := os.Stat(r.Archive)
	return err == nil && info.Size() == r.size
}

// moveTo gives the record an archive in dir, in place of the one in Go's cache.
func (r *record) moveTo(dir string) error {
	source := r.Archive
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	r.Archive, r.size = filepath.Join(dir, cache.Key(r.Path, r.ID)+".a"), info.Size()
	if r.whole() {
		return nil
	}
	partial := filepath.Join(dir, ".partial-"+rand.Text())
	if os.Link(source, partial) == nil {
		return os.Rename(partial, r.Archive)
	}
	data, err := os.ReadFile(source) // the caches are on different file systems
	if err != nil {
		return err
	}
	return cache.WriteFile(r.Archive, data)
}
