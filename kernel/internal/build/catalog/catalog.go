// Package catalog knows the compiled form of each package that a notebook imports.
//
// The go command fetches and compiles. Its archives are then linked into the
// cache, out of reach of go clean, beside an index that spares later kernels
// from running it. How long a package stays valid depends on what it is made
// from, so there is a shelf for each lifetime. Packages from the user's own
// folders are on none: they are watched for edits instead.
package catalog

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// A lifetime says what must stay the same for an archive to stay valid. None
// outlives those of the packages it imports.
type lifetime int

const (
	withToolchain lifetime = iota // the standard library
	withSources                   // this project's packages that need no other module
	withVersions                  // downloaded modules
	untilEdited                   // the user's folders
)

type record struct {
	tools.Package
	size     int64
	lifetime lifetime
	watch    *watch // for packages in the user's folders
}

// A Catalog serves one notebook.
type Catalog struct {
	kit     *tools.Kit
	modules *modules.Set
	flags   []string

	records  map[string]*record
	versions string // the key of the modules that records hold for
	shelves  [untilEdited]*shelf
	listed   map[string][]string // importable packages, by folder
}

// An ImportError says why one package cannot be imported.
type ImportError struct{ Path, Reason string }

func (e *ImportError) Error() string { return "import " + e.Path + ": " + e.Reason }

// New returns a catalog of packages compiled with the go command's flags.
func New(kit *tools.Kit, set *modules.Set, flags []string) *Catalog {
	flags = append([]string{"-trimpath", "-pgo=off"}, flags...)
	for i, flag := range flags {
		if tags := kit.Toolchain.Tags(); tags != "" && strings.HasPrefix(flag, "-tags=") {
			flags[i] += "," + tags // the flag would displace the user's
		}
	}
	return &Catalog{
		kit:     kit,
		modules: set,
		flags:   flags,
		records: map[string]*record{},
		listed:  map[string][]string{},
	}
}

// Fixed reports whether all paths are known, and independent of the notebook's modules.
func (c *Catalog) Fixed(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		r := c.records[path]
		return path != "unsafe" && (r == nil || r.lifetime > withSources)
	})
}

// Resolve returns the packages at paths and all that they import, dependencies
// first and up to date with their sources.
func (c *Catalog) Resolve(ctx context.Context, paths []string, reach modules.Reach, report func(string)) ([]*tools.Package, error) {
	if err := c.followModules(); err != nil {
		return nil, err
	}
	packages, missing := c.collect(paths, true)
	if len(missing) == 0 {
		return packages, nil
	}
	for _, path := range missing {
		if err := c.check(path); err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Kernels that start together ask for the same, and one compiles for all.
	unlock, err := c.shelves[withVersions].entry.Lock(ctx, cache.Key(slices.Sorted(slices.Values(missing))...), func() {
		report("waiting for another kernel to compile " + missing[0])
	})
	if err != nil {
		return nil, err
	}
	defer unlock()
	for _, s := range c.shelves {
		s.forget()
	}
	if packages, missing = c.collect(paths, true); len(missing) == 0 {
		return packages, nil
	}
	if slices.ContainsFunc(missing, func(path string) bool { return !c.isStandard(path) }) {
		missing = paths // a fetch may change the versions of the others
	} else {
		reach = modules.Standard
	}
	if err := c.list(ctx, missing, reach, report); err != nil {
		return nil, err
	}
	if packages, missing = c.collect(paths, false); len(missing) > 0 {
		return nil, &ImportError{Path: missing[0], Reason: "the go command did not compile it"}
	}
	return packages, nil
}

// followModules drops what the notebook's present modules no longer vouch for.
func (c *Catalog) followModules() error {
	if c.versions == c.modules.Key() {
		return nil
	}
	maps.DeleteFunc(c.records, func(_ string, r *record) bool { return r.lifetime >= withVersions })
	for life, key := range [...]string{withToolchain: "", withSources: c.modules.OwnKey(), withVersions: c.modules.Key()} {
		entry, err := c.kit.Hold("packages", append([]string{indexFormat, key}, c.flags...)...)
		if err != nil {
			return err
		}
		c.shelves[life] = &shelf{entry: entry, lifetime: lifetime(life)}
	}
	c.versions = c.modules.Key()
	return nil
}

// collect walks the imports of paths. Missing are those of paths that need
// something absent or, if edits count, edited.
func (c *Catalog) collect(paths []string, editsCount bool) (packages []*tools.Package, missing []string) {
	usable := map[string]bool{"unsafe": true}
	var visit func(path string) bool
	visit = func(path string) bool {
		if ok, seen := usable[path]; seen {
			return ok
		}
		usable[path] = false
		r := c.lookUp(path)
		if r == nil || editsCount && r.watch.changed() {
			return false
		}
		for _, imported := range r.Imports {
			if !visit(imported) {
				return false
			}
		}
		usable[path] = true
		packages = append(packages, &r.Package)
		return true
	}
	for _, path := range paths {
		if !visit(path) {
			missing = append(missing, path)
		}
	}
	return packages, missing
}

func (c *Catalog) lookUp(path string) *record {
	if r := c.records[path]; r != nil {
		return r
	}
	for _, s := range c.shelves {
		if r := s.find(path); r != nil {
			c.records[path] = r
			return r
		}
	}
	return nil
}

// DropDamaged forgets the packages whose archives are lost or cut short, so
// that Resolve makes them again. It returns their paths.
func (c *Catalog) DropDamaged() (paths []string) {
	for path, r := range c.records {
		if !r.whole() {
			paths = append(paths, path)
			delete(c.records, path)
		}
	}
	return paths
}

// check refuses what the go command would take for a flag, a pattern or a file.
func (c *Catalog) check(path string) error {
	reason := ""
	switch err := module.CheckImportPath(path); {
	case path == "C":
		reason = "a cell cannot hold C code; put it in a package of the notebook's module and import that"
	case strings.HasPrefix(path, ".") || filepath.IsAbs(path):
		reason = "a package is imported by its module's path, not by its folder; `go mod init NAME` in the notebook's folder makes that a module"
	case strings.Contains(path, "@"):
		reason = "an import path has no version; choose one with %get " + path
	case err != nil:
		reason = err.Error()
	case strings.Contains(path, "...") || slices.Contains([]string{"all", "cmd", "main", "std", "tool", "work"}, path):
		reason = "this is not the path of a package"
	case !c.isStandard(path) && c.modules.Problem(path) != nil:
		reason = c.modules.Problem(path).Error()
	default:
		return nil
	}
	return &ImportError{Path: path, Reason: reason}
}

func (c *Catalog) isStandard(path string) bool {
	info, err := os.Stat(filepath.Join(c.kit.Toolchain.Setting("GOROOT"), "src", path))
	return err == nil && info.IsDir()
}
