package spline

import (
	"context"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/lsq"
	"gonum.org/v1/gonum/floats"
)

// An Additive is a plane plus a smoothing spline of each feature.
type Additive struct {
	// Freedom is the trace of the smoother matrix, for one feature. For several it is the
	// usual stand-in: the plane's rank, plus what each curve alone has beyond a line.
	Freedom   float64
	Converged bool

	origin    []float64
	intercept float64
	weights   []float64 // of x − origin
	curves    []*Curve  // nil for a feature of fewer than three values
}

// At returns the prediction at x.
func (a *Additive) At(x []float64) float64 {
	sum := plane(a.intercept, a.weights, a.origin, x)
	for j, curve := range a.curves {
		if curve != nil {
			sum += curve.At(x[j])
		}
	}
	return sum
}

func plane(intercept float64, weights, origin, x []float64) float64 {
	for j, weight := range weights {
		intercept += weight * (x[j] - origin[j])
	}
	return intercept
}

const (
	maxPasses = 2000
	// The fit is done when a pass moves the residuals by this share of the first ones.
	tolerance = 1e-11
)

// Smooth minimises RSS + lambda·Σ∫f″², with each feature mapped to [0, 1]. If lambda is 0,
// each feature instead gets the one that gives its curve alone so many degrees of freedom.
//
// It fits each curve in turn to what the others leave (backfitting). The plane takes a turn
// too, which settles at once what correlated features would otherwise pass back and forth.
func Smooth(ctx context.Context, x [][]float64, y []float64, lambda, freedom float64) (*Additive, error) {
	width := len(x[0])
	a := &Additive{origin: slices.Clone(x[0]), weights: make([]float64, width), curves: make([]*Curve, width)}
	var smoothers []*smoother
	column := make([]float64, len(x))
	for j := 0; j < width && ctx.Err() == nil; j++ {
		for i, row := range x {
			column[i] = row[j]
		}
		s := newSmoother(column)
		if s == nil {
			continue
		}
		s.lambda = min(max(lambda, leastLambda), greatestLambda)
		if lambda == 0 {
			s.setFreedom(ctx, freedom)
		}
		smoothers = append(smoothers, s)
		a.curves[j] = &Curve{s.low, s.span, s.knots, s.states}
	}

	residuals, before := slices.Clone(y), make([]float64, len(y))
	floats.AddConst(-y[0], residuals)
	a.intercept = y[0]
	size := linalg.Norm(residuals)
	for pass := 0; pass < maxPasses && !a.Converged; pass++ {
		copy(before, residuals)
		if err := a.refit(ctx, x, residuals, smoothers); err != nil {
			return nil, err
		}
		floats.Sub(before, residuals)
		moved := linalg.Norm(before)
		if !linalg.Finite(moved) {
			return nil, linalg.ErrOverflow
		}
		a.Converged = width == 1 || moved <= tolerance*size
	}
	return a, nil
}

// refit is one pass, over the plane and then each curve. It keeps the residuals up to date.
func (a *Additive) refit(ctx context.Context, x [][]float64, residuals []float64, smoothers []*smoother) error {
	change, err := lsq.New(x, residuals, true).Solve(ctx, len(a.weights))
	if err != nil {
		return err
	}
	a.intercept, a.Freedom = a.intercept+change.Intercept, float64(change.Rank)
	floats.Add(a.weights, change.Weights)
	for i, row := range x {
		residuals[i] -= plane(change.Intercept, change.Weights, a.origin, row)
	}
	for _, s := range smoothers {
		for i, k := range s.knotOf {
			residuals[i] += s.states[k].value
		}
		a.Freedom += s.fit(residuals) - 2
		for i, k := range s.knotOf {
			residuals[i] -= s.states[k].value
		}
	}
	a.Freedom = min(a.Freedom, float64(len(x)))
	return ctx.Err()
}
