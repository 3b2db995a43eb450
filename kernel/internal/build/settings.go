package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

const restartAdvice = "%restart starts a new worker, keeps your declarations and runs the earlier cells again"

// settings are what a notebook has said about how its imports are built.
type settings struct {
	choices modules.Choices
	tags    []string
}

func (b *Builder) settings() settings { return settings{b.modules.Choices(), b.context.BuildTags} }

func (b *Builder) apply(s settings) {
	b.modules.Choose(s.choices)
	if slices.Equal(s.tags, b.context.BuildTags) {
		return
	}
	b.context = b.kit.Toolchain.BuildContext(s.tags)
	b.catalog = b.newCatalog()
	for _, l := range b.locals {
		l.onDisk.Doubt()
	}
}

// undo goes back to earlier settings. Those that a new worker could have are kept for Restarting.
func (b *Builder) undo(earlier settings, failure error) {
	if _, ok := errors.AsType[*restartError](failure); ok {
		refused := b.settings()
		b.refused = &refused
	}
	b.apply(earlier)
}

// Restarting takes on the last module versions or flags that were refused for
// the sake of loaded packages. Call it before NewWorker.
func (b *Builder) Restarting() {
	if b.refused != nil {
		b.apply(*b.refused)
	}
}

// Get pins modules, given as for go get.
func (b *Builder) Get(ctx context.Context, queries []string, report Progress) error {
	return b.change(ctx, report, func() error { return b.modules.Get(ctx, queries, report.say) })
}

// Flags returns the go command's flags that the notebook can set, as they are now.
func (b *Builder) Flags() []string {
	if len(b.context.BuildTags) == 0 {
		return nil
	}
	return []string{"-tags=" + strings.Join(b.context.BuildTags, ",")}
}

// SetFlags replaces the flags. Only -tags can be set: the others would make
// packages unfit to load, or have no bearing on them.
func (b *Builder) SetFlags(ctx context.Context, flags []string, report Progress) error {
	next := b.settings()
	next.tags = nil
	for i := 0; i < len(flags); i++ {
		name, value, hasValue := strings.Cut(flags[i], "=")
		if name != "-tags" && name != "--tags" {
			return fmt.Errorf("%s cannot be set for a notebook: only -tags can", name)
		}
		if !hasValue {
			i++
			if i == len(flags) {
				return errors.New("-tags needs a list of build tags, as in -tags=one,two")
			}
			value = flags[i]
		}
		next.tags = toolchain.SplitTags(value)
	}
	return b.change(ctx, report, func() error {
		b.apply(next)
		return nil
	})
}

// change changes the settings, unless that would change a loaded package.
func (b *Builder) change(ctx context.Context, report Progress, do func() error) error {
	b.modules.Follow(b.dir)
	before := b.settings()
	err := do()
	if err == nil {
		err = b.checkVersions(ctx, report)
	}
	if err != nil {
		b.undo(before, err)
		return explain(err)
	}
	b.refused = nil
	return nil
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
	cause := e.from + " is loaded, and cannot be changed for " + e.to
	switch {
	case e.from == e.to:
		cause = e.path + " is loaded, and would now be compiled differently"
	case e.fetched:
		cause = "it needs " + e.to + ", but " + e.from + " is loaded"
	case !strings.Contains(e.to, "@"):
		cause = e.from + " is loaded, and cannot be changed for the copy in a folder"
	}
	return cause + ": " + restartAdvice
}

// checkVersions fails if the settings no longer give the packages that the
// worker has from the standard library and from downloaded modules.
func (b *Builder) checkVersions(ctx context.Context, report Progress) error {
	var fixed []string
	imported, origins := map[string]bool{}, b.modules.Origins()
	for _, path := range slices.Sorted(maps.Keys(b.isLoaded)) {
		p := b.resolved[path]
		module, version, _ := strings.Cut(p.Module, "@")
		if version == "" && !p.Standard || b.followed(path) != nil {
			continue
		}
		// This spares compiling, and the new version may lack the package.
		pinned, least := b.modules.Pinned(module), origins[module].Version
		if pinned != "" && pinned != version || semver.Compare(least, version) > 0 {
			return &restartError{path: path, from: p.Module, to: module + "@" + least}
		}
		fixed = append(fixed, path)
		for _, dependency := range p.Imports {
			imported[dependency] = true
		}
	}
	// Given a dependency by name, the go command would require its module, and so perhaps raise others.
	roots := slices.DeleteFunc(fixed, func(path string) bool { return imported[path] })
	packages, err := b.catalog.Resolve(ctx, roots, modules.Network, report.say)
	if err != nil {
		return err
	}
	return b.checkLoaded(packages)
}

// checkLoaded fails if one of packages is loaded in another form, and is not one to reload.
func (b *Builder) checkLoaded(packages []*tools.Package) error {
	for _, p := range packages {
		if old := b.resolved[p.Path]; b.isLoaded[p.Path] && b.locals[p.Path] == nil && old.ID != p.ID {
			return &restartError{path: p.Path, from: old.Module, to: p.Module}
		}
	}
	return nil
}
