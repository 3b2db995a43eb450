package bvt

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/penalized"
	"gonum.org/v1/gonum/floats"
)

// linearFits are weighted sums of the same scaled terms.
type linearFits struct {
	expansion *expansion
	scaler    linalg.Scaler  // its Spread may be nil
	weights   *linalg.Matrix // a row for each learner
	each      []linearFit

	// These are the settings that the learners share.
	features              Features
	noIntercept, unscaled bool
}

type linearFit struct {
	intercept   float64
	terms, rank int
	converged   bool
	penalty     penalized.Penalty
	rss         float64 // on the training rows, or NaN if not known
}

func newLinearFits(e *expansion, scaler linalg.Scaler, count int) *linearFits {
	return &linearFits{
		expansion: e, scaler: scaler, weights: linalg.New(count, len(scaler.Shift)), each: make([]linearFit, count),
	}
}

func (f *linearFits) check() error {
	for l, fit := range f.each {
		if !finite(fit.intercept + floats.Sum(f.weights.Row(l))) {
			return linalg.ErrOverflow
		}
	}
	return nil
}

func (f *linearFits) converged(l int) bool { return f.each[l].converged }

func (f *linearFits) predict(out *linalg.Matrix, points [][]float64) error {
	buffer, columns := rowBuffers.Get().(*rowBuffer), matrices.Get().(*linalg.Matrix)
	defer rowBuffers.Put(buffer)
	defer matrices.Put(columns)
	rows, err := buffer.expand(f.expansion, points)
	if err != nil {
		return err
	}
	columns.Resize(f.weights.Cols, len(rows))
	f.scaler.Columns(columns, 0, rows)
	if len(f.each) == 1 {
		clear(out.Row(0))
		columns.Combine(out.Row(0), f.weights.Row(0))
	} else {
		out.Mul(f.weights, columns)
	}
	for l, fit := range f.each {
		floats.AddConst(fit.intercept, out.Row(l))
	}
	return nil
}

// knownTrainingErrors sets the error of each learner on its n training rows, if
// fitting has found them all.
func knownTrainingErrors(errors []float64, f fits, n int) bool {
	linear, ok := f.(*linearFits)
	if !ok || slices.ContainsFunc(linear.each, func(fit linearFit) bool { return math.IsNaN(fit.rss) }) {
		return false
	}
	for l, fit := range linear.each {
		errors[l] = fit.rss / float64(n)
	}
	return true
}

// only returns the fit of one learner.
func (f *linearFits) only(l int) fits {
	one := *f
	one.weights, one.each = linalg.New(1, f.weights.Cols), f.each[l:l+1]
	copy(one.weights.Row(0), f.weights.Row(l))
	return &one
}

func (f *linearFits) coefficients(train Dataset) Coefficients {
	fit, e := f.each[0], f.expansion
	c := Coefficients{Terms: e.termNames(train.Features)[:fit.terms], Rank: fit.rank}
	c.Intercept, c.Weights = e.inUnits(f.scaler, fit.intercept, f.weights.Row(0)[:fit.terms])
	if e != nil && e.basis != nil {
		e = polynomialExpansion(e.basis.Raw())
	}
	spread := f.scaler.Spread
	if spread == nil {
		spread = termSpreads(e, train.X, f.weights.Cols)
	}
	c.Scaled = floats.MulTo(make([]float64, fit.terms), c.Weights, spread[:fit.terms])
	return c
}

// inUnits converts a weighted sum of the leading scaled terms to one of the terms as they are named.
func (e *expansion) inUnits(scaler linalg.Scaler, intercept float64, scaled []float64) (float64, []float64) {
	weights := floats.MulTo(make([]float64, len(scaled)), scaled, scaler.Factor[:len(scaled)])
	intercept -= floats.Dot(weights, scaler.Shift[:len(scaled)])
	if e == nil || e.basis == nil {
		return intercept, weights
	}
	constant, weights := e.basis.ToRaw(weights)
	return intercept + constant, weights
}

func (f *linearFits) freedom(ctx context.Context, train Dataset) (float64, error) {
	fit := f.each[0]
	switch {
	case fit.penalty.L1 > 0 || chosenByTarget(f.features):
		return 0, errNotSmoother
	case fit.penalty.L2 == 0:
		return float64(fit.rank), nil
	}
	rows, err := new(rowBuffer).expand(f.expansion, train.X)
	if err != nil {
		return 0, err
	}
	return penalized.Freedom(ctx, rows, train.Y, fit.penalty.L2, f.unscaled)
}

// termSpreads returns the standard deviation of each term, or NaN if they overflow.
func termSpreads(e *expansion, x [][]float64, width int) []float64 {
	buffer := rowBuffers.Get().(*rowBuffer)
	defer rowBuffers.Put(buffer)
	if rows, err := buffer.expand(e, x); err == nil {
		if scaler, err := linalg.Standardize(rows); err == nil {
			return scaler.Spread
		}
	}
	return slices.Repeat([]float64{math.NaN()}, width)
}
