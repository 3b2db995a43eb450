package browser

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// figures is a JavaScript expression for the pictures that outputs really show.
const figures = `[...document.querySelectorAll(".jp-OutputArea-output img")]
	.filter(img => img.complete && img.naturalWidth > 0 && img.clientWidth >= 200 && img.clientHeight >= 100)`

func TestFirstLessonInJupyterLab(t *testing.T) {
	notebook := StartLab(t).Open("01-three-samples.ipynb")

	// Before anything runs, the saved figures show only if the copy is trusted.
	saved := Eval[int](notebook.Page, `jupyterapp.shell.currentWidget.model.toJSON().cells
		.flatMap(cell => cell.outputs ?? []).filter(output => output.data?.["image/svg+xml"]).length`)
	if saved < 3 {
		t.Fatalf("the lesson has %d saved figures, want at least 3", saved)
	}
	allShown := fmt.Sprintf("%s.length >= %d", figures, saved)
	notebook.WaitFor(allShown)

	Eval[bool](notebook.Page, `jupyterapp.commands.execute("notebook:clear-all-cell-outputs").then(() => true)`)
	notebook.WaitFor(figures + ".length === 0")
	notebook.RunAll()
	notebook.WaitFor(allShown)

	Eval[bool](notebook.Page, figures+`[1].scrollIntoView({block: "center"}), true`)
	notebook.Screenshot("first-lesson")

	narrow := emulation.SetDeviceMetricsOverrideParams{Width: 800, Height: 900, DeviceScaleFactor: 1}
	_, err := chromedp.Call(notebook.Context, emulation.SetDeviceMetricsOverride, narrow)
	check(t, err)
	notebook.WaitFor(allShown + " && " + figures +
		`.every(img => img.clientWidth < img.naturalWidth && img.clientWidth <= img.parentElement.clientWidth)`)
	notebook.Screenshot("narrow-window")
}
