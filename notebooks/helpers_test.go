package notebooks_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/bvtlab/bvtlab/notebooks"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

var (
	seedLine = regexp.MustCompile(`(?m)^seed := \d+`)
	goBlock  = regexp.MustCompile("(?s)```go\n(.*?)\n```")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A lesson is a saved notebook.
type lesson struct {
	*notebook.Notebook
	name string
}

func eachLesson(t *testing.T, test func(t *testing.T, l lesson)) {
	for _, name := range must(fs.Glob(notebooks.FS, "*.ipynb")) {
		t.Run(strings.TrimSuffix(name, ".ipynb"), func(t *testing.T) {
			t.Parallel()
			test(t, lesson{must(notebook.Parse(must(notebooks.FS.ReadFile(name)))), name})
		})
	}
}

// index returns the position of the cell with an id, or -1.
func (l lesson) index(id string) int {
	return slices.IndexFunc(l.Cells, func(cell *notebook.Cell) bool { return cell.ID() == id })
}

// copyOfCourse keeps what lessons write out of the checkout.
func copyOfCourse(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, notebooks.FS); err != nil {
		t.Fatal(err)
	}
	return dir
}

// source joins all the cells of one type.
func (l lesson) source(cellType string) string {
	var text strings.Builder
	for _, cell := range l.Cells {
		if cell.Type == cellType {
			text.WriteString(cell.Source + "\n")
		}
	}
	return text.String()
}

// section returns a part of the lesson's file in testdata.
func (l lesson) section(t *testing.T, name string) string {
	t.Helper()
	path := "testdata/" + l.name[:2] + ".txtar"
	for _, file := range must(txtar.ParseFile(path)).Files {
		if file.Name == name {
			return string(file.Data)
		}
	}
	t.Fatalf("%s has no section %q", path, name)
	return ""
}

// An exercise is the cells with the ids exercise-N, check-N and solution-N. The
// block of Go in the last takes the place of the first.
type exercise struct {
	number         int
	starter, check *notebook.Cell
	solution       string
}

func (l lesson) exercises(t *testing.T) []exercise {
	t.Helper()
	var all []exercise
	for n := 1; l.index(fmt.Sprint("exercise-", n)) >= 0; n++ {
		cell := func(role string) *notebook.Cell {
			i := l.index(fmt.Sprint(role, "-", n))
			if i < 0 {
				t.Fatalf("exercise %d lacks a %s", n, role)
			}
			return l.Cells[i]
		}
		text := cell("solution").Source
		code := goBlock.FindStringSubmatch(text)
		if code == nil || !strings.HasPrefix(text, "<details>") {
			t.Fatalf("solution %d is not a hidden block of Go", n)
		}
		all = append(all, exercise{n, cell("exercise"), cell("check"), code[1]})
	}
	return all
}
