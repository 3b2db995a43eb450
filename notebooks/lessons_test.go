package notebooks_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/publish"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

var seeds = flag.Int("seeds", defaultSeeds(), "run each lesson under the seeds from 1 to this")

func defaultSeeds() int {
	if os.Getenv("BVTLAB_LONG_TESTS") != "" {
		return 5
	}
	return 1
}

// claimsCell runs a lesson's claims, and prints each that does not hold.
const claimsCell = `func() {
	rising := func(what string, values ...float64) {
		for i := 1; i < len(values); i++ {
			if !(values[i-1] < values[i]) {
				fmt.Printf("%s: want rising values, got %.4g\n", what, values)
				return
			}
		}
	}
	near := func(what string, got, want, tolerance float64) {
		if !(math.Abs(got-want) <= tolerance) {
			fmt.Printf("%s = %.5g, want %.5g ± %.2g\n", what, got, want, tolerance)
		}
	}
	column := func(rows any, j int) (values []float64) {
		for _, row := range reflect.ValueOf(rows).Seq2() {
			values = append(values, bvt.Must(strconv.ParseFloat(fmt.Sprint(row.Index(j)), 64)))
		}
		return values
	}
	_, _, _ = rising, near, column
CLAIMS
}()`

// An attempt is an answer to an exercise, and the run of its check.
type attempt struct {
	answer, check *notebook.Cell
	want          string
}

// everyFrame has panels draw all their frames, as for a published page.
var everyFrame = fmt.Sprintf("os.Setenv(%q, %q)\n", output.SlidersVariable, output.SlidersInAdvance)

// TestLessons runs each lesson once for each seed, with every frame of its panels,
// and in the same kernel its claims and then every answer to its exercises.
func TestLessons(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a compiler")
	}
	t.Parallel()
	eachLesson(t, func(t *testing.T, saved lesson) {
		for seed := 1; seed <= *seeds; seed++ {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { runLesson(t, saved, seed) })
		}
	})
}

func runLesson(t *testing.T, saved lesson, seed int) {
	l := lesson{saved.Clone(), saved.name}
	exercises := l.exercises(t)
	inOrder := slices.Clone(l.Cells)
	l.Cells = l.Cells[:l.index("exercise-1")]
	for _, cell := range l.Cells {
		cell.Source = seedLine.ReplaceAllString(cell.Source, fmt.Sprint("seed := ", seed))
	}
	first := l.Cells[slices.IndexFunc(l.Cells, func(cell *notebook.Cell) bool { return cell.Type == notebook.Code })]
	first.Source = everyFrame + first.Source
	claims := l.AddCode(strings.Replace(claimsCell, "CLAIMS", l.section(t, "claims"), 1))
	attempts := addAttempts(t, l, exercises)

	if err := (publish.Runner{Sources: os.DirFS("..")}).Execute(t.Context(), l.Notebook, copyOfCourse(t)); err != nil {
		t.Fatal(err)
	}

	l.Cells = inOrder
	for _, cell := range l.Cells {
		checkOutputs(t, cell, withFrames(cell.Outputs, math.MaxInt))
		cell.Outputs = withFrames(cell.Outputs, 1)
	}
	if err := notebook.Stale(saved.Notebook, l.Notebook); err != nil && seed == 1 {
		t.Errorf("%v\nIf the change is meant: go run . run notebooks/%s", err, l.name)
	}
	if failures := claims.Text(); failures != "" {
		t.Errorf("the run does not bear out the text:\n%s", failures)
	}
	for _, a := range attempts {
		if verdict := a.check.Text(); !strings.HasPrefix(verdict, a.want) || strings.Contains(verdict, "%!") {
			t.Errorf("%s\ngets %q, want %q", a.answer.Source, verdict, a.want)
		}
	}
}

// addAttempts adds the solutions first, so that each runs as for a learner who
// has typed it over the starter, and has never run the check.
func addAttempts(t *testing.T, l lesson, exercises []exercise) (attempts []attempt) {
	add := func(e exercise, want string, answers ...string) {
		for _, answer := range answers {
			attempts = append(attempts, attempt{l.AddCode(strings.TrimSpace(answer)), l.AddCode(e.check.Source), want})
		}
	}
	for _, e := range exercises {
		add(e, "Right", e.solution)
	}
	for _, e := range exercises {
		l.Cells = append(l.Cells, e.starter, e.check)
		attempts = append(attempts, attempt{e.starter, e.check, "Not yet"})
		add(e, "Right", strings.Split(l.section(t, fmt.Sprint(e.number, " right")), "// or\n")...)
		add(e, "Not yet", strings.Split(l.section(t, fmt.Sprint(e.number, " wrong")), "// or\n")...)
	}
	return attempts
}

// withFrames puts the outputs of a panel's first frames, up to a limit, in its place.
func withFrames(outputs []output.Output, limit int) (flat []output.Output) {
	for _, o := range outputs {
		if o.Frames == nil {
			flat = append(flat, o)
			continue
		}
		for _, frame := range (*o.Frames)[:min(limit, len(*o.Frames))] {
			flat = append(flat, frame.Outputs...)
		}
	}
	return flat
}

// checkOutputs looks for the faults that do not stop a cell.
func checkOutputs(t *testing.T, cell *notebook.Cell, outputs []output.Output) {
	t.Helper()
	id, failed := cell.ID(), false
	for _, o := range outputs {
		text := o.Plain()
		_, isFigure := o.Form("image/svg+xml")
		switch {
		case o.ErrorName != "":
			failed = true
		case o.Name == "stderr" && !cell.HasTag("stderr"):
			t.Errorf(`cell %s has no tag "stderr", but wrote there: %s`, id, text)
		case o.Data != nil && o.Data["text/html"] == nil && strings.Contains("\n"+text, "\nbvt: "):
			t.Errorf("cell %s could not draw its figure: %s", id, text)
		case isFigure && strings.HasPrefix(text, "Figure"):
			t.Errorf("cell %s has a figure with no alt text of its own: %s", id, text)
		case strings.Contains(text, "%!"):
			t.Errorf("cell %s has a mistake in a format: %s", id, text)
		}
	}
	if cell.HasTag("raises-exception") && !failed {
		t.Errorf("cell %s is meant to fail, and did not", id)
	}
}

// TestPublish covers what only the site has: links between lessons, and typeset formulas.
func TestPublish(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	site := publish.Site{Paths: []string{copyOfCourse(t)}, Out: t.TempDir(), NoExecute: true}
	if err := (publish.Runner{Log: &log}).Publish(t.Context(), site); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(log.String(), "warning") {
		t.Error(log.String())
	}
}
