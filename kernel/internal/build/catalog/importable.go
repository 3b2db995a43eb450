package catalog

import (
	"context"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
)

// Importable returns, sorted, the public packages of the standard library and
// of the modules at hand. It touches no network.
func (c *Catalog) Importable(ctx context.Context) ([]string, error) {
	all, err := c.standard(ctx)
	if err != nil {
		return nil, err
	}
	for module, dir := range c.modules.Folders() {
		member := c.modules.IsMember(module)
		if c.listed[dir] == nil || member {
			c.listed[dir] = packagesIn(ctx, module, dir, member)
		}
		if ctx.Err() != nil {
			delete(c.listed, dir)
			return nil, ctx.Err()
		}
		for _, p := range c.listed[dir] {
			forCells := strings.HasPrefix(p, module+"/bvt") || strings.HasPrefix(p, module+"/kernel/display")
			if module != modules.OwnPath || forCells {
				all = append(all, p)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func (c *Catalog) standard(ctx context.Context) ([]string, error) {
	dir, err := c.kit.Cached(ctx, "standard", nil, func(dir string) error {
		const format = "{{if .GoFiles}}{{.ImportPath}}{{end}}"
		result, err := c.modules.List(ctx, modules.Standard, func(string) {}, "-f", format, "std")
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, "paths"), result.Output, 0o600)
	})
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, "paths"))
	return slices.DeleteFunc(strings.Fields(string(data)), func(p string) bool {
		return strings.HasPrefix(p, "vendor/") || slices.Contains(strings.Split(p, "/"), "internal")
	}), err
}

var foreignFolders = []string{"testdata", "vendor", "node_modules"}

// packagesIn walks a module's folder for packages that are not programs.
func packagesIn(ctx context.Context, module, root string, withInternal bool) (paths []string) {
	found := map[string]bool{}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return ctx.Err()
		}
		base, dir := d.Name(), path.Dir(name)
		hidden := base[0] == '.' || base[0] == '_'
		if d.IsDir() {
			_, notNested := os.Stat(filepath.Join(root, name, "go.mod"))
			if hidden || notNested == nil || slices.Contains(foreignFolders, base) || base == "internal" && !withInternal {
				return fs.SkipDir
			}
			return ctx.Err()
		}
		if found[dir] || hidden || path.Ext(base) != ".go" || strings.HasSuffix(base, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.PackageClauseOnly)
		if err == nil && file.Name.Name != "main" {
			found[dir] = true
			paths = append(paths, path.Join(module, dir))
		}
		return nil
	})
	return paths
}
