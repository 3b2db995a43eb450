package penalized

import (
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

// wide is a design held as its columns, for data with few rows.
type wide struct {
	columns *linalg.Matrix // one in each row
	y       []float64

	residual []float64
	// bound[j] is at least |column j · reference|. As the residual moves on,
	// the bounds loosen, and only columns whose bound reaches the threshold
	// are read again.
	bound, reference []float64
	near             []int // inactive columns lately close to the threshold
	dots             []float64

	kernel *linalg.Matrix // ZZᵀ, once ridge needs it
	factor linalg.Cholesky
}

func newWide(x [][]float64, y []float64, u units) (s system, release func()) {
	width := len(x[0])
	w := &wide{columns: matrices.Get().(*linalg.Matrix), y: y}
	w.residual, w.reference = make([]float64, len(y)), make([]float64, len(y))
	w.bound, w.dots = make([]float64, width), make([]float64, width)
	w.columns.Resize(width, len(y))
	u.scaler.Columns(w.columns, 0, x)
	s = system{u, w, make([]float64, width), make([]float64, width), floats.Dot(y, y), len(y)}
	w.columns.Dots(s.target, 0, y)
	for j, spread := range u.scaler.Spread {
		spread *= u.scaler.Factor[j]
		s.squares[j] = float64(len(y)) * spread * spread
	}
	return s, func() { matrices.Put(w.columns) }
}

// restart returns to weights of zero, given Zᵀy.
func (w *wide) restart(target []float64) {
	copy(w.residual, w.y)
	copy(w.reference, w.y)
	w.near = w.near[:0]
	for j, product := range target {
		w.bound[j] = math.Abs(product)
	}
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
	remainder := linalg.Norm(floats.AddScaledTo(w.reference, w.residual, -along, w.reference))
	copy(w.reference, w.residual)
	along = math.Abs(along)
	near, count, threshold := linalg.Sized(w.near, len(w.bound)), 0, s.threshold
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
		w.bound[j] = math.Abs(s.gradient[j])
		if w.bound[j] > 0.85*threshold {
			near = append(near, j)
		}
	}
	w.near = near
	return near
}

func (w *wide) ridge(weights []float64, penalty float64) bool {
	dual := slices.Clone(w.y)
	if !solveShifted(&w.factor, w.allRowProducts(), penalty, dual) {
		return false
	}
	w.columns.Dots(weights, 0, dual)
	return true
}

func (w *wide) allRowProducts() *linalg.Matrix {
	if w.kernel == nil {
		all := make([]int, w.columns.Rows)
		for j := range all {
			all[j] = j
		}
		w.kernel = w.rowProducts(all)
	}
	return w.kernel
}
