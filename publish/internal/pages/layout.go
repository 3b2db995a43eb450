package pages

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/mathml"
	"github.com/bvtlab/bvtlab/publish/internal/thirdparty"
)

//go:embed assets
var assets embed.FS

// A view is what layout.html makes a page of.
type view struct {
	SiteTitle          template.HTML
	WindowTitle        string
	Policy             string
	Root               string // the way up to the site's folder
	IsHome             bool
	HasMath, HasCharts bool
	Menu, Body, Footer template.HTML
	Download, Bundle   string
	Cards              []card
	Previous, Next     *card
}

// A layout is what the pages of a book share.
type layout struct {
	// articles are in reading order, which starts at the home page.
	articles []*article
	contents *entry
	title    template.HTML
	allow    []string
	hasMath  bool
	// footers has one for each folder, as its links are relative.
	footers map[string]template.HTML
}

// layOut adds the pages, and the files that they share.
func (b *Builder) layOut(site *Site, book Book, articles []*article) error {
	l := &layout{allow: book.Allow, footers: map[string]template.HTML{}}
	l.title = template.HTML(template.HTMLEscapeString(book.Title))
	l.start(articles)
	for _, a := range l.articles {
		if _, done := l.footers[path.Dir(a.name)]; !done {
			footer := b.newDraft(book.Footer, a.name)
			moveChildren(footer.root, footer.prose(book.Footer.Text, nil))
			footer.finish(&b.math)
			site.take(footer.article)
			l.footers[path.Dir(a.name)] = footer.body
			l.hasMath = l.hasMath || footer.hasMath
		}
		l.hasMath = l.hasMath || a.hasMath
	}
	page, err := template.ParseFS(assets, "assets/layout.html")
	if err != nil {
		return err
	}
	for i, a := range l.articles {
		var file bytes.Buffer
		if err := page.Execute(&file, l.view(i)); err != nil {
			return err
		}
		site.Files[a.name] = file.Bytes()
	}
	site.Files["assets/search-index.js"], err = searchIndex(articles)
	if err != nil {
		return err
	}
	return l.addAssets(site)
}

// start puts the home page first, and makes a bare one if the book has none.
func (l *layout) start(articles []*article) {
	isHome := func(a *article) bool { return a.name == homePage }
	var home *article
	if i := slices.IndexFunc(articles, isHome); i >= 0 {
		home = articles[i]
		l.title = cmp.Or(l.title, home.title)
	} else {
		l.title = cmp.Or(l.title, "Notebooks")
		home = &article{name: homePage, title: l.title, body: "<h1>" + l.title + "</h1>"}
	}
	l.articles = append([]*article{home}, slices.DeleteFunc(slices.Clone(articles), isHome)...)
	l.contents = contents("", l.articles)
}

// policy returns a page's content security policy.
func (l *layout) policy(a *article) string {
	outside, scripts := strings.Join(append([]string{""}, l.allow...), " "), "'self' file:"
	if a.hasCharts {
		scripts += " 'unsafe-eval'" // Vega's reader of CSV needs it
	}
	return "default-src 'self' file: data:" + outside + "; script-src " + scripts + "; " +
		"style-src 'self' file: 'unsafe-inline'" + outside + "; frame-src 'self' file:" + outside + "; " +
		"object-src 'none'; base-uri 'none'; form-action 'none'"
}

func (l *layout) view(i int) view {
	a := l.articles[i]
	var menu strings.Builder
	l.contents.menu(&menu, a)
	v := view{
		SiteTitle: l.title, WindowTitle: plainLabel(l.title), Policy: l.policy(a),
		Root: strings.Repeat("../", strings.Count(a.name, "/")), IsHome: i == 0,
		HasMath: l.hasMath, HasCharts: a.hasCharts,
		Menu: template.HTML(menu.String()), Body: a.body, Footer: l.footers[path.Dir(a.name)],
		Cards: l.contents.cards(a),
	}
	if !v.IsHome {
		v.WindowTitle = plainLabel(a.title) + " · " + v.WindowTitle
	}
	if a.download != "" {
		v.Download = a.href(a.download)
	}
	if a.bundle != "" {
		v.Bundle = a.href(a.bundle)
	}
	neighbour := func(other *article) *card { return &card{Title: other.title, Address: a.href(other.name)} }
	if i > 1 {
		v.Previous = neighbour(l.articles[i-1])
	}
	if i > 0 && i+1 < len(l.articles) {
		v.Next = neighbour(l.articles[i+1])
	}
	return v
}

// addAssets ships only what some page needs, and a licence with what is not ours.
func (l *layout) addAssets(site *Site) (err error) {
	add := func(name string, from fs.FS, file string) {
		data, readErr := fs.ReadFile(from, file)
		site.Files["assets/"+name], err = data, cmp.Or(err, readErr)
	}
	for _, name := range []string{"site.css", "site.js", "search.js", "theme.js"} {
		add(name, assets, "assets/"+name)
	}
	if l.hasMath {
		site.Files["assets/math.css"] = mathml.StyleSheet
		add("STIXTwoMath.woff2", thirdparty.FS, "stix/STIXTwoMath.woff2")
		add("STIXTwoMath-LICENSE.txt", thirdparty.FS, "stix/LICENSE")
	}
	if slices.ContainsFunc(l.articles, func(a *article) bool { return a.hasCharts }) {
		add("charts.js", assets, "assets/charts.js")
		add("vega.min.js", thirdparty.FS, "vega/vega.min.js")
		add("vega-LICENSE.txt", thirdparty.FS, "vega/LICENSE")
	}
	return err
}
