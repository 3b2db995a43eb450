// Package penalized minimises RSS + λ₁‖w‖₁ + λ₂‖w‖², with a free intercept, for
// many penalties at once.
//
// With more rows than features the data is reduced to its cross products, and a
// fold's are the whole's less the held-out part's. With fewer, the solvers work
// on the columns themselves, so memory stays proportional to the data. The lasso
// is solved exactly by an active-set method that carries its Cholesky factor from
// one penalty to the next. Ridge uses a Cholesky factor where that loses no digits
// that matter, and singular values where it would.
package penalized

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/lsq"
	"gonum.org/v1/gonum/floats"
)

// A Penalty is λ₁ and λ₂.
type Penalty struct{ L1, L2 float64 }

// Fits are the solutions for several penalties. Fit l predicts Intercept plus row
// l of Weights times the features as scaled by Scaler.
type Fits struct {
	Scaler    linalg.Scaler
	Intercept float64
	Weights   *linalg.Matrix
	Converged []bool
	Rank      []int // with the intercept, of a fit with no penalty; otherwise 0
	// RSS is each fit's residual sum of squares, or NaN where that is too
	// small to be had accurately without predicting every row.
	RSS []float64
}

// ErrRefit says that a shortcut would lose accuracy, and Fit should be used.
var ErrRefit = errors.New("the fold needs a fit of its own")

// units relate the problem as solved, with columns and target of about unit
// size, to the problem as posed.
type units struct {
	scaler       linalg.Scaler
	common       float64 // the factor on every feature, if they keep their units; else 1
	yMean, yUnit float64
}

// measure returns the units of the data, and y in those units.
func measure(x [][]float64, y []float64, unscaled bool) (units, []float64, error) {
	scaler, err := linalg.Standardize(x)
	if err != nil {
		return units{}, nil, err
	}
	u := units{scaler: scaler, common: 1}
	if unscaled {
		u.common = scaler.KeepUnits()
	}
	scaled := slices.Clone(y)
	floats.AddConst(-y[0], scaled)
	mean := floats.Sum(scaled) / float64(len(y))
	floats.AddConst(-mean, scaled)
	u.yMean, u.yUnit = y[0]+mean, linalg.Norm(scaled)
	if !linalg.Finite(u.yUnit) {
		return units{}, nil, linalg.ErrOverflow
	}
	if u.yUnit < 1e-307 {
		u.yUnit = 1
	}
	floats.Scale(1/u.yUnit, scaled)
	return u, scaled, nil
}

// convert returns the threshold t and the ridge of the problem as solved:
// minimise ½‖y − Zw‖² + t‖w‖₁ + ½·ridge·‖w‖².
func (u units) convert(p Penalty) (threshold, ridge float64) {
	const most = 1e300
	return min(p.L1/2*u.common/u.yUnit, most), min(p.L2*u.common*u.common, most)
}

// A design is centred columns Z, known through their products.
type design interface {
	// products sets out[k] to the product of columns j and others[k].
	products(out []float64, j int, others []int)
	// correlate sets s.gradient[j] to column j times the residual of s, for the
	// inactive columns that it returns. If none of those violates the
	// threshold, no other does.
	correlate(s *activeSet) []int
	// ridge sets w to the ridge solution, unless that would lose accuracy.
	ridge(w []float64, penalty float64) bool
}

// A system is a problem ready to solve.
type system struct {
	units
	design
	squares []float64 // of each column
	target  []float64 // Zᵀy
	total   float64   // yᵀy
	rows    int
}

// Fit solves for each penalty. Unless unscaled, the penalties apply to the weights
// of standardised features.
func Fit(ctx context.Context, x [][]float64, y []float64, penalties []Penalty, unscaled bool) (*Fits, error) {
	u, y, err := measure(x, y, unscaled)
	if err != nil {
		return nil, err
	}
	var s system
	if len(x) > len(x[0]) {
		sums, err := crossProducts(ctx, x, y, u.scaler)
		if err != nil {
			return nil, err
		}
		s = newTall(sums, u, false)
	} else {
		var release func()
		s, release = newWide(x, y, u)
		defer release()
	}
	return s.solve(ctx, penalties, func() (lsq.Spectrum, error) { return lsq.NewSpectrum(ctx, x, s.scaler, y) })
}

// A solver finds the weights of a system for one penalty after another, each from what the
// last has left.
type solver struct {
	system
	lasso       *activeSet
	spectrum    lsq.Spectrum
	newSpectrum func() (lsq.Spectrum, error)
}

// solve calls spectrum, once, if some ridge penalty is too small for the design.
func (s system) solve(ctx context.Context, penalties []Penalty, spectrum func() (lsq.Spectrum, error)) (*Fits, error) {
	count := len(penalties)
	fits := &Fits{
		Scaler: s.scaler, Intercept: s.yMean, Weights: linalg.New(count, len(s.target)),
		Converged: make([]bool, count), Rank: make([]int, count), RSS: make([]float64, count),
	}
	path := solver{system: s, newSpectrum: spectrum}
	for _, l := range sparsestFirst(penalties) {
		w := fits.Weights.Row(l)
		threshold, ridge := s.convert(penalties[l])
		converged, err := path.weigh(ctx, w, threshold, ridge)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if penalties[l] == (Penalty{}) {
			fits.Rank[l] = path.rank()
		}
		fits.Converged[l], fits.RSS[l] = converged, math.NaN()
		if converged {
			// At the optimum, wᵀZᵀ(y − Zw) is the sum of the last two terms.
			explained := floats.Dot(w, s.target) + threshold*floats.Norm(w, 1) + ridge*floats.Dot(w, w)
			fits.RSS[l] = s.rss(s.total, s.total-explained)
		}
		floats.Scale(s.yUnit, w)
	}
	return fits, nil
}

func sparsestFirst(penalties []Penalty) []int {
	order := make([]int, len(penalties))
	for l := range order {
		order[l] = l
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(penalties[b].L1, penalties[a].L1), cmp.Compare(penalties[a].L2, penalties[b].L2))
	})
	return order
}

// weigh sets w, which is zero, to the solution.
func (s *solver) weigh(ctx context.Context, w []float64, threshold, ridge float64) (converged bool, err error) {
	if len(w) == 0 {
		return true, nil
	}
	if threshold > 0 {
		if s.lasso == nil || s.lasso.dual && ridge < s.lasso.ridge/10 {
			s.lasso = newActiveSet(s.system)
		}
		converged = s.lasso.moveTo(ctx, threshold, ridge)
		for k, j := range s.lasso.active {
			w[j] = s.lasso.weights[k]
		}
		return converged, nil
	}
	if s.spectrum.Vectors == nil {
		if s.ridge(w, ridge) {
			return true, nil
		}
		s.spectrum, err = s.newSpectrum()
		if err != nil {
			return false, err
		}
	}
	s.spectrum.Ridge(w, ridge)
	return true, nil
}

// rank is that of the design and the intercept, once weigh has solved with no penalty.
func (s *solver) rank() int {
	if s.spectrum.Vectors != nil {
		return 1 + len(s.spectrum.Squares)
	}
	return min(1+len(s.target), s.rows)
}

// rss converts a sum of squares, found by subtraction from total, to y's units.
func (u units) rss(total, rest float64) float64 {
	if rest < 1e-5*total {
		return math.NaN()
	}
	return rest * u.yUnit * u.yUnit
}
