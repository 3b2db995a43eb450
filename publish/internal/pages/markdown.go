package pages

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"html"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"

	"github.com/bvtlab/bvtlab/publish/notebook"
)

// converter passes HTML through, for rewrite to deal with.
var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
})

// markdown converts a Markdown cell or, if cell is nil, an output.
//
// As in Jupyter, formulas are lifted out first. Otherwise a line of one that
// starts with "+" would begin a list, and a "|" would split a table's column.
func (p *Page) markdown(source string, cell *notebook.Cell) string {
	piece := &piece{Page: p, cell: cell, formulas: formulas{marker: "x" + rand.Text() + "x"}}
	source = piece.formulas.lift(strings.ReplaceAll(source, "\r\n", "\n"))
	var markup bytes.Buffer
	if err := converter().Convert([]byte(source), &markup); err != nil {
		p.warn("%v", err)
	}
	return piece.rewrite(markup.String())
}

type formula struct {
	source, tex string // with and without its delimiters
	display     bool
	// stop is the punctuation that follows, which a line must not start with.
	stop string
}

// formulas holds those lifted from one text, where each leaves its number
// between two markers.
type formulas struct {
	marker string
	list   []formula
}

func (fs *formulas) lift(source string) string {
	inCode := codeBytes([]byte(source))
	var b strings.Builder
	for i, paragraphEnd := 0, 0; i < len(source); {
		if i >= paragraphEnd {
			paragraph, _, _ := strings.Cut(source[i:], "\n\n")
			paragraphEnd = i + max(len(paragraph), 1)
		}
		f, ok := formula{}, false
		if !inCode[i] {
			f, ok = formulaAt(source[i:paragraphEnd])
		}
		switch {
		case ok && !inCode[i+len(f.source)-1]:
			if line := source[strings.LastIndexByte(source[:i], '\n')+1 : i]; strings.HasPrefix(line, ">") {
				f.tex = strings.ReplaceAll(f.tex, "\n>", "\n")
			}
			if i += len(f.source); !f.display && i < len(source) && strings.IndexByte(".,;:?", source[i]) >= 0 {
				f.stop = source[i : i+1]
				i++
			}
			fmt.Fprintf(&b, "%s%d%[1]s", fs.marker, len(fs.list))
			fs.list = append(fs.list, f)
		case source[i] == '\\' && i+1 < len(source) && !inCode[i]:
			b.WriteString(source[i : i+2])
			i += 2
		default:
			b.WriteByte(source[i])
			i++
		}
	}
	return b.String()
}

// formulaAt returns the formula that s starts with, if any.
func formulaAt(s string) (f formula, ok bool) {
	var open, end string
	switch {
	case strings.HasPrefix(s, "$$"):
		open, end = "$$", "$$"
	case s[0] == '$':
		open, end = "$", "$"
	case strings.HasPrefix(s, `\\(`):
		open, end = `\\(`, `\\)`
	case strings.HasPrefix(s, `\\[`):
		open, end = `\\[`, `\\]`
	case strings.HasPrefix(s, `\begin{`):
		name, _, _ := strings.Cut(s[len(`\begin{`):], "}")
		body, _, found := strings.Cut(s, `\end{`+name+"}")
		if !found {
			return formula{}, false
		}
		whole := body + `\end{` + name + "}"
		return formula{source: whole, tex: whole, display: true}, true
	default:
		return formula{}, false
	}
	for i := len(open); i < len(s); i++ {
		if strings.HasPrefix(s[i:], end) {
			f = formula{source: s[:i+len(end)], tex: s[len(open):i], display: open == "$$" || open == `\\[`}
			// In "$5 or $10", the second sign starts a price too.
			price := open == "$" && i+1 < len(s) && s[i+1] >= '0' && s[i+1] <= '9'
			return f, f.tex != "" && !price
		}
		if s[i] == '\\' {
			i++
		}
	}
	return formula{}, false
}

// codeBytes marks the bytes of Markdown that are code, where a dollar sign is
// just that.
func codeBytes(source []byte) []bool {
	inCode := make([]bool, len(source))
	mark := func(s text.Segment) {
		for i := s.Start; i < s.Stop; i++ {
			inCode[i] = true
		}
	}
	document := converter().Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // which never fails
		switch n := n.(type) {
		case *ast.CodeBlock, *ast.FencedCodeBlock:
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

// expand passes the text around markers through plain, and puts back each
// formula through show.
func (fs *formulas) expand(s string, plain func(string) string, show func(formula) string) string {
	if len(fs.list) == 0 {
		return plain(s)
	}
	var b strings.Builder
	for i, part := range strings.Split(s, fs.marker) {
		if n, err := strconv.Atoi(part); i%2 == 1 && err == nil && n >= 0 && n < len(fs.list) {
			b.WriteString(show(fs.list[n]))
		} else {
			b.WriteString(plain(part))
		}
	}
	return b.String()
}

// restore puts formulas back as they were typed, for places that take no markup.
func (fs *formulas) restore(s string) string {
	return fs.expand(s, func(s string) string { return s }, func(f formula) string { return f.source + f.stop })
}

func (p *Page) typeset(f formula) string {
	markup, err := p.site.math.Typeset(f.tex, f.display)
	if err != nil {
		p.warn("the formula %.60q is shown as typed: %.200s", f.source, strings.Join(strings.Fields(err.Error()), " "))
		return "<code>" + html.EscapeString(f.source) + "</code>" + f.stop
	}
	p.site.HasMath = true
	switch {
	case f.display:
		return `<span class="formula">` + markup + "</span>"
	case f.stop != "":
		return `<span class="unbroken">` + markup + f.stop + "</span>"
	}
	return markup
}
