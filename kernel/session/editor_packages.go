package session

import (
	"context"
	"go/types"
	"path/filepath"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build"
)

// A packageStore is the editor.Store of a builder, and empty without one.
type packageStore struct {
	ctx     context.Context
	builder *build.Builder
	folders func() map[string]string
}

func (p packageStore) Compiled(path string) *types.Package {
	if p.builder == nil {
		return nil
	}
	_ = p.builder.ResolveCached([]string{path}) // Import fails too, unless the worker has an older version
	pkg, _ := p.builder.Import(path)
	return pkg
}

func (p packageStore) Files(path string) []string {
	if p.builder == nil {
		return nil
	}
	return p.builder.Files(path)
}

func (p packageStore) Folder(path string) string {
	if p.builder == nil || !filepath.IsLocal(path) {
		return ""
	}
	if module := moduleOf(path, p.folders()); module != "" {
		return filepath.Join(p.folders()[module], path[len(module):])
	}
	return filepath.Join(p.builder.Files("builtin")[0], "..", "..", path)
}

// moduleOf returns which of the modules in folders holds a package, or "" if that
// is left to the standard library.
func moduleOf(path string, folders map[string]string) (module string) {
	for candidate := range folders {
		if strings.HasPrefix(path+"/", candidate+"/") && len(candidate) > len(module) {
			module = candidate
		}
	}
	return module
}

func (p packageStore) Importable() []string {
	if p.builder == nil {
		return nil
	}
	paths, _ := p.builder.Importable(p.ctx) // none, if time has run out
	return paths
}
