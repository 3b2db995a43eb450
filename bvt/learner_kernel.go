package bvt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/kernel"
	"gonum.org/v1/gonum/floats"
)

// KernelRidge is ridge regression with the Gaussian kernel. It predicts the mean target plus a
// bump, exp(−Gamma·distance²), around each training row. Their weights are (K + Lambda·I)⁻¹
// times the targets less their mean, where K holds the bumps' heights at the rows. Distance is
// Euclidean, on features standardised on the training rows.
//
// With Unscaled it matches scikit-learn's KernelRidge(alpha=Lambda, kernel="rbf", gamma=Gamma)
// on centred targets. Memory grows as rows² and time as rows³, so it takes at most 10,000.
type KernelRidge struct {
	Lambda   float64 // 0 means 0.1
	Gamma    float64 // the larger, the narrower the bumps; 0 means 1 over the number of features
	Unscaled bool    // measure distance in the features' own units
}

const (
	maxKernelRows = 10_000
	// leastKernelLambda is about the least that rounding allows.
	leastKernelLambda = 1e-10
)

// Fit implements Learner.
func (k KernelRidge) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, k, train)
}

func (k KernelRidge) check(loss Loss) error {
	return cmp.Or(notNegative("Lambda", k.Lambda), notNegative("Gamma", k.Gamma), needsNumbers(loss))
}

func (k KernelRidge) lambda() float64    { return cmp.Or(k.Lambda, 0.1) }
func (k KernelRidge) stiffness() float64 { return k.lambda() }

// withLambda takes 0 to mean all but no penalty, and not the default.
func (k KernelRidge) withLambda(v float64) Learner {
	k.Lambda = cmp.Or(v, leastKernelLambda)
	return k
}

// batch shares the bumps' heights at the points to predict.
func (k KernelRidge) batch(learners []Learner) batch {
	all, ok := allOf(learners, func(a, b KernelRidge) bool { return a.withLambda(0) == b.withLambda(0) })
	if !ok {
		return nil
	}
	return fitter(func(ctx context.Context, train Dataset) (fits, error) {
		return k.fitEach(ctx, collect(all, KernelRidge.lambda), train)
	})
}

type kernelFits struct {
	direct
	scaler      linalg.Scaler
	rows        *kernel.Points
	gamma, mean float64
	lambdas     []float64
	weights     *linalg.Matrix // by learner and training row
}

func (k KernelRidge) fitEach(ctx context.Context, lambdas []float64, train Dataset) (fits, error) {
	if train.Len() > maxKernelRows {
		return nil, fmt.Errorf("it takes at most %s, not %d; use fewer, or SmoothingSpline, Forest or Boosting",
			counted(maxKernelRows, "training row"), train.Len())
	}
	scaler, err := linalg.Standardize(train.X)
	if err != nil {
		return nil, err
	}
	if k.Unscaled {
		scaler.Factor = slices.Repeat([]float64{1}, train.Width())
	}
	f := &kernelFits{
		scaler: scaler, rows: kernel.NewPoints(train.X, scaler), gamma: cmp.Or(k.Gamma, 1/float64(train.Width())),
		mean: typical(train), lambdas: lambdas, weights: linalg.New(len(lambdas), train.Len()),
	}
	for l, lambda := range lambdas {
		factor, err := kernel.Factorise(ctx, f.rows, f.gamma, lambda)
		if err != nil {
			return nil, err
		}
		weights := f.weights.Row(l)
		copy(weights, train.Y)
		floats.AddConst(-f.mean, weights)
		factor.Solve(weights)
	}
	return f, nil
}

func (f *kernelFits) predict(out *linalg.Matrix, points [][]float64) error {
	heights := matrices.Get().(*linalg.Matrix)
	defer matrices.Put(heights)
	kernel.Similarities(heights, f.rows, kernel.NewPoints(points, f.scaler), f.gamma)
	out.Mul(f.weights, heights)
	floats.AddConst(f.mean, out.Data)
	return nil
}

func (f *kernelFits) freedom(ctx context.Context, _ Dataset) (float64, error) {
	factor, err := kernel.Factorise(ctx, f.rows, f.gamma, f.lambdas[0])
	if err != nil {
		return 0, err
	}
	return factor.Freedom(ctx)
}
