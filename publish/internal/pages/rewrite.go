package pages

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bvtlab/bvtlab/publish/internal/markdown"
	"github.com/bvtlab/bvtlab/publish/internal/sanitize"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// prose converts the author's own Markdown. cell may be nil.
func (d *draft) prose(source string, cell *notebook.Cell) *html.Node {
	return (&piece{draft: d, isProse: true, cell: cell}).markdown(source)
}

// markdown drops style elements, as JupyterLab does.
func (p *piece) markdown(source string) *html.Node {
	clean := sanitize.HTML(markdown.HTML(source))
	clean.Styles = nil
	return p.rewrite(clean)
}

// rewrite returns a div with HTML as it may stand in the page.
func (p *piece) rewrite(clean sanitize.Result) *html.Node {
	if len(clean.Dropped) > 0 {
		p.warn("this HTML is left out: %.200s", strings.Join(clean.Dropped, ", "))
	}
	root := element(atom.Div)
	nodes, err := html.ParseFragment(strings.NewReader(clean.Markup), root)
	if err != nil {
		p.warn("its HTML is shown as text: %v", err)
		return parent(root, printed("output", clean.Markup))
	}
	p.children(parent(root, nodes...), true)
	for _, style := range clean.Styles {
		root.AppendChild(styleElement(p.styleAddresses(style)))
		p.hasOwnColours = p.hasOwnColours || setsColours(style)
	}
	return root
}

// children rewrites what n holds. findsMath is false where MathJax does not look.
func (p *piece) children(n *html.Node, findsMath bool) {
	for _, child := range slices.Collect(n.ChildNodes()) {
		switch {
		case child.Type == html.ElementNode:
			p.element(child, findsMath && mayHoldMath(child))
		case child.Type == html.TextNode && findsMath:
			p.findFormulas(child)
		}
	}
}

func (p *piece) element(n *html.Node, findsMath bool) {
	if n.DataAtom == atom.A {
		p.ids[attribute(n, "name")] = true
	}
	p.ids[attribute(n, "id")] = true
	setAttribute(n, "style", p.styleAddresses(attribute(n, "style")))
	keepLegible(n)
	switch {
	case n.DataAtom == atom.Pre && p.fencedCode(n):
		return
	case n.DataAtom == atom.Title && n.Namespace == "": // the head of a whole document
		n.Parent.RemoveChild(n)
		return
	case n.DataAtom == atom.Iframe:
		p.frame(n)
		return
	case n.DataAtom == atom.Blockquote:
		callOut(n)
	case n.DataAtom == atom.P:
		captioned(n)
	case n.DataAtom == atom.Math:
		p.hasMath = true
	case isHeading(n) && p.isProse:
		p.headings = append(p.headings, n)
	}
	p.noteFootnote(n)
	p.children(n, findsMath)
	if n.DataAtom == atom.Table {
		wrap(n, div("table"))
	}
	p.addresses(n)
}

// fencedCode highlights a block of Markdown's, and reports whether pre was one.
func (p *piece) fencedCode(pre *html.Node) bool {
	code := onlyChild(pre)
	if code == nil || code.DataAtom != atom.Code || onlyChild(code) == nil || code.FirstChild.Type != html.TextNode {
		return false
	}
	language := strings.TrimPrefix(attribute(code, "class"), "language-")
	if language == "mermaid" {
		p.warn("the Mermaid diagram is shown as its source")
	}
	replace(pre, codeBlock(textOf(code), language))
	return true
}

// callOut turns a quotation that starts with a marker such as [!NOTE] into a box.
func callOut(quote *html.Node) {
	first := quote.FirstChild
	for first != nil && first.Type != html.ElementNode {
		first = first.NextSibling
	}
	if first == nil || first.DataAtom != atom.P || first.FirstChild == nil {
		return
	}
	marker, rest, _ := strings.Cut(first.FirstChild.Data, "]")
	rest = strings.TrimLeft(rest, " \n")
	for _, kind := range []string{"Note", "Tip", "Important", "Warning", "Caution"} {
		if !strings.EqualFold(marker, "[!"+kind) {
			continue
		}
		first.FirstChild.Data = rest
		if next := first.FirstChild.NextSibling; rest == "" && next != nil && next.DataAtom == atom.Br {
			first.RemoveChild(next)
		}
		quote.InsertBefore(parent(element(atom.Strong, "class", "callout-title"), text(kind)), first)
		quote.DataAtom, quote.Data = atom.Div, "div"
		setAttribute(quote, "role", "note")
		addClass(quote, "callout "+strings.ToLower(kind))
		return
	}
}

// captioned makes a figure of a paragraph that is only a picture with a title.
func captioned(paragraph *html.Node) {
	picture := onlyChild(paragraph)
	if picture == nil || picture.DataAtom != atom.Img || attribute(picture, "title") == "" {
		return
	}
	paragraph.DataAtom, paragraph.Data = atom.Figure, "figure"
	paragraph.AppendChild(parent(element(atom.Figcaption), text(attribute(picture, "title"))))
	setAttribute(picture, "title", "")
}
