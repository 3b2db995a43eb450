// Package pages turns notebooks that have been run into the files of a site.
//
// All pages lie in one folder and use relative addresses, so the site works from
// file:// and under any prefix. Whatever HTML a notebook supplies is parsed and
// written out again: that closes its tags, removes its scripts, and points its
// links and pictures into the site. A content security policy backs this up, so
// that a page never loads anything from elsewhere.
package pages

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/mathml"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

//go:embed assets
var assets embed.FS

// A Site gathers the files for a list of notebooks.
type Site struct {
	Title string
	Pages []*Page
	// HasMath says whether any page has a formula.
	HasMath bool

	warn   func(format string, args ...any)
	math   *mathml.Typesetter
	byPath map[string]*Page
	files  map[string][]byte
	// fragments are the links to headings, which can be checked only at the end.
	fragments []fragment
}

// A Page is one notebook. Its exported fields are for the templates.
type Page struct {
	Title          string
	URL, Download  string
	Summary, Body  template.HTML
	Cover          string // the address of its first picture
	Sections       []Section
	Previous, Next *Page

	site       *Site
	path, name string
	cellNumber int // of the one being written, for warnings
	ids        map[string]bool
}

// Number returns the number that starts a file name such as "03-trees", unless
// the title has its own.
func (p *Page) Number() string {
	prefix, _, _ := strings.Cut(strings.ReplaceAll(p.name, "_", "-"), "-")
	number, err := strconv.Atoi(prefix)
	if err != nil || len(prefix) > 2 || strings.IndexAny(p.Title, "0123456789") == 0 {
		return ""
	}
	return strconv.Itoa(number)
}

// A Section is an entry in a page's contents.
type Section struct {
	ID    string
	Title template.HTML
}

type fragment struct {
	from, to *Page
	cell     int
	id       string
}

// New starts a site with a page for each notebook file. It calls warn about what
// it cannot show, such as a missing picture.
func New(title string, paths []string, warn func(format string, args ...any)) (*Site, error) {
	s := &Site{Title: title, warn: warn, math: mathml.New(), byPath: map[string]*Page{}, files: map[string][]byte{}}
	taken := map[string]bool{"index": true}
	for i, path := range paths {
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		name := stem
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s-%d", stem, n)
		}
		taken[strings.ToLower(name)] = true
		p := &Page{
			site: s, path: path, name: name, ids: map[string]bool{},
			URL: address(name + ".html"), Download: address("download/" + name + ".ipynb"),
		}
		if i > 0 {
			p.Previous, s.Pages[i-1].Next = s.Pages[i-1], p
		}
		s.Pages, s.byPath[path] = append(s.Pages, p), p
	}
	return s, nil
}

// Add writes the page for the notebook at an index of the paths given to [New].
// It changes nb. Calls must not overlap.
func (s *Site) Add(index int, nb *notebook.Notebook) error {
	p := s.Pages[index]
	s.math.Forget()
	var body strings.Builder
	for i, cell := range nb.Cells {
		p.cellNumber = i + 1
		body.WriteString(p.cellHTML(cell))
	}
	p.Body = template.HTML(body.String())
	if p.Title == "" {
		p.Title = p.name
		p.Body = template.HTML("<h1>"+template.HTMLEscapeString(p.name)+"</h1>\n") + p.Body
	}
	download, err := forDownload(nb)
	if err != nil {
		return fmt.Errorf("%s: %w", p.path, err)
	}
	s.files["download/"+p.name+".ipynb"] = download
	return nil
}

// Files returns the whole site by slash-separated name, once every notebook has
// been added.
func (s *Site) Files() (map[string][]byte, error) {
	for _, f := range s.fragments {
		if !f.to.ids[f.id] {
			f.from.cellNumber = f.cell
			f.from.warn("a link leads to #%s, but %s has no such heading", f.id, filepath.Base(f.to.path))
		}
	}
	for _, name := range []string{"assets/site.css", "assets/site.js"} {
		data, err := assets.ReadFile(name)
		if err != nil {
			return nil, err
		}
		s.files[name] = data
	}
	if s.HasMath {
		for name, data := range mathml.Files() {
			s.files["assets/"+name] = data
		}
	}
	layout, err := template.ParseFS(assets, "assets/layout.html")
	if err != nil {
		return nil, err
	}
	for _, p := range append([]*Page{nil}, s.Pages...) {
		var page bytes.Buffer
		if err := layout.Execute(&page, map[string]any{"Site": s, "Page": p, "MathStyle": mathml.StyleSheet}); err != nil {
			return nil, err
		}
		name := "index"
		if p != nil {
			name = p.name
		}
		s.files[name+".html"] = page.Bytes()
	}
	return s.files, nil
}

// store adds a file and returns its address. The name starts with a checksum,
// so equal files are stored once and a cache never serves an old figure.
func (s *Site) store(name string, data []byte) string {
	sum := sha256.Sum256(data)
	name = fmt.Sprintf("files/%x-%s", sum[:8], name)
	s.files[name] = data
	return address(name)
}

func address(name string) string { return (&url.URL{Path: name}).String() }

func (p *Page) warn(format string, args ...any) {
	p.site.warn("warning: %s, cell %d: %s", filepath.Base(p.path), p.cellNumber, fmt.Sprintf(format, args...))
}
