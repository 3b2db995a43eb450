package bvt

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Comparison says whether one learner really beats another.
type Comparison struct {
	First, Second *Validation // on the same folds

	// Difference is First.Mean − Second.Mean. SE is its standard error, and Low and
	// High bound a 95% interval. P is the chance of a difference as far from 0 if
	// the learners are equally good.
	Difference, SE float64
	Low, High      float64
	P              float64
	// Differences are those in each fold.
	Differences []float64
}

// Versus scores two learners on the same folds, and gives an interval for the
// difference. Its one option is a [Metric].
//
// Folds share training rows, so their differences are not independent, and a plain t
// test finds far too many. The variance is therefore that of Nadeau and Bengio (2003):
// s²·(1/folds + held-out rows/training rows). With one fold the rows are paired
// instead, and the interval is for the two fits, not for the learners.
func Versus(ctx context.Context, first, second Learner, data Dataset, s Splitter, opts ...Option) (*Comparison, error) {
	o, err := newOptions("Versus", opts, metricOption)
	if err != nil {
		return nil, err
	}
	both, err := validateRows(ctx, "Versus", []Learner{first, second}, data, s, o.metric)
	if err != nil {
		return nil, err
	}
	if both[0].held.Len() < 2 {
		return nil, errors.New("bvt: a comparison needs at least 2 held-out rows")
	}
	return guarded(func() (*Comparison, error) { return compare(both[0], both[1]), nil })
}

// compare pairs two validations from validateRows on the same folds.
func compare(first, second *Validation) *Comparison {
	minus := func(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }
	c := &Comparison{First: first, Second: second, Difference: first.Mean - second.Mean}
	c.Differences = minus(first.Folds, second.Folds)
	paired := c.Differences
	if len(paired) == 1 {
		paired = minus(first.Metric.replicates(first.held), first.Metric.replicates(second.held))
	}
	c.SE = first.standardError(paired) * math.Sqrt(first.overlap)
	t := distuv.StudentsT{Sigma: 1, Nu: float64(max(len(paired)-1, 1))}
	margin := t.Quantile(0.975) * c.SE
	c.Low, c.High = c.Difference-margin, c.Difference+margin
	switch distance := math.Abs(c.Difference) / c.SE; {
	case c.Difference == 0:
		c.P = 1
	case math.IsNaN(distance):
		c.P = math.NaN()
	default:
		c.P = 2 * t.Survival(distance)
	}
	return c
}

// Winner returns the better of the two, or nil if the interval includes 0.
func (c *Comparison) Winner() *Validation {
	switch {
	case !(c.Low > 0 || c.High < 0):
		return nil
	case c.First.Metric.better(c.First.Mean, c.Second.Mean):
		return c.First
	}
	return c.Second
}
