package linker

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
)

// Tools runs the compiler and the linker for one notebook.
type Tools struct {
	Toolchain *toolchain.Toolchain
	Cache     *cache.Cache
	// Temp is a folder that lasts as long as the notebook.
	Temp string

	held     map[string]*cache.Entry
	grew     bool
	standbys []*Standby
	trimming sync.WaitGroup
}

// Hold returns the cache entry for the toolchain and the inputs. It stays in
// the cache until Release.
func (t *Tools) Hold(kind string, inputs ...string) (*cache.Entry, error) {
	key := cache.Key(append([]string{kind, t.Toolchain.Key}, inputs...)...)
	if entry := t.held[key]; entry != nil {
		return entry, nil
	}
	entry, err := t.Cache.Hold(kind, key)
	if err != nil {
		return nil, err
	}
	if t.held == nil {
		t.held = map[string]*cache.Entry{}
	}
	t.held[key] = entry
	return entry, nil
}

// Cached returns a held folder with the files that create makes from the
// inputs. It calls create, with another folder, only if they are absent or damaged.
func (t *Tools) Cached(ctx context.Context, kind string, inputs []string, create func(dir string) error) (string, error) {
	entry, err := t.Hold(kind, inputs...)
	if err != nil {
		return "", err
	}
	return entry.Dir, entry.Fill(ctx, func(dir string) error {
		t.Grew()
		return create(dir)
	})
}

// Grew notes that the cache has gained files.
func (t *Tools) Grew() { t.grew = true }

// Trim holds the cache to its limit, in the background, if it has grown since
// the last call.
func (t *Tools) Trim() {
	if t.grew {
		t.grew = false
		t.trimming.Go(func() { t.Cache.Trim(cache.Limit) })
	}
}

// Release lets go of all entries, and ends the programs that stand by.
func (t *Tools) Release() {
	for _, s := range t.standbys {
		s.Stop()
	}
	t.trimming.Wait()
	for _, entry := range t.held {
		entry.Release()
	}
	t.held = nil
}

// Compile compiles files, named relative to Temp, as the package at path. It
// uses the toolchain's newest language version.
func (t *Tools) Compile(ctx context.Context, path, importConfig, archive string, flags []string, files ...string) error {
	command := t.CompileCommand(path, importConfig, archive, flags, files...)
	return t.Run(ctx, command[0], command[1:]...)
}

// CompileCommand returns the command that Compile runs.
func (t *Tools) CompileCommand(path, importConfig, archive string, flags []string, files ...string) []string {
	return slices.Concat([]string{t.Toolchain.Tool("compile")}, flags, []string{
		"-p", path, "-lang", version.Lang(t.Toolchain.Version), "-importcfg", importConfig,
		"-trimpath", t.Temp, "-dwarf=false", "-nolocalimports", "-pack", "-o", archive,
	}, files)
}

// Link runs Go's linker, which ends by running the C compiler with ccFlags.
//
// Before that it spends 60 ms asking the C compiler which optional flags it
// knows, calling only the first word of -extld. With env as that word each
// question fails at once. Executables need the answers, libraries do not.
func (t *Tools) Link(ctx context.Context, mode string, ccFlags []string, args ...string) error {
	cc := t.Toolchain.CC
	if mode != "exe" {
		cc = append([]string{"/usr/bin/env"}, cc...)
	}
	return t.Run(ctx, t.Toolchain.Tool("link"), append([]string{
		"-buildmode", mode, "-w", "-linkmode", "external",
		"-extld", toolchain.Quote(cc...), "-extldflags", toolchain.Quote(ccFlags...),
	}, args...)...)
}

// Run runs a short-lived program in Temp.
func (t *Tools) Run(ctx context.Context, program string, args ...string) error {
	_, err := toolchain.Output(ctx, t.command(ctx, program, args...), nil)
	return err
}

func (t *Tools) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := t.Toolchain.Command(ctx, program, args...)
	cmd.Dir = t.Temp
	cmd.Env = append(cmd.Env, "GOGC=off", "GOMEMLIMIT=1GiB")
	return cmd
}

// WriteImportConfig writes, in Temp, a file for the -importcfg flag.
func (t *Tools) WriteImportConfig(name string, packages []*Package) (path string, err error) {
	var config strings.Builder
	for _, p := range packages {
		fmt.Fprintf(&config, "packagefile %s=%s\n", p.Path, p.Archive)
	}
	path = filepath.Join(t.Temp, name)
	return path, os.WriteFile(path, []byte(config.String()), 0o600)
}

// Identify returns cache inputs that stand for the code of packages.
func Identify(packages []*Package) []string {
	inputs := make([]string, len(packages))
	for i, p := range packages {
		inputs[i] = p.Path + " " + p.ID
	}
	slices.Sort(inputs)
	return inputs
}

// Libraries returns the C compiler's flags for libraries that packages need
// and do not name: the go command would link them with the C++ compiler.
func Libraries(packages []*Package) []string {
	switch {
	case !slices.ContainsFunc(packages, func(p *Package) bool { return p.CXX }):
		return nil
	case runtime.GOOS == "darwin":
		return []string{"-lc++"}
	}
	return []string{"-lstdc++", "-lm"}
}

// Paths returns the import paths of packages.
func Paths(packages []*Package) []string {
	paths := make([]string, len(packages))
	for i, p := range packages {
		paths[i] = p.Path
	}
	return paths
}
