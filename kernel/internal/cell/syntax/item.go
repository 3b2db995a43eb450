package syntax

import (
	"crypto/sha256"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
)

// Kind says what an item is.
type Kind int

// The kinds of item. A Const is a whole group, whose members share iota; Import,
// Type and Var are one specification each. A Define is a top-level :=.
const (
	Import Kind = iota
	Type
	Const
	Func
	Method
	Var
	Define
	Statement
)

// wrappers hold what surrounds an item's text to make it a file.
var wrappers = map[Kind][2]string{
	Import:    {"import ", ""},
	Type:      {"type ", ""},
	Var:       {"var ", ""},
	Define:    {"func _() {", "\n}"},
	Statement: {"func _() {", "\n}"},
}

// An Item is one top-level declaration or statement.
type Item struct {
	Kind Kind
	// Text is the item as typed, less the keyword of an Import, Type or Var.
	Text  string
	Start token.Position
	// Doc is the comment above the item, as typed.
	Doc string

	// Node is an ast.Spec for an Import, Type or Var, an ast.Decl for a Const,
	// Func or Method, and otherwise an ast.Stmt.
	Node ast.Node
	// Names are the identifiers that the item declares, blank ones too.
	Names []*ast.Ident
	// Refs are the identifiers that nothing inside the item explains.
	Refs []Ref
	// Fingerprint is equal for items that differ in layout and comments only.
	Fingerprint [sha256.Size]byte

	base token.Pos
}

// A Ref is a use of a name from outside the item.
type Ref struct {
	Ident *ast.Ident
	Name  string
	// Selected is Sel in Name.Sel, where Name may be a package; otherwise "".
	Selected string
	// Key marks the key of a composite literal, which may turn out to be a field.
	Key bool
	// Deferred marks a use inside a function literal.
	Deferred bool
}

// Offset locates one of the item's positions in its Text.
func (it *Item) Offset(pos token.Pos) int { return int(pos - it.base) }

// Pos is the inverse of Offset.
func (it *Item) Pos(offset int) token.Pos { return it.base + token.Pos(offset) }

// Slice returns the text between two of the item's positions.
func (it *Item) Slice(from, to token.Pos) string { return it.Text[it.Offset(from):it.Offset(to)] }

// NewItem parses text of a known kind.
func NewItem(fset *token.FileSet, kind Kind, text string, start token.Position) (*Item, error) {
	head := "package main;" + wrappers[kind][0] + Directive(start)
	file, err := parser.ParseFile(fset, "", head+text+wrappers[kind][1], 0)
	if err != nil {
		return nil, syntaxProblems(err, advance(start, text))
	}
	it := &Item{Kind: kind, Text: text, Start: start, base: file.FileStart + token.Pos(len(head))}
	it.Node = file.Decls[0]
	switch kind {
	case Import, Type, Var:
		it.Node = file.Decls[0].(*ast.GenDecl).Specs[0]
	case Define, Statement:
		it.Node = file.Decls[0].(*ast.FuncDecl).Body.List[0]
		for labeled, ok := it.Node.(*ast.LabeledStmt); ok; labeled, ok = labeled.Stmt.(*ast.LabeledStmt) {
			if empty, ok := labeled.Stmt.(*ast.EmptyStmt); ok {
				empty.Semicolon = labeled.Colon + 1 // the parser puts it at the wrapper's brace
			}
		}
	}
	it.Names = declaredBy(it.Node, kind)
	it.Refs = freeIdents(file, it)
	it.Fingerprint = fingerprint(text)
	return it, nil
}

// Copy returns the item with a syntax tree of its own.
func (it *Item) Copy(fset *token.FileSet) *Item {
	twin, err := NewItem(fset, it.Kind, it.Text, it.Start)
	if err != nil {
		panic("syntax: an item no longer parses: " + err.Error())
	}
	twin.Doc = it.Doc
	return twin
}

// Receiver returns the name of a Method's receiver type, or "" if it has none.
func (it *Item) Receiver() string {
	if fields := it.Node.(*ast.FuncDecl).Recv.List; len(fields) > 0 {
		return BaseName(fields[0].Type)
	}
	return ""
}

// BaseName returns T for the types T, *T, T[K] and p.T, and otherwise "".
func BaseName(t ast.Expr) string {
	switch t := ast.Unparen(t).(type) {
	case *ast.Ident:
		return t.Name
	case *ast.SelectorExpr:
		return t.Sel.Name
	case *ast.StarExpr:
		return BaseName(t.X)
	case *ast.IndexExpr:
		return BaseName(t.X)
	case *ast.IndexListExpr:
		return BaseName(t.X)
	}
	return ""
}

// Values returns the right-hand side of a Var or Define.
func (it *Item) Values() []ast.Expr {
	if spec, ok := it.Node.(*ast.ValueSpec); ok {
		return spec.Values
	}
	return it.Node.(*ast.AssignStmt).Rhs
}

func declaredBy(node ast.Node, kind Kind) (names []*ast.Ident) {
	switch kind {
	case Type:
		return []*ast.Ident{node.(*ast.TypeSpec).Name}
	case Func, Method:
		return []*ast.Ident{node.(*ast.FuncDecl).Name}
	case Var:
		return node.(*ast.ValueSpec).Names
	case Const:
		for _, spec := range node.(*ast.GenDecl).Specs {
			names = append(names, spec.(*ast.ValueSpec).Names...)
		}
	case Define:
		for _, left := range node.(*ast.AssignStmt).Lhs {
			names = append(names, left.(*ast.Ident))
		}
	}
	return names
}

func fingerprint(text string) [sha256.Size]byte {
	var b strings.Builder
	separated := false
	for w := range celltext.Tokens(text) {
		if w.Kind == token.SEMICOLON {
			separated = true
			continue
		}
		if separated && w.Kind != token.RBRACE && w.Kind != token.RPAREN {
			b.WriteByte(';')
		}
		separated = false
		b.WriteByte(byte(w.Kind))
		b.WriteString(w.Text)
		b.WriteByte(0)
	}
	return sha256.Sum256([]byte(b.String()))
}

// Split turns var a, b = x, y into one item for each name, since Go initialises
// them independently. It returns any other item as it is.
func (it *Item) Split(fset *token.FileSet) ([]*Item, error) {
	spec, ok := it.Node.(*ast.ValueSpec)
	if !ok || len(spec.Names) == 1 || len(spec.Names) != len(spec.Values) {
		return []*Item{it}, nil
	}
	placed := func(n ast.Node) string { return Directive(fset.Position(n.Pos())) + it.Slice(n.Pos(), n.End()) }
	parts := make([]*Item, len(spec.Names))
	for i, name := range spec.Names {
		text := name.Name + " "
		if spec.Type != nil {
			text += placed(spec.Type)
		}
		part, err := NewItem(fset, Var, text+" = "+placed(spec.Values[i]), fset.Position(name.Pos()))
		if err != nil {
			return nil, err
		}
		parts[i] = part
	}
	return parts, nil
}
