package notebooks_test

import (
	"flag"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"github.com/bvtlab/bvtlab/notebooks"
	"github.com/bvtlab/bvtlab/publish"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

var otherSeed = flag.Int("seed", 0, "run the lessons and their exercises under this seed, and ignore their saved outputs")

var (
	seedLine = regexp.MustCompile(`(?m)^seed := \d+`)
	goBlock  = regexp.MustCompile("(?s)```go\n(.*?)\n```")
	// Magics, shell commands, requests for help and a last ";" are not Go's.
	notGo = regexp.MustCompile(`(?m)^[%!].*$|^\S+\?$|;\z`)
	// On a page, a figure that could not be drawn is a block of text.
	undrawn = regexp.MustCompile(`<pre class=[^<]*\nbvt: .*`)
)

func eachLesson(t *testing.T, test func(t *testing.T, l lesson)) {
	for _, name := range bvt.Must(fs.Glob(notebooks.FS, "*.ipynb")) {
		t.Run(strings.TrimSuffix(name, ".ipynb"), func(t *testing.T) {
			t.Parallel()
			test(t, readLesson(t, name))
		})
	}
}

// copyOfCourse keeps what lessons write out of the checkout.
func copyOfCourse(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, notebooks.FS); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestLayout(t *testing.T) {
	eachLesson(t, func(t *testing.T, l lesson) {
		if l.size >= 1_000_000 {
			t.Errorf("the file has %d bytes, want under 1 MB", l.size)
		}
		if !strings.HasPrefix(l.Cells[0].Source, "# ") {
			t.Error("the first cell is not a title")
		}
		for _, heading := range []string{"## Recap\n", "## Exercises\n"} {
			if !strings.Contains(l.source(notebook.Markdown), heading) {
				t.Errorf("there is no %q", heading)
			}
		}
		if n := len(l.exercises(t)); n < 2 || n > 3 {
			t.Errorf("there are %d exercises, want two or three", n)
		}
		if n := len(seedLine.FindAllString(l.source(notebook.Code), -1)); n != 1 && !strings.HasPrefix(l.name, "00") {
			t.Errorf("seed is set %d times, want once", n)
		}
		for i, id := range l.ids {
			if id == "" || slices.Index(l.ids, id) != i {
				t.Errorf("cell %d has a missing or repeated id %q", i+1, id)
			}
		}
	})
}

func TestCodeIsFormatted(t *testing.T) {
	eachLesson(t, func(t *testing.T, l lesson) {
		for i, cell := range l.Cells {
			// These may be broken on purpose, or in another language.
			if cell.Type == notebook.Code && !cell.HasTag("raises-exception") && !strings.HasPrefix(cell.Source, "%%") {
				checkFormat(t, l.ids[i], cell.Source)
			}
		}
		for i, e := range l.exercises(t) {
			checkFormat(t, fmt.Sprint("solution-", i+1), e.solution)
		}
	})
}

// checkFormat gives gofmt the shortest runs of paragraphs that parse, since it
// cannot take declarations and statements together, as a cell can.
func checkFormat(t *testing.T, id, source string) {
	t.Helper()
	var piece string
	var err error
	for paragraph := range strings.SplitSeq(notGo.ReplaceAllString(source, ""), "\n\n") {
		piece = strings.TrimSpace(piece + "\n\n" + paragraph)
		var formatted []byte
		if formatted, err = format.Source([]byte(piece)); err != nil {
			continue
		}
		if strings.TrimSpace(string(formatted)) != piece {
			t.Errorf("cell %s is not as gofmt has it:\n%s", id, formatted)
		}
		piece = ""
	}
	if err != nil {
		t.Errorf("cell %s: %v (is there a blank line between declarations and statements?)", id, err)
	}
}

// TestRun runs each lesson as saved, and then each solution and its check.
func TestRun(t *testing.T) {
	t.Parallel()
	eachLesson(t, func(t *testing.T, l lesson) {
		exercises := l.exercises(t)
		var solved []*notebook.Cell
		for _, e := range exercises {
			l.AddCode(e.solution)
			solved = append(solved, l.AddCode(e.check.Source))
		}
		if *otherSeed != 0 {
			for _, cell := range l.Cells {
				cell.Source = seedLine.ReplaceAllString(cell.Source, fmt.Sprint("seed := ", *otherSeed))
			}
		}
		if err := (publish.Runner{Sources: os.DirFS("..")}).Execute(t.Context(), l.Notebook, copyOfCourse(t)); err != nil {
			t.Fatal(err)
		}

		if err := notebook.Stale(readLesson(t, l.name).Notebook, l.Notebook); err != nil && *otherSeed == 0 {
			t.Errorf("%v\nIf the change is meant: go run . run notebooks/%s", err, l.name)
		}
		for i, cell := range l.Cells {
			checkOutputs(t, i+1, cell)
		}
		for i, e := range exercises {
			if text := e.check.Text(); !strings.HasPrefix(text, "Not yet") {
				t.Errorf(`exercise %d, undone, gets %q, want "Not yet"`, i+1, text)
			}
			if text := solved[i].Text(); !strings.HasPrefix(text, "Right") {
				t.Errorf(`exercise %d, solved, gets %q, want "Right"`, i+1, text)
			}
		}
	})
}

// checkOutputs looks for the faults that do not stop a cell.
func checkOutputs(t *testing.T, number int, cell *notebook.Cell) {
	t.Helper()
	failed := false
	for _, o := range cell.Outputs {
		text := o.Plain()
		_, isFigure := o.Form("image/svg+xml")
		switch {
		case o.ErrorName != "":
			failed = true
		case o.Name == "stderr" && !cell.HasTag("stderr"):
			t.Errorf(`cell %d has no tag "stderr", but wrote there: %s`, number, text)
		case o.Data != nil && strings.Contains("\n"+text, "\nbvt: "):
			t.Errorf("cell %d could not draw its figure: %s", number, text)
		case isFigure && strings.HasPrefix(text, "Figure"):
			t.Errorf("cell %d has a figure with no alt text of its own: %s", number, text)
		case strings.Contains(text, "%!"):
			t.Errorf("cell %d has a mistake in a format: %s", number, text)
		}
	}
	if cell.HasTag("raises-exception") && !failed {
		t.Errorf("cell %d is meant to fail, and did not", number)
	}
}

// TestPublish covers what only the site has: every frame of each slider, links
// between lessons, and typeset formulas.
func TestPublish(t *testing.T) {
	t.Parallel()
	site := t.TempDir()
	var log strings.Builder
	runner := publish.Runner{Sources: os.DirFS(".."), Jobs: 2, Log: &log}
	if err := runner.Publish(t.Context(), publish.Site{Paths: []string{copyOfCourse(t)}, Out: site}); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(log.String(), "warning") {
		t.Error(log.String())
	}
	for _, name := range bvt.Must(fs.Glob(notebooks.FS, "*.ipynb")) {
		page := bvt.Must(os.ReadFile(filepath.Join(site, strings.TrimSuffix(name, ".ipynb")+".html")))
		for _, fault := range undrawn.FindAll(page, -1) {
			t.Errorf("%s could not draw a figure: %s", name, fault)
		}
	}
}
