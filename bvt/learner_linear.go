package bvt

import (
	"cmp"
	"context"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/lsq"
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

func (Linear) check(loss Loss) error { return needsNumbers(loss) }

// batch joins learners that use more or fewer of the first features.
func (l Linear) batch(learners []Learner) batch {
	if len(learners) == 1 {
		return leastSquares{l.Features, !l.NoIntercept, nil}
	}
	all, ok := allOf(learners, func(a, b Linear) bool { return a.NoIntercept == b.NoIntercept })
	if !ok {
		return nil
	}
	sizes := make([]int, len(all))
	for i, linear := range all {
		first, ok := linear.Features.(FirstFeatures)
		if !ok || first < 0 {
			return nil
		}
		sizes[i] = int(first)
	}
	return leastSquares{FirstFeatures(slices.Max(sizes)), !l.NoIntercept, sizes}
}

// Polynomial is least squares on all powers of the features, and their products,
// up to a total Degree. Degree 0 is the mean.
//
// It is computed in Legendre polynomials of the features mapped to [−1, 1], and
// with too few rows it is the fit of least norm in those terms. Its Coefficients
// are converted to plain powers of the features as given.
type Polynomial struct {
	Degree int `describe:"zero"`
}

// Fit implements Learner.
func (p Polynomial) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, p, train)
}

func (p Polynomial) check(loss Loss) error {
	return cmp.Or(notNegative("Degree", p.Degree), needsNumbers(loss))
}

func (Polynomial) batch(learners []Learner) batch {
	all, ok := allOf(learners, func(_, _ Polynomial) bool { return true })
	if !ok {
		return nil
	}
	degrees := collect(all, func(p Polynomial) int { return p.Degree })
	return leastSquares{legendre(slices.Max(degrees)), true, degrees}
}

// leastSquares are learners that each use a prefix of the same terms.
type leastSquares struct {
	features  Features
	intercept bool
	sizes     []int // degrees or counts of terms; nil for one learner with all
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
	f := newLinearFits(e, problem.Scaler, len(counts))
	f.features, f.noIntercept = s.features, !s.intercept
	for l, count := range counts {
		solution, err := problem.Solve(ctx, count)
		if err != nil {
			return nil, err
		}
		copy(f.weights.Row(l), solution.Weights)
		f.each[l] = linearFit{
			intercept: solution.Intercept, terms: count, rank: solution.Rank, converged: true, rss: solution.RSS,
		}
	}
	if e == nil {
		f.scaler.Spread = problem.Spread()
	}
	return f, f.check()
}

func (s leastSquares) terms(design Dataset) ([][]float64, error) {
	return fixedTerms(s.features, design, false)
}

// leaveOneOut relies on least squares predicting the same from any terms with the
// same span, so it does not matter that their mapping has seen the held-out row.
func (s leastSquares) leaveOneOut(ctx context.Context, data Dataset) (all heldOut, err error) {
	if !s.intercept || !hasFixedSpan(s.features) {
		return heldOut{}, nil
	}
	e, rows, err := new(rowBuffer).learn(s.features, data, false)
	if err != nil {
		return heldOut{}, err
	}
	leading, counts := make([][]float64, len(rows)), s.counts(e, len(rows[0]))
	ctx, bar := inParts(ctx, len(counts), len(rows))
	defer bar.Done()
	for _, count := range counts {
		for i, row := range rows {
			leading[i] = row[:count]
		}
		held, err := ridgeLeaveOneOut(ctx, leading, data.Y, []float64{0}, false)
		if err != nil {
			return heldOut{}, err
		}
		all.add(held)
	}
	return all, nil
}
