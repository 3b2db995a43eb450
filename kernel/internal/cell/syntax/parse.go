package syntax

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
)

// maxNesting bounds brackets within brackets. The compiler's time grows faster
// than the depth does.
const maxNesting = 1000

// Code is a parsed stretch of Go.
type Code struct {
	Items []*Item
	// Program says that the code has a package clause.
	Program bool
	// Last is the expression that ends the code, if one does.
	Last *Item
	// Quiet says that a semicolon follows Last.
	Quiet bool
}

// A span is where an item stands in the text.
type span struct {
	kind     Kind
	from, to int
}

// Parse parses text, which starts at start. Its error is Problems.
func Parse(fset *token.FileSet, text string, start token.Position) (*Code, error) {
	p := splitter{text: text, start: start, code: &Code{}}
	if err := p.split(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(p.spans, func(a, b span) int { return a.from - b.from })
	at, previous := start, span{}
	for _, s := range p.spans {
		at = advance(at, text[previous.from:s.from])
		it, err := NewItem(fset, s.kind, text[s.from:s.to], at)
		if err != nil {
			return nil, err
		}
		it.Doc = commentAbove(text[previous.to:s.from])
		if strings.Contains(it.Doc, "//go:embed ") {
			return nil, Problems{{Position: at, Message: "go:embed does not work in a cell: read the file with os.ReadFile"}}
		}
		p.code.Items, previous = append(p.code.Items, it), s
	}
	if n := len(p.code.Items); n > 0 {
		if _, ok := p.code.Items[n-1].Node.(*ast.ExprStmt); ok {
			p.code.Last = p.code.Items[n-1]
			for w := range celltext.Tokens(text[previous.to:]) {
				p.code.Quiet = p.code.Quiet || w.Text == ";"
			}
		}
	}
	return p.code, nil
}

// A splitter finds the items. Go has no place where both functions and
// statements may stand, so it parses the two apart, each with the other blanked.
type splitter struct {
	text  string
	start token.Position
	code  *Code
	spans []span
}

func (p *splitter) problem(offset int, message string) error {
	return Problems{{Position: advance(p.start, p.text[:offset]), Message: message}}
}

func (p *splitter) split() error {
	var ws []celltext.Token
	for w := range celltext.Tokens(p.text) {
		switch {
		case w.Depth < 0:
			return p.problem(w.Offset, "syntax error: unexpected "+w.Kind.String())
		case w.Depth > maxNesting:
			return p.problem(w.Offset, "brackets are nested more than 1000 deep")
		}
		ws = append(ws, w)
	}
	statements := []byte(p.text)
	for i, w := range ws {
		if !w.First || !celltext.StartsFileDecl(ws[i:]) {
			continue
		}
		end := len(p.text)
		if next := slices.IndexFunc(ws[i+1:], func(w celltext.Token) bool { return w.First }); next >= 0 {
			end = ws[i+1+next].Offset
		}
		if err := p.fileDecl(w, end); err != nil {
			return err
		}
		Blank(statements[w.Offset:end])
	}
	const head = "package main; func _() {"
	file, base, err := p.parse(head, string(statements), "\n}", 0)
	if err != nil {
		return err
	}
	for _, stmt := range file.Decls[0].(*ast.FuncDecl).Body.List {
		if err := p.statement(stmt, base); err != nil {
			return err
		}
	}
	return nil
}

// parse parses text, which stands at offset, between head and tail. Subtracting
// base from a position gives an offset.
func (p *splitter) parse(head, text, tail string, offset int) (file *ast.File, base token.Pos, err error) {
	file, err = parser.ParseFile(token.NewFileSet(), "", head+text+tail, parser.SkipObjectResolution)
	var list scanner.ErrorList
	if errors.As(err, &list) {
		first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
		at := first.Pos.Offset - len(head)
		if end := len(strings.TrimRight(text, " \t\r\n")); at > len(text) || strings.HasSuffix(first.Msg, "found 'EOF'") {
			return nil, 0, p.problem(offset+end, "syntax error: the cell ends too soon")
		}
		return nil, 0, p.problem(offset+max(at, 0), "syntax error: "+first.Msg)
	}
	return file, file.FileStart + token.Pos(len(head)-offset), err
}

func (p *splitter) fileDecl(w celltext.Token, end int) error {
	head := "package main;"
	if w.Kind == token.PACKAGE {
		head, p.code.Program = "", true
	}
	file, base, err := p.parse(head, p.text[w.Offset:end], "", w.Offset)
	if err != nil {
		return err
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.GenDecl:
			p.genDecl(decl, base)
		case *ast.FuncDecl:
			if decl.Recv != nil {
				p.add(Method, decl, base)
			} else {
				p.add(Func, decl, base)
			}
		}
	}
	return nil
}

func (p *splitter) add(kind Kind, n ast.Node, base token.Pos) {
	p.spans = append(p.spans, span{kind, int(n.Pos() - base), int(n.End() - base)})
}

func (p *splitter) genDecl(decl *ast.GenDecl, base token.Pos) {
	if decl.Tok == token.CONST {
		p.add(Const, decl, base)
		return
	}
	kind := map[token.Token]Kind{token.IMPORT: Import, token.TYPE: Type, token.VAR: Var}[decl.Tok]
	for _, spec := range decl.Specs {
		p.add(kind, spec, base)
	}
}

func (p *splitter) statement(stmt ast.Stmt, base token.Pos) error {
	switch s := stmt.(type) {
	case *ast.EmptyStmt:
		return nil
	case *ast.DeclStmt:
		p.genDecl(s.Decl.(*ast.GenDecl), base)
		return nil
	case *ast.LabeledStmt:
		switch s.Stmt.(type) {
		case *ast.DeclStmt, *ast.AssignStmt, *ast.EmptyStmt, *ast.LabeledStmt:
			p.spans = append(p.spans, span{Statement, int(s.Pos() - base), int(s.Colon-base) + 1})
			return p.statement(s.Stmt, base)
		}
	case *ast.AssignStmt:
		if s.Tok != token.DEFINE {
			break
		}
		for _, left := range s.Lhs {
			if _, ok := left.(*ast.Ident); !ok {
				return p.problem(int(left.Pos()-base), "non-name "+p.text[left.Pos()-base:left.End()-base]+" on left side of :=")
			}
		}
		p.add(Define, s, base)
		return nil
	}
	p.add(Statement, stmt, base)
	return nil
}

// syntaxProblems converts a parser's error, keeping its position within end.
func syntaxProblems(err error, end token.Position) error {
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		return err
	}
	if list[0].Pos.Line <= end.Line {
		end = list[0].Pos
	}
	return Problems{{Position: end, Message: "syntax error: " + list[0].Msg}}
}

// commentAbove returns the // lines that end gap, the text before an item.
func commentAbove(gap string) string {
	lines := strings.Split(gap, "\n")
	lines = lines[:len(lines)-1]
	from := len(lines)
	for from > 0 && strings.HasPrefix(strings.TrimLeft(lines[from-1], " \t"), "//") {
		from--
	}
	if from == 0 && len(lines) > 0 && !strings.HasPrefix(lines[0], "//") {
		from = 1 // the end of the line of the item before
	}
	return strings.Join(lines[from:], "\n")
}
