// Package browser lets tests drive real Chromium, and real JupyterLab started
// by "bvtlab lab". A test is skipped if a program that it needs is not on the
// PATH; in CI it fails.
//
// To look at what the tests saw, set BVTLAB_SCREENSHOTS to a folder.
package browser

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// patience bounds each wait. It is long, since a cell may meet a cold cache.
const patience = 4 * time.Minute

// A Page is a tab in a browser of its own, which closes when the test ends.
// Its methods fail the test on any error.
type Page struct {
	// Context serves chromedp calls that Page has no method for.
	Context context.Context
	t       *testing.T
}

// Open starts Chromium with a window of 1280 by 1000 pixels, and loads url.
func Open(t *testing.T, url string) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(need(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.WindowSize(1280, 1000),
		chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	// The browser lives as long as the context of its first action.
	// A headless page has no focus, without which JupyterLab has no current notebook.
	focus := emulation.SetFocusEmulationEnabledParams{Enabled: true}
	if _, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, focus); err != nil {
		t.Fatal("starting Chromium:", err)
	}
	p := &Page{Context: ctx, t: t}
	p.Do(chromedp.Navigate(url))
	return p
}

// need returns the path of the first of programs that is installed.
func need(t *testing.T, programs ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not on the PATH", programs[0])
	}
	t.Skipf("%s is not on the PATH", programs[0])
	return ""
}

// Run performs an action and returns its result.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.Context, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// Eval returns the value of a JavaScript expression, awaited if it is a promise.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Do performs actions in order.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	Run(p, chromedp.Steps(actions...))
}

// WaitFor returns once a JavaScript expression is truthy.
func (p *Page) WaitFor(condition string) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.Context, patience)
	defer cancel()
	for {
		// An error may only mean that the page is between two documents.
		met, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+condition+")"))
		if met {
			return
		}
		select {
		case <-ctx.Done():
			p.Screenshot("timeout")
			p.t.Fatalf("never true: %s (last error: %v)", condition, err)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// Screenshot saves the window as name.png in the folder that
// BVTLAB_SCREENSHOTS names, if any.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	dir := os.Getenv("BVTLAB_SCREENSHOTS")
	if dir == "" {
		return
	}
	check(p.t, os.MkdirAll(dir, 0o777))
	check(p.t, os.WriteFile(filepath.Join(dir, name+".png"), Run(p, chromedp.CaptureScreenshot()), 0o666))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
