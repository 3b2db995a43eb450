package bvt

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/lsq"
	"gonum.org/v1/gonum/floats"
)

// Linear is ordinary least squares. If the terms are dependent, or outnumber the
// rows, it is the fit whose weights have the least norm; see [Coefficients.Rank].
type Linear struct {
	Features    Features // the terms; nil for the features themselves
	NoIntercept bool     // force the fit through the origin
}

// Fit implements Learner.
func (l Linear) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, l, train)
}

// Polynomial is least squares on all powers of the features, and their products,
// up to a total Degree. Degree 0 is the mean.
//
// It is computed in Legendre polynomials of the features mapped to [−1, 1], and
// with too few rows it is the fit of least norm in those terms. Its Coefficients
// are converted to plain powers of the features as given.
type Polynomial struct{ Degree int }

// Fit implements Learner.
func (p Polynomial) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, p, train)
}

// leastSquares are learners that each use a prefix of the same terms.
type leastSquares struct {
	features  Features
	intercept bool
	sizes     []int // degrees or counts of terms; nil for one learner with all
}

func asLeastSquares(learners []Learner) (leastSquares, bool) {
	sizes := make([]int, len(learners))
	if all, ok := allOf(learners, func(_, _ Polynomial) bool { return true }); ok {
		for l, p := range all {
			sizes[l] = p.Degree
		}
		return leastSquares{legendre(slices.Max(sizes)), true, sizes}, true
	}
	all, ok := allOf(learners, func(a, b Linear) bool { return a.NoIntercept == b.NoIntercept })
	if !ok {
		return leastSquares{}, false
	}
	if len(all) == 1 {
		return leastSquares{all[0].Features, !all[0].NoIntercept, nil}, true
	}
	for l, linear := range all {
		first, ok := linear.Features.(FirstFeatures)
		if !ok || first < 0 {
			return leastSquares{}, false
		}
		sizes[l] = int(first)
	}
	return leastSquares{FirstFeatures(slices.Max(sizes)), !all[0].NoIntercept, sizes}, true
}

// counts returns how many of width terms each learner uses.
func (s leastSquares) counts(e *expansion, width int) []int {
	switch {
	case s.sizes == nil:
		return []int{width}
	case e.basis == nil:
		return s.sizes
	}
	counts := make([]int, len(s.sizes))
	for l, degree := range s.sizes {
		counts[l] = e.basis.Count(degree)
	}
	return counts
}

func (s leastSquares) fit(ctx context.Context, train Dataset) (fits, error) {
	buffer := rowBuffers.Get().(*rowBuffer)
	defer rowBuffers.Put(buffer)
	e, rows, err := buffer.learn(s.features, train, false)
	if err != nil {
		return nil, err
	}
	problem, counts := lsq.New(rows, train.Y, s.intercept), s.counts(e, len(rows[0]))
	f := &linearFits{expansion: e, scaler: problem.Scaler, weights: linalg.New(len(counts), len(rows[0])), each: make([]linearFit, len(counts))}
	for l, count := range counts {
		solution, err := problem.Solve(ctx, count)
		if err != nil {
			return nil, err
		}
		copy(f.weights.Row(l), solution.Weights)
		f.each[l] = linearFit{intercept: solution.Intercept, terms: count, rank: solution.Rank, converged: true, rss: solution.RSS}
	}
	if e == nil {
		f.scaler.Spread = problem.Spread()
	}
	return f, f.check()
}

// linearFits are weighted sums of the same scaled terms.
type linearFits struct {
	expansion *expansion
	scaler    linalg.Scaler  // its Spread may be nil
	weights   *linalg.Matrix // a row for each learner
	each      []linearFit
}

type linearFit struct {
	intercept   float64
	terms, rank int
	converged   bool
	rss         float64 // on the training rows, or NaN if not known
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
func (f *linearFits) only(l int) *linearFits {
	one := *f
	one.weights, one.each = linalg.New(1, f.weights.Cols), f.each[l:l+1]
	copy(one.weights.Row(0), f.weights.Row(l))
	return &one
}

func (f *linearFits) coefficients(train Dataset) Coefficients {
	fit, e := f.each[0], f.expansion
	c := Coefficients{Terms: e.termNames(train.Features)[:fit.terms], Rank: fit.rank, Weights: make([]float64, fit.terms)}
	floats.MulTo(c.Weights, f.weights.Row(0)[:fit.terms], f.scaler.Factor[:fit.terms])
	c.Intercept = fit.intercept - floats.Dot(c.Weights, f.scaler.Shift[:fit.terms])
	if e != nil && e.basis != nil {
		var constant float64
		constant, c.Weights = e.basis.ToRaw(c.Weights)
		c.Intercept += constant
		e = polynomialExpansion(e.basis.Raw())
	}
	spread := f.scaler.Spread
	if spread == nil {
		spread = termSpreads(e, train.X, f.weights.Cols)
	}
	c.Scaled = floats.MulTo(make([]float64, fit.terms), c.Weights, spread[:fit.terms])
	return c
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
