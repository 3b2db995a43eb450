// Package celltext reads a cell without parsing it: as Go tokens, and as
// stretches of Go between magics. The kernel, the editor and the publisher all
// go by it, so they agree on which lines are magics.
package celltext

import (
	"go/scanner"
	"go/token"
	"iter"
	"slices"
	"strings"
)

// A Token is a Go token with its place among brackets and statements.
type Token struct {
	Offset int
	Kind   token.Token
	// Text is that of a name, keyword, literal, comment or semicolon. A semicolon
	// that the end of a line stands for has the text "\n".
	Text string
	// Depth counts the brackets around the token; a bracket is outside itself.
	Depth int
	// First says that no token of its top-level statement or declaration,
	// comments aside, comes before it.
	First bool
	// Fault is what the scanner found wrong with the token, or "".
	Fault string
}

// Opens reports whether the token is an opening bracket.
func (t Token) Opens() bool {
	return t.Kind == token.LPAREN || t.Kind == token.LBRACK || t.Kind == token.LBRACE
}

// Closes reports whether the token is a closing bracket.
func (t Token) Closes() bool {
	return t.Kind == token.RPAREN || t.Kind == token.RBRACK || t.Kind == token.RBRACE
}

// Tokens scans any text, valid Go or not, and leaves out the comments.
func Tokens(text string) iter.Seq[Token] { return scan(text, 0) }

// TokensAndComments is [Tokens] with the comments.
func TokensAndComments(text string) iter.Seq[Token] { return scan(text, scanner.ScanComments) }

func scan(text string, mode scanner.Mode) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		t := Token{First: true}
		file := token.NewFileSet().AddFile("", -1, len(text))
		var s scanner.Scanner
		s.Init(file, []byte(text), func(_ token.Position, message string) { t.Fault = message }, mode)
		for {
			var pos token.Pos
			pos, t.Kind, t.Text = s.Scan()
			t.Offset = file.Offset(pos)
			if t.Closes() {
				t.Depth--
			}
			if t.Kind == token.EOF || !yield(t) {
				return
			}
			if t.Opens() {
				t.Depth++
			}
			if t.Kind != token.COMMENT {
				t.First = t.Depth == 0 && t.Kind == token.SEMICOLON
			}
			t.Fault = ""
		}
	}
}

// StartsFileDecl reports whether tokens begin something that a file can hold and
// a function cannot: a package clause, an import, a function or a method.
func StartsFileDecl(tokens []Token) bool {
	if tokens[0].Kind != token.FUNC || len(tokens) < 2 {
		return tokens[0].Kind == token.IMPORT || tokens[0].Kind == token.PACKAGE
	}
	if tokens[1].Kind != token.LPAREN {
		return true
	}
	closing := 2 + slices.IndexFunc(tokens[2:], func(t Token) bool { return t.Depth == 0 })
	return closing >= 2 && closing+2 < len(tokens) &&
		tokens[closing+1].Kind == token.IDENT && tokens[closing+2].Kind == token.LPAREN
}

// StartsLine reports whether only spaces come before offset on its line.
func StartsLine(text string, offset int) bool {
	before := strings.TrimRight(text[:offset], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

// LineEnd returns the offset after the line that holds offset.
func LineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}
