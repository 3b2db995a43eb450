package build

import (
	"bytes"
	"context"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/bvtlab/bvtlab/kernel/internal/build/catalog"
	"github.com/bvtlab/bvtlab/kernel/internal/build/goobj"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// Import returns a resolved package or one of its dependencies. A path keeps
// its *types.Package until Resolve finds the package changed, which it allows
// only while the worker has not loaded it.
func (b *Builder) Import(path string) (pkg *types.Package, err error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := b.imported[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	if b.resolved[path] == nil {
		return nil, catalog.NotCompiled(path)
	}
	err = b.mending(context.Background(), func() error {
		if b.toolchainIsNewer() {
			pkg, err = b.readNewerTypes(path)
		} else {
			pkg, err = readExportData(b.resolved[path], b.fset, b.imported)
		}
		return err
	})
	return pkg, err
}

func readExportData(p *tools.Package, fset *token.FileSet, imported map[string]*types.Package,
) (*types.Package, error) {
	f, err := os.Open(p.Types)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := goobj.ExportData(f)
	if err != nil {
		return nil, fmt.Errorf("reading the types of %s: %w", p.Path, err)
	}
	return gcexportdata.Read(bytes.NewReader(data), fset, imported, p.Path)
}

// forgetTypes has the types of packages read again, and all that mention them.
func (b *Builder) forgetTypes(paths []string) {
	for i := 0; i < len(paths); i++ {
		delete(b.imported, paths[i])
		for importer, p := range b.resolved {
			if slices.Contains(p.Imports, paths[i]) && !slices.Contains(paths, importer) {
				paths = append(slices.Clip(paths), importer)
			}
		}
	}
}

// IsStandard reports whether path is that of a resolved package of the standard library.
func (b *Builder) IsStandard(path string) bool {
	return b.resolved[path] != nil && b.resolved[path].Standard
}

// Files returns the Go files of a resolved package or one of its dependencies.
// Positions from Import name a file by its import path or module, so match
// them to these by base name.
func (b *Builder) Files(path string) []string {
	if path == "unsafe" || path == "builtin" {
		return []string{filepath.Join(b.kit.Toolchain.Setting("GOROOT"), "src", path, path+".go")}
	}
	p := b.resolved[path]
	if p == nil {
		return nil
	}
	files := make([]string, len(p.GoFiles))
	for i, name := range p.GoFiles {
		files[i] = filepath.Join(p.Dir, name)
	}
	return files
}

// Importable returns, sorted, the paths of the public packages of the standard
// library and of the modules at hand. It touches no network.
func (b *Builder) Importable(ctx context.Context) ([]string, error) {
	b.modules.Follow(b.dir)
	return b.catalog.Importable(ctx)
}

// Folders returns the source folder of each module at hand, by module path.
func (b *Builder) Folders() map[string]string {
	b.modules.Follow(b.dir)
	return b.modules.Folders()
}

// An Importer resolves packages and reads their types.
type Importer struct {
	ctx     context.Context
	builder *Builder
	report  Progress
}

// OnDisk returns the packages as go build would see them now: under their plain
// paths, whatever versions the worker has. Their types are apart from Import's.
func (b *Builder) OnDisk(ctx context.Context, report Progress) Importer {
	apart := *b
	apart.use(b.linker)
	apart.catalog, apart.reloadState = b.catalog, reloadState{}
	return Importer{ctx, &apart, report}
}

// Resolve is like Builder.Resolve.
func (i Importer) Resolve(paths []string) error { return i.builder.Resolve(i.ctx, paths, i.report) }

// Import is like Builder.Import.
func (i Importer) Import(path string) (*types.Package, error) { return i.builder.Import(path) }
