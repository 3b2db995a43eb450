package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// Compile compiles a package of Go alone under an import path, against the
// given versions of its imports. It calls the compiler itself, since the go
// command knows one version of each package, and takes longer to start.
func (s *Source) Compile(ctx context.Context, kit *tools.Kit, path string, imports []*tools.Package,
	flags []string,
) (*tools.Package, error) {
	if s.Err != nil {
		return nil, s.Err
	}
	id := cache.Key(slices.Concat([]string{path, s.Dir, s.Digest}, flags, kit.DebugFlags(), tools.Identify(imports))...)
	archive := filepath.Join(kit.Temp, id+".a")
	p := &tools.Package{
		Path: path, ID: id, Archive: archive, Types: archive, Transient: true,
		Imports: tools.Paths(imports), Dir: s.Dir, GoFiles: s.goFiles,
	}
	if _, err := os.Stat(archive); err == nil {
		return p, nil
	}

	importConfig, embedConfig := filepath.Join(kit.Temp, "local.cfg"), filepath.Join(kit.Temp, "embed.cfg")
	partial, listing := filepath.Join(kit.Temp, "local.a"), filepath.Join(kit.Temp, ListingFile)
	defer tools.Remove(importConfig, embedConfig, partial, listing)
	err := errors.Join(
		os.WriteFile(listing, s.Listing(true), 0o600),
		os.WriteFile(importConfig, importConfigOf(imports), 0o600),
		os.WriteFile(embedConfig, s.embedConfig(), 0o600),
	)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(flags, kit.DebugFlags(), []string{
		"-p", path, "-lang", s.language, "-importcfg", importConfig, "-embedcfg", embedConfig,
		"-complete", "-nolocalimports", "-pack", "-o", partial,
	})
	for _, name := range s.goFiles {
		args = append(args, filepath.Join(s.Dir, name))
	}
	if err := kit.Run(ctx, kit.Toolchain.Tool("compile"), append(args, listing)...); err != nil {
		return nil, err
	}
	return p, os.Rename(partial, archive)
}

func importConfigOf(imports []*tools.Package) []byte {
	config := tools.ImportConfig(imports)
	for _, p := range imports {
		config = fmt.Appendf(config, "importmap %s=%s\n", PlainPath(p.Path), p.Path)
	}
	return config
}

func (s *Source) embedConfig() []byte {
	files := map[string]string{}
	for _, names := range s.embedded {
		for _, name := range names {
			files[name] = filepath.Join(s.Dir, name)
		}
	}
	config, _ := json.Marshal(map[string]any{"Patterns": s.embedded, "Files": files}) // strings cannot fail
	return config
}
