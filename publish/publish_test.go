package publish

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/publish/notebook"
)

var sources = os.DirFS("..")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// write saves a notebook of code cells. A first line "//tag: NAME" tags a cell.
func write(t *testing.T, path string, cells ...string) {
	t.Helper()
	var stored []string
	for _, cell := range cells {
		tags := ""
		if rest, ok := strings.CutPrefix(cell, "//tag: "); ok {
			tag, source, _ := strings.Cut(rest, "\n")
			tags, cell = `"`+tag+`"`, source
		}
		source := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(cell)
		stored = append(stored, `{"cell_type":"code","metadata":{"tags":[`+tags+`]},"source":"`+source+`","outputs":[{"output_type":"stream","name":"stdout","text":"old"}]}`)
	}
	data := `{"nbformat":4,"nbformat_minor":4,"metadata":{},"cells":[` + strings.Join(stored, ",") + `]}`
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(data), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %.1000v", part, err)
		}
	}
}

func TestRunSavesOutputs(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "a.ipynb")
	cells := []struct {
		source, text string
		count        int
	}{
		{`view := display.Live("before")`, "after\n", 1},
		{"//tag: skip-execution\nnot Go", "old", 0},
		{" ", "", 0},
		{"//tag: raises-exception\nfmt.Println(1)\nerrors.New(\"expected\")", "1\nerror: expected\n", 2},
		{`view.Update("after"); fmt.Println("gone"); display.Clear(); _, err := os.Stat("a.ipynb"); err == nil`, "true\n", 3},
		{`display.Slider("k", []int{1, 2}, 2, func(k int) { fmt.Println(k * 10) })`, "k = 2\n20\n", 4},
	}
	var code []string
	for _, c := range cells {
		code = append(code, c.source)
	}
	write(t, path, code...)
	var log bytes.Buffer
	runner := Runner{Sources: sources, Log: &log}
	if err := runner.Run(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	for i, cell := range must(notebook.Read(path)).Cells {
		if got := cell.Text(); got != cells[i].text || cell.Count != cells[i].count {
			t.Errorf("cell %d has count %d and text %q, want %+v", i+1, cell.Count, got, cells[i])
		}
	}
	if !strings.Contains(log.String(), "[1/1] a.ipynb ran") {
		t.Errorf("the progress was %q", &log)
	}

	first := must(os.ReadFile(path))
	if err := runner.Run(t.Context(), path); err != nil || !bytes.Equal(must(os.ReadFile(path)), first) {
		t.Errorf("a second run returned %v, or changed the file", err)
	}
}

func TestRunNamesEachFailureAndGoesOn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	failing := filepath.Join(dir, "a.ipynb")
	write(t, failing, "x := 1", "x + missing", `os.WriteFile("reached", nil, 0o666)`)
	write(t, filepath.Join(dir, "b.ipynb"), `for text := strings.Repeat("x", 1<<16); ; { fmt.Print(text) }`)
	write(t, filepath.Join(dir, "c.ipynb"), "6 * 7")
	before := must(os.ReadFile(failing))
	wantError(t, Runner{Sources: sources}.Run(t.Context(), dir), "a.ipynb: cell 2", "undefined: missing", "b.ipynb: cell 1", "limit of 64 MiB")
	if !bytes.Equal(must(os.ReadFile(failing)), before) || len(must(os.ReadDir(dir))) != 3 {
		t.Error("the failing notebook was changed, or ran on")
	}
	if got := must(notebook.Read(filepath.Join(dir, "c.ipynb"))).Cells[0].Text(); got != "42\n" {
		t.Errorf("the last notebook shows %q", got)
	}
}

func TestTimeLimitHoldsWhateverTheTag(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "a.ipynb")
	write(t, path, "//tag: raises-exception\nfor {}")
	wantError(t, Runner{Sources: sources, Timeout: time.Second}.Run(t.Context(), path), "cell 1", "time limit of 1s")
}

func TestFailedBuildLeavesTheOldSite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "a.ipynb")
	write(t, path, `display.Slider("k", []int{1, 2}, 2, func(k int) { fmt.Println("<", k*11) })`)
	before := must(os.ReadFile(path))
	runner, site := Runner{Sources: sources, Jobs: 2}, Site{Paths: []string{dir}, Out: filepath.Join(dir, "site")}
	if err := runner.Publish(t.Context(), site); err != nil {
		t.Fatal(err)
	}
	page := must(os.ReadFile(filepath.Join(site.Out, "a.html")))
	if !bytes.Contains(page, []byte("&lt; 11")) || !bytes.Contains(page, []byte("&lt; 22")) || !bytes.Equal(must(os.ReadFile(path)), before) {
		t.Errorf("the notebook changed, or its page lacks a frame:\n%s", page)
	}
	if found := must(find(site.Paths)); !slices.Equal(found, []string{path}) {
		t.Errorf("with the site inside it, the folder holds %v", found)
	}

	write(t, path, "1")
	write(t, filepath.Join(dir, "b.ipynb"), `display.Slider("k", []int{1, 0}, 1, func(k int) { fmt.Println(1 / k) })`)
	wantError(t, runner.Publish(t.Context(), site), "b.ipynb: cell 1", "slider at k = 0", "divide by zero")
	if !bytes.Equal(must(os.ReadFile(filepath.Join(site.Out, "a.html"))), page) {
		t.Error("a failed build changed a page")
	}
}

func TestFindListsNotebooksInReadingOrder(t *testing.T) {
	dir := t.TempDir()
	wantError(t, Runner{}.Run(t.Context(), dir), "holds no notebooks")
	var want []string
	for _, name := range []string{"01-a.ipynb", "2-b.ipynb", "10-c.ipynb", "apple.ipynb", "Part/1.ipynb"} {
		want = append(want, filepath.Join(dir, name))
		write(t, filepath.Join(dir, name))
	}
	write(t, filepath.Join(dir, ".ipynb_checkpoints", "01-a-checkpoint.ipynb"))
	if got := must(find([]string{dir, want[0]})); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
