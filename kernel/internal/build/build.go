// Package build turns generated Go source into files that the worker loads.
//
// A Builder joins three parts: package modules chooses versions, package
// catalog has packages compiled and keeps them, and a linker.Linker makes the
// worker and its libraries. The Builder itself compiles cells, and tracks what the
// worker has loaded, since a loaded package can never be replaced.
package build

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"go/version"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build/catalog"
	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// Entry names the function, of type func(), that each cell's source declares.
const Entry = linker.Entry

const workerPath = modules.OwnPath + "/kernel/internal/worker/main"

// Config says what a Builder builds for.
type Config struct {
	// Sources holds this module's files, rooted at go.mod.
	Sources fs.FS
	// Dir is the notebook's folder, which may lie in the user's own module.
	Dir string
	// Fset receives the positions of imported objects.
	Fset *token.FileSet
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
	modules  *modules.Set
	catalog  *catalog.Catalog
	compiler *tools.Standby
	linker   linker.Linker
	why      string // the reason for the choice of linker

	resolved     map[string]*tools.Package
	imported     map[string]*types.Package
	fromSource   map[*types.Package]bool // see readNewerTypes
	importConfig string                  // a file that lists resolved; empty when out of date
	loaded       []string                // the worker's packages, dependencies first
	isLoaded     map[string]bool
	cells        int
}

// Open finds the toolchain and builds the worker unless the cache has it.
func Open(ctx context.Context, c Config, report Progress) (*Builder, error) {
	b := &Builder{fset: c.Fset, fromSource: map[*types.Package]bool{}}
	if b.fset == nil {
		b.fset = token.NewFileSet()
	}
	if err := b.open(ctx, c, report); err != nil {
		_ = b.Close()
		return nil, explain(err)
	}
	return b, nil
}

func (b *Builder) open(ctx context.Context, c Config, report Progress) (err error) {
	if b.dir, err = filepath.Abs(c.Dir); err != nil {
		return err
	}
	store, err := cache.Open()
	if err != nil {
		return err
	}
	if b.temp, err = store.Temporary(); err != nil {
		return err
	}
	chain, err := findToolchain(ctx, store, modules.GoVersion(b.dir), report)
	if err != nil {
		return err
	}
	b.kit = &tools.Kit{Toolchain: chain.In(b.temp.Dir), Cache: store, Temp: b.temp.Dir}
	b.compiler = b.kit.NewStandby()
	if b.modules, err = modules.New(b.kit, c.Sources); err != nil {
		return err
	}
	return b.chooseLinker(ctx, report)
}

// findToolchain prefers a Go that can build the user's module. Failing that,
// cells can still do without the module.
func findToolchain(ctx context.Context, store *cache.Cache, wanted string, report Progress) (*toolchain.Toolchain, error) {
	chain, err := toolchain.Find(ctx, store)
	if err != nil || version.Compare(wanted, chain.Version) <= 0 {
		return chain, err
	}
	report.say("looking for " + wanted)
	if newer, err := toolchain.FindVersion(ctx, store, wanted); err == nil {
		return newer, nil
	}
	return chain, ctx.Err()
}

// use switches to a linker, and builds its worker.
func (b *Builder) use(ctx context.Context, chosen linker.Linker, report Progress) (*exec.Cmd, error) {
	b.linker = chosen
	b.catalog = catalog.New(b.kit, b.modules, chosen.BuildFlags())
	b.resolved, b.imported = map[string]*tools.Package{}, map[string]*types.Package{}
	return b.NewWorker(ctx, report)
}

// Loader returns the name of the loader in use, and the reason for it.
func (b *Builder) Loader() (name, why string) { return b.linker.Name(), b.why }

// GoVersion returns the toolchain's version, as "go1.26.8".
func (b *Builder) GoVersion() string { return b.kit.Toolchain.Version }

// NewWorker returns the command that starts a worker, and forgets what
// earlier workers loaded. The caller adds descriptors, environment and folder.
func (b *Builder) NewWorker(ctx context.Context, report Progress) (cmd *exec.Cmd, err error) {
	b.loaded, b.isLoaded = nil, map[string]bool{}
	err = b.mending(ctx, func() error {
		packages, err := b.catalog.Resolve(ctx, append(b.linker.Preload(), workerPath), modules.Required, report.say)
		if err != nil {
			return explainSetUp(err)
		}
		b.adopt(packages)
		if cmd, err = b.linker.Worker(ctx, packages); err == nil {
			b.markLoaded(tools.Paths(packages))
		}
		return err
	})
	return cmd, err
}

// Loaded records that the worker has loaded library.
func (b *Builder) Loaded(library load.Library) {
	b.markLoaded(library.Packages)
	b.linker.Loaded(library)
}

func (b *Builder) markLoaded(paths []string) {
	for _, path := range paths {
		if !b.isLoaded[path] {
			b.isLoaded[path] = true
			b.loaded = append(b.loaded, path)
		}
	}
}

// mending runs a step, and again if it failed over damaged archives.
func (b *Builder) mending(ctx context.Context, step func() error) error {
	defer b.kit.Trim()
	err := step()
	if err != nil && ctx.Err() == nil && b.mend(ctx) {
		// A program that stood by with the damaged files may fail once more.
		if err = step(); err != nil && ctx.Err() == nil {
			err = step()
		}
	}
	return explain(err)
}

// mend compiles again what the cache has lost, and reports whether that was anything.
func (b *Builder) mend(ctx context.Context) bool {
	damaged := b.catalog.DropDamaged()
	if deleted := b.temp.Renew(); !deleted && len(damaged) == 0 {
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

var errDiskFull = errors.New("the disk is full: free some space, for instance with `bvtlab clean` or `go clean -cache`, and try again")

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

// explainSetUp words the failure to build a worker, which no import is to blame for.
func explainSetUp(err error) error {
	failure, ok := errors.AsType[*ImportError](err)
	switch {
	case !ok:
		return err
	case strings.Contains(failure.Reason, "runtime/cgo"):
		return fmt.Errorf("the C compiler does not work. %s\n%s", toolchain.InstallCC(), failure.Reason)
	}
	return errors.New("cannot build the worker: " + failure.Reason)
}

// Close removes the notebook's temporary files.
func (b *Builder) Close() error {
	if b.linker != nil {
		b.linker.Close()
	}
	if b.kit != nil {
		b.kit.Release()
	}
	if b.temp == nil {
		return nil
	}
	return b.temp.Remove()
}
