package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// maxUnclosed bounds the searches in one text that run to its end in vain.
const maxUnclosed = 200

// A Run is a stretch of plain text, or one formula.
type Run struct {
	// Text is what was written, with a formula's delimiters.
	Text      string
	IsFormula bool
	// TeX and Display belong to a formula.
	TeX     string
	Display bool
}

var opening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\$?|\\[[(]|\\begin\s*(\{[^}]{0,99}\})|\\[\\$]|\\(?:eq)?ref\s*\{[^}]{0,99}\}`)
})

// Split finds the formulas in one text node of HTML. In the rest, \$ and \\
// lose their backslash.
func Split(text string) (runs []Run) {
	var plain strings.Builder
	flush := func() {
		if plain.Len() > 0 {
			runs = append(runs, Run{Text: plain.String()})
		}
		plain.Reset()
	}
	for unclosed := 0; unclosed < maxUnclosed && strings.ContainsAny(text, `$\`); {
		match := opening().FindStringSubmatchIndex(text)
		if match == nil {
			break
		}
		open, environment := text[match[0]:match[1]], ""
		if match[2] >= 0 {
			environment = text[match[2]:match[3]]
		}
		plain.WriteString(text[:match[0]])
		text = text[match[0]:]
		length := len(open)
		if open == `\$` || open == `\\` {
			plain.WriteString(open[1:])
		} else if formula, ok := formulaAt(text, open, environment); ok {
			flush()
			runs, length = append(runs, formula), len(formula.Text)
		} else {
			plain.WriteString(open)
			unclosed++
		}
		text = text[length:]
	}
	plain.WriteString(text)
	flush()
	return runs
}

// formulaAt reads the formula that starts text with open.
func formulaAt(text, open, environment string) (formula Run, ok bool) {
	var end string
	switch {
	case environment != "":
		end = `\end` + environment
	case open[0] == '$':
		end = open
	case open == `\(`:
		end = `\)`
	case open == `\[`:
		end = `\]`
	default: // a bare \ref or \eqref
		return Run{Text: open, IsFormula: true, TeX: open}, true
	}
	depth := 0
	for i := len(open); i < len(text); i++ {
		switch {
		case depth == 0 && strings.HasPrefix(text[i:], end):
			formula = Run{Text: text[:i+len(end)], IsFormula: true, TeX: text[len(open):i]}
			formula.Display = open != "$" && open != `\(`
			if environment != "" {
				formula.TeX = formula.Text
			}
			return formula, true
		case text[i] == '\\':
			i++
		case text[i] == '{':
			depth++
		case text[i] == '}':
			depth = max(depth-1, 0)
		}
	}
	return Run{}, false
}
