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

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// sliderCell prints and plots for k = 1 to 3, and starts at 2.
const sliderCell = `display.Slider("k", display.Steps(1, 3, 1), 2, func(k int) {
	fmt.Printf("<b>square %d</b>\n", k*k)
	p := plot.New()
	p.Title.Text = fmt.Sprint("Wave ", k, ", whose title makes this line of code too long for a phone")
	p.Add(plotter.NewFunction(func(x float64) float64 { return math.Sin(float64(k) * x) }))
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 6, -1, 1
	display.Show(p)
})`

// writeNotebook saves cells as Markdown if they start with "#", else as code.
func writeNotebook(t *testing.T, path string, sources ...string) {
	t.Helper()
	type object = map[string]any
	var cells []object
	for _, source := range sources {
		cell := object{"cell_type": "markdown", "metadata": object{}, "source": source}
		if !strings.HasPrefix(source, "#") {
			cell["cell_type"], cell["outputs"], cell["execution_count"] = "code", []any{}, nil
		}
		cells = append(cells, cell)
	}
	data, err := json.Marshal(object{"nbformat": 4, "nbformat_minor": 4, "cells": cells, "metadata": object{
		"kernelspec": object{"name": "bvtlab", "display_name": "Go (bvtlab)", "language": "go"},
	}})
	check(t, err)
	check(t, os.WriteFile(path, data, 0o666))
}

func TestSite(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "the site")
	outside := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("a page loaded %s from outside", r.URL)
	}))
	defer outside.Close()
	writeNotebook(t, filepath.Join(dir, "1.ipynb"),
		"# Waves\n\nOn to [the end](2.ipynb#The-end). ![remote]("+outside.URL+"/a.png)\n\n$$\\frac{a}{b}"+strings.Repeat("+x^2", 30)+"$$",
		sliderCell,
		fmt.Sprintf("display.HTML(`<p style=\"background: url(%s/b.png)\">kept</p><script>window.ran = true</script>`)", outside.URL))
	writeNotebook(t, filepath.Join(dir, "2.ipynb"), "# Second\n\n## The end")
	if log, err := exec.Command(Binary(t), "publish", dir, "--out", out).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	server := httptest.NewServer(http.StripPrefix("/some/prefix", http.FileServer(http.Dir(out))))
	defer server.Close()

	page := Open(t, "about:blank")
	want := func(what, condition string) {
		t.Helper()
		if !Eval[bool](page, condition) {
			t.Errorf("%s: false: %s", what, condition)
		}
	}
	for _, base := range []string{(&url.URL{Scheme: "file", Path: out}).String(), server.URL + "/some/prefix"} {
		page.Do(chromedp.Navigate(base+"/index.html"), chromedp.Click(`a[href="1.html"]`))
		page.WaitFor(`document.readyState === "complete" && document.querySelector(".copy")`)
		want("figures load and are described", `document.images.length === 3 && [...document.images].every(i => i.naturalWidth > 0 && i.alt.includes("Wave"))`)
		want("the fraction is stacked", `(([a, b]) => a.getBoundingClientRect().bottom <= b.getBoundingClientRect().top)(document.querySelector("mfrac").children)`)
		want("the font for formulas loads", `document.fonts.load("1em STIX2").then(faces => faces.length === 1)`)
		want("HTML shows, without its script", `document.body.innerText.includes("kept") && !window.ran`)

		const frame = `document.querySelector(".frames").innerText.trim()`
		want("the slider is at its start", frame+` === "<b>square 4</b>"`)
		page.Do(chromedp.SendKeys(".slider input", kb.ArrowRight))
		want("the slider moves", frame+` === "<b>square 9</b>" && document.querySelector("output").value === "3"`)

		Eval[any](page, `navigator.clipboard.writeText = async text => { window.copied = text }; null`)
		page.Do(chromedp.Click(".copy"))
		if got := Eval[string](page, "window.copied"); got != sliderCell {
			t.Errorf("the button copied %q", got)
		}

		page.Do(chromedp.Click("article a"))
		page.WaitFor(`document.querySelector(":target")?.textContent === "The end"`)
		page.Do(chromedp.Click(`a[rel="prev"]`))
		page.WaitFor(`document.readyState === "complete" && document.title.startsWith("Waves")`)
	}
	want("the download is a notebook", `fetch(document.querySelector("a[download]").href).then(r => r.json()).then(nb => nb.cells.length === 3)`)
	page.Screenshot("site")

	_, err := chromedp.Call(page.Context, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 360, Height: 740, DeviceScaleFactor: 2})
	check(t, err)
	want("a phone needs no sideways scrolling", `document.documentElement.scrollWidth <= 360`)
	const isDark = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 60`
	for media, condition := range map[string]string{
		"screen": isDark,
		"print":  `!(` + isDark + `) && !document.querySelector(".pager").checkVisibility()`,
	} {
		_, err := chromedp.Call(page.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Media: media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
		})
		check(t, err)
		want("dark mode on "+media, condition)
		page.Screenshot("site-phone-" + media)
	}
}
