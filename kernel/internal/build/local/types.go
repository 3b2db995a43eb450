package local

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
)

// TypesVariable names a variable that each version compiled here gains. Of type
// []any, it holds a nil pointer to each of the package's named types that is not
// generic, so that the worker can find even those that the package does not export.
const TypesVariable = "Typesʹ"

// listTypes returns the file that declares TypesVariable.
func (s *Source) listTypes() []byte {
	names := map[string]bool{}
	for _, name := range s.goFiles {
		// The compiler will report what does not parse.
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(s.Dir, name), nil, parser.SkipObjectResolution)
		if file == nil {
			continue
		}
		for _, decl := range file.Decls {
			for _, name := range concreteTypes(decl) {
				names[name] = true
			}
		}
	}
	delete(names, "_")
	source := fmt.Appendf(nil, "package %s\n\nvar %s = []interface{}{\n", s.name, TypesVariable)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		source = fmt.Appendf(source, "(*%s)(nil),\n", name)
	}
	return append(source, "}\n"...)
}

// concreteTypes returns the types that a declaration shows to be neither generic
// nor a constraint, to which no pointer can be made.
func concreteTypes(decl ast.Decl) (names []string) {
	if method, ok := decl.(*ast.FuncDecl); ok && method.Recv.NumFields() == 1 {
		receiver := ast.Unparen(method.Recv.List[0].Type)
		if pointer, ok := receiver.(*ast.StarExpr); ok {
			receiver = pointer.X
		}
		if name, ok := receiver.(*ast.Ident); ok {
			return []string{name.Name}
		}
	}
	if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
		for _, spec := range group.Specs {
			spec := spec.(*ast.TypeSpec)
			if spec.TypeParams == nil && !spec.Assign.IsValid() && isConcrete(spec.Type) {
				names = append(names, spec.Name.Name)
			}
		}
	}
	return names
}

func isConcrete(t ast.Expr) bool {
	switch t := ast.Unparen(t).(type) {
	case *ast.StructType, *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StarExpr:
		return true
	case *ast.Ident:
		predeclared := types.Universe.Lookup(t.Name)
		return predeclared != nil && !types.IsInterface(predeclared.Type())
	}
	return false
}
