package editor

import (
	"go/scanner"
	"go/token"
	"strings"
)

// A quotation is a comment, string or rune that holds the cursor.
type quotation struct {
	tok   token.Token
	start int
	// imports says that it is the path of an import.
	imports bool
}

// quotationAt returns the quotation around cursor, if there is one.
func quotationAt(code string, cursor int) (q quotation, found bool) {
	file := token.NewFileSet().AddFile("", -1, cursor+1)
	var s scanner.Scanner
	// A letter at the cursor ends up in whatever is still open there.
	s.Init(file, []byte(code[:cursor]+"x"), nil, scanner.ScanComments)
	imports, grouped := false, false
	for {
		pos, tok, _ := s.Scan()
		switch offset := file.Offset(pos); {
		case tok == token.EOF || offset == cursor && tok != token.SEMICOLON:
			return q, tok == token.EOF && found
		case tok == token.SEMICOLON:
			imports = imports && grouped
			continue
		default:
			q, found = quotation{tok, offset, imports}, tok == token.COMMENT || tok == token.STRING || tok == token.CHAR
		}
		switch tok {
		case token.IMPORT:
			imports, grouped = true, false
		case token.LPAREN:
			imports, grouped = imports && !grouped, true
		case token.IDENT, token.PERIOD, token.STRING, token.COMMENT:
		default:
			imports = false
		}
	}
}

// stringAt returns the text of the one-line string whose quote is at start.
func stringAt(code string, start int) string {
	text := code[start+1:]
	if end := strings.IndexAny(text, code[start:start+1]+"\n"); end >= 0 {
		return text[:end]
	}
	return text
}
