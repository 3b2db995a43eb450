package pages

import (
	"fmt"
	"html"
	"html/template"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// An entry is a page or a folder in the book's contents.
type entry struct {
	// article is nil for a folder without an index.
	article *article
	// folder is "" for a page.
	folder  string
	title   template.HTML
	entries []*entry
}

// contents groups the articles under a folder, in their order. The root's
// folder is "".
func contents(folder string, articles []*article) *entry {
	e := &entry{folder: folder, title: template.HTML(html.EscapeString(path.Base(folder)))}
	for len(articles) > 0 {
		first := articles[0]
		child, _, nested := strings.Cut(strings.TrimPrefix(first.name, folder), "/")
		count := 1
		switch {
		case nested:
			inner := folder + child + "/"
			for count < len(articles) && strings.HasPrefix(articles[count].name, inner) {
				count++
			}
			e.entries = append(e.entries, contents(inner, articles[:count]))
		case child == homePage:
			e.article, e.title = first, first.title
		default:
			e.entries = append(e.entries, &entry{article: first, title: numbered(child, first.title)})
		}
		articles = articles[count:]
	}
	return e
}

// numbered puts the number that starts a name such as "03-trees" before a
// title, unless that has its own.
func numbered(name string, title template.HTML) template.HTML {
	prefix, _, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "-")
	number, err := strconv.Atoi(prefix)
	if err != nil || len(prefix) > 2 || strings.IndexAny(string(title), "0123456789") == 0 {
		return title
	}
	return template.HTML(fmt.Sprintf(`<span class="ordinal">%d</span> %s`, number, title))
}

// menu writes the entries as they stand beside the page of current. It is code
// and not a template, as it runs for every entry on every page.
func (e *entry) menu(b *strings.Builder, current *article) {
	b.WriteString("<ol>")
	for _, child := range e.entries {
		b.WriteString("\n<li>")
		if child.folder == "" {
			child.menuLink(b, current)
			child.menuSections(b, current)
		} else {
			child.menuFolder(b, current)
		}
		b.WriteString("</li>")
	}
	b.WriteString("</ol>")
}

func (e *entry) menuFolder(b *strings.Builder, current *article) {
	if strings.HasPrefix(current.name, e.folder) {
		b.WriteString("<details open><summary>")
	} else {
		b.WriteString("<details><summary>")
	}
	e.menuLink(b, current)
	b.WriteString("</summary>")
	e.menuSections(b, current)
	e.menu(b, current)
	b.WriteString("</details>")
}

func (e *entry) menuLink(b *strings.Builder, current *article) {
	if e.article == nil {
		b.WriteString(string(e.title))
		return
	}
	b.WriteString(`<a href="` + html.EscapeString(current.href(e.article.name)) + `"`)
	if e.article == current {
		b.WriteString(` aria-current="page"`)
	}
	b.WriteString(">" + string(e.title) + "</a>")
}

func (e *entry) menuSections(b *strings.Builder, current *article) {
	if e.article != current || len(current.sections) == 0 {
		return
	}
	b.WriteString(`<ol class="sections">`)
	for _, s := range current.sections {
		fmt.Fprintf(b, `<li><a href="#%s">%s</a></li>`, html.EscapeString(url.PathEscape(s.id)), s.title)
	}
	b.WriteString("</ol>")
}

// A card is an entry as an index page lists it.
type card struct {
	Title, Summary template.HTML
	// Address and Cover may be "".
	Address, Cover string
	// Cards are the entries of a folder.
	Cards []card
}

// cards returns what the page lists, if it is the index of this folder or of one within.
func (e *entry) cards(page *article) (cards []card) {
	for _, child := range e.entries {
		switch {
		case e.article == page:
			cards = append(cards, child.card(page))
		case child.folder != "":
			cards = append(cards, child.cards(page)...)
		}
	}
	return cards
}

func (e *entry) card(page *article) card {
	c := card{Title: e.title}
	if e.article != nil {
		c.Address, c.Summary = page.href(e.article.name), e.article.summary
		if e.article.cover != "" {
			c.Cover = page.href(e.article.cover)
		}
	}
	for _, child := range e.entries {
		c.Cards = append(c.Cards, child.card(page))
	}
	return c
}
