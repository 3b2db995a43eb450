package spline

import "math"

// A vector has a part for a curve's value at some place, and one for its slope.
type vector struct{ value, slope float64 }

// A symmetric is the matrix [value cross; cross slope].
type symmetric struct{ value, cross, slope float64 }

// adjugateTimes returns m⁻¹v times the determinant of m, which exists even if that is 0.
func (m symmetric) adjugateTimes(v vector) vector {
	return vector{m.slope*v.value - m.cross*v.slope, m.value*v.slope - m.cross*v.value}
}

// Evidence is what some rows say of a curve at one place: a normal distribution, whose mean
// is precision⁻¹·pull. The zero value says nothing.
type evidence struct {
	precision symmetric
	pull      vector
	// determinant is that of precision. It is carried along, since working it out would
	// subtract nearly equal numbers.
	determinant float64
}

// seeing adds so many rows at the place, whose targets have the given sum.
func (e evidence) seeing(count, sum float64) evidence {
	e.determinant += count * e.precision.slope
	e.precision.value += count
	e.pull.value += sum
	return e
}

// and joins the evidence of other rows, of the same place.
func (e evidence) and(other evidence) evidence {
	a, b := e.precision, other.precision
	return evidence{
		symmetric{a.value + b.value, a.cross + b.cross, a.slope + b.slope},
		vector{e.pull.value + other.pull.value, e.pull.slope + other.pull.slope},
		e.determinant + other.determinant + a.value*b.slope + a.slope*b.value - 2*a.cross*b.cross,
	}
}

// moved returns the evidence for the place a step away. A line would carry the precision J
// there, and bending adds the covariance Q, so the new precision is (J⁻¹ + Q)⁻¹. That is
// written with adjugates, as J need have no inverse.
func (e evidence) moved(step, lambda float64) evidence {
	j, d := e.precision, e.determinant
	mean := j.adjugateTimes(e.pull)
	mean.value += step * mean.slope
	j = symmetric{j.value, j.cross - step*j.value, j.slope - 2*step*j.cross + step*step*j.value}
	pull := vector{e.pull.value, e.pull.slope - step*e.pull.value}

	walk := math.Abs(step) / lambda
	q := symmetric{walk * step * step / 3, walk * step / 2, walk}
	shrink := 1 / (1 + j.value*q.value + 2*j.cross*q.cross + j.slope*q.slope + d*q.value*q.slope/4)
	more := q.adjugateTimes(mean)
	return evidence{
		symmetric{(j.value + d*q.slope) * shrink, (j.cross - d*q.cross) * shrink, (j.slope + d*q.value) * shrink},
		vector{(pull.value + more.value) * shrink, (pull.slope + more.slope) * shrink},
		d * shrink,
	}
}
