// Package linalg holds the few dense kernels in which the learners spend their
// time. Each has a portable form, and on amd64 an AVX2 form that is tested
// against it.
//
// A Matrix is padded so that products work on whole tiles and need no code for
// edges. Padding may hold anything: it is computed along, but never summed over.
package linalg

import "gonum.org/v1/gonum/floats"

const (
	tileRows = 4
	tileCols = 8
	// panel is how many rows and terms of a product are kept in cache at once.
	panel = 128
)

// A Matrix is stored by rows. The zero value is empty and ready for Resize.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// New returns a matrix of zeros.
func New(rows, cols int) *Matrix {
	m := new(Matrix)
	m.Resize(rows, cols)
	return m
}

// Resize changes the shape, reusing memory. The contents are left undefined.
func (m *Matrix) Resize(rows, cols int) {
	stride := roundUp(cols, tileCols)
	if stride%128 == 0 {
		stride += tileCols // or a column would fall into a few cache sets
	}
	m.Rows, m.Cols, m.Stride = rows, cols, stride
	m.Data = Sized(m.Data, roundUp(rows, tileRows)*stride)
}

// Reset changes the shape and sets every element to zero.
func (m *Matrix) Reset(rows, cols int) {
	m.Resize(rows, cols)
	clear(m.Data)
}

// Row returns row i, which shares the matrix's memory.
func (m *Matrix) Row(i int) []float64 { return m.Data[i*m.Stride:][:m.Cols] }

// At returns the element in row i and column j.
func (m *Matrix) At(i, j int) float64 { return m.Data[i*m.Stride+j] }

// Set changes the element in row i and column j.
func (m *Matrix) Set(i, j int, v float64) { m.Data[i*m.Stride+j] = v }

// Column returns a copy of column j.
func (m *Matrix) Column(j int) []float64 {
	column := make([]float64, m.Rows)
	for i := range column {
		column[i] = m.At(i, j)
	}
	return column
}

// SetColumn copies values into the top of column j.
func (m *Matrix) SetColumn(j int, values []float64) {
	data, stride := m.Data, m.Stride
	for _, v := range values {
		data[j] = v
		j += stride
	}
}

// Top returns the first row in which column j is greatest.
func (m *Matrix) Top(j int) (row int) {
	for i := 1; i < m.Rows; i++ {
		if m.At(i, j) > m.At(row, j) {
			row = i
		}
	}
	return row
}

// Transpose sets m to aᵀ.
func (m *Matrix) Transpose(a *Matrix) {
	m.Resize(a.Cols, a.Rows)
	for i := range a.Rows {
		m.SetColumn(i, a.Row(i))
	}
}

// Mul sets m to a·b.
func (m *Matrix) Mul(a, b *Matrix) {
	m.Reset(a.Rows, b.Cols)
	m.AddMul(a, b)
}

// AddMul adds a·b to m.
func (m *Matrix) AddMul(a, b *Matrix) { m.addProduct(a.Data, a.Stride, 1, b, false) }

// Slice returns the rows from and up to to, in the same memory. from is a multiple of 4.
func (m *Matrix) Slice(from, to int) *Matrix {
	return &Matrix{to - from, m.Cols, m.Stride, m.Data[from*m.Stride:]}
}

// Columns returns the columns from and up to to, in the same memory. from is a multiple of 8.
func (m *Matrix) Columns(from, to int) *Matrix {
	return &Matrix{m.Rows, to - from, m.Stride, m.Data[from:]}
}

// AddGram adds aᵀa to the lower triangle of m. Mirror completes it.
func (m *Matrix) AddGram(a *Matrix) { m.addProduct(a.Data, 1, a.Stride, a, true) }

// Mirror copies the lower triangle of a square matrix to the upper.
func (m *Matrix) Mirror() {
	for i := range m.Rows {
		m.SetColumn(i, m.Row(i)[:i])
	}
}

// addProduct adds A·b to m, where A[i][k] is a[i*rowStep+k*termStep].
func (m *Matrix) addProduct(a []float64, rowStep, termStep int, b *Matrix, lower bool) {
	for k := 0; k < b.Rows; k += panel {
		terms := min(panel, b.Rows-k)
		for top := 0; top < m.Rows; top += panel {
			for j := 0; j < m.Cols; j += tileCols {
				first := top
				if lower {
					first = max(top, j)
				}
				for i := first; i < min(top+panel, m.Rows); i += tileRows {
					tile(m.Data[i*m.Stride+j:], m.Stride, a[i*rowStep+k*termStep:], rowStep, termStep,
						b.Data[k*b.Stride+j:], b.Stride, terms)
				}
			}
		}
	}
}

// Dots sets out[k] to the dot product of v and row first+k.
func (m *Matrix) Dots(out []float64, first int, v []float64) {
	k := 0
	for ; k+4 <= len(out); k += 4 {
		i := first + k
		out[k], out[k+1], out[k+2], out[k+3] = dot4(v, m.Row(i), m.Row(i+1), m.Row(i+2), m.Row(i+3))
	}
	for ; k < len(out); k++ {
		out[k] = floats.Dot(v, m.Row(first+k))
	}
}

// DotsAt sets out[k] to the dot product of v and row rows[k].
func (m *Matrix) DotsAt(out []float64, rows []int, v []float64) {
	for ; len(rows) >= 4; rows, out = rows[4:], out[4:] {
		out[0], out[1], out[2], out[3] = dot4(v, m.Row(rows[0]), m.Row(rows[1]), m.Row(rows[2]), m.Row(rows[3]))
	}
	for k, i := range rows {
		out[k] = floats.Dot(v, m.Row(i))
	}
}

// Combine adds weights[k] times row k to y, for each weight.
func (m *Matrix) Combine(y, weights []float64) {
	k := 0
	for ; k+4 <= len(weights); k += 4 {
		gather4(y, m.Row(k), m.Row(k+1), m.Row(k+2), m.Row(k+3), (*[4]float64)(weights[k:]))
	}
	for ; k < len(weights); k++ {
		floats.AddScaled(y, weights[k], m.Row(k))
	}
}

// CombineAt adds weights[k] times row rows[k] to y, for each k.
func (m *Matrix) CombineAt(y []float64, rows []int, weights []float64) {
	for ; len(rows) >= 4; rows, weights = rows[4:], weights[4:] {
		gather4(y, m.Row(rows[0]), m.Row(rows[1]), m.Row(rows[2]), m.Row(rows[3]), (*[4]float64)(weights))
	}
	for k, i := range rows {
		floats.AddScaled(y, weights[k], m.Row(i))
	}
}

// Reflect applies the Householder reflection I − tau·uuᵀ, where u is 1 followed
// by v, to each vector made of heads[k] followed by row first+k.
func (m *Matrix) Reflect(heads []float64, first int, v []float64, tau float64) {
	i := first
	for ; len(heads) >= 4; heads, i = heads[4:], i+4 {
		a, b, c, d := m.Row(i), m.Row(i+1), m.Row(i+2), m.Row(i+3)
		var w [4]float64
		w[0], w[1], w[2], w[3] = dot4(v, a, b, c, d)
		for k := range w {
			w[k] = -tau * (w[k] + heads[k])
			heads[k] += w[k]
		}
		scatter4(v, a, b, c, d, &w)
	}
	for k := range heads {
		row := m.Row(i + k)
		w := -tau * (floats.Dot(v, row) + heads[k])
		heads[k] += w
		floats.AddScaled(row, w, v)
	}
}

// Sized returns a slice of length n, in the memory of s if that is enough. Its
// contents are undefined.
func Sized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
