package markdown

import (
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// shielded holds text that was lifted out of Markdown. Each piece leaves a
// marker such as @@7@@, which Markdown takes for punctuation, as it would "$".
type shielded []string

var (
	marker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@@\d+@@`) })
	// sign matches all that opens, closes, nests or cuts off a formula.
	sign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\$?|\\(?:begin|end)\{[A-Za-z]*\*?\}|\\[{}$]|[{}]|\n\s*\n|@@\d+@@|\\\\[()[\]]`)
	})
)

func shield(source string) (string, shielded) {
	if !strings.ContainsAny(source, `$\@`) {
		return source, nil
	}
	signs := signsOutsideCode(source)
	var (
		b      strings.Builder
		pieces shielded
		done   int
	)
	for i := 0; i < len(signs); i++ {
		start := signs[i].offset
		count := span(signs[i:])
		if count == 0 {
			continue
		}
		i += count - 1
		end := signs[i].offset + len(signs[i].text)
		b.WriteString(source[done:start] + "@@" + strconv.Itoa(len(pieces)) + "@@")
		pieces = append(pieces, unquoted(source[start:end], signs[i].quoted))
		done = end
	}
	return b.String() + source[done:], pieces
}

// An occurrence is a match of sign.
type occurrence struct {
	offset int
	text   string
	// quoted says that its line is in a block quote.
	quoted bool
	// unclosed is set once a formula that opens before it is known to have no end.
	unclosed bool
}

func signsOutsideCode(source string) (signs []occurrence) {
	inCode := codeBytes(source)
	line, scanned := 0, 0
	for _, match := range sign().FindAllStringIndex(source, -1) {
		if i := strings.LastIndexByte(source[scanned:match[0]], '\n'); i >= 0 {
			line = scanned + i + 1
		}
		scanned = match[0]
		found := occurrence{offset: match[0], text: source[match[0]:match[1]], quoted: source[line] == '>'}
		if !inCode[match[0]] || found.text[0] == '@' || found.text[0] == '\n' {
			signs = append(signs, found)
		}
	}
	return signs
}

// span returns how many signs make up what the first one opens, or 0 if it opens nothing.
func span(signs []occurrence) int {
	open := signs[0].text
	var end string
	switch {
	case open[0] == '@': // the author's own text must not pass for a marker
		return 1
	case signs[0].unclosed:
		return 0
	case open[0] == '$':
		end = open
	case open == `\\(`:
		end = `\\)`
	case open == `\\[`:
		end = `\\]`
	case strings.HasPrefix(open, `\begin`):
		end = `\end` + strings.TrimPrefix(open, `\begin`)
	default:
		return 0
	}
	// If the braces never balance, the paragraph's last closing sign will do.
	depth, last, i := 0, 0, 1
	for ; i < len(signs) && signs[i].text[0] != '\n'; i++ {
		switch text := signs[i].text; {
		case text == end && depth == 0:
			return i + 1
		case text == end:
			last = i + 1
		case text == "{":
			depth++
		case text == "}":
			depth = max(depth-1, 0)
		}
	}
	for j := 1; last == 0 && j < i; j++ {
		signs[j].unclosed = true
	}
	return last
}

// unquoted drops the marks of a block quote from a formula's later lines.
// JupyterLab shows them as "greater than", which no author means.
func unquoted(formula string, quoted bool) string {
	if quoted {
		return strings.ReplaceAll(formula, "\n>", "\n")
	}
	return formula
}

// codeBytes marks the bytes of Markdown that are code, where a dollar sign is just that.
func codeBytes(source string) []bool {
	inCode := make([]bool, len(source))
	if !strings.Contains(source, "`") && !strings.Contains(source, "~~~") {
		return inCode
	}
	mark := func(s text.Segment) {
		for i := s.Start; i < s.Stop; i++ {
			inCode[i] = true
		}
	}
	document := converter().Parser().Parse(text.NewReader([]byte(source)))
	_ = ast.Walk(document, func(n ast.Node, _ bool) (ast.WalkStatus, error) { // which never fails
		switch n := n.(type) {
		case *ast.FencedCodeBlock:
			for i := range n.Lines().Len() {
				mark(n.Lines().At(i))
			}
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				mark(n.Segment)
			}
		}
		return ast.WalkContinue, nil
	})
	return inCode
}

// restore puts the pieces back as text, with \\( and \\[ as MathJax spells them.
func (pieces shielded) restore(markup string) string {
	if len(pieces) == 0 {
		return markup
	}
	return marker().ReplaceAllStringFunc(markup, func(found string) string {
		i, err := strconv.Atoi(strings.Trim(found, "@"))
		if err != nil || i >= len(pieces) {
			return found
		}
		piece := pieces[i]
		if strings.HasPrefix(piece, `\\`) {
			piece = piece[1:len(piece)-2] + piece[len(piece)-1:]
		}
		return html.EscapeString(piece)
	})
}
