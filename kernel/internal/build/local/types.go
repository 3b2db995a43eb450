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
// []any, it holds a nil pointer to each of the package's named types, and to each
// instance that it makes of its generic ones. So the worker can find even those
// that the package does not export.
const TypesVariable = "Typesʹ"

// parse leaves it to the compiler to report what does not parse.
func (s *Source) parse(fset *token.FileSet) (files []*ast.File) {
	for _, name := range s.goFiles {
		file, _ := parser.ParseFile(fset, filepath.Join(s.Dir, name), nil, parser.SkipObjectResolution)
		if file != nil {
			files = append(files, file)
		}
	}
	return files
}

// listTypes returns the file that declares TypesVariable.
func (s *Source) listTypes() []byte {
	// The package's own types can be told without its imports.
	config := types.Config{Error: func(error) {}}
	fset, info := token.NewFileSet(), &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	pkg, _ := config.Check(s.name, fset, s.parse(fset), info)

	candidates := map[types.Type]bool{}
	for _, name := range pkg.Scope().Names() {
		candidates[pkg.Scope().Lookup(name).Type()] = true
	}
	for _, expression := range info.Types {
		candidates[pointedTo(expression.Type)] = true
	}
	names := map[string]bool{}
	for t := range candidates {
		named, ok := t.(*types.Named)
		if !ok || named.Obj().Pkg() != pkg || !isConcrete(named) {
			continue
		}
		// A type from inside a function, or a type parameter, has no name in another file.
		name := types.TypeString(named, types.RelativeTo(pkg))
		meaning, err := types.Eval(fset, pkg, token.NoPos, name)
		if err == nil && types.Identical(meaning.Type, named) {
			names[name] = true
		}
	}

	source := fmt.Appendf(nil, "package %s\n\nvar %s = []interface{}{\n", s.name, TypesVariable)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		source = fmt.Appendf(source, "(*%s)(nil),\n", name)
	}
	return append(source, "}\n"...)
}

func pointedTo(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// isConcrete reports whether an interface can hold a value of the type.
func isConcrete(t *types.Named) bool {
	if t.TypeParams().Len() != t.TypeArgs().Len() {
		return false
	}
	madeOfImport := t.Underlying() == types.Typ[types.Invalid]
	return t.NumMethods() > 0 || !madeOfImport && !types.IsInterface(t)
}

// Recovers reports whether a function or method of that name calls recover itself,
// which works only if no other function stands between it and the defer statement.
func (s *Source) Recovers(name string) bool {
	if s.recovering == nil {
		s.recovering = map[string]bool{}
		for _, file := range s.parse(token.NewFileSet()) {
			for _, decl := range file.Decls {
				if f, ok := decl.(*ast.FuncDecl); ok && callsRecover(f) {
					s.recovering[f.Name.Name] = true
				}
			}
		}
	}
	return s.recovering[name]
}

func callsRecover(f *ast.FuncDecl) (found bool) {
	ast.Inspect(f, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "recover" {
			found = true
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral
	})
	return found
}
