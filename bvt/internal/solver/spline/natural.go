// Package spline holds natural cubic splines: a basis for least squares on a few knots,
// and the smoothing spline, which has a knot at every value and a penalty on bending.
package spline

import (
	"math"
	"slices"
)

// Knots are rising values. A natural spline is cubic between them, straight beyond
// them, and has two continuous derivatives.
type Knots []float64

// Quantiles returns at most count knots, from the least of the values to the greatest,
// with equally many different values between each two. It reorders the values.
func Quantiles(values []float64, count int) Knots {
	slices.Sort(values)
	values = slices.Compact(values)
	if len(values) <= count {
		return values
	}
	knots := make(Knots, count)
	for k := range knots {
		place, part := math.Modf(float64(k*(len(values)-1)) / float64(count-1))
		knots[k] = values[int(place)]
		if part > 0 {
			knots[k] += part * (values[int(place)+1] - knots[k])
		}
	}
	return slices.Compact(knots)
}

// Inner returns all knots but the two ends.
func (k Knots) Inner() []float64 { return k[1:max(len(k)-1, 1)] }

// AppendTerms appends x and then a bend for each inner knot. With a constant, these span
// the natural splines. A bend is 0 up to the knot before its own, and has a slope of 1
// from the knot after, so its weight is the change of slope around its knot.
func (k Knots) AppendTerms(terms []float64, x float64) []float64 {
	terms = append(terms, x)
	for i, at := range k.Inner() {
		before, after := k[i], k[i+2]
		cubic := func(d, gap float64) float64 { return d * (d / gap) * (d / (after - before)) / 3 }
		if x <= at {
			terms = append(terms, cubic(max(x-before, 0), at-before))
			continue
		}
		straight := ((x - before) + (x - at) + (x - after)) / 3
		terms = append(terms, straight+cubic(max(after-x, 0), after-at))
	}
	return terms
}
