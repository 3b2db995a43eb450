// Package build turns generated Go source into files that the worker loads.
package build

import (
	"context"
	"go/token"
	"go/types"
	"io/fs"
	"os/exec"

	"github.com/bvtlab/bvtlab/kernel/internal/load"
)

// Entry names the function, of type func(), that each cell's source declares.
const Entry = "ʹrun"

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

// A Builder serves one notebook. Call its methods one at a time. Each stops,
// with its child processes, when ctx ends, and stays usable afterwards.
type Builder struct{}

// Open finds the toolchain and builds the worker unless the cache has it.
func Open(ctx context.Context, c Config, report Progress) (*Builder, error) { return nil, nil }

// NewWorker returns the command that starts a worker, and forgets what
// earlier workers loaded. The caller adds descriptors, environment and folder.
func (b *Builder) NewWorker(ctx context.Context, report Progress) (*exec.Cmd, error) { return nil, nil }

// Resolve fetches and compiles packages so that Import can read them. It fails,
// saying that a restart is needed, if a package that the worker has loaded
// would change, and with an *ImportError if one path is to blame.
func (b *Builder) Resolve(ctx context.Context, paths []string, report Progress) error { return nil }

// Import returns a resolved package or one of its dependencies.
func (b *Builder) Import(path string) (*types.Package, error) { return nil, nil }

// Imports returns the units that initialise those resolved packages that the
// worker lacks, in loading order. Tell Loaded of each that loads.
func (b *Builder) Imports(ctx context.Context, paths []string, report Progress) ([]load.Unit, error) {
	return nil, nil
}

// Cell compiles and links one file of package main, whose imports the worker
// has loaded. The package's initialiser never runs. If the compiler rejects
// the source, the error is a *CompileError.
func (b *Builder) Cell(ctx context.Context, source []byte) (load.Unit, error) { return load.Unit{}, nil }

// Loaded records that the worker has loaded u.
func (b *Builder) Loaded(u load.Unit) {}

// Get pins modules, given as for go get.
func (b *Builder) Get(ctx context.Context, queries []string, report Progress) error { return nil }

// Close removes the notebook's temporary files.
func (b *Builder) Close() error { return nil }

// An ImportError says why one package cannot be imported.
type ImportError struct{ Path, Reason string }

func (e *ImportError) Error() string { return "import " + e.Path + ": " + e.Reason }

// A CompileError holds what the compiler printed.
type CompileError struct{ Output string }

func (e *CompileError) Error() string { return e.Output }
