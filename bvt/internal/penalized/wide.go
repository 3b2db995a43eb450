package penalized

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/dense"
	"gonum.org/v1/gonum/floats"
)

// wide is a design held as its columns, for data with few rows.
type wide struct {
	columns *dense.Matrix // one in each row
	y       []float64

	residual []float64
	// bound[j] is at least |column j · reference|. As the residual moves on,
	// the bounds loosen, and only columns whose bound reaches the threshold
	// are read again.
	bound, reference []float64
	near             []int // inactive columns lately close to the threshold
	dots             []float64

	kernel *dense.Matrix // ZZᵀ, once ridge needs it
	factor dense.Cholesky
}

func newWide(x [][]float64, y []float64, u units) (s system, release func()) {
	width := len(x[0])
	w := &wide{columns: matrices.Get().(*dense.Matrix), y: y, residual: make([]float64, len(y)), reference: slices.Clone(y)}
	w.bound, w.dots = make([]float64, width), make([]float64, width)
	w.columns.Resize(width, len(y))
	u.scaler.Columns(w.columns, 0, x)
	s = system{u, w, make([]float64, width), make([]float64, width), floats.Dot(y, y), len(y)}
	w.columns.Dots(s.target, 0, y)
	for j, target := range s.target {
		spread := u.scaler.Spread[j] * u.scaler.Factor[j]
		s.squares[j], w.bound[j] = float64(len(y))*spread*spread, math.Abs(target)
	}
	return s, func() { matrices.Put(w.columns) }
}

func (w *wide) products(out []float64, j int, others []int) {
	w.columns.DotsAt(out, others, w.columns.Row(j))
}

func (w *wide) correlate(s *activeSet) []int {
	clear(w.residual)
	w.columns.CombineAt(w.residual, s.active, s.weights)
	floats.SubTo(w.residual, w.y, w.residual)
	w.near = slices.DeleteFunc(w.near, func(j int) bool { return s.isActive[j] })
	w.read(s)
	if slices.ContainsFunc(w.near, s.violates) {
		return w.near
	}
	return w.screen(s)
}

// read finds the gradient of the near columns.
func (w *wide) read(s *activeSet) {
	w.columns.DotsAt(w.dots, w.near, w.residual)
	for k, j := range w.near {
		s.gradient[j] = w.dots[k]
	}
}

// screen checks every inactive column. The residual is a multiple of the reference
// plus a remainder, and a column can gain no more than their lengths' product
// from that remainder.
func (w *wide) screen(s *activeSet) []int {
	along := 0.0
	if squares := floats.Dot(w.reference, w.reference); squares > 0 {
		along = floats.Dot(w.residual, w.reference) / squares
	}
	remainder := dense.Norm(floats.AddScaledTo(w.reference, w.residual, -along, w.reference))
	copy(w.reference, w.residual)
	along = math.Abs(along)
	near, count, threshold := dense.Sized(w.near, len(w.bound)), 0, s.threshold
	for j, length := range s.length[:len(w.bound)] {
		bound, reached := along*w.bound[j]+length*remainder, 0
		if bound > threshold {
			reached = 1
		}
		w.bound[j], near[count] = bound, j
		count += reached
	}
	w.near = slices.DeleteFunc(near[:count], func(j int) bool { return s.isActive[j] })
	w.read(s)
	near = w.near[:0]
	for _, j := range w.near {
		if w.bound[j] = math.Abs(s.gradient[j]); w.bound[j] > 0.85*threshold {
			near = append(near, j)
		}
	}
	w.near = near
	return near
}

func (w *wide) ridge(weights []float64, penalty float64) bool {
	dual := slices.Clone(w.y)
	if !solveShifted(&w.factor, w.rowProducts(), penalty, dual) {
		return false
	}
	w.columns.Dots(weights, 0, dual)
	return true
}

// rowProducts returns the lower triangle of ZZᵀ. Centring makes that singular
// along a vector of ones, in which y has no part, so that eigenvalue is raised to
// the mean of them all.
func (w *wide) rowProducts() *dense.Matrix {
	if w.kernel == nil {
		n := len(w.y)
		w.kernel = dense.New(n, n)
		w.kernel.AddGram(w.columns)
		trace := 0.0
		for i := range n {
			trace += w.kernel.At(i, i)
		}
		floats.AddConst(trace/float64(n*n), w.kernel.Data)
	}
	return w.kernel
}

// descend solves by coordinate descent, which needs no factor. It serves the
// elastic net once that keeps far more features than there are rows.
func (w *wide) descend(ctx context.Context, s *activeSet) (converged bool) {
	const maxSweeps = 100_000
	s.factor.Clear()
	for sweeps := 0; sweeps < maxSweeps && ctx.Err() == nil; {
		for _, j := range w.correlate(s) {
			if s.violates(j) {
				s.active, s.weights, s.isActive[j] = append(s.active, j), append(s.weights, 0), true
				converged = false
			}
		}
		if converged {
			return true
		}
		for ; !converged && sweeps < maxSweeps && ctx.Err() == nil; sweeps++ {
			moved := 0.0
			for k, j := range s.active {
				column := w.columns.Row(j)
				pull := floats.Dot(column, w.residual) + s.squares[j]*s.weights[k]
				next := math.Copysign(max(math.Abs(pull)-s.threshold, 0), pull) / (s.squares[j] + s.ridge)
				if step := next - s.weights[k]; step != 0 {
					floats.AddScaled(w.residual, -step, column)
					s.weights[k], moved = next, max(moved, math.Abs(step)*s.length[j])
				}
			}
			converged = moved <= 1e-11*math.Sqrt(s.total)
		}
	}
	return false
}
