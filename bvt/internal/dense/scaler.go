package dense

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
// and Factor 0. No square is taken in the data's own units, so any units work.
func Standardize(rows [][]float64) (Scaler, error) {
	n, width := float64(len(rows)), len(rows[0])
	memory := make([]float64, 4*width)
	mean, factor, spread, z := memory[:width:width], memory[width:][:width:width], memory[2*width:][:width:width], memory[3*width:]
	origin := rows[0]
	for _, row := range rows {
		row, mean, factor := row[:len(origin)], mean[:len(origin)], factor[:len(origin)]
		for j, first := range origin {
			d := row[j] - first
			mean[j] += d
			factor[j] += math.Abs(d)
		}
	}
	for j, size := range factor {
		if !Finite(size) {
			return Scaler{}, ErrOverflow
		}
		mean[j], factor[j] = origin[j]+mean[j]/n, reciprocal(size)
	}
	for _, row := range rows {
		Affine(z, row, mean, factor)
		spread := spread[:len(z)]
		for j, v := range z {
			spread[j] += v * v
		}
	}
	for j, squares := range spread {
		if squares > 0 {
			spread[j] = math.Sqrt(squares/n) / factor[j]
		}
		if spread[j] <= Epsilon*math.Abs(mean[j]) {
			spread[j] = 0
		}
		factor[j] = reciprocal(spread[j])
	}
	return Scaler{mean, factor, spread}, nil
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
func (s Scaler) Apply(dst, x []float64) { Affine(dst[:len(s.Shift)], x, s.Shift, s.Factor) }

// Rows sets m to the scaled rows.
func (s Scaler) Rows(m *Matrix, rows [][]float64) {
	m.Resize(len(rows), len(s.Shift))
	for i, row := range rows {
		s.Apply(m.Row(i), row)
	}
}

// Columns writes the transpose of the scaled rows to m, from its row top on.
func (s Scaler) Columns(m *Matrix, top int, rows [][]float64) {
	width, data, stride := len(s.Shift), m.Data[top*m.Stride:], m.Stride
	factors := s.Factor[:width]
	i := 0
	for ; i+4 <= len(rows); i += 4 {
		a, b, c, d := rows[i][:width], rows[i+1][:width], rows[i+2][:width], rows[i+3][:width]
		for j, shift := range s.Shift {
			to, factor := (*[4]float64)(data[j*stride+i:]), factors[j]
			to[0], to[1], to[2], to[3] = (a[j]-shift)*factor, (b[j]-shift)*factor, (c[j]-shift)*factor, (d[j]-shift)*factor
		}
	}
	for ; i < len(rows); i++ {
		for j, shift := range s.Shift {
			data[j*stride+i] = (rows[i][j] - shift) * factors[j]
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
