package browser

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestEditorHelpInJupyterLab(t *testing.T) {
	lab := StartLab(t)
	writeNotebook(t, filepath.Join(lab.Dir, "editor.ipynb"), `type Sample struct{ Name string; Height float64 }
func (s Sample) Tall() bool { return s.Height > 2 }
samples := []Sample{{"σ 😀", 1.5}}`, "")
	nb := lab.Open("editor.ipynb")
	nb.RunAll()
	Eval[any](nb.Page, `jupyterapp.commands.execute("notebook:enter-edit-mode").then(() => null)`)
	const cell = `jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.source`
	offers := func(names string) string {
		return `[...document.querySelectorAll(".jp-Completer-item")].map(i => i.dataset.value).join() === "` + names + `"`
	}

	nb.Do(chromedp.KeyEvent("samples[0]." + kb.Tab))
	nb.WaitFor(offers("Height,Name,Tall"))
	nb.Screenshot("completion")
	nb.Do(chromedp.KeyEvent(kb.Enter))
	nb.WaitFor(cell + ` === "samples[0].Height"`)

	nb.Do(chromedp.KeyEvent(" + strconv.ParseFl" + kb.Tab))
	nb.WaitFor(offers("ParseFloat"))
	nb.Do(chromedp.KeyEvent(kb.Enter))
	nb.WaitFor(cell + `.endsWith("strconv.ParseFloat")`)
	nb.Do(chromedp.KeyEvent("("), chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
	nb.WaitFor(`document.querySelector(".jp-Tooltip")?.innerText.includes("func ParseFloat(s string, bitSize int)")`)
	nb.Screenshot("inspection")
}
