package spline

import (
	"context"
	"math"
	"slices"
)

// A Curve is a natural spline, as its value and slope at each knot.
type Curve struct {
	low, span float64 // map the feature to [0, 1]
	knots     Knots   // mapped
	states    []vector
}

// At returns the curve's value at x.
func (c *Curve) At(x float64) float64 {
	x = (x - c.low) / c.span
	next, _ := slices.BinarySearch(c.knots, x)
	if next == 0 || next == len(c.knots) {
		end := max(next-1, 0)
		return c.states[end].value + c.states[end].slope*(x-c.knots[end])
	}
	a, b, gap := c.states[next-1], c.states[next], c.knots[next]-c.knots[next-1]
	t, rise := (x-c.knots[next-1])/gap, b.value-a.value
	return a.value + t*rise + t*(1-t)*((1-t)*(a.slope*gap-rise)-t*(b.slope*gap-rise))
}

// A smoother fits the curve f of one feature that minimises RSS + λ·∫f″², in linear time.
//
// That curve is the mean, given the rows, of one whose slope takes a random walk (Wahba
// 1978). So what the rows on each side of a knot say of its value and slope can be carried
// along, as in a Kalman filter. Unlike the usual banded equations, this never divides by
// the gap between two knots, and stays accurate when they are many or close.
type smoother struct {
	Curve
	lambda  float64
	knotOf  []int32   // by row
	counts  []float64 // by knot: its rows
	sums    []float64 // by knot: their targets
	earlier []evidence
}

// newSmoother returns nil for a feature of fewer than three values, whose curve is a line.
func newSmoother(column []float64) *smoother {
	values := Quantiles(slices.Clone(column), len(column))
	m := len(values)
	if m < 3 {
		return nil
	}
	s := &smoother{Curve: Curve{values[0], values[m-1] - values[0], make(Knots, m), make([]vector, m)}}
	s.counts, s.sums, s.earlier = make([]float64, m), make([]float64, m), make([]evidence, m)
	for k, v := range values {
		s.knots[k] = (v - s.low) / s.span
	}
	for _, v := range column {
		k, _ := slices.BinarySearch(values, v)
		s.knotOf = append(s.knotOf, int32(k))
		s.counts[k]++
	}
	return s
}

// Beyond these, λ makes no difference that float64 can show.
const leastLambda, greatestLambda = 1e-40, 1e24

// setFreedom finds the λ that gives so many degrees of freedom, or comes nearest. Those beyond
// a line's fall about as the fourth root of λ, so it takes secant steps in the logarithms of
// both, and halves the range where a step would leave it.
func (s *smoother) setFreedom(ctx context.Context, want float64) {
	low, high := math.Log(leastLambda), math.Log(greatestLambda)
	at, slope, step, lastMiss := 0.0, -0.25, 0.0, 0.0
	for high-low > 1e-10 && ctx.Err() == nil {
		s.lambda = math.Exp(at)
		miss := math.Log((s.solve() - 2) / (want - 2))
		switch {
		case math.Abs(miss) < 1e-11:
			return
		case miss > 0:
			low = at
		default:
			high = at
		}
		if step != 0 {
			slope = (miss - lastMiss) / step
		}
		next := at - miss/slope
		if !(next > low && next < high) {
			next = (low + high) / 2
		}
		at, step, lastMiss = next, next-at, miss
	}
}

// fit sets the curve to that of the targets, and returns its degrees of freedom.
func (s *smoother) fit(y []float64) float64 {
	clear(s.sums)
	for i, k := range s.knotOf {
		s.sums[k] += y[i]
	}
	return s.solve()
}

func (s *smoother) solve() (freedom float64) {
	var e evidence
	for k := range s.knots {
		if k > 0 {
			e = e.moved(s.knots[k]-s.knots[k-1], s.lambda)
		}
		e = e.seeing(s.counts[k], s.sums[k])
		s.earlier[k] = e
	}
	e = evidence{}
	for k, knot := range slices.Backward(s.knots) {
		all := s.earlier[k].and(e)
		mean := all.precision.adjugateTimes(all.pull)
		s.states[k] = vector{mean.value / all.determinant, mean.slope / all.determinant}
		freedom += s.counts[k] * all.precision.slope / all.determinant
		if k > 0 {
			e = e.seeing(s.counts[k], s.sums[k]).moved(s.knots[k-1]-knot, s.lambda)
		}
	}
	return freedom
}
