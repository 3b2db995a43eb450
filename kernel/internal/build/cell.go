package build

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// A CompileError holds what the compiler printed.
type CompileError struct{ Output string }

func (e *CompileError) Error() string { return e.Output }

// Cell compiles and links one file of package main, whose imports the worker
// has loaded. The package's initialiser never runs. If the compiler rejects
// the source, the error is a *CompileError.
func (b *Builder) Cell(ctx context.Context, source []byte) (library load.Library, err error) {
	err = b.mending(ctx, func() error {
		b.cells++
		cell := linker.Cell{Name: "cell" + strconv.Itoa(b.cells), Archive: b.temp.Path("cell.a")}
		defer func() { _ = os.Remove(cell.Archive) }()
		if err := b.compile(ctx, &cell, source); err != nil {
			return err
		}
		if err := hideTypeMarks(cell.Archive); err != nil {
			return err
		}
		library, err = b.linker.Cell(ctx, cell)
		return err
	})
	return library, err
}

// compile feeds the compiler that stands by, which is replaced whenever the
// resolved packages have changed.
func (b *Builder) compile(ctx context.Context, cell *linker.Cell, source []byte) error {
	files, contents := []string{"cell.go"}, [][]byte{source}
	if glue := b.linker.Glue(cell.Name); glue != nil {
		files, contents = append(files, "glue.go"), append(contents, glue)
	}
	if b.importConfig == "" {
		config, err := b.kit.WriteImportConfig("cell.cfg", slices.Collect(maps.Values(b.resolved)))
		if err != nil {
			return err
		}
		flags := append([]string{"-complete"}, b.linker.CompileFlags()...)
		command := b.kit.CompileCommand("main", config, cell.Archive, flags, files...)
		if err := b.compiler.Set(files, command...); err != nil {
			return err
		}
		b.importConfig = config
	}
	cell.ImportConfig = b.importConfig
	err := b.compiler.Run(ctx, contents...)
	failure, ran := errors.AsType[*toolchain.RunError](err)
	if exit, ok := errors.AsType[*exec.ExitError](err); ran && ok && exit.Exited() {
		return &CompileError{Output: failure.Output}
	}
	return err
}
