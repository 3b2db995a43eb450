package bvt

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/penalized"
	"gonum.org/v1/gonum/floats"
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

func (e ElasticNet) check(loss Loss) error {
	return cmp.Or(notNegative("L1", e.L1), notNegative("L2", e.L2), needsNumbers(loss))
}

func (e ElasticNet) net() ElasticNet              { return e }
func (e ElasticNet) stiffness() float64           { return e.L1 + e.L2 }
func (ElasticNet) batch(learners []Learner) batch { return newPenaltyPath(learners) }
func (e ElasticNet) nonlinear() bool              { return e.L1 > 0 }
func (ElasticNet) lambdaName() string             { return "λ₁" }

func (e ElasticNet) withLambda(v float64) Learner {
	e.L1 = v
	return e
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

func (r Ridge) check(loss Loss) error {
	return cmp.Or(notNegative("Lambda", r.Lambda), needsNumbers(loss))
}
func (r Ridge) stiffness() float64           { return r.Lambda }
func (Ridge) batch(learners []Learner) batch { return newPenaltyPath(learners) }

func (r Ridge) net() ElasticNet {
	return ElasticNet{L2: r.Lambda, Features: r.Features, Unscaled: r.Unscaled}
}

func (r Ridge) withLambda(v float64) Learner {
	r.Lambda = v
	return r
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

func (l Lasso) check(loss Loss) error {
	return cmp.Or(notNegative("Lambda", l.Lambda), needsNumbers(loss))
}
func (l Lasso) stiffness() float64           { return l.Lambda }
func (l Lasso) nonlinear() bool              { return l.Lambda > 0 }
func (Lasso) batch(learners []Learner) batch { return newPenaltyPath(learners) }

func (l Lasso) net() ElasticNet {
	return ElasticNet{L1: l.Lambda, Features: l.Features, Unscaled: l.Unscaled}
}

func (l Lasso) withLambda(v float64) Learner {
	l.Lambda = v
	return l
}

// An elastic learner is a case of ElasticNet.
type elastic interface{ net() ElasticNet }

// A penaltyPath is learners that differ only in their penalties.
type penaltyPath struct {
	features  Features
	unscaled  bool
	penalties []penalized.Penalty
}

func newPenaltyPath(learners []Learner) batch {
	all, ok := allOf(learners, func(a, b elastic) bool {
		return a.net().Unscaled == b.net().Unscaled && sameFeatures(a.net().Features, b.net().Features)
	})
	if !ok {
		return nil
	}
	penalty := func(l elastic) penalized.Penalty { return penalized.Penalty{L1: l.net().L1, L2: l.net().L2} }
	return penaltyPath{all[0].net().Features, all[0].net().Unscaled, collect(all, penalty)}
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
	return p.fitsOf(e, solved)
}

func (p penaltyPath) fitsOf(e *expansion, solved *penalized.Fits) (fits, error) {
	f := &linearFits{expansion: e, scaler: solved.Scaler, weights: solved.Weights}
	f.features, f.unscaled = p.features, p.unscaled
	f.each = make([]linearFit, len(p.penalties))
	for l := range f.each {
		f.each[l] = linearFit{
			intercept: solved.Intercept, terms: solved.Weights.Cols, penalty: p.penalties[l],
			rank: solved.Rank[l], converged: solved.Converged[l], rss: solved.RSS[l],
		}
	}
	return f, f.check()
}

func (p penaltyPath) terms(design Dataset) ([][]float64, error) {
	return fixedTerms(p.features, design, p.unscaled)
}

// folds shares one pass over the data among all folds, if rows outnumber features.
func (p penaltyPath) folds(ctx context.Context, data Dataset, tests [][]int) (foldFit, error) {
	tooFewLeft := func(test []int) bool { return data.Len()-len(test) <= data.Width() }
	if p.features != nil || len(tests) < 2 || slices.ContainsFunc(tests, tooFewLeft) {
		return refitFolds(p), nil
	}
	shared, err := penalized.NewFolds(ctx, data.X, data.Y, tests, p.unscaled)
	return func(ctx context.Context, fold int, train Dataset) (fits, error) {
		solved, err := shared.Fit(ctx, fold, p.penalties)
		if errors.Is(err, penalized.ErrRefit) {
			return p.fit(ctx, train)
		}
		if err != nil {
			return nil, err
		}
		return p.fitsOf(nil, solved)
	}, err
}

func (p penaltyPath) leaveOneOut(ctx context.Context, data Dataset) (heldOut, error) {
	isLasso := func(penalty penalized.Penalty) bool { return penalty.L1 > 0 }
	if slices.ContainsFunc(p.penalties, isLasso) || !hasFixedSpan(p.features) {
		return heldOut{}, nil
	}
	_, rows, err := new(rowBuffer).learn(p.features, data, p.unscaled)
	if err != nil || !p.unscaled && len(rows) <= len(rows[0]) { // refits are then faster
		return heldOut{}, err
	}
	ridges := collect(p.penalties, func(penalty penalized.Penalty) float64 { return penalty.L2 })
	held, err := ridgeLeaveOneOut(ctx, rows, data.Y, ridges, p.unscaled)
	if _, mapped := p.features.(Powers); err != nil || !mapped || p.unscaled {
		return held, err
	}
	// Powers depend on the range of each feature, so the rows at its ends need a refit.
	for j := range data.Width() {
		column := data.Column(j)
		for _, predictions := range held.predictions {
			predictions[floats.MinIdx(column)], predictions[floats.MaxIdx(column)] = math.NaN(), math.NaN()
		}
	}
	return held, nil
}

func ridgeLeaveOneOut(ctx context.Context, x [][]float64, y, ridges []float64, unscaled bool) (heldOut, error) {
	predictions, rss, err := penalized.LeaveOneOut(ctx, x, y, ridges, unscaled)
	floats.Scale(1/float64(len(y)), rss)
	return heldOut{predictions, rss}, err
}
