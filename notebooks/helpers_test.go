package notebooks_test

import (
	"encoding/json"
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

// A lesson is a saved notebook, with the id of each cell.
type lesson struct {
	*notebook.Notebook
	name string
	file []byte
	ids  []string
}

func eachLesson(t *testing.T, test func(t *testing.T, l lesson)) {
	for _, name := range must(fs.Glob(notebooks.FS, "*.ipynb")) {
		t.Run(strings.TrimSuffix(name, ".ipynb"), func(t *testing.T) {
			t.Parallel()
			test(t, parseLesson(t, name, must(notebooks.FS.ReadFile(name))))
		})
	}
}

func parseLesson(t *testing.T, name string, file []byte) lesson {
	t.Helper()
	l := lesson{Notebook: must(notebook.Parse(file)), name: name, file: file}
	var stored struct{ Cells []struct{ ID string } }
	if err := json.Unmarshal(file, &stored); err != nil {
		t.Fatal(err)
	}
	for _, cell := range stored.Cells {
		l.ids = append(l.ids, cell.ID)
	}
	return l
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
	for n := 1; slices.Contains(l.ids, fmt.Sprint("exercise-", n)); n++ {
		cell := func(role string) *notebook.Cell {
			i := slices.Index(l.ids, fmt.Sprint(role, "-", n))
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
