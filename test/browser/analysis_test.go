package browser

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A step of an analysis is a cell, what the user does while it runs, and what the
// page then shows under it.
type step struct {
	code  string
	while func(Notebook)
	shows string
}

func interrupt(nb Notebook) {
	nb.WaitFor(`jupyterapp.shell.currentWidget.content.activeCell.outputArea.node.innerText.includes("searching")`)
	nb.Do(chromedp.Click(`[data-command="notebook:interrupt-kernel"]`))
}

func typeAnswer(nb Notebook) {
	nb.WaitFor(`document.activeElement.matches(".jp-Stdin-input")`)
	nb.Do(chromedp.KeyEvent("120" + kb.Enter))
}

// TestAnalysisInJupyterLab works as a user does, mistakes included.
func TestAnalysisInJupyterLab(t *testing.T) {
	steps := []step{
		{code: "%%writefile go.mod\nmodule flats\n\ngo 1.26", shows: "Wrote go.mod"},
		{code: "%%writefile units/units.go\npackage units\n\nfunc SquareFeet(m2 float64) float64 { return m2 * 10.764 }", shows: "Wrote"},
		{code: "%%writefile flats.csv\nFlats for sale\n\nArea;Price\n41,5;130\n55;171\n62;\n70,2;205\n88;262\n104;300", shows: "Wrote"},
		{code: `flats := bvt.Must(bvt.ReadCSV("flats.csv"))` + "\nflats.Summary()", shows: "median"},
		{code: `data := bvt.Must(flats.Dataset("price", "area"))`, shows: "line 6"},
		{code: `data := bvt.Must(bvt.Must(flats.DropMissing()).Dataset("price", "size"))`, shows: "Area"},
		{code: `data := bvt.Must(bvt.Must(flats.DropMissing()).Dataset("price", "area"))` + "\nfit := bvt.Must(bvt.Fit(ctx, bvt.Linear{}, data))\nfit.Coefficients", shows: "Area"},
		{code: "%get github.com/google/uuid@v1.6.0\n" + `import ("flats/units"; "github.com/google/uuid")

type Offer struct {
	ID   uuid.UUID
	Area float64
}

offers := []Offer{{uuid.NewMD5(uuid.Nil, []byte("a")), units.SquareFeet(50)}}
offers`, shows: "538."},
		{code: "offers[0].Price()", shows: "no field or method Price"},
		{code: "func (o Offer) Price() float64 { return fit.At(o.Area / 10.764) }\n\nmath.Round(offers[0].Price())", shows: "154"},
		{code: "tries := 0\nfmt.Println(\"searching\")\nfor offers[0].Price() > 0 {\n\ttries++\n}", while: interrupt, shows: "interrupted"},
		{code: "var area float64\nfmt.Print(\"Area? \")\nfmt.Scan(&area)\nfmt.Printf(\"%.0f %v\", fit.At(area), tries > 0)", while: typeAnswer, shows: "345 true"},
		{code: "func depth(n int) int { return depth(n+1) + 1 }\n\ndebug.SetMaxStack(1 << 20)\ndepth(0)", shows: "These variables are lost"},
		{code: "Offer{Area: units.SquareFeet(1)}.Area", shows: "10.764"},
	}
	lab := StartLab(t)
	var cells []string
	for _, s := range steps {
		cells = append(cells, s.code)
	}
	writeNotebook(t, filepath.Join(lab.Dir, "analysis.ipynb"), cells...)
	nb := lab.Open("analysis.ipynb")
	for i, s := range steps {
		Eval[bool](nb.Page, fmt.Sprintf(`jupyterapp.shell.currentWidget.content.activeCellIndex = %d, window.ran = false,
			jupyterapp.commands.execute("notebook:run-cell").finally(() => window.ran = true), true`, i))
		if s.while != nil {
			s.while(nb)
		}
		nb.WaitFor("window.ran")
		text := Eval[string](nb.Page, `jupyterapp.shell.currentWidget.content.activeCell.outputArea.node.textContent`)
		if !strings.Contains(text, s.shows) {
			t.Errorf("%s\n\nshows %q, want %q in it", s.code, text, s.shows)
		}
		if i%4 == 1 {
			nb.Screenshot(fmt.Sprint("analysis-", i))
		}
	}
}
