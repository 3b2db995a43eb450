package local

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// ListingFile names a file that the compiler is given with each of the user's packages. It is on no disk.
const ListingFile = "zz_bvtlab_listing.go"

// The package may not import hooks, and may have its own meaning for a name such as any.
const listingFormat = `package %s

import _ "unsafe"

//go:linkname ʹpackage %s.Package
var ʹpackage func(interface{}, ...interface{})

type ʹkeptCode []interface{}

func init() {
	if ʹpackage != nil {
		ʹpackage(ʹkeptCode{%s}, %s)
	}
}
`

// Listing returns the text of ListingFile. It tells the worker where the package's variables are, so that
// the values in them can get new methods. It can also name the package's code. A linker then keeps all
// types that the code mentions, which the values of an older version must move to.
func (s *Source) Listing(withCode bool) []byte {
	var addresses, code []string
	for _, file := range s.parse() {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); !ok {
				addresses = append(addresses, addressesIn(decl)...)
			} else if withCode {
				code = append(code, linkerRoot(f)...)
			}
		}
	}
	return fmt.Appendf(nil, listingFormat, s.name, hooks.Path,
		strings.Join(slices.Compact(code), ", "), strings.Join(addresses, ", "))
}

// CanHaveListing reports whether the go command would just compile ListingFile, and not embed it too.
func (s *Source) CanHaveListing() bool {
	for pattern := range s.embedded {
		if matches, _ := path.Match(strings.TrimPrefix(pattern, "all:"), ListingFile); matches {
			return false
		}
	}
	return s.Err == nil && s.Foreign == "" // other files may be compiled, to avoid assembly
}

// addressesIn returns an expression for the address of each variable that a declaration has.
func addressesIn(decl ast.Decl) (addresses []string) {
	group, ok := decl.(*ast.GenDecl)
	if !ok || group.Tok != token.VAR {
		return nil
	}
	for _, spec := range group.Specs {
		for _, id := range spec.(*ast.ValueSpec).Names {
			if id.Name != "_" {
				addresses = append(addresses, "&"+id.Name)
			}
		}
	}
	return addresses
}

// linkerRoot returns an expression that leads a linker to an exported function or a method, unless that is generic.
func linkerRoot(f *ast.FuncDecl) []string {
	if f.Recv.NumFields() == 0 {
		if f.Name.IsExported() && f.Type.TypeParams == nil {
			return []string{f.Name.Name}
		}
		return nil
	}
	receiver := f.Recv.List[0].Type
	if pointer, ok := receiver.(*ast.StarExpr); ok {
		receiver = pointer.X
	}
	if id, ok := receiver.(*ast.Ident); ok {
		return []string{"(*" + id.Name + ")(nil)"}
	}
	return nil
}

// parse leaves it to the compiler to report what does not parse.
func (s *Source) parse() (files []*ast.File) {
	for _, name := range s.goFiles {
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(s.Dir, name), nil, parser.SkipObjectResolution)
		if file != nil {
			files = append(files, file)
		}
	}
	return files
}
