package penalized

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/dense"
	"github.com/bvtlab/bvtlab/bvt/internal/lsq"
	"gonum.org/v1/gonum/floats"
)

// A heldBlock is some rows on their way through LeaveOneOut. Each matrix has a
// column for each row of data.
type heldBlock struct {
	z                dense.Matrix // by feature
	along, squared   dense.Matrix // by direction of the spectrum
	fitted, leverage dense.Matrix // by penalty

	first, term, pulled dense.Matrix // by feature, for rescaling
}

var heldBlocks = sync.Pool{New: func() any { return new(heldBlock) }}

// A rescaling makes leave-one-out ridge standardise without the held-out row z.
//
// That turns the penalty λ on feature j into μ·(1 − z[j]²/(n−1)), with
// μ = λn/(n−1). So the matrix to invert is A − μD, with A = ZᵀZ + μI and D the
// diagonal of z[j]²/(n−1), and its inverse is the series A⁻¹ + A⁻¹μDA⁻¹ + ...,
// whose terms shrink by a factor of about 1/n.
type rescaling struct {
	lsq.Spectrum
	n        float64
	ridges   []float64
	inverses *dense.Matrix // by penalty and direction: 1/(square + μ)
	weights  dense.Matrix  // by penalty and feature: A⁻¹Zᵀy
	back     dense.Matrix  // the transpose of Vectors
	least    float64       // eigenvalue of ZᵀZ
}

// seriesTolerance bounds the part of the series that is left out.
const seriesTolerance = 1e-9

func newRescaling(spectrum lsq.Spectrum, ridges []float64, inverses, weights *dense.Matrix, n float64) *rescaling {
	r := &rescaling{Spectrum: spectrum, n: n, ridges: ridges, inverses: inverses}
	r.weights.Mul(weights, spectrum.Vectors)
	r.back.Transpose(spectrum.Vectors)
	if len(spectrum.Squares) == spectrum.Vectors.Cols {
		r.least = max(slices.Min(spectrum.Squares), 0)
	}
	return r
}

// correct adds the later terms of the series to the block's fitted values and
// leverages. It overwrites z with D.
func (r *rescaling) correct(ctx context.Context, b *heldBlock) {
	largest := make([]float64, b.z.Cols)
	for j := range b.z.Rows {
		row := b.z.Row(j)
		for i, z := range row {
			row[i] = z * z / (r.n - 1)
			largest[i] = max(largest[i], row[i])
		}
	}
	worst := 0.0
	for i, d := range largest {
		if d <= 0.5 {
			worst = max(worst, d)
			continue
		}
		for l := range r.ridges { // most of some column's variance: refit
			b.leverage.Set(l, i, math.Inf(1))
		}
	}
	for l, ridge := range r.ridges {
		ratio := worst * ridge / (r.least + ridge)
		if !(ratio > seriesTolerance) || ctx.Err() != nil {
			continue
		}
		scaleRows(&b.squared, &b.along, r.inverses.Row(l))
		b.first.Mul(&r.back, &b.squared)
		b.pulled.Resize(b.z.Rows, b.z.Cols)
		term := &b.first
		for left := ratio * ratio; ; left *= ratio {
			floats.MulTo(b.pulled.Data, b.z.Data, term.Data)
			r.addTerm(b, l)
			if left <= seriesTolerance {
				break
			}
			term = r.nextTerm(b, l)
		}
	}
}

// addTerm adds one term, given D times the last in pulled. By symmetry it takes
// no product with A⁻¹ beyond those in first and weights.
func (r *rescaling) addTerm(b *heldBlock, l int) {
	ridge, fitted, leverage := r.ridges[l], b.fitted.Row(l), b.leverage.Row(l)
	for j, weight := range r.weights.Row(l) {
		first := b.first.Row(j)
		for i, pulled := range b.pulled.Row(j) {
			pulled *= ridge
			fitted[i] += pulled * weight
			leverage[i] += pulled * first[i]
		}
	}
}

// nextTerm returns μA⁻¹·pulled, in a form that also holds in the directions that
// the spectrum leaves out.
func (r *rescaling) nextTerm(b *heldBlock, l int) *dense.Matrix {
	b.squared.Mul(r.Vectors, &b.pulled)
	scaleRows(&b.squared, &b.squared, floats.MulTo(make([]float64, len(r.Squares)), r.Squares, r.inverses.Row(l)))
	b.term.Mul(&r.back, &b.squared)
	floats.SubTo(b.term.Data, b.pulled.Data, b.term.Data)
	return &b.term
}

func scaleRows(dst, a *dense.Matrix, factors []float64) {
	for k, factor := range factors {
		floats.ScaleTo(dst.Row(k), factor, a.Row(k))
	}
}
