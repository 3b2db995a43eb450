package syntax

import (
	"go/token"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
)

// Completeness tells a console whether to run text or wait for more. It returns
// "complete", "incomplete" or "invalid", and the indent of the next line.
func Completeness(text string) (status, indent string) {
	segments := celltext.Segments(text, nil)
	for i, s := range segments {
		last := i == len(segments)-1
		switch {
		case last && s.IsCellMagic() && !strings.HasSuffix(text, "\n\n"):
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
	broken, last := false, celltext.Token{Kind: token.SEMICOLON}
	for t := range celltext.TokensAndComments(code) {
		unterminated := t.Fault == "raw string literal not terminated" || t.Fault == "comment not terminated"
		open = open || unterminated
		broken = broken || t.Depth < 0 || t.Fault != "" && !unterminated
		if t.Kind != token.COMMENT {
			last = t
		}
	}
	depth = last.Depth
	if last.Opens() {
		depth++
	}
	return depth, !broken && (open || depth > 0 || last.Kind != token.SEMICOLON)
}
