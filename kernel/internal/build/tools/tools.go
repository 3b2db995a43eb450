// Package tools runs Go's compiler and linker for one notebook, and holds the
// cache entries that they read and write.
package tools

import (
	"context"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
)

// A Kit runs the compiler and the linker for one notebook.
type Kit struct {
	Toolchain *toolchain.Toolchain
	Cache     *cache.Cache
	// Temp is a folder that lasts as long as the notebook.
	Temp string
	// Debug makes cells and the user's packages fit for a debugger.
	Debug bool

	held         map[string]*cache.Entry
	grew         bool
	systemLinker string
	standbys     []*Standby
	trimming     sync.WaitGroup
}

// Hold returns the cache entry for the toolchain and the inputs. It stays in
// the cache until Release.
func (k *Kit) Hold(kind string, inputs ...string) (*cache.Entry, error) {
	key := cache.Key(append([]string{kind, k.Toolchain.Key}, inputs...)...)
	if entry := k.held[key]; entry != nil {
		return entry, nil
	}
	entry, err := k.Cache.Hold(kind, key)
	if err != nil {
		return nil, err
	}
	if k.held == nil {
		k.held = map[string]*cache.Entry{}
	}
	k.held[key] = entry
	return entry, nil
}

// Cached returns a held folder with the files that create makes from the
// inputs. It calls create, with another folder, only if they are absent or damaged.
func (k *Kit) Cached(ctx context.Context, kind string, inputs []string, create func(dir string) error) (string, error) {
	entry, err := k.Hold(kind, inputs...)
	if err != nil {
		return "", err
	}
	return entry.Dir, entry.Fill(ctx, func(dir string) error {
		k.Grew()
		return create(dir)
	})
}

// Linked is like Cached, for files that are made of packages. What no other
// kernel could use is kept in Temp.
func (k *Kit) Linked(ctx context.Context, kind string, packages []*Package, inputs []string,
	create func(dir string) error,
) (string, error) {
	if !slices.ContainsFunc(packages, func(p *Package) bool { return p.Transient }) {
		return k.Cached(ctx, kind, append(Identify(packages), inputs...), create)
	}
	dir, err := os.MkdirTemp(k.Temp, kind)
	if err != nil {
		return "", err
	}
	return dir, create(dir)
}

// Grew notes that the cache has gained files.
func (k *Kit) Grew() { k.grew = true }

// Trim holds the cache to its limit, in the background, if it has grown since
// the last call.
func (k *Kit) Trim() {
	if k.grew {
		k.grew = false
		k.trimming.Go(func() { k.Cache.Trim(cache.Limit) })
	}
}

// Release lets go of all entries, and ends the programs that stand by.
func (k *Kit) Release() {
	for _, s := range k.standbys {
		s.Stop()
	}
	k.trimming.Wait()
	for _, entry := range k.held {
		entry.Release()
	}
	k.held = nil
}

// Compile compiles files, named relative to Temp, as the package at path. It
// uses the toolchain's newest language version.
func (k *Kit) Compile(ctx context.Context, path, importConfig, archive string, flags []string, files ...string) error {
	command := k.CompileCommand(path, importConfig, archive, flags, files...)
	return k.Run(ctx, command[0], command[1:]...)
}

// CompileCommand returns the command that Compile runs.
func (k *Kit) CompileCommand(path, importConfig, archive string, flags []string, files ...string) []string {
	return slices.Concat([]string{k.Toolchain.Tool("compile")}, flags, k.DebugFlags(), []string{
		"-p", path, "-lang", version.Lang(k.Toolchain.Version), "-importcfg", importConfig,
		"-trimpath", k.Temp, "-nolocalimports", "-pack", "-o", archive,
	}, files)
}

// DebugFlags returns the compiler's flags for the user's own code that follow from Debug.
func (k *Kit) DebugFlags() []string {
	if k.Debug {
		return []string{"-N", "-l"}
	}
	return []string{"-dwarf=false"}
}

// Link runs Go's linker, which ends by running the C compiler with ccFlags.
//
// Before that it spends 60 ms asking the C compiler which optional flags it
// knows, calling only the first word of -extld. With env as that word each
// question fails at once. Executables need the answers, libraries do not.
func (k *Kit) Link(ctx context.Context, mode string, ccFlags []string, args ...string) error {
	cc := k.Toolchain.CC
	if mode != "exe" {
		cc = append([]string{"/usr/bin/env"}, cc...)
	}
	return k.Run(ctx, k.Toolchain.Tool("link"), append([]string{
		"-buildmode", mode, "-w=" + strconv.FormatBool(!k.Debug), "-linkmode", "external",
		"-extld", toolchain.Quote(cc...), "-extldflags", toolchain.Quote(ccFlags...),
	}, args...)...)
}

// Run runs a short-lived program in Temp.
func (k *Kit) Run(ctx context.Context, program string, args ...string) error {
	_, err := toolchain.Output(ctx, k.command(ctx, program, args...), nil)
	return err
}

func (k *Kit) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := k.Toolchain.Command(ctx, program, args...)
	cmd.Dir = k.Temp
	cmd.Env = append(cmd.Env, "GOGC=off", "GOMEMLIMIT=1GiB")
	return cmd
}

// WriteImportConfig writes, in Temp, a file for the -importcfg flag.
func (k *Kit) WriteImportConfig(name string, packages []*Package) (path string, err error) {
	path = filepath.Join(k.Temp, name)
	return path, os.WriteFile(path, ImportConfig(packages), 0o600)
}

// Remove removes files that will be written again: on ext4, overwriting a file
// waits for the disk.
func Remove(paths ...string) {
	for _, path := range paths {
		_ = os.Remove(path) // else it goes with the notebook's folder
	}
}
