package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Cholesky is the factor L of a positive definite matrix LLᵀ that can gain
// and lose a row and column in quadratic time. The zero value has size 0.
type Cholesky struct {
	packed   []float64 // the rows of L, one after another
	inverse  []float64 // of L's diagonal
	rotation [][2]float64
}

// Len returns the size of the matrix.
func (c *Cholesky) Len() int { return len(c.inverse) }

// Clear makes the size 0.
func (c *Cholesky) Clear() { c.packed, c.inverse = c.packed[:0], c.inverse[:0] }

func (c *Cholesky) row(i int) []float64 { return c.packed[i*(i+1)/2:][:i+1] }

// Append adds a last row, which is products and then diagonal. It refuses if the
// squared pivot would be no more than floor. Either way, products becomes
// L⁻¹·products.
func (c *Cholesky) Append(products []float64, diagonal, floor float64) bool {
	c.Forward(products)
	square := diagonal - floats.Dot(products, products)
	if !(square > floor) {
		return false
	}
	pivot := math.Sqrt(square)
	c.packed = append(append(c.packed, products...), pivot)
	c.inverse = append(c.inverse, 1/pivot)
	return true
}

// Delete removes row and column gone.
func (c *Cholesky) Delete(gone int) {
	c.rotation = c.rotation[:0]
	for i := gone + 1; i < c.Len(); i++ {
		// Moved up, the row sticks out past the diagonal: apply the rotations
		// so far, and find one more that folds the excess in.
		from, to := c.row(i), c.row(i-1)
		copy(to, from[:gone])
		carry := from[gone]
		for k, r := range c.rotation {
			next := from[gone+k+1]
			to[gone+k], carry = r[0]*carry+r[1]*next, r[0]*next-r[1]*carry
		}
		pivot := math.Hypot(carry, from[i])
		c.rotation = append(c.rotation, [2]float64{carry / pivot, from[i] / pivot})
		to[i-1], c.inverse[i] = pivot, 1/pivot
	}
	c.inverse = slices.Delete(c.inverse, gone, gone+1)
	c.packed = c.packed[:c.Len()*(c.Len()+1)/2]
}

// Solve replaces b by the solution of LLᵀx = b.
func (c *Cholesky) Solve(b []float64) {
	c.Forward(b)
	c.Backward(b)
}

// Forward replaces b by L⁻¹b.
func (c *Cholesky) Forward(b []float64) {
	i := 0
	for ; i+4 <= len(b); i += 4 {
		r0, r1, r2, r3 := c.row(i), c.row(i+1), c.row(i+2), c.row(i+3)
		s0, s1, s2, s3 := dot4(b[:i], r0, r1, r2, r3)
		x, inverse := (*[4]float64)(b[i:]), (*[4]float64)(c.inverse[i:])
		x[0] = (x[0] - s0) * inverse[0]
		x[1] = (x[1] - s1 - r1[i]*x[0]) * inverse[1]
		x[2] = (x[2] - s2 - r2[i]*x[0] - r2[i+1]*x[1]) * inverse[2]
		x[3] = (x[3] - s3 - r3[i]*x[0] - r3[i+1]*x[1] - r3[i+2]*x[2]) * inverse[3]
	}
	for ; i < len(b); i++ {
		b[i] = (b[i] - floats.Dot(b[:i], c.row(i)[:i])) * c.inverse[i]
	}
}

// Backward replaces b by L⁻ᵀb.
func (c *Cholesky) Backward(b []float64) {
	n := len(b)
	for ; n%4 != 0; n-- {
		i := n - 1
		b[i] *= c.inverse[i]
		floats.AddScaled(b[:i], -b[i], c.row(i)[:i])
	}
	for i := n - 4; i >= 0; i -= 4 {
		r0, r1, r2, r3 := c.row(i), c.row(i+1), c.row(i+2), c.row(i+3)
		x, inverse := (*[4]float64)(b[i:]), (*[4]float64)(c.inverse[i:])
		x[3] *= inverse[3]
		x[2] = (x[2] - r3[i+2]*x[3]) * inverse[2]
		x[1] = (x[1] - r3[i+1]*x[3] - r2[i+1]*x[2]) * inverse[1]
		x[0] = (x[0] - r3[i]*x[3] - r2[i]*x[2] - r1[i]*x[1]) * inverse[0]
		gather4(b[:i], r0, r1, r2, r3, &[4]float64{-x[0], -x[1], -x[2], -x[3]})
	}
}
