package editor

import (
	"cmp"
	"go/ast"
	"go/doc/comment"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// Help describes one thing.
type Help struct {
	// Signature is Go, Doc is the text of a doc comment, and Origin says where
	// the thing comes from.
	Signature, Doc, Origin string
	// pkg is the library package that links in Doc refer to.
	pkg *types.Package
}

func (h Help) parsed() (*comment.Doc, *comment.Printer) {
	var parser comment.Parser
	printer := &comment.Printer{HeadingLevel: 4, TextCodePrefix: "    "}
	printer.HeadingID = func(*comment.Heading) string { return "" }
	if h.pkg != nil {
		parser.LookupSym = func(receiver, name string) bool { return h.pkg.Scope().Lookup(cmp.Or(receiver, name)) != nil }
	}
	printer.DocLinkURL = func(link *comment.DocLink) string {
		if link.ImportPath == "" {
			link.ImportPath = h.pkg.Path()
		}
		return link.DefaultURL("https://pkg.go.dev")
	}
	return parser.Parse(h.Doc), printer
}

// Text returns the help as plain text.
func Text(help []Help) string {
	var parts []string
	for _, h := range help {
		doc, printer := h.parsed()
		parts = append(parts, h.Signature, string(printer.Text(doc)), h.Origin)
	}
	return paragraphs(parts)
}

// Markdown returns the help as Markdown, in which its text stays text.
func Markdown(help []Help) string {
	var parts []string
	for _, h := range help {
		fence := "```"
		for strings.Contains(h.Signature, fence) {
			fence += "`"
		}
		doc, printer := h.parsed()
		parts = append(parts, fence+"go\n"+h.Signature+"\n"+fence, withoutMath(string(printer.Markdown(doc))))
		if h.Origin != "" {
			parts = append(parts, "`"+h.Origin+"`")
		}
	}
	return paragraphs(parts)
}

// withoutMath keeps Jupyter from typesetting what stands between dollar signs.
func withoutMath(markdown string) string {
	var text strings.Builder
	for line := range strings.Lines(markdown) {
		if !strings.HasPrefix(line, "\t") {
			line = strings.ReplaceAll(line, "$", "<span>$</span>")
		}
		text.WriteString(line)
	}
	return text.String()
}

func paragraphs(parts []string) string {
	for i := range parts {
		parts[i] = strings.TrimRight(parts[i], "\n")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n"
}

func (n Notebook) packageHelp(pkg *types.Package) []Help {
	if pkg == nil {
		return nil
	}
	h := Help{Signature: "package " + pkg.Name(), Origin: `import "` + pkg.Path() + `"`, pkg: pkg}
	for _, name := range n.Library.files(pkg.Path()) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && len(file.Doc.Text()) > len(h.Doc) {
			h.Doc = file.Doc.Text()
		}
	}
	return []Help{h}
}

// fromSource takes the help for a built-in from the file that documents it.
func (h *Help) fromSource(files []string, name string) {
	for _, file := range files {
		h.read(file, nil, types.NewLabel(token.NoPos, nil, name), anywhere)
	}
}

func anywhere(token.Position) bool { return true }

// read finds the declaration of obj in a file, or in text if that is not nil. It
// takes its comment, and for a function or type its signature as written.
func (h *Help) read(filename string, text any, obj types.Object, here func(token.Position) bool) {
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, filename, text, parser.ParseComments|parser.SkipObjectResolution) // a part will do
	if file == nil {
		return
	}
	name, found := syntax.Unmark(obj.Name()), false
	declares := func(names ...*ast.Ident) bool {
		found = slices.ContainsFunc(names, func(id *ast.Ident) bool {
			return id.Name == name && here(fset.Position(id.Pos()))
		})
		return found
	}
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if found {
			return false
		}
		switch node := node.(type) {
		case *ast.FuncDecl:
			if declares(node.Name) {
				h.Doc, node.Doc, node.Body = node.Doc.Text(), nil, nil
				h.Signature = cmp.Or(printed(fset, node), h.Signature)
			}
		case *ast.TypeSpec:
			if declares(node.Name) {
				h.Doc = specDoc(stack, node.Doc, node.Comment)
				node.Doc, node.Comment = nil, nil
				if text == nil && node.Name.IsExported() {
					ast.FileExports(&ast.File{Decls: []ast.Decl{&ast.GenDecl{Tok: token.TYPE, Specs: []ast.Spec{node}}}})
				}
				h.Signature = "type " + printed(fset, node)
			}
		case *ast.ValueSpec:
			if declares(node.Names...) {
				h.Doc = specDoc(stack, node.Doc, node.Comment)
			}
		case *ast.Field:
			if obj.Pos().IsValid() && declares(node.Names...) {
				h.Doc = cmp.Or(node.Doc, node.Comment).Text()
			}
		}
		return true
	})
}

// specDoc chooses among the comments above a specification, beside it, and above
// its declaration, which ends stack.
func specDoc(stack []ast.Node, above, beside *ast.CommentGroup) string {
	decl := stack[len(stack)-1].(*ast.GenDecl)
	if decl.Lparen.IsValid() {
		return cmp.Or(above, beside, decl.Doc).Text()
	}
	return cmp.Or(decl.Doc, beside).Text()
}

func printed(fset *token.FileSet, node ast.Node) string {
	var text strings.Builder
	_ = format.Node(&text, fset, node) // empty if the node is broken
	return text.String()
}
