// Package sharedlib is the kernel's half of the shared-library loader, for
// linux/amd64; package load/dynamic is the worker's half.
//
// A plugin holds a copy of all that it uses. Here each package is linked once:
// into the worker, or into a cached library when a cell first imports it. A
// cell's library holds the cell alone and leaves the rest to the dynamic loader.
//
// Every file is made in two steps. Go's linker, in -buildmode=shared, turns
// archives into one relocatable object; it sees what is loaded already through
// a stub. The system's linker then makes the program or the library. No file
// names another, so a library fits any worker that has loaded its imports.
//
// Go does not promise that any of this works, so a self-check must pass first.
package sharedlib

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

const (
	workerName  = "bvtlab-worker"
	libraryName = "imports.so"
	dynamicPath = modules.OwnPath + "/kernel/internal/worker/load/dynamic"
)

// Supported says whether the loader is meant for this platform.
const Supported = runtime.GOOS == "linux" && runtime.GOARCH == "amd64"

// A Linker implements linker.Linker.
type Linker struct {
	kit     *tools.Kit
	version string
	finish  func(path string) error
	cells   cellLinker

	searchPath searchPath        // what the worker has loaded, but for cells
	packages   []string          // the paths of the packages in searchPath
	images     map[string]*image // all that are open, by path
}

// New returns a Linker. What it caches is valid for one version of its own
// code. It calls finish with the path of each library as soon as that is linked.
func New(kit *tools.Kit, version string, finish func(path string) error) *Linker {
	return &Linker{kit: kit, version: version, finish: finish, cells: cellLinker{kit: kit, goLinker: kit.NewStandby()}}
}

// Name implements linker.Linker.
func (*Linker) Name() string { return "shared" }

// CompileFlags implements linker.Linker. With -linkshared, objects refer to each
// other's symbols by name, and so can be linked apart.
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
func (l *Linker) Worker(ctx context.Context, packages []*tools.Package, linkFlags []string) (*exec.Cmd, error) {
	l.Close()
	dir, err := l.kit.Linked(ctx, "worker", packages, append([]string{l.version}, linkFlags...), func(dir string) error {
		// Linked as a library it keeps all its code, and as a program of fixed
		// address it starts without being relocated.
		j := job{output: filepath.Join(dir, workerName), goFlags: linkFlags, ccFlags: []string{"-no-pie", "-rdynamic"}}
		return l.linkPackages(ctx, j, packages)
	})
	if err != nil {
		return nil, err
	}
	program := filepath.Join(dir, workerName)
	if _, err := l.open(program); err != nil {
		return nil, err
	}
	l.Loaded(load.Library{Path: program, Packages: tools.Paths(packages)})
	return exec.Command(program), nil
}

// Imports implements linker.Linker. Standard packages get a library of their own,
// so that the cached one of the others fits whichever of them came earlier.
func (l *Linker) Imports(ctx context.Context, fresh, _ []*tools.Package) ([]load.Library, error) {
	var libraries []load.Library
	searchPath, loaded := slices.Clip(l.searchPath), slices.Clip(l.packages)
	for _, standard := range []bool{true, false} {
		group := slices.DeleteFunc(slices.Clone(fresh), func(p *tools.Package) bool { return p.Standard != standard })
		if len(group) == 0 {
			continue
		}
		dir, err := l.kit.Linked(ctx, "library", group, []string{l.version}, func(dir string) error {
			j := job{output: filepath.Join(dir, libraryName), images: searchPath, loaded: loaded}
			j.ccFlags = append(tools.SystemLibraries(group), "-shared")
			if err := l.linkPackages(ctx, j, group); err != nil {
				return err
			}
			return l.finish(j.output)
		})
		if err != nil {
			return nil, err
		}
		library := load.Library{Path: filepath.Join(dir, libraryName), Packages: tools.Paths(group)}
		m, err := l.open(library.Path)
		if err != nil {
			return nil, err
		}
		libraries = append(libraries, library)
		searchPath, loaded = append(searchPath, m), append(loaded, library.Packages...)
	}
	return libraries, nil
}

// Cell implements linker.Linker.
func (l *Linker) Cell(ctx context.Context, cell linker.Cell) (load.Library, error) {
	library := load.Library{Path: filepath.Join(l.kit.Temp, cell.Name+".so"), Entry: entrySymbol}
	j := job{output: library.Path, images: l.searchPath, loaded: l.packages}
	if err := l.cells.link(ctx, j, cell.Archive); err != nil {
		return library, err
	}
	return library, l.finish(library.Path)
}

// Loaded implements linker.Linker.
func (l *Linker) Loaded(library load.Library) {
	if library.Entry != "" {
		_ = os.Remove(library.Path) // else it goes with the notebook's folder
		return
	}
	l.searchPath, l.packages = append(l.searchPath, l.images[library.Path]), append(l.packages, library.Packages...)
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
	l.searchPath, l.packages, l.images = nil, nil, nil
}
