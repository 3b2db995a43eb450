package penalized

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/lsq"
	"gonum.org/v1/gonum/floats"
)

// A heldBlock is some rows on their way through LeaveOneOut. Each matrix has a
// column for each row of data.
type heldBlock struct {
	z                linalg.Matrix // by feature
	along, squared   linalg.Matrix // by direction of the spectrum
	fitted, leverage linalg.Matrix // by penalty

	first, term, pulled linalg.Matrix   // by feature, for rescaling
	shaped              []linalg.Matrix // the same, for each shape
	scored              linalg.Matrix   // by penalty
}

var heldBlocks = sync.Pool{New: func() any { return new(heldBlock) }}

// A rescaling makes leave-one-out ridge standardise without the held-out row z.
//
// That turns the penalty λ on feature j into μ·(1 − z[j]²/(n−1)), with
// μ = λn/(n−1). So the matrix to invert is A − μD, with A = ZᵀZ + μI and D the
// diagonal of z[j]²/(n−1), and its inverse is the series A⁻¹ + A⁻¹μDA⁻¹ + ...,
// whose terms shrink by a factor of about 1/n.
//
// Each term costs a product with the spectrum's vectors for each penalty. But with
// many rows the second term is the last that counts, and it needs few digits: then
// μA⁻¹ is, for all penalties, a mix of the same few shapes, and a product for each
// shape serves them all.
type rescaling struct {
	lsq.Spectrum
	n        float64
	ridges   []float64
	inverses *linalg.Matrix // by penalty and direction: 1/(square + μ)
	weights  linalg.Matrix  // by penalty and feature: A⁻¹Zᵀy
	back     linalg.Matrix  // the transpose of Vectors
	least    float64        // eigenvalue of ZᵀZ

	shapes [][]float64 // by direction; orthonormal
	mixes  [][]float64 // by shape and penalty
	misfit []float64   // the largest error in μA⁻¹ before each shape is added
}

// These bound what is left out, as a share of the prediction, in the worst row of
// the worst case. The usual error is some hundred times less.
const (
	seriesTolerance = 1e-9
	shapeTolerance  = 1e-6
)

func newRescaling(spectrum lsq.Spectrum, ridges []float64, inverses, weights *linalg.Matrix, n float64) *rescaling {
	r := &rescaling{Spectrum: spectrum, n: n, ridges: ridges, inverses: inverses}
	r.weights.Mul(weights, spectrum.Vectors)
	r.back.Transpose(spectrum.Vectors)
	if len(spectrum.Squares) == spectrum.Vectors.Cols {
		r.least = max(slices.Min(spectrum.Squares), 0)
	}
	r.findShapes()
	return r
}

// findShapes orthogonalises the diagonals of μA⁻¹, the worst fitted first.
func (r *rescaling) findShapes() {
	rest := make([][]float64, len(r.ridges))
	for l, ridge := range r.ridges {
		rest[l] = floats.ScaleTo(make([]float64, len(r.Squares)), ridge, r.inverses.Row(l))
	}
	for range rest {
		worst, misfit := 0, 0.0
		for l := range rest {
			if miss := floats.Norm(rest[l], math.Inf(1)); miss > misfit {
				worst, misfit = l, miss
			}
		}
		if misfit <= shapeTolerance {
			return
		}
		shape, mix := floats.ScaleTo(make([]float64, len(r.Squares)), 1/linalg.Norm(rest[worst]), rest[worst]), make([]float64, len(rest))
		for l := range rest {
			mix[l] = floats.Dot(rest[l], shape)
			floats.AddScaled(rest[l], -mix[l], shape)
		}
		r.shapes, r.mixes, r.misfit = append(r.shapes, shape), append(r.mixes, mix), append(r.misfit, misfit)
	}
}

// correct adds the later terms of the series to the block's fitted values and
// leverages. It overwrites z with D.
func (r *rescaling) correct(ctx context.Context, b *heldBlock) {
	largest, share := make([]float64, b.z.Cols), 1/(r.n-1)
	for j := range b.z.Rows {
		row := b.z.Row(j)
		for i, z := range row {
			row[i] = z * z * share
			if row[i] > largest[i] {
				largest[i] = row[i]
			}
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
	var mixed []int
	for l, ridge := range r.ridges {
		ratio := worst * ridge / (r.least + ridge)
		if !(ratio > seriesTolerance) || ctx.Err() != nil {
			continue
		}
		if ratio*ratio <= shapeTolerance && worst <= 0.01 {
			mixed = append(mixed, l)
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
	if mixed != nil {
		r.addSecondTerms(b, mixed, worst)
	}
}

// addSecondTerms adds the second term for the given penalties, from as many shapes
// as the largest element of D calls for.
func (r *rescaling) addSecondTerms(b *heldBlock, penalties []int, largest float64) {
	b.pulled.Resize(b.z.Rows, b.z.Cols)
	products := make([]float64, b.z.Cols)
	for s := 0; s < len(r.shapes) && largest*r.misfit[s] > shapeTolerance; s++ {
		if s == len(b.shaped) {
			b.shaped = append(b.shaped, linalg.Matrix{})
		}
		scaleRows(&b.squared, &b.along, r.shapes[s])
		b.shaped[s].Mul(&r.back, &b.squared)
		floats.MulTo(b.pulled.Data, b.z.Data, b.shaped[s].Data)
		b.scored.Mul(&r.weights, &b.pulled)
		for _, l := range penalties {
			floats.AddScaled(b.fitted.Row(l), r.mixes[s][l], b.scored.Row(l))
		}
		for other := range s + 1 {
			columnProducts(products, &b.pulled, &b.shaped[other])
			if other != s {
				floats.Scale(2, products)
			}
			for _, l := range penalties {
				floats.AddScaled(b.leverage.Row(l), r.mixes[s][l]*r.mixes[other][l]/r.ridges[l], products)
			}
		}
	}
}

// columnProducts sets out[i] to the dot product of column i of a and of b.
func columnProducts(out []float64, a, b *linalg.Matrix) {
	clear(out)
	j := 0
	for ; j+2 <= a.Rows; j += 2 {
		a0, a1, b0, b1 := a.Row(j)[:len(out)], a.Row(j + 1)[:len(out)], b.Row(j)[:len(out)], b.Row(j + 1)[:len(out)]
		for i := range out {
			out[i] += a0[i]*b0[i] + a1[i]*b1[i]
		}
	}
	for ; j < a.Rows; j++ {
		for i := range out {
			out[i] += a.At(j, i) * b.At(j, i)
		}
	}
}

// addTerm adds one term, given D times the last in pulled. By symmetry it takes
// no product with A⁻¹ beyond those in first and weights.
func (r *rescaling) addTerm(b *heldBlock, l int) {
	sums := make([]float64, b.z.Cols)
	b.pulled.Combine(sums, r.weights.Row(l))
	floats.AddScaled(b.fitted.Row(l), r.ridges[l], sums)
	columnProducts(sums, &b.pulled, &b.first)
	floats.AddScaled(b.leverage.Row(l), r.ridges[l], sums)
}

// nextTerm returns μA⁻¹·pulled, in a form that also holds in the directions that
// the spectrum leaves out.
func (r *rescaling) nextTerm(b *heldBlock, l int) *linalg.Matrix {
	b.squared.Mul(r.Vectors, &b.pulled)
	scaleRows(&b.squared, &b.squared, floats.MulTo(make([]float64, len(r.Squares)), r.Squares, r.inverses.Row(l)))
	b.term.Mul(&r.back, &b.squared)
	floats.SubTo(b.term.Data, b.pulled.Data, b.term.Data)
	return &b.term
}

func scaleRows(dst, a *linalg.Matrix, factors []float64) {
	for k, factor := range factors {
		floats.ScaleTo(dst.Row(k), factor, a.Row(k))
	}
}
