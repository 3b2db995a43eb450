package build

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"runtime"

	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// toolchainIsNewer reports whether Go was upgraded after bvtlab was compiled.
func (b *Builder) toolchainIsNewer() bool {
	own := version.Lang(runtime.Version())
	return own != "" && version.Compare(version.Lang(b.GoVersion()), own) > 0
}

// readNewerTypes reads a package that may use features unknown to this
// program's go/types, as Go 1.27's math/rand/v2 does with a generic method.
// Such a package is checked from source, which loses only those declarations.
// Its importers are then readable, as the reader skips what it already has.
func (b *Builder) readNewerTypes(path string) (*types.Package, error) {
	for _, imported := range b.resolved[path].Imports {
		if _, err := b.Import(imported); err != nil {
			return nil, err
		}
	}
	// A failed read leaves half-made types behind, so try it apart first.
	apart := maps.Clone(b.imported)
	maps.DeleteFunc(apart, func(_ string, pkg *types.Package) bool { return !b.fromSource[pkg] })
	if _, err := readExportData(b.resolved[path], token.NewFileSet(), apart); err == nil {
		return readExportData(b.resolved[path], b.fset, b.imported)
	}
	return b.checkSource(path)
}

func (b *Builder) checkSource(path string) (*types.Package, error) {
	var files []*ast.File
	for _, name := range b.Files(path) {
		file, err := parser.ParseFile(b.fset, name, nil, parser.SkipObjectResolution|parser.AllErrors)
		if file == nil {
			return nil, err
		}
		files = append(files, file)
	}
	config := types.Config{
		Importer: importerFor{b, b.resolved[path]}, IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {},
	}
	pkg, _ := config.Check(path, b.fset, files, nil)
	pkg.MarkComplete()
	b.imported[path], b.fromSource[pkg] = pkg, true
	return pkg, nil
}

// importerFor gives a package's source the versions that it was compiled against.
type importerFor struct {
	builder  *Builder
	compiled *tools.Package
}

func (i importerFor) Import(path string) (*types.Package, error) {
	for _, version := range i.compiled.Imports {
		if local.PlainPath(version) == path {
			path = version
		}
	}
	return i.builder.Import(path)
}
