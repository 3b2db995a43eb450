package pages

import (
	"fmt"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bvtlab/bvtlab/publish/notebook"
)

// A piece is the HTML of one Markdown cell or one output, on its way into a page.
type piece struct {
	*Page
	cell     *notebook.Cell // nil for an output
	formulas formulas
}

// rewrite returns markup as it may stand in the page.
func (p *piece) rewrite(markup string) string {
	root := element(atom.Div)
	nodes, err := html.ParseFragment(strings.NewReader(markup), root)
	if err != nil {
		p.warn("its HTML is shown as text: %v", err)
		return preformatted("output", p.formulas.restore(markup))
	}
	for _, n := range nodes {
		root.AppendChild(n)
	}
	p.children(root)
	// The first paragraph after the title says what the page is about.
	for n := range root.ChildNodes() {
		if p.cell != nil && p.Title != "" && p.Summary == "" && n.DataAtom == atom.P && strings.TrimSpace(textOf(n)) != "" {
			p.Summary = label(n)
		}
	}
	return inner(root)
}

func (p *piece) children(parent *html.Node) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch n.Type {
		case html.ElementNode:
			p.element(n)
		case html.TextNode:
			if len(p.formulas.list) > 0 && strings.Contains(n.Data, p.formulas.marker) {
				n.Type, n.Data = html.RawNode, p.formulas.expand(n.Data, html.EscapeString, p.typeset)
			}
		default:
			parent.RemoveChild(n)
		}
	}
}

func (p *piece) element(n *html.Node) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
		return strings.HasPrefix(a.Key, "on") || a.Key == "srcset" || a.Key == "action" || a.Key == "formaction"
	})
	for i, a := range n.Attr {
		n.Attr[i].Val = p.formulas.restore(a.Val)
		if a.Key == "id" || a.Key == "name" && n.DataAtom == atom.A {
			if p.cell != nil && n.Namespace == "" {
				n.Attr[i].Val = slug(n.Attr[i].Val)
			}
			p.ids[n.Attr[i].Val] = true
		}
	}
	switch n.DataAtom {
	case atom.Script, atom.Object, atom.Embed, atom.Link, atom.Meta, atom.Base, atom.Noscript, atom.Noembed, atom.Noframes, atom.Plaintext, atom.Xmp:
		p.warn("its <%s> element is left out", n.Data)
		n.Parent.RemoveChild(n)
		return
	case atom.Style:
		if p.cell != nil { // as JupyterLab does in Markdown
			n.Parent.RemoveChild(n)
		}
		return
	case atom.Pre:
		if code := n.FirstChild; code != nil && code.DataAtom == atom.Code && code.NextSibling == nil {
			language := strings.ToLower(attribute(code, "class"))
			replace(n, raw(codeBlock(p.formulas.restore(textOf(code)), language == "language-go" || language == "language-golang")))
			return
		}
	}
	heading := p.formulas.restore(textOfHeading(n))
	p.children(n)
	switch {
	case heading != "" && p.cell != nil:
		p.heading(n, heading)
	case n.DataAtom == atom.Table:
		scroller := element(atom.Div, html.Attribute{Key: "class", Val: "table"})
		replace(n, scroller)
		scroller.AppendChild(n)
	case n.DataAtom == atom.A:
		p.link(n)
	case attribute(n, "src") != "" || n.DataAtom == atom.Iframe:
		p.embed(n)
	}
}

func textOfHeading(n *html.Node) string {
	if !slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom) {
		return ""
	}
	return strings.TrimSpace(textOf(n))
}

func (p *piece) heading(n *html.Node, text string) {
	id := attribute(n, "id")
	if id == "" {
		id = slug(text)
		for count := 1; p.ids[id] || id == ""; count++ {
			id = fmt.Sprintf("%s-%d", slug(text), count)
		}
		p.ids[id] = true
		setAttribute(n, "id", id)
	}
	switch {
	case n.DataAtom == atom.H1 && p.Title == "":
		p.Title = text
	case n.DataAtom == atom.H1 || n.DataAtom == atom.H2:
		p.Sections = append(p.Sections, Section{id, label(n)})
	}
}

// slug reduces a heading, or an anchor that Jupyter or GitHub made of it, to
// the same identifier. The page's own identifiers start with "_", as none of
// these does.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || r == '-' })
	for i, word := range words {
		words[i] = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, word)
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "-")
}

// label returns the content of n for use inside a link: text, code and formulas.
func label(n *html.Node) template.HTML {
	var markup template.HTML
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.RawNode:
			markup += template.HTML(child.Data)
		case child.Type == html.TextNode:
			markup += template.HTML(html.EscapeString(child.Data))
		case child.DataAtom == atom.Code:
			markup += "<code>" + label(child) + "</code>"
		default:
			markup += label(child)
		}
	}
	return markup
}

func element(tag atom.Atom, attributes ...html.Attribute) *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String(), Attr: attributes}
}

func raw(markup string) *html.Node { return &html.Node{Type: html.RawNode, Data: markup} }

func replace(old, with *html.Node) {
	old.Parent.InsertBefore(with, old)
	old.Parent.RemoveChild(old)
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// setAttribute removes the attribute if value is empty.
func setAttribute(n *html.Node, key, value string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	if value != "" {
		n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
	}
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	return text.String()
}

func inner(n *html.Node) string {
	var markup strings.Builder
	for child := range n.ChildNodes() {
		_ = html.Render(&markup, child) // a parsed tree always renders to memory
	}
	return markup.String()
}
