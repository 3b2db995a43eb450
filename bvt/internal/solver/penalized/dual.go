package penalized

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

// solveDual serves the elastic net once that keeps far more features than there are
// rows, and a factor of them all would outgrow the data.
//
// It takes Newton steps in the residual r, which has one unknown for each row. The
// weights are shrink(Zᵀr)/ridge, so r is the root of r + Z·shrink(Zᵀr)/ridge − y. That
// is linear wherever the signs of the weights hold, so the last step is exact.
func (w *wide) solveDual(ctx context.Context, s *activeSet) (converged bool) {
	const maxSteps = 200
	n, r := len(w.y), w.residual
	step, pull, change := make([]float64, n), s.gradient, w.dots
	shrink := func(v float64) float64 { return math.Copysign(max(math.Abs(v)-s.threshold, 0), v) }
	weigh := func() {
		w.columns.Dots(pull, 0, r)
		s.active, s.weights = s.active[:0], s.weights[:0]
		for j, v := range pull {
			if math.Abs(v) > s.threshold {
				s.active, s.weights = append(s.active, j), append(s.weights, shrink(v)/s.ridge)
			}
		}
	}
	weigh()
	for steps := 0; steps < maxSteps && !converged && ctx.Err() == nil; steps++ {
		copy(step, r)
		w.columns.CombineAt(step, s.active, s.weights)
		floats.SubTo(step, w.y, step)
		if !factorShifted(&w.factor, w.rowProducts(s.active), s.ridge, linalg.Epsilon) {
			break
		}
		w.factor.Solve(step)
		floats.Scale(s.ridge, step)
		w.columns.Dots(change, 0, step)

		// The root minimises a convex function, whose slope along the step this is.
		start, curve := floats.Dot(r, step)-floats.Dot(w.y, step), floats.Dot(step, step)
		slope := func(length float64) float64 {
			sum := 0.0
			for j, v := range pull {
				sum += shrink(v+length*change[j]) * change[j]
			}
			return start + length*curve + sum/s.ridge
		}
		converged = true
		for j, v := range pull {
			before, after := shrink(v), shrink(v+change[j])
			converged = converged && (before*after > 0 || math.Abs(after-before) <= 1e-13*s.threshold)
		}
		length := 1.0
		if !converged {
			length = lowestPoint(slope)
		}
		floats.AddScaled(r, length, step)
		weigh()
	}
	return converged
}

// lowestPoint returns about where, from 0 to 1, a convex function with this slope is least.
func lowestPoint(slope func(float64) float64) float64 {
	at := 1.0
	if slope(at) <= 0 {
		return at
	}
	for width := 0.5; width > 1e-9 && width > at/1000; width /= 2 {
		if slope(at-width) > 0 {
			at -= width
		}
	}
	return at
}

// rowProducts returns the lower triangle of ZZᵀ, for the given columns of Z. Centring
// makes that singular along a vector of ones, in which no residual has a part, so
// that eigenvalue is raised to the mean of them all.
func (w *wide) rowProducts(columns []int) *linalg.Matrix {
	n, block := len(w.y), matrices.Get().(*linalg.Matrix)
	defer matrices.Put(block)
	products := linalg.New(n, n)
	for some := range slices.Chunk(columns, blockRows) {
		block.Resize(len(some), n)
		for k, j := range some {
			copy(block.Row(k), w.columns.Row(j))
		}
		products.AddGram(block)
	}
	trace := 0.0
	for i := range n {
		trace += products.At(i, i)
	}
	floats.AddConst(trace/float64(n*n), products.Data)
	return products
}
