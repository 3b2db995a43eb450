// Package check tells a learner whether an exercise is solved. It imports itself
// in cells.
//
//	check.Exercise(func(t *check.T) {
//		t.Near(guess, 3.5, 0.01, "weight each face by its chance.")
//		t.Right("no face shows it.")
//	})
//
// The verdict is "Right", or "Not yet" with the hint of the first requirement
// that is missed. A miss does not fail the cell, so that a notebook runs to its
// end with its exercises undone. Under nbgrader it does, and costs the points.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"sync/atomic"

	"github.com/bvtlab/bvtlab/kernel/display"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// A T judges one answer. A method that finds fault does not return.
//
// Hints are formats for [fmt.Sprintf], and read on from "Not yet: ".
type T struct {
	praise string
	miss   atomic.Pointer[verdict] // a learner's fit may be judged on another goroutine
}

// Exercise runs judge and shows its verdict. The names that judge declares stay
// inside it, so they can neither change an answer nor be needed by one.
//
// If the answer panics or exits, the verdict is "Not yet" and the cell fails as usual,
// with the lines that led there.
func Exercise(judge func(t *T)) {
	var t T
	result := verdict{detail: "the check could not finish."}
	defer func() {
		if miss := t.miss.Load(); miss != nil {
			_ = recover() // only here, since the answer's own panic should show its lines
			result = *miss
		}
		if !result.right && os.Getenv("NBGRADER_EXECUTION") != "" {
			panic(cmp.Or[any](recover(), errors.New(result.String())))
		}
		display.Show(result)
	}()
	// A cell that exits with the status 0 has succeeded, and would earn the points.
	refuseExit := func(cause string) { panic(cause) }
	previous := hooks.BeforeExit.Swap(&refuseExit)
	defer hooks.BeforeExit.Store(previous)
	judge(&t)
	result = verdict{right: true, detail: t.praise}
}

// That requires ok. Say what must hold, not what must not: every comparison with
// NaN is false, and so a NaN is missed.
func (t *T) That(ok bool, hint string, args ...any) {
	if !ok {
		miss := verdict{detail: fmt.Sprintf(hint, args...)}
		t.miss.CompareAndSwap(nil, &miss)
		panic(miss)
	}
}

// Near requires a number, of any type, within tolerance of want.
func (t *T) Near(answer any, want, tolerance float64, hint string, args ...any) {
	t.That(math.Abs(t.Number(answer)-want) <= tolerance, hint, args...)
}

// Number requires a finite number, of any type, and returns it. So 3 is as good
// an answer as 3.0.
func (t *T) Number(answer any) float64 {
	v := reflect.ValueOf(answer)
	t.That(v.CanInt() || v.CanUint() || v.CanFloat(), "the answer should be a number, and it has the type %T.", answer)
	x := v.Convert(reflect.TypeFor[float64]()).Float()
	t.That(!math.IsNaN(x) && !math.IsInf(x, 0), "the answer is %v. Is something divided by zero?", x)
	return x
}

// Whole requires a whole number from low to high, of any type, and returns it.
// So 1e3 is as good an answer as 1000, and a huge one never reaches a simulation.
func (t *T) Whole(answer any, low, high int) int {
	x := t.Number(answer)
	t.That(x == math.Trunc(x) && x >= float64(low) && x <= float64(high),
		"choose a whole number from %d to %d.", low, high)
	return int(x)
}

// Right sets what follows "Right: ", if no requirement is missed.
func (t *T) Right(format string, args ...any) { t.praise = fmt.Sprintf(format, args...) }
