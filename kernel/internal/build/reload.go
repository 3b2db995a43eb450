package build

import (
	"context"
	"fmt"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// A localPackage is a package from the user's folders that the worker has been given.
type localPackage struct {
	// current is the version that cells use. Its source is in Builder.sources.
	current *tools.Package
	// interrupted is a newer version whose loading was interrupted, and is tried again
	// until the next edit. The worker knows whether its init has hung.
	interrupted *tools.Package
	// onDisk is the source as it was last seen.
	onDisk *local.Source
	// problem says why current is out of date.
	problem error
	// lastVersion is the number of the newest version made, used or not.
	lastVersion int
}

// reloadState is what a Builder knows of the user's edits.
type reloadState struct {
	locals map[string]*localPackage // by plain path
	// reloadDue says that Reload has work to do even if no file has changed.
	reloadDue bool
	// reloadedModules is the key of the modules at the last Reload.
	reloadedModules string
	// refusedSinceReload says that a cell has wanted a package with a problem,
	// whose cause may have passed, as that of a full disk does.
	refusedSinceReload bool
	// loadFailed says that an init has failed, and must not run again before an edit.
	loadFailed bool
	// adopting holds the new versions, by plain path, between Reload and Reloaded.
	adopting map[string]*tools.Package
}

// A Reload is what the user's edits have come to.
type Reload struct {
	// Versions maps the path of each package that was compiled again to the path of its new version.
	Versions map[string]string
	// Problems holds, by path, why a package keeps its old code, if that is news.
	Problems map[string]error
}

// IsLocal reports whether path is that of a resolved package from the user's
// folders, or of a version of one: a package whose code Reload can change.
func (b *Builder) IsLocal(path string) bool {
	path = local.PlainPath(path)
	return b.sources[path] != nil && reloadable(path, b.sources[path]) == nil
}

// Recovers reports whether a function of a local package may call recover itself.
func (b *Builder) Recovers(f *types.Func) bool {
	source := b.sources[local.PlainPath(f.Pkg().Path())]
	return source != nil && source.Recovers(f.Name())
}

// OutOfDate says why a cell must not use the package at path: it stands for code
// that has been edited and could not be reloaded. Otherwise it returns nil.
func (b *Builder) OutOfDate(path string) error {
	l := b.followed(path)
	if l == nil || l.problem == nil || l.current.Path != path {
		return nil
	}
	b.refusedSinceReload = true
	return fmt.Errorf("%s is out of date: %w", local.PlainPath(path), l.problem)
}

// Reload compiles new versions of the loaded packages that were edited, and of
// those that import them. If there are any, load them and then call Reloaded.
//
// A package that fails keeps its version, and is OutOfDate until the
// fault is mended. The error is only ever that of ctx.
func (b *Builder) Reload(ctx context.Context, report Progress) (*Reload, error) {
	reload := &Reload{Versions: map[string]string{}, Problems: map[string]error{}}
	edited := b.findEdits()
	if !edited && (b.loadFailed || !b.reloadDue && !b.refusedSinceReload) {
		return reload, nil
	}
	p := b.newPlan(ctx, modules.Network, report)
	p.reloading = true
	if !edited && !b.refusedSinceReload {
		p.reach = modules.Required // or a misspelt import would cost every cell a request
	}
	b.reloadDue, b.refusedSinceReload, b.loadFailed = true, false, false
	paths := slices.Sorted(maps.Keys(b.locals))
	for _, path := range paths {
		_, _ = p.version(path) // read again below, unless the work is interrupted
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	b.adopting = map[string]*tools.Package{}
	for _, path := range paths {
		next, err := p.version(path)
		l := b.locals[path]
		if err != nil && (l.problem == nil || l.problem.Error() != err.Error()) {
			reload.Problems[path] = err
		}
		l.problem = err
		if err == nil && next != l.current {
			reload.Versions[path], b.adopting[path] = next.Path, next
		}
	}
	b.adopt(p.packages)
	b.reloadDue = p.importFailed
	return reload, nil
}

// Reloaded records whether the notebook has gone over to the new versions. After
// a failure, they are tried again at the next edit; after an interrupt, at once.
func (b *Builder) Reloaded(ctx context.Context, failure error) {
	defer clear(b.adopting)
	for path, next := range b.adopting {
		l := b.locals[path]
		l.interrupted = nil
		switch {
		case failure == nil:
			l.current, b.sources[path] = next, l.onDisk
		case ctx.Err() != nil:
			l.interrupted, b.reloadDue = next, true
		default:
			l.problem, b.loadFailed = failure, true
		}
	}
}

// findEdits reports whether a loaded package has changed since the last look.
func (b *Builder) findEdits() bool {
	b.modules.Follow(b.dir)
	if key := b.modules.Key(); key != b.reloadedModules {
		b.reloadedModules, b.reloadDue, b.loadFailed = key, true, false
	}
	var sources []*local.Source
	for _, l := range b.locals {
		sources = append(sources, l.onDisk)
	}
	edits := local.Edits(b.context, sources)
	for _, l := range b.locals {
		if now := edits[l.onDisk]; now != nil {
			l.onDisk, l.interrupted = now, nil
		}
	}
	return len(edits) > 0
}

// follow starts to look for edits to those of packages that are local. Call it
// before the worker gets them: their symbols stay even if an init panics.
func (b *Builder) follow(packages []*tools.Package) {
	for _, p := range packages {
		if source := b.sources[p.Path]; source != nil && b.locals[p.Path] == nil {
			b.locals[p.Path] = &localPackage{current: p, onDisk: source, lastVersion: 1}
		}
	}
}

// followed returns the package of which path is a version, or nil.
func (b *Builder) followed(path string) *localPackage { return b.locals[local.PlainPath(path)] }

// outsideLocals replaces each version of a loaded local package in paths by what
// it imports, and so leaves what the catalog has a say in.
func (b *Builder) outsideLocals(paths []string) (others []string) {
	seen := map[string]bool{}
	var visit func(paths []string)
	visit = func(paths []string) {
		for _, path := range paths {
			switch p := b.resolved[path]; {
			case seen[path]:
			case p != nil && b.followed(path) != nil:
				visit(p.Imports)
			default:
				others = append(others, path)
			}
			seen[path] = true
		}
	}
	visit(paths)
	return others
}

// forgetLocals is for a new worker, which starts from the sources as they are.
func (b *Builder) forgetLocals() {
	isVersion := func(path string) bool { return local.PlainPath(path) != path }
	var gone []string
	for path, p := range b.resolved {
		if isVersion(path) || slices.ContainsFunc(p.Imports, isVersion) {
			gone = append(gone, path)
		}
	}
	b.catalog.ForgetLocal()
	b.forgetTypes(gone)
	for _, path := range gone {
		delete(b.resolved, path)
	}
	b.reloadState, b.importConfig = reloadState{locals: map[string]*localPackage{}}, ""
}
