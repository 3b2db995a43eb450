package display

import (
	"fmt"
	"math"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// maxControlValues bounds the values of a slider or a choice.
const maxControlValues = 10_000

// position finds start among values, or else the nearest number, or returns -1.
func position[T any](values []T, start T) int {
	if i := slices.IndexFunc(values, func(v T) bool { return reflect.DeepEqual(v, start) }); i >= 0 {
		return i
	}
	nearest, distance := -1, math.Inf(1)
	for i, v := range values {
		if d := math.Abs(number(v) - number(start)); d < distance {
			nearest, distance = i, d
		}
	}
	if nearest >= 0 {
		return nearest
	}
	// A value that holds a function or a NaN does not equal itself, but prints alike.
	printed := fmt.Sprintf("%#v", start)
	return slices.IndexFunc(values, func(v T) bool { return fmt.Sprintf("%#v", v) == printed })
}

// number returns NaN for a value that is not one.
func number(value any) float64 {
	v := reflect.ValueOf(value)
	if !v.CanInt() && !v.CanUint() && !v.CanFloat() {
		return math.NaN()
	}
	return v.Convert(reflect.TypeFor[float64]()).Float()
}

// names labels values, giving floats as few digits as tell them apart.
func names[T any](values []T) []string {
	texts := make([]string, len(values))
	for digits := 3; digits <= 17; digits++ {
		for i, v := range values {
			texts[i] = name(v, digits)
		}
		if len(slices.Compact(slices.Sorted(slices.Values(texts)))) == len(texts) {
			return texts
		}
	}
	// A front end finds the position by its label, so equal ones will not do.
	for i, v := range values {
		texts[i] = fmt.Sprintf("%s (%d)", name(v, 3), i+1)
	}
	return texts
}

func name(value any, digits int) string {
	v := reflect.ValueOf(value)
	switch {
	case !v.IsValid() || formatsItself(v.Type()):
	case v.CanFloat() && v.Float() != math.Trunc(v.Float()):
		return fmt.Sprint(rounded(v.Float(), digits))
	case v.Kind() == reflect.Func && !v.IsNil():
		return strings.TrimPrefix(path.Base(runtime.FuncForPC(v.Pointer()).Name()), "main.")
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
	if !(steps >= 0 && steps < maxControlValues) {
		panic(fmt.Errorf("display.Steps: steps of %v do not lead from %v to %v within %d values",
			step, first, last, maxControlValues))
	}
	values := make([]T, int(steps)+1)
	for i := range values {
		v := first + T(i)*step
		if isFloat := T(1)/2 != 0; isFloat && i > 0 {
			// Rounding relative to the step makes 0.1+0.2 be 0.3, and -0.3+0.3 be 0.
			v = T(rounded(float64(v), 14))
			if math.Abs(float64(v/step)) < 1e-9 {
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
	if span := high - low; math.IsNaN(span) || math.IsInf(span, 0) || count < 2 || count > maxControlValues {
		panic(fmt.Errorf("display.LogSteps: needs positive ends and 2 to %d values, not %v, %v and %d",
			maxControlValues, first, last, count))
	}
	values := make([]float64, count)
	for i := range values {
		values[i] = rounded(math.Exp(low+(high-low)*float64(i)/float64(count-1)), 12)
	}
	values[0], values[count-1] = first, last
	return values
}
