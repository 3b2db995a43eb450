package notebooks_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"github.com/bvtlab/bvtlab/notebooks"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

var seeds = flag.Int("seeds", 5, "how many seeds each lesson's conclusions must hold on")

// A lesson is a saved notebook, with the id of each cell.
type lesson struct {
	*notebook.Notebook
	name string
	size int
	ids  []string
}

// readLesson reads the lesson whose file name starts with prefix.
func readLesson(t *testing.T, prefix string) lesson {
	t.Helper()
	names := bvt.Must(fs.Glob(notebooks.FS, prefix+"*"))
	if len(names) != 1 {
		t.Fatalf("%d lessons start with %q, want one", len(names), prefix)
	}
	data := bvt.Must(notebooks.FS.ReadFile(names[0]))
	l := lesson{Notebook: bvt.Must(notebook.Parse(data)), name: names[0], size: len(data)}
	var file struct{ Cells []struct{ ID string } }
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	for _, cell := range file.Cells {
		l.ids = append(l.ids, cell.ID)
	}
	return l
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

// An exercise is the cells with the ids exercise-N, check-N and solution-N. The
// block of Go in the last takes the place of the first.
type exercise struct {
	check    *notebook.Cell
	solution string
}

func (l lesson) exercises(t *testing.T) []exercise {
	t.Helper()
	var all []exercise
	for n := 1; slices.Contains(l.ids, fmt.Sprint("exercise-", n)); n++ {
		check, solution := slices.Index(l.ids, fmt.Sprint("check-", n)), slices.Index(l.ids, fmt.Sprint("solution-", n))
		if check < 0 || solution < 0 {
			t.Fatalf("exercise %d lacks a check or a solution", n)
		}
		text := l.Cells[solution].Source
		code := goBlock.FindStringSubmatch(text)
		if code == nil || !strings.HasPrefix(text, "<details>") {
			t.Fatalf("solution %d is not a hidden block of Go", n)
		}
		all = append(all, exercise{l.Cells[check], code[1]})
	}
	return all
}

// lessonSays ties a test of a lesson's conclusions to the settings that it
// repeats: it fails if the lesson's code no longer has them.
func lessonSays(t *testing.T, prefix string, settings ...string) {
	t.Helper()
	oneLine := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	code := oneLine(readLesson(t, prefix).source(notebook.Code))
	for _, setting := range settings {
		if !strings.Contains(code, oneLine(setting)) {
			t.Errorf("lesson %s no longer has %q: bring this test up to date", prefix, setting)
		}
	}
}

// onSeeds runs test under the lessons' own seed, 1, and the next few.
func onSeeds(t *testing.T, test func(t *testing.T, seed int)) {
	for seed := 1; seed <= *seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, seed) })
	}
}

// below checks that each value is less than the next.
func below(t *testing.T, what string, values ...float64) {
	t.Helper()
	for i := 1; i < len(values); i++ {
		if !(values[i-1] < values[i]) {
			t.Errorf("%s: want rising values, got %.4g", what, values)
			return
		}
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.5g, want %.5g ± %.2g", what, got, want, tolerance)
	}
}

func sinPi(x float64) float64 { return math.Sin(math.Pi * x) }

// exactSweep decomposes degrees 0 to last in closed form, which has no seed.
func exactSweep(t *testing.T, last int, world bvt.World) *bvt.Sweep {
	return bvt.Must(bvt.DecomposeSweep(t.Context(), bvt.Degrees(0, last), world, bvt.Exact()))
}

func fitDegree(t *testing.T, degree int, data bvt.Dataset) *bvt.Fitted {
	return bvt.Must(bvt.Fit(t.Context(), bvt.Polynomial{Degree: degree}, data))
}
