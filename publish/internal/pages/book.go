// Package pages turns notebooks that have been run, and Markdown files, into the
// files of a site.
//
// Each source becomes an article, which depends on no other and so can be made
// in parallel and kept from one build to the next. The layout then puts the
// book's contents around each article, which makes it a page.
//
// Addresses are relative, so the site works from file:// and under any prefix.
// Whatever HTML a notebook supplies passes an allowlist, and its links and
// pictures are pointed into the site. A content security policy backs this up,
// so that a page loads nothing from elsewhere.
package pages

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/mathml"
	"github.com/bvtlab/bvtlab/publish/internal/parallel"
	"github.com/bvtlab/bvtlab/publish/internal/paths"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// A Book is what a site is made from.
type Book struct {
	// Title may be empty if the home page has one.
	Title string
	// Footer is Markdown for the foot of every page.
	Footer Source
	// Allow lists the origins, such as "https://example.com", that pages may load from.
	Allow   []string
	Sources []Source
	// Excluded holds the paths of pages that were left out, which no link may bring back.
	Excluded []string
}

// A Source is the notebook or Markdown file of one page.
type Source struct {
	// Path is the file, as messages name it.
	Path string
	// Name is its slash-separated path within the book.
	Name string
	// Root is the folder whose files it may link to.
	Root string
	// Files go in the notebook's download, besides those that it links to. If
	// it is nil, one that the code names and the download lacks gets a warning.
	Files []string
	// Notebook holds the cells, or is nil for a Markdown file.
	Notebook *notebook.Notebook
	// Text is the content of a Markdown file.
	Text string
}

// A Site is the result of a build.
type Site struct {
	// Files maps slash-separated names to contents, which must not be changed.
	Files map[string][]byte
	// Pages names the files that are pages, in the order of the sources.
	Pages []string
	// Warnings each name a cell and something in it that is not shown.
	Warnings []string
}

// A Builder makes sites, and reuses what has not changed since its last. The
// zero value is ready.
type Builder struct {
	math     mathml.Typesetter
	plan     *plan
	articles map[string]*article // by Source.Path
}

// A plan is all that an article may know of the rest of the book.
type plan struct {
	allow []string
	// pageOf maps the absolute path of each source to the name of its page, that
	// of a folder to its first page, and that of an excluded source to "".
	pageOf map[string]string
}

func newPlan(book Book, pages []string) *plan {
	p := &plan{allow: book.Allow, pageOf: map[string]string{}}
	for i, source := range slices.Backward(book.Sources) {
		place := paths.Absolute(source.Path)
		for range strings.SplitSeq(source.Name, "/") {
			p.pageOf[place] = pages[i]
			place = filepath.Dir(place)
		}
		p.pageOf[place] = homePage
	}
	for _, path := range book.Excluded {
		p.pageOf[paths.Absolute(path)] = ""
	}
	return p
}

const homePage = "index.html"

// Build makes the site of a book. A notebook counts as unchanged if it is the
// same pointer as last time. Calls must not overlap.
func (b *Builder) Build(book Book) (*Site, error) {
	site := &Site{Files: map[string][]byte{}, Pages: pageNames(book.Sources)}
	next := newPlan(book, site.Pages)
	if !reflect.DeepEqual(b.plan, next) {
		b.plan, b.articles = next, map[string]*article{}
	}

	articles := make([]*article, len(book.Sources))
	err := parallel.Each(len(articles), runtime.GOMAXPROCS(0), func(i int) (err error) {
		source := book.Sources[i]
		articles[i] = b.articles[source.Path]
		if !articles[i].isCurrent(source) {
			articles[i], err = b.write(source, site.Pages[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, a := range articles {
		b.articles[a.source.Path] = a
		site.take(a)
	}
	site.Warnings = append(site.Warnings, brokenFragments(articles)...)
	return site, b.layOut(site, book, articles)
}

// take adds the files and the warnings of an article.
func (s *Site) take(a *article) {
	maps.Copy(s.Files, a.files)
	for _, warning := range a.warnings {
		if !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
}

// pageNames gives each source a page of its own, even on a disk that ignores case.
func pageNames(sources []Source) []string {
	names := make([]string, len(sources))
	taken := map[string]bool{}
	for i, source := range sources {
		stem := strings.TrimSuffix(source.Name, path.Ext(source.Name))
		if strings.EqualFold(path.Base(stem), "index") {
			stem = path.Join(path.Dir(stem), "index")
		}
		name := stem + ".html"
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s-%d.html", stem, n)
		}
		taken[strings.ToLower(name)], names[i] = true, name
	}
	return names
}
