package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build/catalog"
	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// A plan chooses the version of each package that fits the worker.
//
// The catalog compiles from the sources as they are, while the worker may hold a
// local package under a version path. Whatever imports such a package is compiled
// again, against that version.
type plan struct {
	*Builder
	ctx    context.Context
	reach  modules.Reach
	report Progress
	// reloading allows new versions of loaded packages; cachedOnly forbids all compiling.
	reloading, cachedOnly bool

	offered map[string]*tools.Package // by the catalog
	chosen  map[string]choice
	// packages holds the choices, dependencies first.
	packages []*tools.Package
	// importFailed says that a failure may be mended without an edit to a loaded package.
	importFailed bool
}

type choice struct {
	version *tools.Package
	err     error
}

func (b *Builder) newPlan(ctx context.Context, reach modules.Reach, report Progress) *plan {
	return &plan{
		Builder: b, ctx: ctx, reach: reach, report: report,
		offered: map[string]*tools.Package{}, chosen: map[string]choice{},
	}
}

// ask has the catalog fetch and compile packages. It fails, and leaves the
// modules as they were, if a package that cannot be reloaded would change.
func (p *plan) ask(paths []string) (err error) {
	before, key := p.settings(), p.modules.Key()
	var packages []*tools.Package
	if p.cachedOnly {
		packages, err = p.catalog.Cached(paths)
	} else {
		packages, err = p.catalog.Resolve(p.ctx, paths, p.reach, p.report.say)
	}
	fetched := p.modules.Key() != key
	if err == nil && fetched {
		err = p.checkVersions(p.ctx, p.report)
	}
	if err == nil {
		err = p.checkLoaded(packages)
	}
	if err != nil {
		p.undo(before, err)
	}
	if change, ok := errors.AsType[*restartError](err); ok {
		change.fetched = fetched
		return &ImportError{Path: importerOf(change.path, paths, packages), Reason: change.Error()}
	}
	for _, offered := range packages {
		p.offered[offered.Path] = offered
	}
	return err
}

// version returns the version to use of a loaded local package, or of one that has been asked for.
func (p *plan) version(path string) (*tools.Package, error) {
	if c, made := p.chosen[path]; made {
		return c.version, c.err
	}
	p.chosen[path] = choice{err: fmt.Errorf("import cycle not allowed: %s imports itself, directly or not", path)}
	var c choice
	switch l := p.locals[path]; {
	case l != nil && p.reloading:
		c.version, c.err = p.reloaded(path, l)
	case l != nil && len(p.adopting) > 0:
		c.version = cmp.Or(p.adopting[path], l.current)
	case l != nil:
		c.version, c.err = l.current, l.problem
	default:
		c.version, c.err = p.fitted(p.offered[path])
	}
	p.chosen[path] = c
	if c.err == nil {
		p.packages = append(p.packages, c.version)
	}
	return c.version, c.err
}

func (p *plan) versions(paths []string) (all []*tools.Package, err error) {
	for _, path := range paths {
		if path == "unsafe" {
			continue
		}
		version, err := p.version(path)
		if err != nil {
			return nil, err
		}
		all = append(all, version)
	}
	return all, nil
}

// fitted returns the catalog's package, compiled again if the worker has other versions of its imports.
func (p *plan) fitted(offered *tools.Package) (*tools.Package, error) {
	imports, err := p.versions(offered.Imports)
	if err != nil {
		return nil, err
	}
	source := p.catalog.Source(offered.Path)
	if source == nil {
		return offered, nil
	}
	p.sources[offered.Path] = source
	differs := func(version *tools.Package) bool {
		return p.offered[version.Path] == nil || p.offered[version.Path].ID != version.ID
	}
	if !slices.ContainsFunc(imports, differs) {
		return offered, nil
	}
	return p.compileAs(offered.Path, offered, source, imports)
}

// reloaded returns a new version of a package if it or one of its imports has changed.
func (p *plan) reloaded(path string, l *localPackage) (*tools.Package, error) {
	if dir := p.modules.Moved(l.current.Module, l.onDisk.Module.GoMod); dir != "" {
		return nil, fmt.Errorf("module %s is now in %s, and a loaded module cannot be changed for another: %s",
			l.current.Module, dir, restartAdvice)
	}
	edited := l.onDisk.Digest != p.sources[path].Digest
	paths := l.onDisk.Imports
	if !edited { // the go command may have chosen other files, to avoid assembly
		paths = nil
		for _, version := range l.current.Imports {
			paths = append(paths, local.PlainPath(version))
		}
	}
	if err := p.ask(slices.DeleteFunc(slices.Clone(paths), p.needsNoAsking)); err != nil {
		p.importFailed = true
		return nil, placeImportError(err, l.onDisk)
	}
	imports, err := p.versions(paths)
	if err != nil {
		return nil, err
	}
	isNew := func(version *tools.Package) bool { return !slices.Contains(l.current.Imports, version.Path) }
	if !edited && !slices.ContainsFunc(imports, isNew) {
		return l.current, nil
	}
	if l.interrupted != nil && slices.Equal(l.interrupted.Imports, tools.Paths(imports)) {
		return l.interrupted, nil
	}
	next, err := p.compileAs(local.VersionPath(path, l.lastVersion+1), l.current, l.onDisk, imports)
	if err == nil {
		l.lastVersion++
	}
	return next, err
}

// placeImportError adds the file and line of the import that is to blame. The go
// command cannot, since it is asked about the path alone.
func placeImportError(err error, importer *local.Source) error {
	failed, ok := errors.AsType[*ImportError](err)
	if !ok || len(importer.ImportPlaces[failed.Path]) == 0 {
		return err
	}
	return fmt.Errorf("%s: %w", importer.ImportPlaces[failed.Path][0], err)
}

func (p *plan) needsNoAsking(path string) bool {
	return p.locals[path] != nil || p.offered[path] != nil
}

// compileAs compiles another version of a package, under a path.
func (p *plan) compileAs(path string, other *tools.Package, source *local.Source,
	imports []*tools.Package,
) (*tools.Package, error) {
	if err := reloadable(local.PlainPath(path), source); err != nil {
		return nil, err
	}
	if p.cachedOnly {
		return nil, catalog.NotCompiled(path)
	}
	version, err := source.Compile(p.ctx, p.kit, path, imports, p.linker.CompileFlags())
	if err != nil {
		return nil, explain(err)
	}
	version.Module = other.Module
	return version, hideTypeMarks(version.Archive)
}

// reloadable returns nil if a package can be loaded beside itself.
func reloadable(path string, source *local.Source) error {
	reason := "it uses " + source.Foreign // whose symbols take no version path
	switch {
	case strings.HasPrefix(path, modules.OwnPath+"/"):
		reason = "it is part of the kernel"
	case source.Foreign == "":
		return nil
	}
	return fmt.Errorf("%s or a package that it imports has been edited, but it cannot be reloaded, since %s: %s",
		path, reason, restartAdvice)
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
