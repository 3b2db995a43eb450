// Package catalog knows the compiled form of each package that a notebook imports.
//
// The go command fetches and compiles. Its archives are then kept in the
// cache, out of reach of go clean, beside an index that spares later kernels
// from running it. How long a package stays valid depends on what it is made
// from, so there is an index for each lifetime. Packages from the user's own
// folders are in none: their sources are checked for edits instead.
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
	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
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
	size     int64 // of its files together
	lifetime lifetime
	source   *local.Source // if the lifetime is untilEdited
}

// A Catalog serves one notebook.
type Catalog struct {
	kit     *tools.Kit
	modules *modules.Set
	target  Target

	records  map[string]*record
	versions string // the key of the modules that records hold for
	indexes  [untilEdited]*index
	listed   map[string][]string // importable packages, by folder
	used     map[string]bool     // the modules of all packages that Resolve has found
}

// An ImportError says why one package cannot be imported.
type ImportError struct{ Path, Reason string }

func (e *ImportError) Error() string { return "import " + local.PlainPath(e.Path) + ": " + e.Reason }

// ImportPath returns the path that is to blame.
func (e *ImportError) ImportPath() string { return e.Path }

// New returns an empty catalog.
func New(kit *tools.Kit, set *modules.Set, target Target) *Catalog {
	return &Catalog{
		kit: kit, modules: set, target: target,
		records: map[string]*record{}, listed: map[string][]string{}, used: map[string]bool{},
	}
}

// Source returns what a resolved package was compiled from, if it lies in the
// user's folders or imports one that does, and otherwise nil.
func (c *Catalog) Source(path string) *local.Source {
	if r := c.records[path]; r != nil {
		return r.source
	}
	return nil
}

// Fixed reports whether all paths are known, and independent of the notebook's modules.
func (c *Catalog) Fixed(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		r := c.records[path]
		return path != "unsafe" && (r == nil || r.lifetime > withSources)
	})
}

// Cached is like Resolve, but starts no program: it fails unless all has been compiled.
func (c *Catalog) Cached(paths []string) ([]*tools.Package, error) {
	if err := c.followModules(); err != nil {
		return nil, err
	}
	packages, missing := c.collect(paths, true)
	if len(missing) > 0 {
		return nil, NotCompiled(missing[0])
	}
	return packages, nil
}

// NotCompiled returns the error for a package that is needed before Resolve has made it.
func NotCompiled(path string) error {
	return &ImportError{Path: path, Reason: "it has not been compiled"}
}

// Resolve returns the packages at paths and all that they import, dependencies
// first and up to date with their sources.
func (c *Catalog) Resolve(ctx context.Context, paths []string, reach modules.Reach,
	report func(string),
) ([]*tools.Package, error) {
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
	// Kernels that start together ask for the same, and one compiles for all.
	job := cache.Key(slices.Sorted(slices.Values(missing))...)
	unlock, err := c.indexes[withVersions].entry.Lock(ctx, job, func() {
		report("waiting for another kernel to compile " + missing[0])
	})
	if err != nil {
		return nil, err
	}
	defer unlock()
	for _, index := range c.indexes {
		index.forget()
	}
	packages, missing = c.collect(paths, true)
	if len(missing) == 0 {
		return packages, nil
	}
	if slices.ContainsFunc(missing, func(path string) bool { return !c.isStandard(path) }) {
		missing = paths // a fetch may change the versions of the others
	} else {
		reach = modules.Standard
	}
	if err := c.add(ctx, missing, reach, report); err != nil {
		return nil, err
	}
	packages, missing = c.collect(paths, false)
	if len(missing) > 0 {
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
	keys := [...]string{withToolchain: "", withSources: c.modules.OwnKey(), withVersions: c.modules.Key()}
	if c.kit.Debug {
		keys[withVersions] += "debug" // the patterns of buildFlags may match a downloaded module
	}
	for life, key := range keys {
		entry, err := c.kit.Hold("packages", append([]string{indexFormat, key}, c.target.goFlags()...)...)
		if err != nil {
			return err
		}
		c.indexes[life] = &index{entry: entry, lifetime: lifetime(life)}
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
		if r == nil || editsCount && r.source != nil && r.source.Edited(c.target.Context) != nil {
			return false
		}
		for _, imported := range r.Imports {
			if !visit(imported) {
				return false
			}
		}
		module, _, _ := strings.Cut(r.Module, "@")
		usable[path], c.used[module] = true, true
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
	for _, index := range c.indexes {
		if r := index.find(path); r != nil {
			c.records[path] = r
			return r
		}
	}
	return nil
}

// ForgetLocal makes Resolve ask the go command again about the packages in the
// user's folders. It knows of more inputs than their sources do.
func (c *Catalog) ForgetLocal() {
	maps.DeleteFunc(c.records, func(_ string, r *record) bool { return r.lifetime == untilEdited })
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

var patternNames = []string{"all", "cmd", "main", "std", "tool", "work"}

// check refuses what the go command would take for a flag, a pattern or a file.
func (c *Catalog) check(path string) error {
	reason := ""
	switch err := module.CheckImportPath(path); {
	case path == "C":
		reason = "a cell cannot hold C code; put it in a package of the notebook's module and import that"
	case strings.HasPrefix(path, ".") || filepath.IsAbs(path):
		reason = "a package is imported by its module's path, not by its folder; " +
			"`go mod init NAME` in the notebook's folder makes that a module"
	case strings.Contains(path, "@"):
		reason = "an import path has no version; choose one with %get " + path
	case err != nil:
		reason = err.Error()
	case strings.Contains(path, "...") || slices.Contains(patternNames, path):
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
