// Package lsq solves least squares by orthogonal factorisation.
//
// Rows pass in cache-sized blocks through Householder reflections into one small
// triangle, so the data is read once and never copied whole. The leading part of
// the triangle is the factor of the leading columns, so one factorisation serves
// every nested model, such as all degrees of a polynomial. Dependent columns, or
// more columns than rows, give the solution of least norm.
package lsq

import (
	"context"
	"math"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

const (
	blockRows = 128
	panel     = 16
)

var blocks = sync.Pool{New: func() any { return new(linalg.Matrix) }}

// triangulate returns R of the QR factorisation of a matrix with n rows. fill
// sets block to the transpose of the rows from and up to to.
func triangulate(ctx context.Context, n, width int, fill func(block *linalg.Matrix, from, to int)) (
	*linalg.Matrix, error,
) {
	triangles := make([]*linalg.Matrix, partsFor(n, width))
	err := parallel.Spans(ctx, n, len(triangles), func(ctx context.Context, part, from, to int) error {
		block := blocks.Get().(*linalg.Matrix)
		defer blocks.Put(block)
		triangles[part] = linalg.New(width, width)
		for ; from < to && ctx.Err() == nil; from += blockRows {
			fill(block, from, min(from+blockRows, to))
			absorb(triangles[part], block)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	r := triangles[0]
	var block linalg.Matrix
	for _, other := range triangles[1:] {
		block.Transpose(other)
		absorb(r, &block)
	}
	if !linalg.Finite(floats.Sum(r.Data)) {
		return nil, linalg.ErrOverflow
	}
	return r, nil
}

// partsFor returns how many parts the rows are divided into. Each but the first leaves a
// triangle to merge, which costs as much as width more rows and is not shared among cores.
func partsFor(n, width int) int {
	many, two := parallel.Parts(n, max(8*width, 4096)), min(parallel.Parts(n, max(3*width, 512)), 2)
	return max(many, two)
}

// absorb updates r for more rows, whose transpose is in block and is destroyed.
// While many columns remain it works in panels, each of which reaches the rest as
// matrix products.
func absorb(r, block *linalg.Matrix) {
	var taus [panel]float64
	j := 0
	for ; j+3*panel <= r.Rows; j += panel {
		for k := range taus {
			taus[k] = eliminate(r, block, j+k, j+panel)
		}
		reflectRest(r, block, j, &taus)
	}
	for ; j < r.Rows; j++ {
		eliminate(r, block, j, r.Rows)
	}
}

// eliminate folds column j of the new rows into r by a reflection, which it also
// applies to the columns before end. It leaves the reflection's vector in the
// column's place, and returns its factor.
func eliminate(r, block *linalg.Matrix, j, end int) (tau float64) {
	v, row := block.Row(j), r.Row(j)
	length := linalg.Norm(v)
	if length < 1e-305 {
		return 0
	}
	head := row[j]
	row[j] = -math.Copysign(math.Hypot(head, length), head)
	floats.Scale(1/(head-row[j]), v)
	tau = (row[j] - head) / row[j]
	block.Reflect(row[j+1:end], j+1, v, tau)
	return tau
}

type panelMemory struct{ vectors, overlaps, chain, products, shares linalg.Matrix }

var panels = sync.Pool{New: func() any { return new(panelMemory) }}

// reflectRest applies the panel of reflections from column first to all later columns.
func reflectRest(r, block *linalg.Matrix, first int, taus *[panel]float64) {
	m := panels.Get().(*panelMemory)
	defer panels.Put(m)
	end := first + panel
	vectors, rest := block.Slice(first, end), block.Slice(end, block.Rows)
	m.vectors.Transpose(vectors)
	m.overlaps.Mul(vectors, &m.vectors)
	// chain turns a column's products with the vectors into the share of each that
	// it gains, allowing for what each reflection does to the products that follow.
	m.chain.Reset(panel, panel)
	for i := range panel {
		row := m.chain.Row(i)
		row[i] = -taus[i]
		for k := i + 1; k < panel; k++ {
			row[k] = -taus[k] * floats.Dot(row[i:k], m.overlaps.Row(k)[i:k])
		}
	}
	m.products.Reset(rest.Rows, panel)
	for k := range panel {
		m.products.SetColumn(k, r.Row(first + k)[end:])
	}
	m.products.AddMul(rest, &m.vectors)
	m.shares.Mul(&m.products, &m.chain)
	rest.AddMul(&m.shares, vectors)
	for k := range panel {
		row := r.Row(first + k)[end:]
		for c := range row {
			row[c] += m.shares.At(c, k)
		}
	}
}

// backSubstitute replaces b by R⁻¹b, for the leading part of R that fits b.
func backSubstitute(r *linalg.Matrix, b []float64) {
	for i := len(b) - 1; i >= 0; i-- {
		row, sum := r.Row(i)[:len(b)], b[i]
		for j := i + 1; j < len(row); j++ {
			sum -= row[j] * b[j]
		}
		b[i] = sum / row[i]
	}
}

// forwardSubstitute replaces b by R⁻ᵀb.
func forwardSubstitute(r *linalg.Matrix, b []float64) {
	for i := range b {
		row := r.Row(i)[:len(b)]
		b[i] /= row[i]
		floats.AddScaled(b[i+1:], -b[i], row[i+1:])
	}
}
