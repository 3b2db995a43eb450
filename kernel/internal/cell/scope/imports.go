package scope

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// An Importer supplies packages. Resolve comes before Import.
type Importer interface {
	Resolve(paths []string) error
	types.Importer
}

// An ImportError is an Importer's error that one package is to blame for.
type ImportError interface {
	error
	ImportPath() string
}

// declareImports makes the cell's imports part of the next scope.
func (c *checker) declareImports() error {
	var paths []string
	for _, it := range c.code.Items {
		if it.Kind != syntax.Import {
			continue
		}
		path := importPath(it)
		if path == "C" {
			const message = `a cell cannot import "C": put the cgo code in a package and import that`
			return syntax.Problems{{Position: it.Start, Message: message}}
		}
		paths = append(paths, c.next.Newest(path))
	}
	if err := c.resolvePackages(paths); err != nil {
		return err
	}
	for _, it := range c.code.Items {
		if it.Kind != syntax.Import {
			continue
		}
		path := importPath(it)
		pkg, err := c.importer.Import(c.next.Newest(path))
		if err != nil {
			return err
		}
		name := pkg.Name()
		if alias := it.Node.(*ast.ImportSpec).Name; alias != nil {
			name = alias.Name
		}
		c.next.imported = appendNew(c.next.imported, path)
		c.cellImports[name] = pkg
		switch name {
		case "_":
		case ".":
			c.next.dots = appendNew(c.next.dots, path)
		default:
			c.unbind(name)
			c.next.imports[name] = path
		}
	}
	return nil
}

func importPath(it *syntax.Item) string {
	path, _ := strconv.Unquote(it.Node.(*ast.ImportSpec).Path.Value) // the parser has checked the literal
	return path
}

// resolvePackages makes paths importable, and blames the import that fails.
func (c *checker) resolvePackages(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	err := c.importer.Resolve(paths)
	failure, ok := errors.AsType[ImportError](err)
	for _, it := range c.code.Items {
		if ok && it.Kind == syntax.Import && importPath(it) == c.next.plainPath(failure.ImportPath()) {
			return syntax.Problems{{Position: it.Start, Message: err.Error()}}
		}
	}
	return err
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
