package lsq

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// A column is plainly independent of those before it if this share of its
	// length is new. Otherwise singular values decide.
	independent = 1e-9
	// In the norm that is minimised, no column counts as smaller than this
	// share of the largest, or rounding in the large ones would stand in for it.
	leastUnit = 1e-5
)

// A Problem is a least-squares problem, factorised as far as has been needed.
// It is not safe for concurrent use.
type Problem struct {
	// Scaler shifts the features as solutions expect. Its factors are 1.
	Scaler linalg.Scaler

	x      [][]float64
	y      []float64
	lead   int     // 1 if a column of ones comes first, else 0
	yShift float64 // subtracted from y

	r      *linalg.Matrix // the factor of [ones, x[:, :width], y]
	width  int
	length []float64 // of each column of x, before the shift
}

// A Solution predicts Intercept + Weights·(x − Shift).
type Solution struct {
	Intercept float64
	Weights   []float64
	Rank      int
	RSS       float64 // the residual sum of squares, or NaN if it does not come free
}

// New returns the problem of predicting y from x. It keeps both.
func New(x [][]float64, y []float64, intercept bool) *Problem {
	p := &Problem{x: x, y: y}
	p.Scaler.Shift, p.Scaler.Factor = make([]float64, len(x[0])), slices.Repeat([]float64{1}, len(x[0]))
	if intercept {
		// Any row is near enough to the centre to keep a large offset from
		// costing digits, and it makes a constant column exactly zero.
		p.lead, p.yShift = 1, y[0]
		copy(p.Scaler.Shift, x[0])
	}
	return p
}

// Solve fits the first k features.
func (p *Problem) Solve(ctx context.Context, k int) (Solution, error) {
	if k+p.lead > len(p.y) {
		return p.solveWide(ctx, k)
	}
	if err := p.factorise(ctx, k); err != nil {
		return Solution{}, err
	}
	if !p.plainlyIndependent(k) {
		basis, err := p.singular(ctx, k)
		if err != nil {
			return Solution{}, err
		}
		if len(basis.values) < k {
			return p.solveDeficient(ctx, basis)
		}
	}
	b := make([]float64, p.lead+k)
	for i := range b {
		b[i] = p.r.At(i, p.r.Cols-1)
	}
	backSubstitute(p.r, b)
	rss := 0.0
	for i := len(b); i < p.r.Rows; i++ {
		rss += p.r.At(i, p.r.Cols-1) * p.r.At(i, p.r.Cols-1)
	}
	return Solution{p.yShift + floats.Sum(b[:p.lead]), b[p.lead:], len(b), rss}, nil
}

// Spread returns the standard deviation of each feature, if that is known from
// the work done so far, and otherwise nil.
func (p *Problem) Spread() []float64 {
	if p.r == nil || p.lead == 0 || p.width < len(p.x[0]) {
		return nil
	}
	spread, column := make([]float64, p.width), make([]float64, p.width)
	for j := range spread {
		spread[j] = linalg.Norm(p.column(column, j)) / math.Sqrt(float64(len(p.y)))
	}
	return spread
}

// column returns, in dst, the factor's column for feature j, centred if there
// is an intercept.
func (p *Problem) column(dst []float64, j int) []float64 {
	for i := range dst[:j+1] {
		dst[i] = p.r.At(p.lead+i, p.lead+j)
	}
	return dst[:j+1]
}

// mean returns the mean of shifted feature j, or for j = width of y. Without an
// intercept it is 0.
func (p *Problem) mean(j int) float64 {
	if p.lead == 0 {
		return 0
	}
	return p.r.At(0, 1+j) / p.r.At(0, 0)
}

// factorise covers at least k features, and as many more as the rows determine.
func (p *Problem) factorise(ctx context.Context, k int) (err error) {
	if p.r != nil && k <= p.width {
		return nil
	}
	p.width = max(k, min(len(p.x[0]), len(p.y)-p.lead))
	scaler := linalg.Scaler{Shift: p.Scaler.Shift[:p.width], Factor: p.Scaler.Factor}
	p.r, err = triangulate(ctx, len(p.y), p.lead+p.width+1, func(block *linalg.Matrix, from, to int) {
		block.Resize(p.lead+p.width+1, to-from)
		ones, target := block.Row(0), block.Row(block.Rows-1)
		for i, y := range p.y[from:to] {
			ones[i] = 1
			target[i] = y - p.yShift
		}
		scaler.Columns(block, p.lead, p.x[from:to])
	})
	if err != nil {
		return err
	}
	p.length = make([]float64, p.width)
	column := make([]float64, p.width)
	for j := range p.length {
		offset := (p.Scaler.Shift[j] + p.mean(j)) * math.Sqrt(float64(len(p.y)))
		p.length[j] = math.Hypot(linalg.Norm(p.column(column, j)), offset)
	}
	return nil
}

func (p *Problem) plainlyIndependent(k int) bool {
	for j, length := range p.length[:k] {
		if math.Abs(p.r.At(p.lead+j, p.lead+j)) <= independent*length {
			return false
		}
	}
	return true
}

// A basis is the singular value decomposition of centred features, each divided
// by its length, without the values that rounding accounts for.
type basis struct {
	length  []float64
	values  []float64
	vectors *linalg.Matrix // a right singular vector in each row
	target  []float64      // y along each left singular vector
}

func (p *Problem) singular(ctx context.Context, k int) (basis, error) {
	a, y := mat.NewDense(k, k, nil), make([]float64, k)
	for i := range k {
		for j := i; j < k; j++ {
			if p.length[j] > 0 {
				a.Set(i, j, p.r.At(p.lead+i, p.lead+j)/p.length[j])
			}
		}
		y[i] = p.r.At(p.lead+i, p.r.Cols-1)
	}
	return newBasis(ctx, a, y, p.length[:k], len(p.y))
}

func newBasis(ctx context.Context, a *mat.Dense, y, length []float64, n int) (basis, error) {
	var svd mat.SVD
	converged := false
	if err := parallel.Factorise(ctx, min(a.Dims()), func() { converged = svd.Factorize(a, mat.SVDThin) }); err != nil {
		return basis{}, err
	}
	if !converged {
		return basis{}, errors.New("the singular value decomposition did not converge")
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	values := svd.Values(nil)
	noise := 4 * linalg.Epsilon * max(values[0], 1) * math.Sqrt(float64(n+len(length)))
	if rank := slices.IndexFunc(values, func(s float64) bool { return s <= noise }); rank >= 0 {
		values = values[:rank]
	}
	b := basis{length, values, linalg.New(len(values), len(length)), make([]float64, len(values))}
	for i := range values {
		mat.Col(b.vectors.Row(i), i, &v)
		b.target[i] = mat.Dot(u.ColView(i), mat.NewVecDense(len(y), y))
	}
	return b, nil
}

// weights returns the least-squares solution of least norm.
func (b basis) weights(ctx context.Context) ([]float64, error) {
	if len(b.values) == 0 {
		return make([]float64, len(b.length)), nil
	}
	unit, largest := make([]float64, len(b.length)), slices.Max(b.length)
	for j, length := range b.length {
		if length > 0 {
			unit[j] = max(length/largest, leastUnit)
		}
	}
	var equations linalg.Matrix
	equations.Resize(len(b.values), len(unit))
	for i := range b.values {
		floats.MulTo(equations.Row(i), b.vectors.Row(i), unit)
	}
	w, _, err := leastNorm(ctx, &equations, floats.DivTo(make([]float64, len(b.values)), b.target, b.values))
	for j := range w {
		if b.length[j] > 0 {
			w[j] *= unit[j] / b.length[j]
		}
	}
	return w, err
}

func (p *Problem) solveDeficient(ctx context.Context, b basis) (Solution, error) {
	w, err := b.weights(ctx)
	intercept := p.yShift + p.mean(p.width)
	for j, weight := range w {
		intercept -= weight * p.mean(j)
	}
	return Solution{intercept, w, p.lead + len(b.values), math.NaN()}, err
}

// Wobbles describes the uncertainty of a fit to the first k features, which must be independent.
// Noise of deviation σ adds to the solution each wobble, times σ and an independent standard
// normal draw. residual is the length of the residuals.
func (p *Problem) Wobbles(ctx context.Context, k int) (residual float64, wobbles []Solution, err error) {
	if err := p.factorise(ctx, k); err != nil {
		return 0, nil, err
	}
	count := p.lead + k
	for i := range count {
		column := make([]float64, count) // of R⁻¹
		column[i] = 1
		backSubstitute(p.r, column[:i+1])
		wobbles = append(wobbles, Solution{Intercept: floats.Sum(column[:p.lead]), Weights: column[p.lead:]})
	}
	return linalg.Norm(p.r.Column(p.r.Cols - 1)[count:]), wobbles, nil
}
