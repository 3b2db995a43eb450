package editor

import (
	"go/token"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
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
	imports, grouped := false, false
	// A letter at the cursor ends up in whatever is still open there.
	for t := range celltext.TokensAndComments(code[:cursor] + "x") {
		if t.Kind == token.SEMICOLON {
			imports = imports && grouped
			continue
		}
		if t.Offset == cursor {
			return q, false
		}
		q = quotation{t.Kind, t.Offset, imports}
		switch t.Kind {
		case token.IMPORT:
			imports, grouped = true, false
		case token.LPAREN:
			imports, grouped = imports && !grouped, true
		case token.IDENT, token.PERIOD, token.STRING, token.COMMENT:
		default:
			imports = false
		}
	}
	return q, q.tok == token.COMMENT || q.tok == token.STRING || q.tok == token.CHAR
}

// stringAt returns the text of the one-line string whose quote is at start.
func stringAt(code string, start int) string {
	text := code[start+1:]
	if end := strings.IndexAny(text, code[start:start+1]+"\n"); end >= 0 {
		return text[:end]
	}
	return text
}
