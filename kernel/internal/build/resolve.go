package build

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// Resolve fetches and compiles packages so that Import can read them. It fails,
// saying that a restart is needed, if a package that the worker has loaded
// would change, and with an *ImportError if one path is to blame.
func (b *Builder) Resolve(ctx context.Context, paths []string, report Progress) error {
	return b.mending(ctx, func() error { return b.resolve(ctx, paths, modules.Network, report) })
}

// ResolveOffline is like Resolve, but knows only the modules that the notebook
// already has. It may still have to compile; if ctx has already ended, it
// succeeds only for what the cache holds.
func (b *Builder) ResolveOffline(ctx context.Context, paths []string) error {
	return b.mending(ctx, func() error { return b.resolve(ctx, paths, modules.Required, nil) })
}

func (b *Builder) resolve(ctx context.Context, paths []string, reach modules.Reach, report Progress) error {
	if !b.catalog.Fixed(paths) {
		b.modules.Follow(b.dir)
	}
	before, key := b.modules.Choices(), b.modules.Key()
	packages, err := b.catalog.Resolve(ctx, paths, reach, report.say)
	if err == nil && b.modules.Key() != key {
		err = b.checkVersions(ctx, report)
	}
	if err == nil {
		err = b.checkLoaded(packages)
	}
	if change, ok := errors.AsType[*restartError](err); ok {
		change.fetched = b.modules.Key() != key
		err = &ImportError{Path: importerOf(change.path, paths, packages), Reason: change.Error()}
	}
	if err != nil {
		b.modules.Choose(before)
		return err
	}
	b.adopt(packages)
	return nil
}

// Get pins modules, given as for go get.
func (b *Builder) Get(ctx context.Context, queries []string, report Progress) error {
	b.modules.Follow(b.dir)
	before := b.modules.Choices()
	err := b.modules.Get(ctx, queries, report.say)
	if err == nil {
		err = b.checkVersions(ctx, report)
	}
	if err != nil {
		b.modules.Choose(before)
	}
	return explain(err)
}

// SetDir moves the notebook to another folder, and so perhaps to another module.
func (b *Builder) SetDir(dir string) {
	if abs, err := filepath.Abs(dir); err == nil {
		b.dir = abs
	}
}

// A restartError says that a loaded package would have to change.
type restartError struct {
	path     string
	from, to string // its module
	fetched  bool   // whether an import brought the change about
}

func (e *restartError) Error() string {
	_, version, _ := strings.Cut(e.to, "@")
	switch {
	case e.from == e.to:
		return fmt.Sprintf("the source of %s has changed since it was loaded, and Go cannot unload a package: restart the kernel to use the new code", e.path)
	case e.fetched:
		return fmt.Sprintf("it needs %s, but %s is loaded, and Go cannot unload a package: restart the kernel and import it first, in one cell with the notebook's other modules", e.to, e.from)
	case version == "":
		return fmt.Sprintf("%s is loaded, and Go cannot unload a package: restart the kernel to use the copy in a folder", e.from)
	}
	return fmt.Sprintf("%s is loaded, and Go cannot unload a package: restart the kernel to use %s, and choose it before the first import", e.from, version)
}

// checkVersions fails if the notebook's modules no longer give the downloaded
// packages that the worker has.
func (b *Builder) checkVersions(ctx context.Context, report Progress) error {
	var downloaded []string
	for _, path := range b.loaded {
		p := b.resolved[path]
		module, version, _ := strings.Cut(p.Module, "@")
		if version == "" {
			continue
		}
		// This spares compiling, and the new version may lack the package.
		if pinned := b.modules.Pinned(module); pinned != "" && pinned != version {
			return &restartError{path: path, from: p.Module, to: module + "@" + pinned}
		}
		downloaded = append(downloaded, path)
	}
	packages, err := b.catalog.Resolve(ctx, downloaded, modules.Network, report.say)
	if err != nil {
		return err
	}
	return b.checkLoaded(packages)
}

// checkLoaded fails if one of packages is loaded in another form.
func (b *Builder) checkLoaded(packages []*tools.Package) error {
	for _, p := range packages {
		if old := b.resolved[p.Path]; b.isLoaded[p.Path] && old.ID != p.ID {
			return &restartError{path: p.Path, from: old.Module, to: p.Module}
		}
	}
	return nil
}

// importerOf returns the one of roots that leads to target, or failing that the last.
func importerOf(target string, roots []string, packages []*tools.Package) string {
	leads := map[string]bool{target: true}
	for _, p := range packages {
		leads[p.Path] = leads[p.Path] || slices.ContainsFunc(p.Imports, func(path string) bool { return leads[path] })
	}
	for _, root := range slices.Backward(roots) {
		if leads[root] {
			return root
		}
	}
	return roots[len(roots)-1]
}

// adopt makes packages the ones that cells compile against.
func (b *Builder) adopt(packages []*tools.Package) {
	changed := map[string]bool{}
	for _, p := range packages {
		old := b.resolved[p.Path]
		if old == p {
			continue
		}
		b.resolved[p.Path], b.importConfig = p, ""
		if old != nil && old.ID != p.ID {
			changed[p.Path] = true
		}
	}
	// Types that mention a changed package must be read again too.
	for more := len(changed) > 0; more; {
		more = false
		for path, p := range b.resolved {
			if !changed[path] && slices.ContainsFunc(p.Imports, func(imported string) bool { return changed[imported] }) {
				changed[path], more = true, true
			}
		}
	}
	for path := range changed {
		delete(b.imported, path)
	}
}

// Imports returns the libraries that initialise those resolved packages that the
// worker lacks, in loading order. Tell Loaded of each that loads.
func (b *Builder) Imports(ctx context.Context, paths []string, _ Progress) (libraries []load.Library, err error) {
	err = b.mending(ctx, func() error {
		fresh, err := b.unloaded(paths)
		if err != nil || len(fresh) == 0 {
			return err
		}
		loaded := make([]*tools.Package, len(b.loaded))
		for i, path := range b.loaded {
			loaded[i] = b.resolved[path]
		}
		libraries, err = b.linker.Imports(ctx, fresh, loaded)
		return err
	})
	return libraries, err
}

// unloaded returns what the worker lacks of paths and their imports, dependencies first.
func (b *Builder) unloaded(paths []string) (fresh []*tools.Package, err error) {
	seen := map[string]bool{"unsafe": true}
	var visit func(paths []string)
	visit = func(paths []string) {
		for _, path := range paths {
			if seen[path] || b.isLoaded[path] {
				continue
			}
			seen[path] = true
			p := b.resolved[path]
			if p == nil {
				err = notResolved(path)
				continue
			}
			visit(p.Imports)
			fresh = append(fresh, p)
		}
	}
	visit(slices.Sorted(slices.Values(paths)))
	return fresh, err
}

func notResolved(path string) error {
	return &ImportError{Path: path, Reason: "it has not been compiled"}
}
