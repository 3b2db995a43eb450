package pages

import (
	"go/scanner"
	"go/token"
	"go/types"
	"html"
	"strings"
)

// codeBlock returns source as a block that site.js gives a copy button.
func codeBlock(source string, isGo bool) string {
	source = strings.TrimRight(strings.ReplaceAll(source, "\r", ""), "\n")
	markup := html.EscapeString(source)
	if isGo {
		markup = highlight(source)
	}
	return `<div class="code"><pre><code>` + markup + "</code></pre></div>"
}

// highlight marks up a cell without changing its text, whether or not it is
// valid Go.
func highlight(source string) string {
	var b strings.Builder
	done := 0
	mark := func(class string, start, end int) {
		b.WriteString(html.EscapeString(source[done:start]))
		b.WriteString(`<span class="` + class + `">` + html.EscapeString(source[start:end]) + "</span>")
		done = end
	}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	s.Init(file, []byte(source), nil, scanner.ScanComments)
	for statementStart := true; ; {
		pos, tok, literal := s.Scan()
		if tok == token.EOF {
			return b.String() + html.EscapeString(source[done:])
		}
		start := file.Offset(pos)
		if start < done {
			statementStart = true // still in the line of a magic
			continue
		}
		end := min(start+len(literal), len(source))
		switch {
		case (tok == token.REM || tok == token.NOT) && statementStart && (start == 0 || source[start-1] == '\n'):
			line, _, _ := strings.Cut(source[start:], "\n")
			mark("magic", start, start+len(line))
			if strings.HasPrefix(line, "%%sh") || strings.HasPrefix(line, "%%writefile") {
				return b.String() + html.EscapeString(source[done:])
			}
		case tok.IsKeyword():
			mark("keyword", start, end)
		case tok == token.COMMENT:
			mark("comment", start, end)
			continue
		case tok == token.STRING || tok == token.CHAR:
			mark("string", start, end)
		case tok == token.INT || tok == token.FLOAT || tok == token.IMAG:
			mark("number", start, end)
		case tok == token.IDENT && types.Universe.Lookup(literal) != nil && !strings.HasSuffix(source[:start], "."):
			mark("builtin", start, end)
		case tok == token.IDENT && strings.HasPrefix(source[end:], "("):
			mark("call", start, end)
		}
		statementStart = tok == token.SEMICOLON
	}
}
