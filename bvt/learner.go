package bvt

import "context"

// A Learner turns training data into a Model. Learners are immutable values,
// and Fit may be called from several goroutines at once. It must not change
// the data.
//
// A learner of your own is given gaps, as NaN, only if it has a method
// TakesGaps() bool that returns true.
type Learner interface {
	Fit(ctx context.Context, train Dataset) (Model, error)
}

// A Model predicts the target, or the index of a class, from one row of
// features. It must not change or keep x. The models of this package predict
// NaN for a row of the wrong length, or with a gap that they cannot take;
// [Fitted.Predict] gives an error instead.
type Model interface {
	Predict(x []float64) float64
}

// A ProbabilityModel also gives the probability of each class, or nil where it
// cannot predict. Every model of this package that is fitted to classes is one. A
// Model that is not counts as sure of the class that it predicts.
type ProbabilityModel interface {
	Model
	Probabilities(x []float64) []float64
}

// A ModelFunc is a function used as a Model.
type ModelFunc func(x []float64) float64

// Predict returns f(x).
func (f ModelFunc) Predict(x []float64) float64 { return f(x) }

// A Loss says how predictions are scored. The data decides it.
type Loss string

// The losses. Their values serve as axis labels.
const (
	SquaredLoss Loss = "mean squared error" // for a numeric target
	ZeroOneLoss Loss = "error rate"         // for classes
)

func (l Loss) of(prediction, y float64) float64 {
	switch {
	case l == SquaredLoss:
		return (prediction - y) * (prediction - y)
	case prediction != y:
		return 1
	}
	return 0
}
