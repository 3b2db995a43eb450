package editor

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// keepInterface strips a package of all that its users cannot reach, and so of
// most of its imports, which would have to be read too.
func keepInterface(files []*ast.File) {
	// parts holds what stays once a name is reached: its declaration and its exported methods.
	parts := map[string][]ast.Node{}
	for _, file := range files {
		for _, decl := range file.Decls {
			addParts(parts, decl)
		}
	}
	reached, kept := map[string]bool{".": true}, map[ast.Node]bool{}
	var reach func(name string)
	visit := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			node.List = nil
		case *ast.StructType:
			node.Fields.List = slices.DeleteFunc(node.Fields.List, func(f *ast.Field) bool {
				return f.Names != nil && !slices.ContainsFunc(f.Names, (*ast.Ident).IsExported)
			})
		case *ast.Ident:
			reach(node.Name)
		}
		return true
	}
	reach = func(name string) {
		if !reached[name] {
			reached[name] = true
			for _, part := range parts[name] {
				if !kept[part] {
					kept[part] = true
					ast.Inspect(part, visit)
				}
			}
		}
	}
	for name := range parts {
		if token.IsExported(name) {
			reach(name)
		}
	}
	for _, file := range files {
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok == token.CONST {
				return !kept[decl]
			}
			group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool {
				return !kept[spec] && !reached[importedName(spec)]
			})
			return len(group.Specs) == 0
		})
	}
}

func addParts(parts map[string][]ast.Node, decl ast.Decl) {
	add := func(name string, part ast.Node) { parts[name] = append(parts[name], part) }
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() == 0 {
			add(decl.Name.Name, decl)
		} else if decl.Name.IsExported() {
			add(syntax.BaseName(decl.Recv.List[0].Type), decl)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				add(spec.Name.Name, spec)
			case *ast.ValueSpec:
				var part ast.Node = spec
				if decl.Tok == token.CONST { // its members share iota
					part = decl
				}
				for _, id := range spec.Names {
					add(id.Name, part)
				}
			}
		}
	}
	delete(parts, "_")
}

// importedName returns the name that an import declares, and "" for another specification.
func importedName(spec ast.Spec) string {
	imported, ok := spec.(*ast.ImportSpec)
	switch {
	case !ok:
		return ""
	case imported.Name != nil:
		return imported.Name.Name
	}
	path, _ := strconv.Unquote(imported.Path.Value)
	return likelyName(path)
}
