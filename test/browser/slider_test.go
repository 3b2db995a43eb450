package browser

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestSliderInJupyterLab(t *testing.T) {
	lab := StartLab(t)
	writeNotebook(t, filepath.Join(lab.Dir, "slider.ipynb"), sliderCell, `"a later cell"`)
	nb := lab.Open("slider.ipynb")
	nb.RunAll()
	shows := func(square, k string) {
		t.Helper()
		nb.WaitFor(`(area => area?.innerText.match(/<b>square \d<\/b>/g)?.join() === "<b>square ` + square + `</b>" &&
			area.querySelectorAll(".jp-OutputArea-child").length === 4 && area.innerText.includes("k = ` + k + `") &&
			[...area.querySelectorAll("img")].filter(i => i.naturalWidth > 0).length === 1)(document.querySelector(".jp-OutputArea"))`)
		nb.WaitFor(`jupyterapp.shell.currentWidget.model.toJSON().cells[0].outputs[3].data["text/plain"].includes("Wave ` + k + `")`)
	}
	shows("4", "2")
	nb.WaitFor(`document.querySelector(".noUi-handle")?.focus() ?? document.activeElement.matches(".noUi-handle")`)
	nb.Do(chromedp.KeyEvent(kb.ArrowRight))
	shows("9", "3")
	nb.Screenshot("slider")

	// The frame is an ordinary output, so it is saved with the notebook.
	Eval[any](nb.Page, `jupyterapp.commands.execute("docmanager:save").then(() => null)`)
	nb.Do(chromedp.Reload())
	nb.WaitFor(`document.querySelector(".widget-label")?.innerText.includes("run the cell")`)
	shows("9", "3")
	nb.Screenshot("slider-reloaded")
}
