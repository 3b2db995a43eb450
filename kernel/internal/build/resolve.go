package build

import (
	"context"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/build/catalog"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// Resolve fetches and compiles packages so that Import can read them. It fails,
// saying that a restart is needed, if a package that the worker has loaded
// would change, and with an *ImportError if one path is to blame.
func (b *Builder) Resolve(ctx context.Context, paths []string, report Progress) error {
	return b.mending(ctx, func() error { return b.resolve(b.newPlan(ctx, modules.Network, report), paths) })
}

// ResolveCached is like Resolve, but starts no program: it succeeds only for
// what the cache holds.
func (b *Builder) ResolveCached(paths []string) error {
	p := b.newPlan(context.Background(), modules.Required, nil)
	p.cachedOnly = true
	return b.resolve(p, paths)
}

func (b *Builder) resolve(p *plan, paths []string) error {
	paths = b.outsideLocals(paths)
	if !b.catalog.Fixed(paths) {
		b.modules.Follow(b.dir)
	}
	if err := p.ask(paths); err != nil {
		return err
	}
	for _, path := range paths {
		if _, err := p.versions([]string{path}); err != nil {
			return &ImportError{Path: path, Reason: err.Error()}
		}
	}
	b.adopt(p.packages)
	return nil
}

// adopt makes packages the ones that cells compile against.
func (b *Builder) adopt(packages []*tools.Package) {
	var changed []string
	for _, p := range packages {
		old := b.resolved[p.Path]
		if old != nil && old.ID != p.ID {
			changed = append(changed, p.Path)
		}
		if old == nil || old.Archive != p.Archive {
			b.importConfig = ""
		}
		b.resolved[p.Path] = p
	}
	b.forgetTypes(changed)
}

// Imports returns the libraries that initialise those resolved packages that the
// worker lacks, in loading order. Tell Loaded of each that loads.
func (b *Builder) Imports(ctx context.Context, paths []string) (libraries []load.Library, err error) {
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
		if err == nil {
			b.follow(fresh)
		}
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
				err = catalog.NotCompiled(path)
				continue
			}
			visit(p.Imports)
			fresh = append(fresh, p)
		}
	}
	visit(slices.Sorted(slices.Values(paths)))
	return fresh, err
}
