package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Option changes how a function draws, tests or scores. A [Metric] is one too.
// An option that a function has no use for is an error.
type Option interface {
	apply(o *options)
}

// An optionKind is the name that errors call an option by.
type optionKind string

const (
	roundsOption   optionKind = "Rounds"
	seedOption     optionKind = "Seed"
	pointsOption   optionKind = "TestPoints"
	testAtOption   optionKind = "TestAt"
	testOnOption   optionKind = "TestOn"
	keepFitsOption optionKind = "KeepFits"
	exactOption    optionKind = "Exact"
	metricOption   optionKind = "a Metric"
)

type options struct {
	given []optionKind

	rounds, seed, points int
	at                   [][]float64
	on                   *Dataset
	keep, exact          bool
	metric               Metric

	// ownRows has real data resampled whole and tested on itself, unless TestOn is given.
	ownRows bool
	// takesUnseen lets the test rows have categories that the training rows lack.
	takesUnseen bool
}

type option struct {
	kind optionKind
	set  func(o *options)
}

func (opt option) apply(o *options) {
	o.given = append(o.given, opt.kind)
	opt.set(o)
}

// The limits of the options.
const (
	maxRounds = 1_000_000_000
	maxPoints = 10_000_000
)

// newOptions applies the options given to a function, which uses those of some kinds.
func newOptions(function string, list []Option, used ...optionKind) (options, error) {
	o := options{rounds: 200}
	for _, opt := range list {
		if opt != nil {
			opt.apply(&o)
		}
	}
	err := cmp.Or(
		o.checkUsed(function, used),
		within("Rounds", o.rounds, 1, maxRounds),
		within("TestPoints", o.points, 0, maxPoints),
	)
	if err != nil {
		return o, fmt.Errorf("bvt: %w", err)
	}
	return o, nil
}

func (o options) has(kind optionKind) bool { return slices.Contains(o.given, kind) }

func (o options) checkUsed(function string, used []optionKind) error {
	var placing optionKind // the option that places the test points
	for k, kind := range o.given {
		switch {
		case !slices.Contains(used, kind):
			return fmt.Errorf("%s does not use %s; it takes %s", function, kind, listed(used))
		case kind == metricOption && slices.Contains(o.given[:k], kind):
			return fmt.Errorf("%s scores by one metric; for several, call Score on the result of OutOfFold", function)
		case kind != pointsOption && kind != testAtOption && kind != testOnOption:
		case placing != "" && placing != kind:
			return fmt.Errorf("%s and %s both place the test points; give only one", placing, kind)
		default:
			placing = kind
		}
	}
	if o.exact && !o.keep && o.has(roundsOption) {
		return errors.New("with Exact nothing is refitted, so Rounds is not used")
	}
	return nil
}

// listed writes "a, b and c".
func listed[S ~string](words []S) string {
	var text strings.Builder
	for k, word := range words {
		switch {
		case k == 0:
		case k == len(words)-1:
			text.WriteString(" and ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(string(word))
	}
	return text.String()
}

// Rounds sets the number of samples, and so of refits. The default is 200. For
// [Fitted.Importance] it is the number of shuffles, 10 by default.
func Rounds(n int) Option { return option{roundsOption, func(o *options) { o.rounds = n }} }

// Seed picks another sequence of random draws. The default is 0.
func Seed(seed int) Option { return option{seedOption, func(o *options) { o.seed = seed }} }

// TestPoints sets the number of test points. By default a world of one uniform
// feature has 200, evenly spaced, and any other has 1,000, drawn at random; real
// data gives up a quarter of its rows, but no more than 2,000.
func TestPoints(n int) Option { return option{pointsOption, func(o *options) { o.points = n }} }

// TestAt tests at the given values of x, in a world of one feature.
func TestAt(x ...float64) Option {
	rows := asRows(slices.Clone(x), len(x), 1)
	return option{testAtOption, func(o *options) { o.at = rows }}
}

// TestOn tests at the rows of test. Real data is then resampled whole, and scored
// against the targets of test; a world uses only its features.
func TestOn(test Dataset) Option { return option{testOnOption, func(o *options) { o.on = &test }} }

// KeepFits keeps every fit and its sample, in [Decomposition.Refits]. Memory then
// grows with the number of rounds.
func KeepFits() Option { return option{keepFitsOption, func(o *options) { o.keep = true }} }

// Exact replaces simulation by the closed form for a linear smoother, a learner
// whose prediction is s(x)·y for some weights s that do not depend on y:
//
//	bias = s·f − f(x), variance = σ²‖s‖²
//
// It needs a World with FixedX. Constant, Linear, Polynomial, Ridge, KNN, the
// splines and KernelRidge are linear smoothers, and a learner of your own may be;
// any other gives an error. Standard errors are 0, and Total is the sum of the parts.
func Exact() Option { return option{exactOption, func(o *options) { o.exact = true }} }
