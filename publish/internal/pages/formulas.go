package pages

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bvtlab/bvtlab/publish/internal/markdown"
	"github.com/bvtlab/bvtlab/publish/internal/mathml"
)

// symbolsAttribute holds, on a typeset formula's node, the text that JupyterLab would find in it.
const symbolsAttribute = "symbols"

// An inline formula of more than longFormula symbols may be wider than a line.
const longFormula = 40

// A formula waits in the tree until all of the page's labels are known.
type formula struct {
	markdown.Run
	node       *html.Node
	cellNumber int
	// stop is the punctuation that follows, which a line must not start with.
	stop string
}

func mayHoldMath(n *html.Node) bool {
	isLiteral := slices.Contains([]atom.Atom{atom.Pre, atom.Code, atom.Textarea, atom.Option}, n.DataAtom)
	return !isLiteral && n.Namespace == "" && !strings.Contains(attribute(n, "class"), "mathjax_ignore")
}

func (d *draft) findFormulas(textNode *html.Node) {
	runs := markdown.Split(textNode.Data)
	for i := range runs {
		n := text(runs[i].Text)
		if runs[i].IsFormula {
			f := formula{Run: runs[i], cellNumber: d.cellNumber}
			if !f.Display && i+1 < len(runs) && strings.IndexAny(runs[i+1].Text, ".,;:?") == 0 {
				f.stop, runs[i+1].Text = runs[i+1].Text[:1], runs[i+1].Text[1:]
			}
			n = raw("", f.Text+f.stop)
			f.node = n
			d.formulas = append(d.formulas, f)
		}
		textNode.Parent.InsertBefore(n, textNode)
	}
	textNode.Parent.RemoveChild(textNode)
}

func (d *draft) typeset(typesetter *mathml.Typesetter) {
	formulas := make([]mathml.Formula, len(d.formulas))
	for i, f := range d.formulas {
		formulas[i] = mathml.Formula{TeX: f.TeX, Display: f.Display}
	}
	for i, result := range typesetter.Typeset(formulas) {
		f := d.formulas[i]
		d.cellNumber = f.cellNumber
		for _, problem := range result.Problems {
			d.warn("in the formula %.60s: %.200s", strings.Join(strings.Fields(f.Text), " "), problem)
		}
		switch {
		case result.Markup == "":
			f.node.Data = "<code>" + html.EscapeString(f.Text) + "</code>" + f.stop
		case f.Display:
			f.node.Data = `<span class="formula">` + result.Markup + "</span>"
		case utf8.RuneCountInString(result.Symbols) > longFormula:
			f.node.Data = `<span class="inline-formula long">` + result.Markup + f.stop + "</span>"
		default:
			f.node.Data = `<span class="inline-formula">` + result.Markup + f.stop + "</span>"
		}
		if result.Symbols != "" {
			setAttribute(f.node, symbolsAttribute, result.Symbols+f.stop)
		}
		d.hasMath = true
	}
}
