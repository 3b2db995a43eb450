// Package build turns generated Go source into files that the worker loads.
//
// A Builder joins three parts: package modules chooses versions, package
// catalog has packages compiled and keeps them, and a linker.Linker makes the
// worker and its libraries. The Builder itself compiles cells, and tracks what the
// worker has loaded: a loaded package can never be replaced, but package local
// can compile one of the user's own again, to be loaded beside the old.
package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	gobuild "go/build"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/build/catalog"
	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// Entry names the function, of type func(), that each cell's source declares.
const Entry = linker.Entry

// Config says what a Builder builds for.
type Config struct {
	// Sources holds this module's files, rooted at go.mod.
	Sources fs.FS
	// Dir is the notebook's folder, which may lie in the user's own module.
	Dir string
	// Fset receives the positions of imported objects.
	Fset *token.FileSet
	// Debug builds for a debugger: with the plugin loader, with DWARF, and with cells
	// and the user's packages not optimised. A cell's file stays until Close.
	Debug bool
}

// Progress receives one line about slow work, such as a download. It may be nil.
type Progress func(line string)

func (p Progress) say(line string) {
	if p != nil {
		p(line)
	}
}

// An ImportError says why one package cannot be imported.
type ImportError = catalog.ImportError

// A Builder serves one notebook. Call its methods one at a time. Each stops,
// with its child processes, when ctx ends, and stays usable afterwards.
type Builder struct {
	dir      string
	fset     *token.FileSet
	temp     *cache.Entry
	kit      *tools.Kit
	context  *gobuild.Context // selects files as the go command does, under the notebook's tags
	modules  *modules.Set
	catalog  *catalog.Catalog
	compiler *tools.Standby
	linker   linker.Linker
	why      string // the reason for the choice of linker
	notices  []string
	// badGodebug is the last fault in the module's godebug lines that the user was told of.
	badGodebug string

	resolved     map[string]*tools.Package
	sources      map[string]*local.Source // of the resolved packages in the user's folders
	imported     map[string]*types.Package
	fromSource   map[*types.Package]bool // see readNewerTypes
	importConfig string                  // a file that lists resolved; empty when out of date
	cells        int

	workerState
	reloadState
}

// Open finds the toolchain and chooses the loader.
func Open(ctx context.Context, c Config, report Progress) (*Builder, error) {
	b := &Builder{fset: cmp.Or(c.Fset, token.NewFileSet()), fromSource: map[*types.Package]bool{}}
	if err := b.open(ctx, c, report); err != nil {
		_ = b.Close()
		return nil, explain(err)
	}
	return b, nil
}

func (b *Builder) open(ctx context.Context, c Config, report Progress) error {
	store, err := cache.Open()
	if err != nil {
		return err
	}
	b.dir, err = filepath.Abs(c.Dir)
	if err != nil {
		return err
	}
	b.temp, err = store.Temporary()
	if err != nil {
		return err
	}
	return b.chooseToolchain(ctx, store, c, report)
}

// use switches to a linker, and forgets what was compiled for another.
func (b *Builder) use(chosen linker.Linker) {
	b.linker = chosen
	b.catalog = b.newCatalog()
	b.resolved, b.imported = map[string]*tools.Package{}, map[string]*types.Package{}
	b.sources = map[string]*local.Source{}
	b.workerState = workerState{}
}

func (b *Builder) newCatalog() *catalog.Catalog {
	return catalog.New(b.kit, b.modules, catalog.Target{Context: b.context, Flags: b.linker.CompileFlags()})
}

// Loader returns the name of the loader in use, and the reason for it.
func (b *Builder) Loader() (name, why string) { return b.linker.Name(), b.why }

// GoVersion returns the toolchain's version, as "go1.26.8".
func (b *Builder) GoVersion() string { return b.kit.Toolchain.Version }

// mending runs a step, and again if it failed over damaged archives.
func (b *Builder) mending(ctx context.Context, step func() error) error {
	defer b.kit.Trim()
	err := step()
	if err != nil && ctx.Err() == nil && b.mend(ctx) {
		err = step()
		if err != nil && ctx.Err() == nil {
			err = step() // a program that stood by with the damaged files may fail once more
		}
	}
	return explain(err)
}

// mend compiles again what the cache has lost, and reports whether that was anything.
func (b *Builder) mend(ctx context.Context) bool {
	damaged := b.catalog.DropDamaged()
	deleted := b.temp.Renew()
	if !deleted && len(damaged) == 0 {
		return false
	}
	b.importConfig = ""
	packages, err := b.catalog.Resolve(ctx, damaged, modules.Network, func(string) {})
	for _, p := range packages {
		if old := b.resolved[p.Path]; old != nil && old.ID == p.ID {
			b.resolved[p.Path] = p
		}
	}
	return err == nil
}

var errDiskFull = errors.New(
	"the disk is full: free some space, for instance with `bvtlab clean` or `go clean -cache`, and try again")

// explain puts the cause first when the disk is full, which tools mention only in passing.
func explain(err error) error {
	if err == nil || errors.Is(err, errDiskFull) {
		return err
	}
	for _, cause := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT} {
		if strings.Contains(strings.ToLower(err.Error()), cause.Error()) {
			return fmt.Errorf("%w\n%s", errDiskFull, err.Error())
		}
	}
	return err
}

// Close removes the notebook's temporary files.
func (b *Builder) Close() error {
	b.release()
	if b.temp == nil {
		return nil
	}
	return b.temp.Remove()
}

func (b *Builder) release() {
	if b.linker != nil {
		b.linker.Close()
	}
	if b.kit != nil {
		b.kit.Release()
	}
}
