package bvt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/spline"
	"github.com/bvtlab/bvtlab/internal/grid"
)

const (
	defaultFreedom = 5
	maxKnots       = 1000
)

// NaturalSpline is least squares on a natural cubic spline of each feature: a curve that is
// cubic between knots, smooth across them, and straight beyond the outer two. It is [Linear]
// with [Splines].
type NaturalSpline struct {
	// Knots is the number for each feature, its ends included; 0 means 5. With one feature,
	// it is also the degrees of freedom, and 2 gives a line.
	Knots int
}

// Fit implements Learner.
func (s NaturalSpline) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, s, train)
}

func (s NaturalSpline) check(loss Loss) error { return cmp.Or(s.terms().check(), needsNumbers(loss)) }

func (s NaturalSpline) terms() Splines { return Splines(cmp.Or(s.Knots, defaultFreedom)) }

func (s NaturalSpline) batch(learners []Learner) batch {
	return alone(learners, leastSquares{features: s.terms(), intercept: true})
}

// Splines are the terms of a natural cubic spline of each feature, with so many knots at even
// quantiles of its distinct training values. They are the feature itself and a bend at each
// inner knot, whose weight is the change of slope there. A feature of two values stays as it is.
type Splines int

func (s Splines) check() error { return within("the number of knots", int(s), 2, maxKnots) }

func (s Splines) learn(train Dataset, _ bool) (*expansion, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	knots, width := make([]spline.Knots, train.Width()), 0
	for j := range knots {
		knots[j] = spline.Quantiles(train.Column(j), int(s))
		width += 1 + len(knots[j].Inner())
	}
	apply := func(dst, x [][]float64) error {
		for i, row := range x {
			terms := dst[i][:0]
			for j, v := range row {
				terms = knots[j].AppendTerms(terms, v)
			}
		}
		return nil
	}
	names := func(features []string) (names []string) {
		for j, name := range features {
			names = append(names, name)
			for _, knot := range grid.Round(knots[j].Inner()...) {
				names = append(names, name+" bend at "+knot)
			}
		}
		return names
	}
	return &expansion{width: width, apply: apply, names: names}, nil
}

// SmoothingSpline is the curve f that minimises
//
//	RSS + Lambda·∫f″(u)² du
//
// where u is the feature with its training range mapped to [0, 1]. It is a natural cubic spline
// with a knot at every value. For several features it is a sum of such curves, one of each.
//
// Give either Lambda or DF. It matches SciPy's make_smoothing_spline(lam=Lambda·range³).
type SmoothingSpline struct {
	Lambda float64
	// DF picks, for each feature, the Lambda at which its curve alone has so many effective
	// degrees of freedom: from 2, a line, up to its number of values. It is 5 if both are 0.
	DF float64
}

// Fit implements Learner.
func (s SmoothingSpline) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, s, train)
}

func (s SmoothingSpline) check(loss Loss) error {
	switch {
	case s.Lambda != 0 && s.DF != 0:
		return errors.New("give Lambda or DF, not both")
	case s.DF != 0 && !(s.DF >= 2):
		return fmt.Errorf("DF must be at least 2, which gives a line, not %v", s.DF)
	}
	return cmp.Or(notNegative("Lambda", s.Lambda), needsNumbers(loss))
}

func (s SmoothingSpline) stiffness() float64 { return s.Lambda }

// withLambda takes 0 to mean no penalty, as the other learners do, and not the default DF.
func (SmoothingSpline) withLambda(v float64) Learner {
	if v == 0 {
		return SmoothingSpline{DF: math.Inf(1)}
	}
	return SmoothingSpline{Lambda: v}
}

func (s SmoothingSpline) batch(learners []Learner) batch { return alone(learners, s) }

func (s SmoothingSpline) fit(ctx context.Context, train Dataset) (fits, error) {
	curves, err := spline.Smooth(ctx, train.X, train.Y, s.Lambda, cmp.Or(s.DF, defaultFreedom))
	return smoothFit{curves}, err
}

type smoothFit struct{ curves *spline.Additive }

func (f smoothFit) converged(int) bool { return f.curves.Converged }

func (f smoothFit) predict(out *linalg.Matrix, points [][]float64) error {
	for i, x := range points {
		out.Set(0, i, f.curves.At(x))
	}
	return nil
}

func (f smoothFit) freedom(context.Context, Dataset) (float64, error) { return f.curves.Freedom, nil }
