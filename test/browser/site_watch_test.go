package browser

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestWatchReloadsTheBrowser(t *testing.T) {
	page := Open(t, "about:blank")
	path := filepath.Join(t.TempDir(), "a.ipynb")
	const clock = "time.Now().UnixNano()"
	writeNotebook(t, path, "# First", clock)
	watch := exec.Command(Binary(t), "publish", "--watch", filepath.Dir(path))
	log, err := watch.StderrPipe()
	check(t, err)
	check(t, watch.Start())
	t.Cleanup(func() {
		check(t, watch.Process.Signal(os.Interrupt))
		_, _ = io.Copy(t.Output(), log)
		check(t, watch.Wait())
	})
	line, err := bufio.NewReader(log).ReadString('\n')
	check(t, err)

	page.Do(chromedp.Navigate(strings.Fields(line)[1] + "a.html"))
	const (
		title  = `document.querySelector("h1")?.textContent`
		output = `document.querySelector("pre.output")?.textContent`
		notice = `document.querySelector("#_notice")`
	)
	page.WaitFor(title + ` === "First" && ` + output)
	firstRun := Eval[string](page, output)

	writeNotebook(t, path, "# Second", clock)
	page.WaitFor(title + ` === "Second" && ` + output)
	page.holds("an edit to prose runs no cell", output+` === "`+firstRun+`"`)

	writeNotebook(t, path, "# Third", "missing")
	page.WaitFor(notice + `?.checkVisibility() && ` + notice + `.textContent.includes("undefined: missing")`)
	page.holds("the last good page stays", title+` === "Second"`)
	page.Screenshot("site-watch-error")

	writeNotebook(t, path, "# Fourth", "6 * 7")
	page.WaitFor(output + ` === "42" && ` + notice + `?.hidden`)
}
