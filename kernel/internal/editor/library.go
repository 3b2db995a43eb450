package editor

import (
	"context"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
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
	// skipped counts the packages that were left unread because ctx had ended.
	skipped int
}

type sourcePackage struct {
	*types.Package
	files []string
	// dir was read at a time.
	dir string
	at  time.Time
}

// Use sets the store for the calls that follow. Once ctx ends, packages that
// have not been read yet look empty, and so do those that need them. What has
// been read is kept, so the next use goes on from there.
func (l *Library) Use(ctx context.Context, store Store) {
	l.ctx, l.store = ctx, store
	maps.DeleteFunc(l.read, func(_ string, p *sourcePackage) bool { return p.Package == nil })
	if l.read == nil || l.outdated() {
		l.read, l.fset = map[string]*sourcePackage{}, token.NewFileSet()
	}
}

// outdated reports whether a package that was read has been compiled, replaced
// or edited. Since packages refer to each other, all are then read again.
func (l *Library) outdated() bool {
	standard := filepath.Dir(l.store.Folder("fmt"))
	for path, p := range l.read {
		edited := func(name string) bool {
			info, err := os.Stat(name)
			return err != nil || info.ModTime().After(p.at)
		}
		if l.store.Files(path) != nil || l.store.Folder(path) != p.dir {
			return true
		}
		if !strings.HasPrefix(p.dir, standard) && (edited(p.dir) || slices.ContainsFunc(p.files, edited)) {
			return true
		}
	}
	return false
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
	if l.ctx.Err() != nil {
		l.skipped++
		return nil
	}
	p := &sourcePackage{} // it stays empty while in the making, which ends an import cycle
	l.read[path] = p
	skippedBefore := l.skipped
	l.readSource(path, p)
	if l.skipped > skippedBefore {
		p.Package = nil // it lacks the types of an import
		delete(l.read, path)
	}
	return p.Package
}

// clockTick is how far the time of a file may lag behind the clock.
const clockTick = 20 * time.Millisecond

// readSource checks the declarations of a package, and only the imports that they need.
func (l *Library) readSource(path string, p *sourcePackage) {
	p.dir, p.at = l.store.Folder(path), time.Now().Add(-clockTick)
	if p.dir == "" {
		return
	}
	listing, _ := build.ImportDir(p.dir, 0) // a faulty package still lists its sound files
	var files []*ast.File
	for _, name := range slices.Concat(listing.GoFiles, listing.CgoFiles) {
		name = filepath.Join(p.dir, name)
		if file, _ := parser.ParseFile(l.fset, name, nil, parser.SkipObjectResolution); file != nil {
			files, p.files = append(files, file), append(p.files, name)
		}
	}
	if files != nil {
		keepInterface(files)
		config := types.Config{Importer: l, IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {}}
		p.Package, _ = config.Check(path, l.fset, files, nil) // what does check is enough
	}
}

var (
	decoration   = regexp.MustCompile(`^go-|[-.].*$`)
	majorVersion = regexp.MustCompile(`/v\d+$`)
)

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
