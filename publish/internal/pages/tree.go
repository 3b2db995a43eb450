package pages

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// element makes one, with attributes given as names and values in turn.
func element(tag atom.Atom, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for pair := range slices.Chunk(attributes, 2) {
		n.Attr = append(n.Attr, html.Attribute{Key: pair[0], Val: pair[1]})
	}
	return n
}

func div(class string, children ...*html.Node) *html.Node {
	return parent(element(atom.Div, "class", class), children...)
}

// parent appends children to n, except nil ones, and returns n.
func parent(n *html.Node, children ...*html.Node) *html.Node {
	for _, child := range children {
		if child != nil {
			n.AppendChild(child)
		}
	}
	return n
}

func text(s string) *html.Node { return &html.Node{Type: html.TextNode, Data: s} }

// raw holds markup that is known to be safe, and the text that textOf gives for it.
func raw(markup, plain string) *html.Node {
	return &html.Node{Type: html.RawNode, Data: markup, Attr: []html.Attribute{{Key: "text", Val: plain}}}
}

func replace(old, with *html.Node) {
	old.Parent.InsertBefore(with, old)
	old.Parent.RemoveChild(old)
}

// wrap puts wrapper in the place of n, and n in it.
func wrap(n, wrapper *html.Node) {
	replace(n, wrapper)
	wrapper.AppendChild(n)
}

// moveChildren appends the children of from to n, and returns n.
func moveChildren(n, from *html.Node) *html.Node {
	for child := from.FirstChild; child != nil; child = from.FirstChild {
		from.RemoveChild(child)
		n.AppendChild(child)
	}
	return n
}

// onlyChild returns the child of n if it has just one, and otherwise nil.
func onlyChild(n *html.Node) *html.Node {
	if n.FirstChild != n.LastChild {
		return nil
	}
	return n.FirstChild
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

func addClass(n *html.Node, class string) {
	setAttribute(n, "class", strings.TrimSpace(attribute(n, "class")+" "+class))
}

// ownText returns what n itself adds to the text of the page.
func ownText(n *html.Node) string {
	switch n.Type {
	case html.TextNode:
		return n.Data
	case html.RawNode:
		return attribute(n, "text")
	}
	return ""
}

func textOf(n *html.Node) string {
	var b strings.Builder
	for descendant := range n.Descendants() {
		b.WriteString(ownText(descendant))
	}
	return b.String()
}

func innerHTML(n *html.Node) string {
	var markup strings.Builder
	for child := range n.ChildNodes() {
		_ = html.Render(&markup, child) // a parsed tree always renders to memory
	}
	return markup.String()
}

func isHeading(n *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}
