package pages

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bvtlab/bvtlab/publish/internal/markdown"
	"github.com/bvtlab/bvtlab/publish/internal/mathml"
	"github.com/bvtlab/bvtlab/publish/internal/paths"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// maxWarnings bounds the warnings about one source.
const maxWarnings = 100

// An article is the part of a page that comes from its source.
type article struct {
	source Source
	// name is that of the page among the site's files.
	name string

	body           template.HTML
	title, summary template.HTML
	sections       []section
	// cover, download and bundle name files of the site, or are "": the first
	// figure, the notebook, and the notebook with its files.
	cover, download, bundle string
	hasMath, hasCharts      bool
	passages                []passage

	files    map[string][]byte
	warnings []string
	ids      map[string]bool
	// fragments are its links to headings, which can be checked only in the book.
	fragments []fragment
	// consulted holds the state of each file on disk that it depends on.
	consulted map[string]paths.Stamp
}

// isCurrent reports whether writing source would give the same article again.
func (a *article) isCurrent(source Source) bool {
	if a == nil || a.source.Notebook != source.Notebook || a.source.Text != source.Text {
		return false
	}
	for file, state := range a.consulted {
		if paths.StampOf(file) != state {
			return false
		}
	}
	return slices.Equal(a.source.Files, source.Files) && (a.source.Files == nil) == (source.Files == nil)
}

// A draft is an article being written, as a tree of HTML.
type draft struct {
	*article
	*plan
	root *html.Node
	// cellNumber is that of the cell being written, or 0.
	cellNumber int
	formulas   []formula
	headings   []*html.Node
	mentions   []footnote
	notes      []footnote
	// htmlOutputs share their style sheets, and hasOwnColours says that one of those sets colours.
	htmlOutputs   []*html.Node
	hasOwnColours bool
	// linked holds the content of the files that it shows or links to, by absolute path.
	linked map[string][]byte
}

func (b *Builder) newDraft(source Source, name string) *draft {
	a := &article{
		source: source, name: name,
		files: map[string][]byte{}, ids: map[string]bool{}, consulted: map[string]paths.Stamp{},
	}
	return &draft{article: a, plan: b.plan, root: element(atom.Div), linked: map[string][]byte{}}
}

func (b *Builder) write(source Source, name string) (*article, error) {
	d := b.newDraft(source, name)
	title := strings.TrimSuffix(path.Base(source.Name), path.Ext(source.Name))
	if source.Notebook == nil {
		text, stated := markdown.CutFrontMatter(source.Text)
		title = cmp.Or(stated, title)
		moveChildren(d.root, d.prose(text, nil))
	} else {
		for i, cell := range source.Notebook.Cells {
			d.cellNumber = i + 1
			d.cell(cell)
		}
	}
	if !slices.ContainsFunc(d.headings, func(n *html.Node) bool { return n.DataAtom == atom.H1 }) {
		heading := parent(element(atom.H1), text(title))
		d.root.InsertBefore(heading, d.root.FirstChild)
		d.headings = slices.Insert(d.headings, 0, heading)
	}
	d.finish(&b.math)
	d.outline()
	d.passages = passages(d.root)
	if source.Notebook != nil {
		if err := d.offer(source.Notebook); err != nil {
			return nil, fmt.Errorf("%s: %w", source.Path, err)
		}
	}
	return d.article, nil
}

// finish does what needs the whole page.
func (d *draft) finish(typesetter *mathml.Typesetter) {
	d.placeFootnotes()
	d.typeset(typesetter)
	d.anchorHeadings()
	if d.hasOwnColours {
		for _, n := range d.htmlOutputs {
			addClass(n, paper)
		}
	}
	d.body = template.HTML(innerHTML(d.root))
}

// A piece is one Markdown cell or one output, on its way into a draft.
type piece struct {
	*draft
	// isProse is false for an output.
	isProse bool
	// cell holds the attachments, or is nil.
	cell *notebook.Cell
}

// store adds a file to the site and returns its name. Its folder is a checksum,
// so equal files are stored once and a cache never serves an old figure.
func (a *article) store(base string, data []byte) string {
	sum := sha256.Sum256(data)
	name := fmt.Sprintf("files/%x/%s", sum[:8], base)
	a.files[name] = data
	return name
}

// href returns the address by which the page reaches a file of the site.
func (a *article) href(name string) string { return relative(a.name, name) }

func relative(page, name string) string {
	for {
		folder, rest, nested := strings.Cut(page, "/")
		within, shared := strings.CutPrefix(name, folder+"/")
		if !nested || !shared {
			return (&url.URL{Path: strings.Repeat("../", strings.Count(page, "/")) + name}).String()
		}
		page, name = rest, within
	}
}

func (d *draft) warn(format string, args ...any) {
	warning := d.warning(d.cellNumber, format, args...)
	if len(d.warnings) >= maxWarnings {
		warning = d.warning(0, "there are over %d warnings, and the rest are left out", maxWarnings)
	}
	if !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
}

func (a *article) warning(cellNumber int, format string, args ...any) string {
	place := a.source.Path
	if cellNumber > 0 {
		place += fmt.Sprintf(", cell %d", cellNumber)
	}
	return "warning: " + place + ": " + fmt.Sprintf(format, args...)
}
