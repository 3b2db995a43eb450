package syntax

import (
	"go/scanner"
	"go/token"
	"iter"
)

// A word is a token with its place among brackets and statements.
type word struct {
	offset int
	tok    token.Token
	text   string
	// depth counts the brackets around the word; a bracket is outside itself.
	depth int
	// first says that the word begins a top-level statement or declaration.
	first bool
}

// words scans text, skipping comments. onError may be nil.
func words(text string, onError func(message string)) iter.Seq[word] {
	return func(yield func(word) bool) {
		file := token.NewFileSet().AddFile("", -1, len(text))
		var s scanner.Scanner
		s.Init(file, []byte(text), func(_ token.Position, message string) {
			if onError != nil {
				onError(message)
			}
		}, 0)
		depth, first := 0, true
		for {
			pos, tok, lit := s.Scan()
			if tok == token.EOF {
				return
			}
			if tok == token.RPAREN || tok == token.RBRACK || tok == token.RBRACE {
				depth--
			}
			if !yield(word{file.Offset(pos), tok, lit, depth, first}) {
				return
			}
			if tok == token.LPAREN || tok == token.LBRACK || tok == token.LBRACE {
				depth++
			}
			first = depth == 0 && tok == token.SEMICOLON
		}
	}
}
