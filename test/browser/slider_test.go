package browser

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const controlsCell = `display.Controls(func(p *display.Panel) {
	k := display.Slide(p, "k", display.Steps(1, 3, 1), 2)
	name := display.Choose(p, "name", []string{"first", "second"}, "first")
	ticked := display.Tick(p, "ticked", false)
	presses := display.Press(p, "Draw a new sample")
	fmt.Println("<b>", k*k, name, ticked, presses)
	display.Show(display.As("image/svg+xml", fmt.Sprintf(
		"<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='50'><circle r='50'/></svg>", 100*k)))
})`

// These are JavaScript expressions.
const (
	outputText = `[...document.querySelectorAll(".jp-OutputArea")].map(area => area.innerText).join()`
	handle     = `[...document.querySelectorAll(".noUi-handle")].find(handle => handle.checkVisibility())`
	current    = `jupyterapp.shell.currentWidget`
)

// showsFrame waits for the frame of controlsCell at k, and for no other.
func (p *Page) showsFrame(k int, rest string) {
	p.t.Helper()
	p.WaitFor(fmt.Sprintf(`%s.includes("<b> %d %s") &&
		[...document.querySelectorAll(".jp-OutputArea img")].map(img => img.naturalWidth).join() === "%d"`,
		outputText, k*k, rest, 100*k))
}

func (p *Page) slide(key string) {
	p.t.Helper()
	p.WaitFor(handle + `?.focus() ?? document.activeElement.matches(".noUi-handle")`)
	p.Do(chromedp.KeyEvent(key))
}

// useEveryControl leaves the frame at 3, "second true 1".
func (p *Page) useEveryControl() {
	p.t.Helper()
	p.showsFrame(2, "first false 0")
	p.slide(kb.ArrowRight)
	p.showsFrame(3, "first false 0")
	Eval[bool](p, `(list => (list.selectedIndex = 1, list.dispatchEvent(new Event("change", {bubbles: true}))))(
		document.querySelector(".widget-dropdown select"))`)
	p.showsFrame(3, "second false 0")
	Eval[bool](p, `document.querySelectorAll(".widget-checkbox input, .widget-button").forEach(e => e.click()), true`)
	p.showsFrame(3, "second true 1")
}

// isAsleep waits for one line of advice, in place of controls and errors.
func (p *Page) isAsleep(state string) {
	p.t.Helper()
	const advised = `(text => text.match(/Run this cell/g)?.length === 1 && !/widget/.test(text))`
	p.WaitFor(advised + "(" + outputText + ") && !" + handle)
	p.Screenshot("controls-" + state)
}

func (n Notebook) runCell(index int) {
	n.t.Helper()
	Eval[any](n.Page, fmt.Sprintf(`%s.content.activeCellIndex = %d,
		jupyterapp.commands.execute("notebook:run-cell").then(() => null, () => null)`, current, index))
}

func TestControlsInEveryState(t *testing.T) {
	lab := StartLab(t)
	writeNotebook(t, filepath.Join(lab.Dir, "controls.ipynb"), controlsCell, "syscall.Kill(os.Getpid(), syscall.SIGKILL)")
	nb := lab.Open("controls.ipynb")
	nb.runCell(0)
	nb.useEveryControl()
	nb.Screenshot("controls")

	// Nothing is saved yet, so the new kernel cannot know of the panel.
	Eval[any](nb.Page, current+`.sessionContext.restartKernel().then(() => null)`)
	nb.isAsleep("restarted")
	nb.showsFrame(3, "second true 1")

	nb.runCell(0)
	nb.useEveryControl()
	Eval[any](nb.Page, `jupyterapp.commands.execute("docmanager:save").then(() => null)`)
	second := lab.Open("controls.ipynb")
	second.isAsleep("second-tab")
	second.showsFrame(3, "second true 1")
	nb.slide(kb.ArrowLeft)
	nb.showsFrame(2, "second true 1")

	nb.runCell(1)
	nb.isAsleep("worker-died")

	Eval[any](second.Page, current+`.sessionContext.shutdown().then(() => null)`)
	second.Do(chromedp.Reload())
	second.isAsleep("reopened")
	second.showsFrame(3, "second true 1")
	second.runCell(0)
	second.useEveryControl()
}

func TestControlsInVoila(t *testing.T) {
	voila, dir := need(t, "voila"), t.TempDir()
	writeNotebook(t, filepath.Join(dir, "controls.ipynb"), controlsCell)
	if out, err := exec.Command(Binary(t), "install", "--prefix", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	// If its usual port is taken, Voilà finds another.
	server := exec.Command(voila, "--no-browser", "--Voila.ip=127.0.0.1", filepath.Join(dir, "controls.ipynb"))
	server.Env = append(os.Environ(), "JUPYTER_PATH="+filepath.Join(dir, "share", "jupyter"))
	log, err := server.StderrPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() {
		check(t, server.Process.Signal(syscall.SIGINT))
		_, _ = io.Copy(t.Output(), log)
		_ = server.Wait() // its status is that of the signal
	})
	address := regexp.MustCompile(`http://\S+`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url := address.FindString(lines.Text()); url != "" {
			page := Open(t, url)
			page.useEveryControl()
			page.Screenshot("controls-voila")
			return
		}
	}
	t.Fatal("Voilà ended without printing an address")
}
