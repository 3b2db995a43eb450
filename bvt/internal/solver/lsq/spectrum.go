package lsq

import (
	"context"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Spectrum diagonalises centred features Z: along the rows of Vectors, ZᵀZ is
// Squares and Zᵀy is Target. Directions in which Z does not vary are left out.
// It gives the ridge solution for any penalty at the cost of one product.
type Spectrum struct {
	Vectors *linalg.Matrix
	Squares []float64
	Target  []float64
}

// NewSpectrum returns the spectrum of x, scaled and centred by scaler, for the
// centred target y. It never forms ZᵀZ, so it is right however ill-conditioned
// Z is.
func NewSpectrum(ctx context.Context, x [][]float64, scaler linalg.Scaler, y []float64) (Spectrum, error) {
	n, width := len(x), len(scaler.Shift)
	a := mat.NewDense(min(n, width), width, nil)
	if n <= width {
		for i, row := range x {
			scaler.Apply(a.RawRowView(i), row)
		}
	} else {
		r, err := triangulate(ctx, n, width+1, func(block *linalg.Matrix, from, to int) {
			block.Resize(width+1, to-from)
			scaler.Columns(block, 0, x[from:to])
			copy(block.Row(width), y[from:to])
		})
		if err != nil {
			return Spectrum{}, err
		}
		y = make([]float64, width)
		for i := range y {
			a.SetRow(i, r.Row(i)[:width])
			y[i] = r.At(i, width)
		}
	}
	b, err := newBasis(ctx, a, y, make([]float64, width), n)
	floats.Mul(b.target, b.values)
	floats.Mul(b.values, b.values)
	return Spectrum{b.vectors, b.values, b.target}, err
}

// Ridge sets w to the minimiser of RSS + penalty·‖w‖².
func (s Spectrum) Ridge(w []float64, penalty float64) {
	along := make([]float64, len(s.Squares))
	for k, square := range s.Squares {
		along[k] = s.Target[k] / (square + penalty)
	}
	clear(w)
	s.Vectors.Combine(w, along)
}

// Explained returns by how much the ridge solution lowers the sum of squares.
func (s Spectrum) Explained(penalty float64) (sum float64) {
	for k, square := range s.Squares {
		weight := s.Target[k] / (square + penalty)
		sum += weight * (square + 2*penalty) * weight
	}
	return sum
}
