package lsq

import (
	"context"
	"math"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// solveWide fits k features to fewer rows, in memory proportional to the data.
func (p *Problem) solveWide(ctx context.Context, k int) (Solution, error) {
	// The shift is row 0, so a fit through that row needs no more intercept.
	var equations linalg.Matrix
	scaler := linalg.Scaler{Shift: p.Scaler.Shift[:k], Factor: p.Scaler.Factor}
	scaler.Rows(&equations, p.x[p.lead:])
	y := make([]float64, equations.Rows)
	for i := range y {
		y[i] = p.y[p.lead+i] - p.yShift
	}
	w, sound, err := leastNorm(ctx, &equations, y)
	if sound || err != nil {
		return Solution{p.yShift, w, len(p.y), math.NaN()}, err
	}

	// Some rows are dependent, or nearly so, and the fit may have to miss them.
	n := len(p.y)
	a, length, mean := mat.NewDense(n, k, nil), make([]float64, k), make([]float64, k)
	column := make([]float64, n)
	for j := range k {
		for i, row := range p.x {
			column[i] = row[j]
		}
		length[j] = linalg.Norm(column)
		mean[j] = p.centre(column, p.Scaler.Shift[j])
		if !linalg.Finite(length[j] + mean[j]) {
			return Solution{}, linalg.ErrOverflow
		}
		for i, v := range column {
			if length[j] > 0 {
				a.Set(i, j, v/length[j])
			}
		}
	}
	copy(column, p.y)
	intercept := p.yShift + p.centre(column, p.yShift)
	b, err := newBasis(ctx, a, column, length, n)
	if err != nil {
		return Solution{}, err
	}
	w, err = b.weights(ctx)
	if err != nil {
		return Solution{}, err
	}
	return Solution{intercept - floats.Dot(w, mean), w, p.lead + len(b.values), math.NaN()}, nil
}

// centre subtracts shift from column and then, if there is an intercept, the
// mean that remains, which it returns.
func (p *Problem) centre(column []float64, shift float64) float64 {
	floats.AddConst(-shift, column)
	mean := float64(p.lead) * floats.Sum(column) / float64(len(column))
	floats.AddConst(-mean, column)
	return mean
}

// leastNorm returns the shortest w with a·w = y. It is sound if the rows of a are
// plainly independent. With aᵀ = QR, w is aᵀR⁻¹R⁻ᵀy, and is refined once.
func leastNorm(ctx context.Context, a *linalg.Matrix, y []float64) (w []float64, sound bool, err error) {
	r, err := triangulate(ctx, a.Cols, a.Rows, func(block *linalg.Matrix, from, to int) {
		block.Resize(a.Rows, to-from)
		for i := range a.Rows {
			copy(block.Row(i), a.Row(i)[from:to])
		}
	})
	if err != nil {
		return nil, false, err
	}
	w, miss := make([]float64, a.Cols), make([]float64, a.Rows)
	for range 2 {
		a.Dots(miss, 0, w)
		floats.SubTo(miss, y, miss)
		forwardSubstitute(r, miss)
		backSubstitute(r, miss)
		a.Combine(w, miss)
	}
	a.Dots(miss, 0, w)
	floats.Sub(miss, y)
	sound = linalg.Norm(miss) <= 1e-9*linalg.Norm(y)
	for i := range a.Rows {
		sound = sound && math.Abs(r.At(i, i)) > 1e-7*linalg.Norm(a.Row(i))
	}
	return w, sound, nil
}
