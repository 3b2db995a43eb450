package pages

import (
	"cmp"
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A section is an entry in a page's own contents.
type section struct {
	id    string
	title template.HTML
}

// A fragment is a link to an identifier on a page.
type fragment struct {
	page, id   string
	cellNumber int
}

// anchorHeadings gives each heading the identifier that JupyterLab gives it. Where
// they are free it adds two more: one with formulas as they were typed, and
// GitHub's. So links need no translating.
func (d *draft) anchorHeadings() {
	repeats := map[string]int{}
	claim := func(stem string) string {
		id := stem
		for d.ids[id] {
			repeats[stem]++
			id = stem + "-" + strconv.Itoa(repeats[stem])
		}
		d.ids[id] = true
		return id
	}
	// A heading's own text goes before any that is made up for a repeat.
	var repeated []*html.Node
	for _, heading := range d.headings {
		switch anchor := jupyterAnchor(heading); {
		case attribute(heading, "id") != "":
		case d.ids[anchor]:
			repeated = append(repeated, heading)
		default:
			setAttribute(heading, "id", claim(anchor))
		}
	}
	for _, heading := range repeated {
		setAttribute(heading, "id", claim(jupyterAnchor(heading)))
	}
	for _, heading := range d.headings {
		typed := strings.ReplaceAll(textOf(heading), " ", "-")
		for _, alias := range slices.Compact([]string{typed, gitHubAnchor(typed)}) {
			if alias != jupyterAnchor(heading) && alias != "" {
				heading.InsertBefore(element(atom.Span, "id", claim(alias)), heading.FirstChild)
			}
		}
	}
}

// jupyterAnchor returns the text of a heading, in which a formula is a row of plain symbols.
func jupyterAnchor(heading *html.Node) string {
	var anchor strings.Builder
	for n := range heading.Descendants() {
		anchor.WriteString(cmp.Or(attribute(n, symbolsAttribute), ownText(n)))
	}
	return cmp.Or(strings.ReplaceAll(anchor.String(), " ", "-"), "section")
}

func gitHubAnchor(typed string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || r == '-' || r == '_' {
			return unicode.ToLower(r)
		}
		return -1
	}, typed)
}

func brokenFragments(articles []*article) (warnings []string) {
	idsOf := map[string]map[string]bool{}
	for _, a := range articles {
		idsOf[a.name] = a.ids
	}
	for _, a := range articles {
		for _, f := range a.fragments {
			// A browser knows "top", and MathJax's own identifiers are not listed.
			if !idsOf[f.page][f.id] && f.id != "top" && !strings.HasPrefix(f.id, "mjx-eqn:") {
				const format = "a link leads to #%s, but %s has no such heading"
				warnings = append(warnings, a.warning(f.cellNumber, format, f.id, f.page))
			}
		}
	}
	return warnings
}

// outline finds the title, the paragraph after it, and the sections.
func (d *draft) outline() {
	var title *html.Node
	for _, heading := range d.headings {
		switch {
		case heading.DataAtom == atom.H1 && title == nil:
			title, d.title = heading, label(heading)
		case heading.DataAtom == atom.H1 || heading.DataAtom == atom.H2:
			d.sections = append(d.sections, section{attribute(heading, "id"), label(heading)})
		}
	}
	for title.Parent != nil && title.Parent != d.root {
		title = title.Parent
	}
	for n := title.NextSibling; n != nil && d.summary == ""; n = n.NextSibling {
		if n.DataAtom == atom.P && strings.TrimSpace(textOf(n)) != "" && !strings.HasPrefix(textOf(n), "$$") {
			d.summary = label(n)
		}
	}
}

var (
	anyTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^>]*>`) })
	// linkParts are what a typeset formula may hold, and a label may not.
	linkParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?a\b[^>]*>| id="[^"]*"`) })
)

// label returns the content of n for use inside a link: text, code and formulas.
func label(n *html.Node) template.HTML {
	var markup strings.Builder
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.RawNode:
			markup.WriteString(linkParts().ReplaceAllString(child.Data, ""))
		case child.Type == html.TextNode:
			markup.WriteString(html.EscapeString(child.Data))
		case child.DataAtom == atom.Code:
			markup.WriteString("<code>" + string(label(child)) + "</code>")
		case attribute(child, "role") != "doc-noteref":
			markup.WriteString(string(label(child)))
		}
	}
	return template.HTML(markup.String())
}

// plainLabel returns a label as text, in which a formula is a row of its symbols.
func plainLabel(label template.HTML) string {
	return strings.TrimSpace(html.UnescapeString(anyTag().ReplaceAllString(string(label), "")))
}
