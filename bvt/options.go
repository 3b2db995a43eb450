package bvt

import (
	"errors"
	"fmt"
	"slices"
)

// An Option changes how samples are drawn and where their fits are tested.
type Option func(*options)

type options struct {
	rounds, seed, points int
	at                   [][]float64
	on                   *Dataset
	keep, exact          bool
}

// The limits of the options.
const (
	maxRounds = 1_000_000_000
	maxPoints = 10_000_000
)

func newOptions(list []Option) (options, error) {
	o := options{rounds: 200}
	for _, apply := range list {
		if apply != nil {
			apply(&o)
		}
	}
	if err := errors.Join(within("Rounds", o.rounds, 1, maxRounds), within("TestPoints", o.points, 0, maxPoints)); err != nil {
		return o, fmt.Errorf("bvt: %w", err)
	}
	return o, nil
}

// Rounds sets the number of samples, and so of refits. The default is 200.
func Rounds(n int) Option { return func(o *options) { o.rounds = n } }

// Seed picks another sequence of random draws. The default is 0.
func Seed(seed int) Option { return func(o *options) { o.seed = seed } }

// TestPoints sets the number of test points. By default a world of one uniform
// feature has 200, evenly spaced, and any other has 1,000, drawn at random; real
// data gives up a quarter of its rows, but no more than 2,000.
func TestPoints(n int) Option { return func(o *options) { o.points = n } }

// TestAt tests at the given values of x, in a world of one feature.
func TestAt(x ...float64) Option {
	rows := asRows(slices.Clone(x), len(x), 1)
	return func(o *options) { o.at = rows }
}

// TestOn tests at the rows of test. Real data is then resampled whole, and scored
// against the targets of test; a world uses only its features.
func TestOn(test Dataset) Option { return func(o *options) { o.on = &test } }

// KeepFits keeps every fit and its sample, in [Decomposition.Refits]. Memory then
// grows with the number of rounds.
func KeepFits() Option { return func(o *options) { o.keep = true } }

// Exact replaces simulation by the closed form for a linear smoother, a learner
// whose prediction is s(x)·y for some weights s that do not depend on y:
//
//	bias = s·f − f(x), variance = σ²‖s‖²
//
// It needs a World with FixedX. Constant, Linear, Polynomial, Ridge and KNN are
// linear smoothers, and a learner of your own may be; any other gives an error.
// Standard errors are 0, and Total is the sum of the parts.
func Exact() Option { return func(o *options) { o.exact = true } }
