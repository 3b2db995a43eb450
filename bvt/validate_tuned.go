package bvt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// Tuned is a learner that cross-validates a family on its training rows, and fits
// the best of it to them all. Cross-validating Tuned is thus nested
// cross-validation: the score includes the luck of the choice, which the best point
// of a validation curve hides. [Fitted.Tuning] shows what one fit chose from.
type Tuned struct {
	Family Family
	// Splitter splits the training rows. Nil means five folds: by group if the rows
	// have Groups, forward if they are in order of their Times, and else shuffled.
	Splitter Splitter
	Metric   Metric // by default, mean squared error or error rate
	OneSE    bool   // choose the simplest within one standard error of the best
}

// Fit implements Learner.
func (t Tuned) Fit(ctx context.Context, train Dataset) (Model, error) { return fitModel(ctx, t, train) }

// String names the family and the setting that is tuned.
func (t Tuned) String() string {
	if t.Family.Setting.Name == "" {
		return "Tuned"
	}
	return t.Family.Name + " with tuned " + t.Family.Setting.Name
}

func (t Tuned) check(loss Loss) error {
	if err := t.Family.check(); err != nil {
		return unprefixed(err)
	}
	switch t.Splitter.(type) {
	case Folds, *Folds:
		return errors.New("given Folds number the rows of one dataset, but each fit has other rows; use KFold or ByGroup")
	}
	for _, l := range t.Family.Learners {
		if err := checkLearner(l, loss); err != nil {
			return err
		}
	}
	return nil
}

func (t Tuned) batch(learners []Learner) batch { return alone(learners, fitter(t.fit)) }

func (t Tuned) takesGaps() bool { return firstRefusingGaps(t.Family.Learners) == nil }

func (Tuned) nonlinear() bool { return true }

func (Tuned) choosesByTarget() bool { return true }

func (t Tuned) takesUnseen() bool { return allTakeUnseen(t.Family.Learners) }

// fewestRows leaves enough to train on in an inner fold that holds out half.
func (t Tuned) fewestRows() int {
	return 2 * slices.Max(append(collect(t.Family.Learners, fewestRows), 2))
}

func (t Tuned) fit(ctx context.Context, train Dataset) (fits, error) {
	splitter := t.Splitter
	if splitter == nil {
		splitter = train.usualFolds(5, 0)
	}
	train.resampled = true // levels that an inner fold lacks hinder every learner alike
	curve, err := ValidationCurve(ctx, t.Family, train, splitter, t.Metric)
	if err != nil {
		return nil, unprefixed(err)
	}
	choice := curve.Best()
	if t.OneSE {
		choice = curve.OneSE()
	}
	chosen, err := newBatch([]Learner{choice.Learner}).fit(ctx, train)
	return &tunedFit{chosen, curve, choice}, err
}

type tunedFit struct {
	fits
	curve  *Curve
	choice Choice
}

func (f *tunedFit) probabilities(out *linalg.Matrix, points [][]float64) error {
	return predictProbabilities(f.fits, out, points)
}

func (f *tunedFit) unwrap() (fits, preparation) { return f.fits, nil }

// Tuning returns the curve that a fit of [Tuned] chose from, and its choice.
func (f *Fitted) Tuning() (*Curve, Choice, error) {
	for inner := f.fits(); ; {
		switch outer := inner.(type) {
		case *tunedFit:
			return outer.curve, outer.choice, nil
		case wrapper:
			inner, _ = outer.unwrap()
		default:
			return nil, Choice{}, fmt.Errorf("bvt: %s was not tuned; fit a bvt.Tuned", f.Name)
		}
	}
}

// unprefixed takes "bvt: " off an error that is to be wrapped in another.
func unprefixed(err error) error { return innerError{err} }

type innerError struct{ error }

func (e innerError) Error() string { return strings.TrimPrefix(e.error.Error(), "bvt: ") }

func (e innerError) Unwrap() error { return e.error }
