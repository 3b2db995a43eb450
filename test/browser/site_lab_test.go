package browser

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

var (
	// markdownCorpus holds Markdown cells between lines of "====".
	//go:embed testdata/markdown.txt
	markdownCorpus string
	//go:embed testdata/outline.js
	outlineScript string
)

func TestSiteShowsWhatJupyterLabShows(t *testing.T) {
	lab := StartLab(t)
	sources := strings.Split(markdownCorpus, "\n====\n")
	var cells []storedCell
	for _, source := range sources {
		cells = append(cells, markdownCell(source), markdownCell(`<hr class="end">`))
	}
	path := filepath.Join(lab.Dir, "corpus.ipynb")
	writeCells(t, path, append(cells, codeCell(chartCell))...)

	site := Open(t, fileURL(publishSite(t, "--no-execute", path), "corpus.html"))
	site.Screenshot("corpus-site")
	onSite := Eval[[]string](site, `[...document.querySelector("article").childNodes]
		.reduce((cells, n) => (n.className === "end" ? cells.push([]) : cells.at(-1).push(n), cells), [[]])
		.map(`+outlineScript+`)`)

	notebook := lab.Open("corpus.ipynb")
	const rendered = `[...document.querySelectorAll(".jp-Notebook .jp-RenderedMarkdown")].filter((_, i) => i % 2 === 0)`
	notebook.WaitFor(fmt.Sprintf(`%s.filter(cell => cell.innerHTML).length === %d && %[1]s.at(-1).querySelector("math")`,
		rendered, len(sources)))
	inLab := Eval[[]string](notebook.Page, rendered+`.map(cell => [...cell.childNodes]).map(`+outlineScript+`)`)
	notebook.Screenshot("corpus-lab")
	for i, source := range sources {
		if onSite[i] != inLab[i] || inLab[i] == "" {
			t.Errorf("%s\nin JupyterLab: %s\non the site:   %s", source, inLab[i], onSite[i])
		}
	}

	notebook.RunAll()
	notebook.WaitFor(`document.querySelector(".vega-embed :is(canvas, svg).marks")?.clientHeight > 200`)
}
