// Package linker is the seam between compiling and loading. A Linker turns
// archives into a worker and into libraries for it; package load holds the half
// that runs in the worker. The two Linkers are packages pluginlib and sharedlib.
package linker

import (
	"context"
	"os/exec"

	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// Entry names the function, of type func(), that each cell's source declares.
const Entry = "ʹcell"

// A Linker serves one worker at a time. Lists of packages have dependencies
// first, and leave out unsafe.
type Linker interface {
	// Name is the value of BVTLAB_LOADER that selects the Linker.
	Name() string
	// CompileFlags are the compiler's and the assembler's flags for all that is loaded.
	CompileFlags() []string
	// Preload lists standard packages to hand to Worker besides those it imports.
	Preload() []string

	// Worker returns the command of a worker whose main package is the last of
	// packages, and forgets earlier workers. The worker must initialise all of packages.
	// The flags are for Go's linker.
	Worker(ctx context.Context, packages []*tools.Package, linkFlags []string) (*exec.Cmd, error)
	// Imports returns the libraries that add fresh packages to the worker. Their
	// other dependencies are in loaded. Each library lists its Packages.
	Imports(ctx context.Context, fresh, loaded []*tools.Package) ([]load.Library, error)
	// Glue returns a further file of package main for the cell of that name, or nil.
	Glue(name string) []byte
	// Cell links a compiled cell.
	Cell(ctx context.Context, cell Cell) (load.Library, error)
	// Loaded says that the worker has loaded library.
	Loaded(library load.Library)
	// Close frees what the Linker holds for its worker.
	Close()
}

// A Cell is a compiled cell.
type Cell struct {
	// Name is an identifier that no other cell of the notebook has.
	Name string
	// Archive is the compiler's output. It is removed after linking.
	Archive string
	// ImportConfig is a file that locates the archive of every known package.
	ImportConfig string
}
