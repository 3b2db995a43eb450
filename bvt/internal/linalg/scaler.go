package linalg

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Epsilon is the spacing of float64 values at 1.
const Epsilon = 0x1p-52

// ErrOverflow reports data so large that its sums are infinite.
var ErrOverflow = errors.New("the values are too large to compute with")

// A Scaler maps feature j to (x − Shift[j])·Factor[j].
type Scaler struct {
	Shift, Factor []float64
	// Spread is each feature's standard deviation, with divisor n.
	Spread []float64
}

// Standardize returns the Scaler that gives each column of rows mean 0 and
// standard deviation 1. A column that is constant, but for rounding, has Spread
// and Factor 0. Any units work.
func Standardize(rows [][]float64) (Scaler, error) {
	n, width := float64(len(rows)), len(rows[0])
	s := Scaler{make([]float64, width), make([]float64, width), make([]float64, width)}
	for _, row := range rows {
		Moments(s.Shift, s.Spread, row, rows[0])
	}
	var column []float64
	for j, origin := range rows[0] {
		offset, squares := s.Shift[j]/n, s.Spread[j]/n
		spread := math.Sqrt(squares - offset*offset)
		if !(squares > 1e-280 && squares < 1e280 && offset*offset < 0.99*squares) {
			// The squares left the range of float64, or nearly cancelled.
			column = Sized(column, len(rows))
			for i, row := range rows {
				column[i] = row[j] - origin - offset
			}
			spread = Norm(column) / math.Sqrt(n)
			if !Finite(spread) {
				return Scaler{}, ErrOverflow
			}
		}
		if spread <= Epsilon*math.Abs(origin) {
			spread = 0
		}
		s.Shift[j], s.Factor[j], s.Spread[j] = origin+offset, reciprocal(spread), spread
	}
	return s, nil
}

// KeepUnits gives every varying feature the factor of the widest, so that their
// relative units are kept, and returns that factor.
func (s Scaler) KeepUnits() float64 {
	common := reciprocal(floats.Norm(s.Spread, math.Inf(1)))
	if common == 0 {
		return 1
	}
	for j, factor := range s.Factor {
		if factor != 0 {
			s.Factor[j] = common
		}
	}
	return common
}

// Apply writes the scaled x to the start of dst.
func (s Scaler) Apply(dst, x []float64) { affine(dst[:len(s.Shift)], x, s.Shift, s.Factor) }

// Rows sets m to the scaled rows.
func (s Scaler) Rows(m *Matrix, rows [][]float64) {
	m.Resize(len(rows), len(s.Shift))
	for i, row := range rows {
		s.Apply(m.Row(i), row)
	}
}

// Columns writes the transpose of the scaled rows to m, from its row top on.
func (s Scaler) Columns(m *Matrix, top int, rows [][]float64) {
	data, stride := m.Data[top*m.Stride:], m.Stride
	if len(s.Shift) == 0 {
		return
	}
	i := 0
	for ; i+4 <= len(rows); i += 4 {
		transpose(data[i:], stride, (*[4][]float64)(rows[i:]), s.Shift, s.Factor)
	}
	for ; i < len(rows); i++ {
		for j, shift := range s.Shift {
			data[j*stride+i] = (rows[i][j] - shift) * s.Factor[j]
		}
	}
}

// Norm returns the Euclidean length of v, whatever its units.
func Norm(v []float64) float64 {
	if squares := floats.Dot(v, v); squares > 1e-280 && squares < 1e280 {
		return math.Sqrt(squares)
	}
	return floats.Norm(v, 2)
}

// reciprocal is 1/v, or 0 where that would overflow.
func reciprocal(v float64) float64 {
	if v < 1e-307 {
		return 0
	}
	return 1 / v
}
