package tools

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/toolchain"
)

// NoLinker, as the value of -extld, names a program that does not exist. Go's
// linker then stops as soon as it has left ObjectFile in its -tmpdir.
const (
	NoLinker   = "bvtlab-no-linker"
	ObjectFile = "go.o"
)

// ObjectWritten turns the outcome of Go's linker into nil if its only failure was NoLinker.
func ObjectWritten(err error) error {
	failure, ok := errors.AsType[*toolchain.RunError](err)
	if ok && strings.Contains(failure.Output, "running "+NoLinker+" failed") {
		return nil
	}
	return err
}

// ELFFlags suit GNU ld, gold, lld and mold. Binding lazily would overrun a
// goroutine's stack, and itabs.Unify writes to relocated data.
var ELFFlags = []string{"-s", "-z", "now", "-z", "norelro", "--hash-style=gnu"}

// LinkObject makes an ELF library of the ObjectFile in dir, and removes that file.
// It calls the system's linker itself, since the C compiler would double the
// time. What the object needs of C, the worker must have loaded.
//
// Bound locally, a cell's functions win over their earlier versions, but for
// those named in exported. Its types and variables have other names, and bind to
// the first definition.
func (k *Kit) LinkObject(ctx context.Context, dir, output string, exported ...string) error {
	object, script := filepath.Join(dir, ObjectFile), filepath.Join(dir, "versions")
	defer Remove(object, script, filepath.Join(dir, "trivial.c")) // Go's linker leaves the last
	linker, err := k.findSystemLinker(ctx)
	if err != nil {
		return err
	}
	if err := os.WriteFile(script, VersionScript(exported...), 0o600); err != nil {
		return err
	}
	args := []string{"-shared", "--version-script", script, "-o", output, object}
	return k.Run(ctx, linker, slices.Concat(ELFFlags, args)...)
}

// VersionScript returns the file that hides a cell's functions from others.
func VersionScript(exported ...string) []byte {
	script := "{ "
	for _, symbol := range exported {
		script += `global: "` + symbol + `"; `
	}
	return []byte(script + "local: main.*; };\n")
}

// findSystemLinker returns the path of the linker behind the C compiler.
func (k *Kit) findSystemLinker(ctx context.Context) (string, error) {
	if k.systemLinker != "" {
		return k.systemLinker, nil
	}
	const note = "name"
	dir, err := k.Cached(ctx, "system-linker", nil, func(dir string) error {
		cc := k.Toolchain.CC
		cmd := k.Toolchain.Command(ctx, cc[0], append(slices.Clip(cc[1:]), "-print-prog-name=ld")...)
		name, err := toolchain.Output(ctx, cmd, nil)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, note), name, 0o600)
	})
	if err != nil {
		return "", err
	}
	name, err := os.ReadFile(filepath.Join(dir, note))
	if err != nil {
		return "", err
	}
	k.systemLinker, err = toolchain.Program(strings.TrimSpace(string(name)))
	return k.systemLinker, err
}
