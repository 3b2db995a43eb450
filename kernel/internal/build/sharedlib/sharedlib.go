// Package sharedlib is the kernel's half of the shared-library loader, for
// linux/amd64; package load/dynamic is the worker's half.
//
// A plugin holds a copy of all that it uses. Here each package is linked once:
// into the worker, or into a cached library when a cell first imports it. A
// cell's library holds the cell alone and leaves the rest to the dynamic loader.
//
// Every file is made in two steps. Go's linker, in -buildmode=shared, turns
// archives into one relocatable object; it sees what is loaded already through
// a view. The system's linker then makes the program or the library. No file
// names another, so a library fits any worker that has loaded its imports.
//
// Go does not promise that any of this works, so Check must pass first.
package sharedlib

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

const (
	workerName  = "bvtlab-worker"
	linkerNote  = "ld.path"
	libraryName = "imports.so"
	dynamicPath = modules.OwnPath + "/kernel/internal/worker/load/dynamic"
)

// elfFlags suit GNU ld, gold, lld and mold. Binding lazily would overrun a
// goroutine's stack, and itabs.Unify writes to relocated data.
var elfFlags = []string{"-s", "-z", "now", "-z", "norelro", "--hash-style=gnu"}

// A Linker implements linker.Linker.
type Linker struct {
	tools   *linker.Tools
	version string
	cells   cellLinker

	scope    scope             // what the worker has loaded, but for cells
	packages []string          // the paths of the packages in scope
	images   map[string]*image // all that are open, by path
}

// New returns a Linker. What it caches is valid for one version of bvtlab.
func New(tools *linker.Tools, version string) *Linker {
	return &Linker{tools: tools, version: version, cells: cellLinker{tools: tools, goLinker: tools.NewStandby()}}
}

// Name implements linker.Linker.
func (*Linker) Name() string { return "shared" }

// BuildFlags implements linker.Linker. With -linkshared, objects refer to each
// other's symbols by name, and so can be linked apart.
func (*Linker) BuildFlags() []string {
	return []string{"-gcflags=all=-dynlink -linkshared -dwarf=false", "-asmflags=all=-dynlink -linkshared"}
}

// CompileFlags implements linker.Linker.
func (*Linker) CompileFlags() []string { return []string{"-dynlink", "-linkshared"} }

// Preload implements linker.Linker. The worker is linked at a fixed address, so
// packages in it cost next to nothing, and spare most notebooks a library.
func (*Linker) Preload() []string {
	return []string{
		dynamicPath, "bufio", "container/heap", "container/list", "encoding/csv", "log", "maps", "math/big",
		"math/cmplx", "math/rand", "math/rand/v2", "path/filepath", "regexp", "sort", "text/tabwriter",
	}
}

// Glue implements linker.Linker.
func (*Linker) Glue(string) []byte { return nil }

// Worker implements linker.Linker.
func (l *Linker) Worker(ctx context.Context, packages []*linker.Package) (*exec.Cmd, error) {
	l.Close()
	dir, err := l.tools.Cached(ctx, "worker", append(linker.Identify(packages), l.version), func(dir string) error {
		if err := l.findSystemLinker(ctx, filepath.Join(dir, linkerNote)); err != nil {
			return err
		}
		// Linked as a library it keeps all its code, and as a program of fixed
		// address it starts without being relocated.
		return l.linkPackages(ctx, filepath.Join(dir, workerName), packages, nil, nil, "-no-pie", "-rdynamic")
	})
	if err != nil {
		return nil, err
	}
	program := filepath.Join(dir, workerName)
	if _, err := l.open(program); err != nil {
		return nil, err
	}
	systemLinker, err := os.ReadFile(filepath.Join(dir, linkerNote))
	if err != nil {
		return nil, err
	}
	l.cells.systemLinker = string(systemLinker)
	l.Loaded(load.Unit{Path: program, Packages: linker.Paths(packages)})
	return exec.Command(program), nil
}

// findSystemLinker notes in a file the path of the linker behind the C
// compiler, which cells call directly.
func (l *Linker) findSystemLinker(ctx context.Context, note string) error {
	cc := l.tools.Toolchain.CC
	name, err := toolchain.Output(ctx, l.tools.Toolchain.Command(ctx, cc[0], append(slices.Clip(cc[1:]), "-print-prog-name=ld")...), nil)
	if err != nil {
		return err
	}
	path, err := toolchain.Program(strings.TrimSpace(string(name)))
	if err != nil {
		return err
	}
	return os.WriteFile(note, []byte(path), 0o600)
}

// Imports implements linker.Linker. Standard packages get a library of their own,
// so that the cached one of the others fits whichever of them came earlier.
func (l *Linker) Imports(ctx context.Context, fresh, _ []*linker.Package) (units []load.Unit, err error) {
	scope, loaded := slices.Clip(l.scope), slices.Clip(l.packages)
	for _, standard := range []bool{true, false} {
		group := slices.DeleteFunc(slices.Clone(fresh), func(p *linker.Package) bool { return p.Standard != standard })
		if len(group) == 0 {
			continue
		}
		dir, err := l.tools.Cached(ctx, "library", append(linker.Identify(group), l.version), func(dir string) error {
			return l.linkPackages(ctx, filepath.Join(dir, libraryName), group, scope, loaded, append(linker.Libraries(group), "-shared")...)
		})
		if err != nil {
			return nil, err
		}
		unit := load.Unit{Path: filepath.Join(dir, libraryName), Packages: linker.Paths(group)}
		m, err := l.open(unit.Path)
		if err != nil {
			return nil, err
		}
		units, scope, loaded = append(units, unit), append(scope, m), append(loaded, unit.Packages...)
	}
	return units, nil
}

// Cell implements linker.Linker.
func (l *Linker) Cell(ctx context.Context, cell linker.Cell) (load.Unit, error) {
	unit := load.Unit{Path: filepath.Join(l.tools.Temp, cell.Name+".so"), Entry: entrySymbol}
	return unit, l.cells.link(ctx, unit.Path, cell.Archive, l.scope, l.packages)
}

// Loaded implements linker.Linker.
func (l *Linker) Loaded(u load.Unit) {
	if u.Entry != "" {
		_ = os.Remove(u.Path) // else it goes with the notebook's folder
		return
	}
	l.scope, l.packages = append(l.scope, l.images[u.Path]), append(l.packages, u.Packages...)
	l.cells.ready = false
}

func (l *Linker) open(path string) (*image, error) {
	if m := l.images[path]; m != nil {
		return m, nil
	}
	m, err := openImage(path)
	if err != nil {
		return nil, err
	}
	if l.images == nil {
		l.images = map[string]*image{}
	}
	l.images[path] = m
	return m, nil
}

// Close implements linker.Linker.
func (l *Linker) Close() {
	l.cells.goLinker.Stop()
	for _, m := range l.images {
		m.close()
	}
	l.scope, l.packages, l.images = nil, nil, nil
}
