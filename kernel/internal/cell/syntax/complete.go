package syntax

import (
	"go/token"
	"strings"
)

// Completeness tells a console whether to run text or wait for more. It returns
// "complete", "incomplete" or "invalid", and the indent of the next line.
func Completeness(text string) (status, indent string) {
	segments := Segments(text, func(string) bool { return false })
	for i, s := range segments {
		last := i == len(segments)-1
		switch {
		case last && strings.HasPrefix(s.Magic, "%%") && !strings.HasSuffix(text, "\n\n"):
			return "incomplete", ""
		case last && s.Magic == "!" && strings.HasSuffix(s.Text, `\`):
			return "incomplete", ""
		case s.Magic != "":
			continue
		}
		if depth, open := unfinished(s.Text); open && last {
			return "incomplete", strings.Repeat("\t", depth)
		}
		if _, err := Parse(token.NewFileSet(), s.Text, token.Position{Filename: "cell", Line: 1, Column: 1}); err != nil {
			return "invalid", ""
		}
	}
	return "complete", ""
}

// unfinished reports whether code ends inside a bracket, a raw string, a
// comment or an expression.
func unfinished(code string) (depth int, open bool) {
	broken, last := false, word{tok: token.SEMICOLON}
	for w := range words(code, func(message string) {
		if message == "raw string literal not terminated" || message == "comment not terminated" {
			open = true
		} else {
			broken = true
		}
	}) {
		broken, last = broken || w.depth < 0, w
	}
	depth = last.depth
	if last.tok == token.LPAREN || last.tok == token.LBRACK || last.tok == token.LBRACE {
		depth++
	}
	return depth, !broken && (open || depth > 0 || last.tok != token.SEMICOLON)
}
