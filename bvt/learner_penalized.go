package bvt

import (
	"context"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/penalized"
)

// ElasticNet minimises
//
//	RSS + L1·‖w‖₁ + L2·‖w‖²
//
// where RSS is the sum of squared residuals and the intercept is free. The
// penalty is on the weights of terms standardised, on the training rows, to mean
// 0 and standard deviation 1 (with divisor n), so units do not matter. The target
// is never scaled.
//
// With Unscaled it matches scikit-learn's ElasticNet(alpha=α, l1_ratio=ρ) on n
// rows, for L1 = 2nαρ and L2 = nα(1 − ρ).
type ElasticNet struct {
	L1, L2   float64
	Features Features // the terms; nil for the features themselves
	Unscaled bool     // penalise the weights of the terms as they are
}

// Fit implements Learner.
func (e ElasticNet) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, e, train)
}

// Ridge is [ElasticNet] with L2 = Lambda and no L1. With Unscaled it matches
// scikit-learn's Ridge(alpha=Lambda).
type Ridge struct {
	Lambda   float64
	Features Features
	Unscaled bool
}

// Fit implements Learner.
func (r Ridge) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, r, train)
}

// Lasso is [ElasticNet] with L1 = Lambda and no L2. It sets some weights to
// exactly 0. With Unscaled it matches scikit-learn's Lasso(alpha=Lambda/(2n)).
type Lasso struct {
	Lambda   float64
	Features Features
	Unscaled bool
}

// Fit implements Learner.
func (l Lasso) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, l, train)
}

func asElasticNet(l Learner) (ElasticNet, bool) {
	switch l := l.(type) {
	case Ridge:
		return ElasticNet{L2: l.Lambda, Features: l.Features, Unscaled: l.Unscaled}, true
	case Lasso:
		return ElasticNet{L1: l.Lambda, Features: l.Features, Unscaled: l.Unscaled}, true
	case ElasticNet:
		return l, true
	}
	return ElasticNet{}, false
}

// A penaltyPath is learners that differ only in their penalties.
type penaltyPath struct {
	features  Features
	unscaled  bool
	penalties []penalized.Penalty
}

func asPenalized(learners []Learner) (penaltyPath, bool) {
	var path penaltyPath
	for i, l := range learners {
		net, ok := asElasticNet(l)
		if !ok || i > 0 && (net.Unscaled != path.unscaled || !sameFeatures(net.Features, path.features)) {
			return penaltyPath{}, false
		}
		path = penaltyPath{net.Features, net.Unscaled, append(path.penalties, penalized.Penalty{L1: net.L1, L2: net.L2})}
	}
	return path, true
}

func (p penaltyPath) fit(ctx context.Context, train Dataset) (fits, error) {
	buffer := rowBuffers.Get().(*rowBuffer)
	defer rowBuffers.Put(buffer)
	e, rows, err := buffer.learn(p.features, train, p.unscaled)
	if err != nil {
		return nil, err
	}
	solved, err := penalized.Fit(ctx, rows, train.Y, p.penalties, p.unscaled)
	if err != nil {
		return nil, err
	}
	return penalizedFits(e, solved)
}

func penalizedFits(e *expansion, solved *penalized.Fits) (fits, error) {
	f := &linearFits{e, solved.Scaler, solved.Weights, make([]linearFit, solved.Weights.Rows)}
	for l := range f.each {
		f.each[l] = linearFit{intercept: solved.Intercept, terms: solved.Weights.Cols, rank: solved.Rank[l], converged: solved.Converged[l], rss: solved.RSS[l]}
	}
	return f, f.check()
}
