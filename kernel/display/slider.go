package display

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

const (
	maxSliderValues = 10_000
	// maxFrames bounds the frames of one slider on a published page.
	maxFrames = 100
)

// Slider shows a slider over values, set to start, and under it whatever draw
// prints and displays for the chosen value. A number need not be among the
// values to be the start: the nearest is taken.
//
// In JupyterLab, moving the slider calls draw again. For a published page draw
// is called for every value in advance, so it should change nothing that later
// cells use. Elsewhere, and inside another slider, only start is drawn.
//
// Slider panics if there are no values, or start is not one of them.
func Slider[T any](label string, values []T, start T, draw func(T)) {
	if len(values) == 0 || len(values) > maxSliderValues {
		panic(fmt.Errorf("display.Slider: %q has %d values, and needs 1 to %d", label, len(values), maxSliderValues))
	}
	values = slices.Clone(values)
	boxed := make([]reflect.Value, len(values))
	for i, v := range values {
		boxed[i] = reflect.ValueOf(v)
	}
	s := &slider{
		id:    newID(),
		label: label,
		names: names(boxed),
		start: position(boxed, reflect.ValueOf(start)),
		draw:  func(i int) { draw(values[i]) },
	}
	if s.start < 0 {
		panic(fmt.Errorf("display.Slider: the start of %q, %s, is not one of its values", label, plain(reflect.ValueOf(start), maxCellBytes)))
	}
	mode := os.Getenv(output.SlidersVariable)
	if relay.Send == nil || insideFrame() {
		mode = ""
	}
	switch mode {
	case output.SlidersLive:
		s.goLive()
	case output.SlidersInAdvance:
		s.drawAll()
	default:
		Show(s.caption(s.start))
		s.draw(s.start)
	}
}

type slider struct {
	id, label string
	names     []string
	start     int
	draw      func(position int)
}

func (s *slider) caption(position int) string { return s.label + " = " + s.names[position] }

// drawAll draws the start first, so that it looks the same in every mode.
func (s *slider) drawAll() {
	var positions []int
	count := min(len(s.names), maxFrames)
	for i := range count {
		positions = append(positions, i*(len(s.names)-1)/max(count-1, 1))
	}
	first, found := slices.BinarySearch(positions, s.start)
	if !found {
		positions = slices.Insert(positions, first, s.start)
	}
	Show(s.caption(s.start))
	s.frame(s.start, first, len(positions), s.draw)
	for index, position := range positions {
		if index != first {
			s.frame(position, index, len(positions), s.draw)
		}
	}
}

// frame draws the value at position, as frame index of count.
func (s *slider) frame(position, index, count int, draw func(position int)) {
	send(output.FrameBegin, output.FrameHeader{Slider: s.id, Label: s.label, Value: s.names[position], Index: index, Count: count})
	var footer output.FrameFooter
	defer send(output.FrameEnd, &footer)
	draw(position)
	footer.Returned = true
}

// insideFrame looks at the stack, since a flag would stay set for good if an
// interrupt abandoned a blocked frame.
func insideFrame() bool {
	name := runtime.FuncForPC(reflect.ValueOf((*slider).frame).Pointer()).Name()
	callers := make([]uintptr, 200)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if frame.Function == name || !more {
			return frame.Function == name
		}
	}
}

// position finds start among values, or returns -1.
func position(values []reflect.Value, start reflect.Value) int {
	best, distance := -1, math.Inf(1)
	for i, v := range values {
		if !v.IsValid() || !start.IsValid() {
			if v.IsValid() == start.IsValid() {
				return i
			}
			continue
		}
		if reflect.DeepEqual(v.Interface(), start.Interface()) ||
			v.Kind() == reflect.Func && v.Type() == start.Type() && v.Pointer() == start.Pointer() {
			return i
		}
		if d := math.Abs(number(v) - number(start)); d < distance {
			best, distance = i, d
		}
	}
	return best
}

// number returns NaN for a value that is not one.
func number(v reflect.Value) float64 {
	if !v.CanInt() && !v.CanUint() && !v.CanFloat() {
		return math.NaN()
	}
	return v.Convert(reflect.TypeFor[float64]()).Float()
}

// names labels values, giving floats as few digits as tell them apart.
func names(values []reflect.Value) []string {
	texts := make([]string, len(values))
	for digits := 3; digits <= 17; digits++ {
		for i, v := range values {
			texts[i] = name(v, digits)
		}
		if len(slices.Compact(slices.Sorted(slices.Values(texts)))) == len(texts) {
			return texts
		}
	}
	// A widget finds the position by its label, so equal ones will not do.
	for i, v := range values {
		texts[i] = fmt.Sprintf("%s (%d)", name(v, 3), i+1)
	}
	return texts
}

func name(v reflect.Value, digits int) string {
	switch {
	case !v.IsValid() || formatsItself(v.Type()):
	case v.CanFloat() && v.Float() != math.Trunc(v.Float()):
		return fmt.Sprint(rounded(v.Float(), digits))
	case v.Kind() == reflect.Struct:
		return v.Type().Name() + plain(v, maxCellBytes)
	}
	return plain(v, maxCellBytes)
}

func rounded(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it parses what it formats
	return x
}

// Steps lists the values from first to last, step apart, for a [Slider]. Last
// is included if a step lands on it. Steps panics if they never get there.
func Steps[T ~int | ~int64 | ~float64](first, last, step T) []T {
	// The slack is for steps such as 0.1, which floats hold only roughly.
	steps := math.Floor((float64(last)-float64(first))/float64(step) + 1e-9)
	if !(steps >= 0 && steps < maxSliderValues) {
		panic(fmt.Errorf("display.Steps: steps of %v do not lead from %v to %v within %d values", step, first, last, maxSliderValues))
	}
	values := make([]T, int(steps)+1)
	for i := range values {
		v := first + T(i)*step
		if isFloat := T(1)/2 != 0; isFloat && i > 0 {
			// Rounding relative to the step makes 0.1+0.2 be 0.3, and -0.3+0.3 be 0.
			if v = T(rounded(float64(v), 14)); math.Abs(float64(v/step)) < 1e-9 {
				v = 0
			}
		}
		values[i] = v
	}
	return values
}

// LogSteps lists count values from first to last, each the same multiple of the
// one before, for a [Slider]. It panics unless both ends are positive and count
// is at least 2.
func LogSteps(first, last float64, count int) []float64 {
	low, high := math.Log(first), math.Log(last)
	if span := high - low; math.IsNaN(span) || math.IsInf(span, 0) || count < 2 || count > maxSliderValues {
		panic(fmt.Errorf("display.LogSteps: needs positive ends and 2 to %d values, not %v, %v and %d", maxSliderValues, first, last, count))
	}
	values := make([]float64, count)
	for i := range values {
		values[i] = rounded(math.Exp(low+(high-low)*float64(i)/float64(count-1)), 12)
	}
	values[0], values[count-1] = first, last
	return values
}
