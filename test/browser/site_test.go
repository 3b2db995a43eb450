package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A storedCell is a cell as a notebook file holds it.
type storedCell = map[string]any

func markdownCell(source string) storedCell {
	return storedCell{"cell_type": "markdown", "metadata": storedCell{}, "source": source}
}

// codeCell has a saved output for each of forms.
func codeCell(source string, forms ...map[string]any) storedCell {
	outputs := []any{}
	for _, data := range forms {
		metadata := map[string]any{"image/svg+xml": map[string]any{"width": 840}}
		outputs = append(outputs, map[string]any{"output_type": "display_data", "data": data, "metadata": metadata})
	}
	return storedCell{
		"cell_type": "code", "metadata": storedCell{}, "source": source, "outputs": outputs, "execution_count": nil,
	}
}

// writeNotebook saves cells as Markdown if they start with "#", else as code.
func writeNotebook(t *testing.T, path string, sources ...string) {
	t.Helper()
	var cells []storedCell
	for _, source := range sources {
		if strings.HasPrefix(source, "#") {
			cells = append(cells, markdownCell(source))
		} else {
			cells = append(cells, codeCell(source))
		}
	}
	writeCells(t, path, cells...)
}

func writeCells(t *testing.T, path string, cells ...storedCell) {
	t.Helper()
	kernel := map[string]string{"name": "bvtlab", "display_name": "Go (bvtlab)", "language": "go"}
	data, err := json.Marshal(map[string]any{
		"nbformat": 4, "nbformat_minor": 4, "cells": cells, "metadata": map[string]any{"kernelspec": kernel},
	})
	check(t, err)
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, data, 0o666))
}

// publishSite runs "bvtlab publish", and returns the site's folder.
func publishSite(t *testing.T, arguments ...string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "the site")
	log, err := exec.Command(Binary(t), append([]string{"publish", "--out", out}, arguments...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	return out
}

func fileURL(path ...string) string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(path...)}).String()
}

// holds fails the test, and goes on, unless a JavaScript expression is truthy.
func (p *Page) holds(what, condition string) {
	p.t.Helper()
	if !Eval[bool](p, "(async () => Boolean(await ("+condition+")))()") {
		p.t.Errorf("%s: false: %s", what, condition)
	}
}

const chartCell = `type bar struct{ Name string; Height float64 }
display.VegaLite(` + "`" + `{
	"mark": {"type": "bar", "tooltip": true},
	"encoding": {"x": {"field": "Name"}, "y": {"field": "Height", "type": "quantitative"}}
}` + "`" + `, []bar{{"low", 1}, {"missing", math.NaN()}, {"high", 4}})`

// curiousOutput draws a box, tries the page and the web, and tells on request whether it reached the page.
const curiousOutput = `<div style="height: 123px"></div><script>
	let reached = true
	try { parent.parent.document.title } catch { reached = false }
	fetch("%s/from-script").catch(() => {})
	addEventListener("message", () => parent.parent.postMessage({reached}, "*"))
</script>`

func TestSite(t *testing.T) {
	page := Open(t, "about:blank")
	outside := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("a page loaded %s from outside", r.URL)
	}))
	defer outside.Close()
	dir := t.TempDir()
	writeNotebook(t, filepath.Join(dir, "part", "1.ipynb"),
		"# Waves\n\nOn to [the end](../z.md#C#). ![remote]("+outside.URL+"/a.png)\n\n$$\\frac{a}{b}$$",
		controlsCell, chartCell,
		fmt.Sprintf("display.HTML(`<p style='background: url(%s/b.png)'>kept</p>`)", outside.URL),
		fmt.Sprintf("display.HTML(`"+curiousOutput+"`)", outside.URL))
	last := "# Last\n\n## C++\n\nA café.\n\n## C#\n\nA naïve <b>estimator</b> of `<img src=x>`."
	check(t, os.WriteFile(filepath.Join(dir, "z.md"), []byte(last), 0o666))
	out := publishSite(t, dir)
	server := httptest.NewServer(http.StripPrefix("/some/prefix", http.FileServer(http.Dir(out))))
	defer server.Close()

	for _, base := range []string{fileURL(out), server.URL + "/some/prefix"} {
		page.Do(chromedp.Navigate(base+"/index.html"), chromedp.Click(`main a[href="part/1.html"]`))
		page.WaitFor(`document.readyState === "complete" && document.querySelector(".copy")`)
		page.holds("figures load", `[...document.images].every(i => i.naturalWidth > 0)`)
		page.holds("the fraction is stacked", `(([a, b]) => a.getBoundingClientRect().bottom <= b.getBoundingClientRect().top)
			(document.querySelector("mfrac").children)`)
		page.holds("the font for formulas loads", `document.fonts.load("1em STIX2").then(faces => faces.length === 1)`)
		page.usePanel()
		page.useChart()
		page.checkSandbox()

		Eval[any](page, `navigator.clipboard.writeText = async text => { window.copied = text }; null`)
		page.Do(chromedp.Click(".copy"))
		if got := Eval[string](page, "window.copied"); got != controlsCell {
			t.Errorf("the button copied %q", got)
		}
		page.Do(chromedp.Click("article a"))
		page.WaitFor(`document.readyState === "complete" && document.querySelector(":target")?.textContent === "C#"`)
		page.Do(chromedp.Click(`a[rel="prev"]`))
		page.WaitFor(`document.readyState === "complete" && document.title.startsWith("Waves")`)
		page.Screenshot("site")
		page.useSearch()
	}
	page.holds("the download is a notebook",
		`fetch("download/part/1.ipynb").then(r => r.json()).then(nb => nb.cells.length === 5)`)
}

func (p *Page) usePanel() {
	p.t.Helper()
	const frame = `document.querySelector(".frames").innerText.trim()`
	p.holds("the controls are at their start", frame+` === "<b> 4 first false 0"`)
	p.Do(chromedp.SendKeys(`.slider [type="range"]`, kb.ArrowRight), chromedp.SendKeys(".slider select", kb.ArrowDown),
		chromedp.Click(`.slider [type="checkbox"]`), chromedp.Click(".slider button"))
	p.holds("every control works", frame+` === "<b> 9 second true 1" && document.querySelector("output").value === "3"`)
}

func (p *Page) useChart() {
	p.t.Helper()
	const bars = `[...document.querySelectorAll(".chart .mark-rect path")]`
	p.WaitFor(bars + ".length > 0")
	p.holds("the bars have their heights", bars+`.map(bar => Math.round(bar.getBBox().height)).join() === "50,200"`)
	Eval[bool](p, bars+`[1].dispatchEvent(new PointerEvent("pointermove", {bubbles: true}))`)
	p.WaitFor(`document.querySelector("#vg-tooltip-element")?.textContent.includes("high")`)
}

func (p *Page) checkSandbox() {
	p.t.Helper()
	Eval[any](p, `document.querySelector("iframe").scrollIntoView()`)
	p.WaitFor(`document.querySelector("iframe").clientHeight === 124`)
	p.holds("a script runs, and cannot reach the page", `new Promise(resolve => {
		addEventListener("message", ({data}) => "reached" in data && resolve(!data.reached))
		frames[0].frames[0].postMessage("ask", "*")
	})`)
}

func (p *Page) useSearch() {
	p.t.Helper()
	p.Do(chromedp.Click("#_search"), chromedp.SendKeys("dialog input", "ESTIM naive"))
	p.WaitFor(`document.querySelector("dialog [role=status]").textContent === "1 found"`)
	p.holds("a result shows its text as text", `document.querySelector("dialog li").innerText.includes("of <img src=x>")`)
	p.Screenshot("site-search")
	p.Do(chromedp.SendKeys("dialog input", kb.Enter))
	p.WaitFor(`document.title.startsWith("Last") && document.querySelector(":target")?.textContent === "C#"`)
}
