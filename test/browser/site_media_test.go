package browser

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// leastContrast is a JavaScript expression for the worst ratio, as WCAG defines
// it, between any text of the article and what lies behind it.
const leastContrast = `(() => {
	const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true})
	const luminance = layers => {
		for (const colour of layers) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1) }
		const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => ((v / 255 + 0.055) / 1.055) ** 2.4)
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
	}
	const grounds = e => e ? [...grounds(e.parentElement), getComputedStyle(e).backgroundColor] : []
	const hasText = e => [...e.childNodes].some(n => n.data?.trim()) && e.checkVisibility()
	return Math.min(...[...document.querySelectorAll("article *")].filter(hasText).map(e => {
		const style = getComputedStyle(e)
		const ratio = luminance([e instanceof SVGElement ? style.fill : style.color]) / luminance(grounds(e))
		return Math.max(ratio, 1 / ratio)
	}))
})()`

const pageIsDark = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 60`

func TestSiteOnPaperPhoneAndInTheDark(t *testing.T) {
	page := Open(t, "about:blank")
	table := "<table><tr>" + strings.Repeat("<th>long_column_name</th>", 14) + "</tr><tr>" +
		strings.Repeat("<td>1234.5678</td>", 13) + `<td><a href="https://example.com/last">last</a></td></tr></table>`
	const figure = `<svg width="840" height="99"><text y="20" font-size="12.7">label</text></svg>`
	dir := t.TempDir()
	writeCells(t, filepath.Join(dir, "a.ipynb"),
		markdownCell(`<span style="color: navy">dark</span> <font color="#111">darker</font> $\color{black} x$`),
		markdownCell(`<div style="background: #ffd">on a pale ground</div><div class="alert alert-info">alert</div>`),
		markdownCell("$$"+strings.Repeat("+x^2", 40)+"$$ and $"+strings.Repeat("+x^2", 40)+"$"),
		markdownCell(`\begin{align} a &= b && \text{in many words} \tag1 \end{align} $x\!\!\!x$ $xx$`),
		codeCell("x",
			map[string]any{"text/html": table},
			map[string]any{"text/html": `<svg height="30"><text y="20">inline SVG</text></svg>`},
			map[string]any{"text/html": `<style>body { background: #eee } p { color: #222 }</style><p>styled</p>`},
			map[string]any{"text/plain": "\x1b[30mblack\x1b[0m \x1b[47mon white\x1b[0m " + strings.Repeat("wide ", 50)},
			map[string]any{"image/svg+xml": figure}))
	page.Do(chromedp.Navigate(fileURL(publishSite(t, "--no-execute", dir), "a.html")))

	page.holds("the page starts light", "!("+pageIsDark+")")
	page.holds("a long formula stays in its line", `document.documentElement.scrollWidth <= innerWidth`)
	page.holds("words in a formula are on one line", `[...document.querySelectorAll("mtext")].every(text => {
		const range = new Range
		range.selectNodeContents(text)
		return range.getClientRects().length === 1
	})`)
	page.holds("a negative space takes width away", `(([tight, loose]) => tight.clientWidth < loose.clientWidth - 5)
		([...document.querySelectorAll("math")].slice(-2))`)
	page.Do(chromedp.Click("#_theme"), chromedp.Reload())
	page.holds("the choice of dark lasts", pageIsDark)
	if contrast := Eval[float64](page, leastContrast); contrast < 4.5 {
		t.Errorf("in the dark, some text has a contrast of %.2f", contrast)
	}
	page.Screenshot("site-dark")

	checkLastColumnIsPrinted(t, Run(page, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4))))

	phone := emulation.SetDeviceMetricsOverrideParams{Width: 360, Height: 740, DeviceScaleFactor: 2}
	_, err := chromedp.Call(page.Context, emulation.SetDeviceMetricsOverride, phone)
	check(t, err)
	page.holds("the page itself does not scroll sideways", `document.documentElement.scrollWidth <= 360`)
	page.holds("a figure's labels stay over 9 pixels", `document.images[0].width / 840 * 12.7 > 9`)
	page.WaitFor(`[".formula", ".table", "pre.output", "figure.output"].every(box =>
		getComputedStyle(document.querySelector(box), "::before").content.includes("scroll"))`)
	page.Screenshot("site-phone")
	page.Do(chromedp.Click("#_menu"))
	page.holds("the contents open", `document.querySelector("[aria-current]").checkVisibility()`)

	_, err = chromedp.Call(page.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	check(t, err)
	page.holds("print is light, and has no bar",
		`!(`+pageIsDark+`) && !document.querySelector("header").checkVisibility()`)
}

// checkLastColumnIsPrinted finds the column by its link, whose place a PDF file states in plain text.
func checkLastColumnIsPrinted(t *testing.T, pdf []byte) {
	t.Helper()
	if dir := os.Getenv("BVTLAB_SCREENSHOTS"); dir != "" {
		check(t, os.WriteFile(filepath.Join(dir, "site.pdf"), pdf, 0o666))
	}
	link := regexp.MustCompile(`/Rect \[(\S+) \S+ (\S+) \S+\][^>]*/URI \(https://example.com/last\)`).FindSubmatch(pdf)
	if link == nil {
		t.Fatal("the last column is not on the paper")
	}
	const marginStarts = 540 // points from the left of A4
	if right, _ := strconv.ParseFloat(string(link[2]), 64); right > marginStarts || right < marginStarts/2 {
		t.Errorf("the last column ends %v points from the left", right)
	}
}
