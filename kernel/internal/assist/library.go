package assist

import (
	"context"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/scope"
)

// A Store knows the packages that are on this machine.
type Store interface {
	// Compiled returns a package if that takes no compiling, and otherwise nil.
	Compiled(path string) *types.Package
	// Files returns the Go files of a compiled package or one of its dependencies.
	Files(path string) []string
	// Folder returns where the source of a package would be, or "".
	Folder(path string) string
	// Importable returns the paths of all packages.
	Importable() []string
}

// A Library is a scope.Importer that never fails and never waits for a compiler.
// The zero value is ready for Use.
type Library struct {
	ctx   context.Context
	store Store
	// read holds the packages that came from source, and fset their positions.
	read map[string]*sourcePackage
	fset *token.FileSet
}

type sourcePackage struct {
	*types.Package
	files []string
}

// Use sets the store for the calls that follow. Once ctx ends, packages that
// have not been read yet look empty.
func (l *Library) Use(ctx context.Context, store Store) {
	if l.ctx, l.store = ctx, store; l.read == nil {
		l.read, l.fset = map[string]*sourcePackage{}, token.NewFileSet()
	}
}

// Resolve does nothing.
func (l *Library) Resolve([]string) error { return nil }

// Import returns a package, which is empty if it is not on this machine.
func (l *Library) Import(path string) (*types.Package, error) {
	if pkg := l.find(path); pkg != nil {
		return pkg, nil
	}
	pkg := types.NewPackage(path, likelyName(path))
	pkg.MarkComplete()
	return pkg, nil
}

func (l *Library) find(path string) *types.Package {
	if p := l.read[path]; p != nil {
		return p.Package
	}
	if pkg := l.store.Compiled(path); pkg != nil {
		return pkg
	}
	p := &sourcePackage{} // it stays empty while in the making, which ends an import cycle
	l.read[path] = p
	if l.readSource(path, p); l.ctx.Err() != nil {
		delete(l.read, path)
	}
	return p.Package
}

// readSource checks the declarations of a package, and only the imports that they need.
func (l *Library) readSource(path string, p *sourcePackage) {
	dir := l.store.Folder(path)
	if dir == "" || l.ctx.Err() != nil {
		return
	}
	listing, _ := build.ImportDir(dir, 0) // a faulty package still lists its sound files
	var files []*ast.File
	for _, name := range slices.Concat(listing.GoFiles, listing.CgoFiles) {
		name = filepath.Join(dir, name)
		if file, _ := parser.ParseFile(l.fset, name, nil, parser.SkipObjectResolution); file != nil {
			keepInterface(file)
			files, p.files = append(files, file), append(p.files, name)
		}
	}
	if files != nil {
		config := types.Config{Importer: l, IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {}}
		p.Package, _ = config.Check(path, l.fset, files, nil) // what does check is enough
	}
}

// keepInterface strips a file of the functions and imports that its users cannot see.
func keepInterface(file *ast.File) {
	mentioned := map[string]bool{".": true}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			n.List = nil
		case *ast.FuncDecl:
			return n.Name.IsExported()
		case *ast.SelectorExpr:
			if id, ok := n.X.(*ast.Ident); ok {
				mentioned[id.Name] = true
			}
		}
		return true
	})
	for _, decl := range file.Decls {
		if imports, ok := decl.(*ast.GenDecl); ok && imports.Tok == token.IMPORT {
			imports.Specs = slices.DeleteFunc(imports.Specs, func(spec ast.Spec) bool {
				imported := spec.(*ast.ImportSpec)
				if imported.Name != nil {
					return !mentioned[imported.Name.Name]
				}
				path, _ := strconv.Unquote(imported.Path.Value)
				return !mentioned[likelyName(path)]
			})
		}
	}
}

var decoration = regexp.MustCompile(`^go-|[-.].*$`)
var majorVersion = regexp.MustCompile(`/v\d+$`)

// likelyName guesses the name of a package from its path.
func likelyName(importPath string) string {
	return decoration.ReplaceAllString(path.Base(majorVersion.ReplaceAllString(importPath, "")), "")
}

// named returns the package that a name without an import most likely means, or nil.
func (l *Library) named(name string) *types.Package {
	best := scope.AutoImports[name]
	if best != "" {
		return l.find(best)
	}
	for _, path := range l.store.Importable() {
		if strings.Contains(path, name) && likelyName(path) == name && (best == "" || len(path) < len(best)) {
			best = path
		}
	}
	if best == "" {
		return nil
	}
	return l.find(best)
}

// files returns the source files of a package.
func (l *Library) files(path string) []string {
	if p := l.read[path]; p != nil && p.files != nil {
		return p.files
	}
	return l.store.Files(path)
}

// locate returns the file and line of an object of a package. compiled holds the
// positions of compiled packages.
func (l *Library) locate(obj types.Object, compiled *token.FileSet) (file string, line int) {
	fset := compiled
	if p := l.read[obj.Pkg().Path()]; p != nil && p.Package == obj.Pkg() {
		fset = l.fset
	}
	at := fset.Position(obj.Pos())
	for _, file := range l.files(obj.Pkg().Path()) {
		if filepath.Base(file) == filepath.Base(at.Filename) {
			return file, at.Line
		}
	}
	return "", 0
}
