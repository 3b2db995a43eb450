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

var analysis = []step{
	{shows: "Wrote go.mod", code: "%%writefile go.mod\nmodule flats\n\ngo 1.26"},
	{shows: "Wrote", code: `%%writefile units/units.go
package units

func SquareFeet(m2 float64) float64 { return m2 * 10.764 }`},
	{shows: "Wrote", code: `%%writefile flats.csv
Flats for sale

Area;Price
41,5;130
55;171
62;
70,2;205
88;262
104;300`},
	{shows: "median", code: `flats := bvt.Must(bvt.ReadCSV("flats.csv"))
flats.Summary()`},
	{shows: "line 6", code: `data := bvt.Must(flats.Dataset("price", "area"))`},
	{shows: "Area", code: `data := bvt.Must(bvt.Must(flats.DropMissing()).Dataset("price", "size"))`},
	{shows: "Area", code: `data := bvt.Must(bvt.Must(flats.DropMissing()).Dataset("price", "area"))
fit := bvt.Must(bvt.Fit(ctx, bvt.Linear{}, data))
fit.Coefficients`},
	{shows: "538.", code: `%get github.com/google/uuid@v1.6.0
import ("flats/units"; "github.com/google/uuid")

type Offer struct {
	ID   uuid.UUID
	Area float64
}

offers := []Offer{{uuid.NewMD5(uuid.Nil, []byte("a")), units.SquareFeet(50)}}
offers`},
	{shows: "no field or method Price", code: "offers[0].Price()"},
	{shows: "154", code: `func (o Offer) Price() float64 { return fit.At(o.Area / 10.764) }

math.Round(offers[0].Price())`},
	{shows: "interrupted", while: interrupt, code: `tries := 0
fmt.Println("searching")
for offers[0].Price() > 0 {
	tries++
}`},
	{shows: "345 true", while: typeAnswer, code: `var area float64
fmt.Print("Area? ")
fmt.Scan(&area)
fmt.Printf("%.0f %v", fit.At(area), tries > 0)`},
	{shows: "These variables are lost", code: `func depth(n int) int { return depth(n+1) + 1 }

debug.SetMaxStack(1 << 20)
depth(0)`},
	{shows: "10.764", code: "Offer{Area: units.SquareFeet(1)}.Area"},
}

// TestAnalysisInJupyterLab works as a user does, mistakes included.
func TestAnalysisInJupyterLab(t *testing.T) {
	lab := StartLab(t)
	var cells []string
	for _, s := range analysis {
		cells = append(cells, s.code)
	}
	writeNotebook(t, filepath.Join(lab.Dir, "analysis.ipynb"), cells...)
	nb := lab.Open("analysis.ipynb")
	for i, s := range analysis {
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
