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

	first, term, pulled linalg.Matrix // by feature, for rescaling
	shaped              linalg.Matrix // a row for each shape: the whole of first, had the inverses that shape
}

var heldBlocks = sync.Pool{New: func() any { return new(heldBlock) }}

// A hat gives the fitted values and leverages of ridge at several penalties.
//
// If features are standardised, they must be so without the held-out row z. That
// turns the penalty λ on feature j into μ·(1 − z[j]²/(n−1)), with μ = λn/(n−1). So
// the matrix to invert is A − μD, with A = ZᵀZ + μI and D the diagonal of
// z[j]²/(n−1), and its inverse is the series A⁻¹ + A⁻¹μDA⁻¹ + ..., whose terms
// shrink by a factor of about 1/n.
type hat struct {
	lsq.Spectrum
	n                 float64
	ridges            []float64
	inverses, weights *linalg.Matrix // by penalty and direction: A⁻¹ and A⁻¹Zᵀy

	rescales       bool
	featureWeights linalg.Matrix // weights, by penalty and feature
	back           linalg.Matrix // the transpose of Vectors
	least          float64       // eigenvalue of ZᵀZ
	// Each row of inverses is a mix of the same few shapes, so a product with back for
	// each shape serves all penalties.
	mixes, shapes *linalg.Matrix
}

// seriesTolerance bounds the terms left out, as a share of the prediction, in the
// worst row of the worst case. The usual error is some hundred times less.
const seriesTolerance = 1e-7

func newHat(spectrum lsq.Spectrum, ridges []float64, rows int, standardised bool) *hat {
	h := &hat{Spectrum: spectrum, n: float64(rows), ridges: slices.Clone(ridges)}
	if standardised {
		floats.Scale(h.n/(h.n-1), h.ridges)
	}
	h.inverses, h.weights = linalg.New(len(ridges), len(h.Squares)), linalg.New(len(ridges), len(h.Squares))
	for l, ridge := range h.ridges {
		for k, square := range h.Squares {
			h.inverses.Set(l, k, 1/(square+ridge))
			h.weights.Set(l, k, h.Target[k]/(square+ridge))
		}
	}
	h.rescales = standardised && slices.Max(ridges) > 0 && len(h.Squares) > 0
	if h.rescales {
		h.featureWeights.Mul(h.weights, h.Vectors)
		h.back.Transpose(h.Vectors)
		h.mixes, h.shapes = linalg.LowRank(h.inverses, seriesTolerance)
		if len(h.Squares) == h.Vectors.Cols {
			h.least = max(slices.Min(h.Squares), 0)
		}
	}
	return h
}

// apply sets the block's fitted values and leverages from its z.
func (h *hat) apply(ctx context.Context, b *heldBlock) {
	b.along.Mul(h.Vectors, &b.z)
	b.fitted.Mul(h.weights, &b.along)
	b.squared.Resize(b.along.Rows, b.along.Cols)
	floats.MulTo(b.squared.Data, b.along.Data, b.along.Data)
	b.leverage.Mul(h.inverses, &b.squared)
	if h.rescales {
		h.rescale(ctx, b)
	}
}

// heldOut returns the prediction at a row of the fit without it, or NaN.
func (h *hat) heldOut(target, fitted, leverage float64) float64 {
	free := 1 - 1/h.n - leverage
	if free < 1e-5 {
		return math.NaN()
	}
	return target - (target-fitted)/free
}

// rescale adds the later terms of the series. It overwrites z with D.
func (h *hat) rescale(ctx context.Context, b *heldBlock) {
	worst := h.shareOfVariance(b)
	ratioOfTerms := func(ridge float64) float64 { return worst * ridge / (h.least + ridge) }
	needsTerms := func(ridge float64) bool { return ratioOfTerms(ridge) > seriesTolerance }
	if !slices.ContainsFunc(h.ridges, needsTerms) {
		return
	}
	h.applyShapes(b)
	for l, ridge := range h.ridges {
		if !needsTerms(ridge) || ctx.Err() != nil {
			continue
		}
		ratio := ratioOfTerms(ridge)
		clear(b.first.Data)
		b.shaped.Combine(b.first.Data, h.mixes.Row(l))
		term := &b.first
		for left := ratio * ratio; ; left *= ratio {
			floats.MulTo(b.pulled.Data, b.z.Data, term.Data)
			h.addTerm(b, l)
			if left <= seriesTolerance {
				break
			}
			term = h.nextTerm(b, l)
		}
	}
}

// applyShapes finds A⁻¹z with each shape in the place of the inverses.
func (h *hat) applyShapes(b *heldBlock) {
	b.pulled.Resize(b.z.Rows, b.z.Cols)
	b.shaped.Resize(h.shapes.Rows, len(b.pulled.Data))
	for s := range h.shapes.Rows {
		scaleRows(&b.squared, &b.along, h.shapes.Row(s))
		b.first.Mul(&h.back, &b.squared)
		copy(b.shaped.Row(s), b.first.Data)
	}
}

// shareOfVariance turns z into D. It marks for a refit each row that holds most of
// some column's variance, and returns the largest element of the others.
func (h *hat) shareOfVariance(b *heldBlock) (worst float64) {
	floats.Mul(b.z.Data, b.z.Data)
	floats.Scale(1/(h.n-1), b.z.Data)
	for i := range b.z.Cols {
		if share := b.z.At(b.z.Top(i), i); share <= 0.5 {
			worst = max(worst, share)
			continue
		}
		for l := range h.ridges {
			b.leverage.Set(l, i, math.Inf(1))
		}
	}
	return worst
}

// addTerm adds one term, given D times the last in pulled. By symmetry it takes
// no product with A⁻¹ beyond those in first and featureWeights.
func (h *hat) addTerm(b *heldBlock, l int) {
	sums := make([]float64, b.z.Cols)
	b.pulled.Combine(sums, h.featureWeights.Row(l))
	floats.AddScaled(b.fitted.Row(l), h.ridges[l], sums)
	for j := range b.pulled.Rows {
		floats.AddScaled(b.leverage.Row(l), h.ridges[l], floats.MulTo(sums, b.pulled.Row(j), b.first.Row(j)))
	}
}

// nextTerm returns μA⁻¹·pulled, in a form that also holds in the directions that
// the spectrum leaves out.
func (h *hat) nextTerm(b *heldBlock, l int) *linalg.Matrix {
	b.squared.Mul(h.Vectors, &b.pulled)
	scaleRows(&b.squared, &b.squared, floats.MulTo(make([]float64, len(h.Squares)), h.Squares, h.inverses.Row(l)))
	b.term.Mul(&h.back, &b.squared)
	floats.SubTo(b.term.Data, b.pulled.Data, b.term.Data)
	return &b.term
}

func scaleRows(dst, a *linalg.Matrix, factors []float64) {
	for k, factor := range factors {
		floats.ScaleTo(dst.Row(k), factor, a.Row(k))
	}
}
