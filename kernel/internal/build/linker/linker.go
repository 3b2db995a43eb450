// Package linker is the seam between compiling and loading. A Linker turns
// archives into a worker and into units for it; package load holds the half
// that runs in the worker. This package has the reference Linker, which uses
// Go's plugin mode, and the tools that all Linkers share.
package linker

import (
	"context"
	"os/exec"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// Entry names the function, of type func(), that each cell's source declares.
const Entry = "ʹrun"

// A Linker serves one worker at a time. Lists of packages have dependencies
// first, and leave out unsafe.
type Linker interface {
	// Name is the value of BVTLAB_LOADER that selects the Linker.
	Name() string
	// BuildFlags are the go command's flags for compiling packages.
	BuildFlags() []string
	// CompileFlags are the compiler's flags for a cell.
	CompileFlags() []string
	// Preload lists standard packages to hand to Worker besides those it imports.
	Preload() []string

	// Worker returns the command of a worker whose main package is the last of
	// packages, and forgets earlier workers. The worker must initialise all of packages.
	Worker(ctx context.Context, packages []*Package) (*exec.Cmd, error)
	// Imports returns the units that add fresh packages to the worker. Their
	// other dependencies are in loaded. Each unit lists its Packages.
	Imports(ctx context.Context, fresh, loaded []*Package) ([]load.Unit, error)
	// Glue returns a further file of package main for the cell of that name, or nil.
	Glue(name string) []byte
	// Cell links a compiled cell.
	Cell(ctx context.Context, cell Cell) (load.Unit, error)
	// Loaded says that the worker has loaded u.
	Loaded(u load.Unit)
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

// A Package is a compiled package.
type Package struct {
	Path string
	// ID is a hash of the compiled code, which covers what it uses of its imports.
	ID      string
	Archive string
	// Imports holds the paths of the packages that it imports, but for unsafe.
	Imports  []string
	Standard bool
	// CXX says that the package has C++ files.
	CXX bool
	// Module is "path@version", or the path alone for a module in a folder.
	Module string
	// Dir holds the source, of which GoFiles are the base names.
	Dir     string
	GoFiles []string
}
