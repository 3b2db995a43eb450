// Package kernel solves ridge regression with the Gaussian kernel.
package kernel

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

// Points are scaled rows, ready to be compared with others.
type Points struct {
	columns linalg.Matrix // a column for each point
	squares []float64     // of their lengths
}

// NewPoints scales some rows.
func NewPoints(x [][]float64, scaler linalg.Scaler) *Points {
	p := &Points{squares: make([]float64, len(x))}
	p.columns.Resize(len(scaler.Shift), len(x))
	scaler.Columns(&p.columns, 0, x)
	for j := range p.columns.Rows {
		for i, v := range p.columns.Row(j) {
			p.squares[i] += v * v
		}
	}
	return p
}

// span returns the points from and up to to. from is a multiple of 8.
func (p *Points) span(from, to int) *Points {
	return &Points{*p.columns.Columns(from, to), p.squares[from:to]}
}

// Similarities sets out to exp(−gamma·distance²), with a row for each of a and a column for
// each of b.
func Similarities(out *linalg.Matrix, a, b *Points, gamma float64) {
	var rows linalg.Matrix
	rows.Transpose(&a.columns)
	out.Mul(&rows, &b.columns)
	for i, square := range a.squares {
		row := out.Row(i)
		for k, product := range row {
			row[k] = math.Exp(-gamma * max(square+b.squares[k]-2*product, 0))
		}
	}
}

// ErrSingular reports a penalty too small to outweigh rounding.
var ErrSingular = errors.New("the penalty is too small for rows so alike")

// panelRows is how many rows of a factor are made at once, so that most of the work is in
// matrix products.
const panelRows = 96

// A Factor is the upper triangle U for which UᵀU = K + λI, where K holds the similarities of
// some points to each other. Each panel of rows starts at its own first column.
type Factor struct {
	panels []*linalg.Matrix
	lambda float64
}

// Factorise takes 4n² bytes for n points, and time in proportion to n³.
func Factorise(ctx context.Context, p *Points, gamma, lambda float64) (*Factor, error) {
	n := len(p.squares)
	f := &Factor{make([]*linalg.Matrix, (n+panelRows-1)/panelRows), lambda}
	err := parallel.Run(ctx, len(f.panels), func(_ context.Context, k int) error {
		from, panel := k*panelRows, new(linalg.Matrix)
		Similarities(panel, p.span(from, min(from+panelRows, n)), p.span(from, n), gamma)
		for i := range panel.Rows {
			panel.Set(i, i, 1+lambda)
		}
		f.panels[k] = panel
		return nil
	})
	for k := 0; k < len(f.panels) && err == nil; k++ {
		err = eliminate(ctx, f.panels[k], f.panels[k+1:])
	}
	return f, err
}

// eliminate finishes a panel, and takes its part out of the later ones.
func eliminate(ctx context.Context, panel *linalg.Matrix, later []*linalg.Matrix) error {
	above := make([]float64, panel.Rows)
	for i := range panel.Rows {
		subtractAbove(panel, panel, i, above)
		pivot := panel.At(i, i)
		if !(pivot > 1e-13) {
			return ErrSingular
		}
		floats.Scale(1/math.Sqrt(pivot), panel.Row(i))
		clear(panel.Row(i)[:i])
	}
	return parallel.Run(ctx, len(later), func(_ context.Context, k int) error {
		from := (k + 1) * panelRows
		subtractProduct(later[k], panel.Columns(from, from+later[k].Rows), panel.Columns(from, panel.Cols))
		return nil
	})
}

// subtractAbove takes from row i of m each earlier row, times its weight in column i of panel.
func subtractAbove(m, panel *linalg.Matrix, i int, weights []float64) {
	for k := range i {
		weights[k] = -panel.At(k, i)
	}
	m.Combine(m.Row(i), weights[:i])
}

// subtractProduct takes aᵀb from m.
func subtractProduct(m, a, b *linalg.Matrix) {
	var negated linalg.Matrix
	negated.Transpose(a)
	floats.Scale(-1, negated.Data)
	m.AddMul(&negated, b)
}

// Solve replaces y by (K + λI)⁻¹y.
func (f *Factor) Solve(y []float64) {
	for i := range y {
		row := f.row(i)
		y[i] /= row[0]
		floats.AddScaled(y[i+1:], -y[i], row[1:])
	}
	for i := range slices.Backward(y) {
		row := f.row(i)
		y[i] = (y[i] - floats.Dot(y[i+1:], row[1:])) / row[0]
	}
}

// row returns row i of U, from the diagonal on.
func (f *Factor) row(i int) []float64 { return f.panels[i/panelRows].Row(i % panelRows)[i%panelRows:] }

// Freedom returns the trace of the smoother matrix of a fit to the targets less their mean,
// with the mean added back: n − λ·trace(A) + λ·1ᵀA1/n, where A is (K + λI)⁻¹.
func (f *Factor) Freedom(ctx context.Context) (float64, error) {
	squares := make([]float64, len(f.panels))
	err := parallel.Run(ctx, len(squares), func(_ context.Context, k int) error {
		squares[k] = inverseSquares(f.panels[k:])
		return nil
	})
	ones := slices.Repeat([]float64{1}, f.panels[0].Cols)
	f.Solve(ones)
	n := float64(len(ones))
	return n - f.lambda*floats.Sum(squares) + f.lambda*floats.Sum(ones)/n, err
}

// inverseSquares returns the sum of squares of the columns of U⁻ᵀ that go with the first panel.
func inverseSquares(panels []*linalg.Matrix) (sum float64) {
	columns, weights := linalg.New(panels[0].Cols, panels[0].Rows), make([]float64, panelRows)
	for i := range columns.Cols {
		columns.Set(i, i, 1)
	}
	for k, panel := range panels {
		own := columns.Slice(k*panelRows, k*panelRows+panel.Rows)
		for i := range own.Rows {
			subtractAbove(own, panel, i, weights)
			floats.Scale(1/panel.At(i, i), own.Row(i))
			sum += floats.Dot(own.Row(i), own.Row(i))
		}
		if k+1 < len(panels) {
			subtractProduct(columns.Slice((k+1)*panelRows, columns.Rows), panel.Columns(panelRows, panel.Cols), own)
		}
	}
	return sum
}
