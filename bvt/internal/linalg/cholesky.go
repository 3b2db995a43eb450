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
	for i := range b {
		b[i] = (b[i] - floats.Dot(b[:i], c.row(i)[:i])) * c.inverse[i]
	}
}

// Backward replaces b by L⁻ᵀb.
func (c *Cholesky) Backward(b []float64) {
	for i := len(b) - 1; i >= 0; i-- {
		b[i] *= c.inverse[i]
		floats.AddScaled(b[:i], -b[i], c.row(i)[:i])
	}
}
