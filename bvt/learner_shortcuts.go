package bvt

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/internal/progress"
)

// A batch may offer shortcuts, which give the numbers that plain refits would.
type (
	// A foldSharer shares work among the folds of a validation.
	foldSharer interface {
		folds(ctx context.Context, data Dataset, tests [][]int) (foldFit, error)
	}
	// A leaverOut predicts each row from all the others. It may return nothing.
	leaverOut interface {
		leaveOneOut(ctx context.Context, data Dataset) (heldOut, error)
	}
	// A termUser sees the targets only through their products with some terms and a
	// constant. It may return nil.
	termUser interface {
		terms(design Dataset) ([][]float64, error)
	}
)

// A foldFit is a fitter that is told which fold it is training for.
type foldFit func(ctx context.Context, fold int, train Dataset) (fits, error)

// foldFitter returns how to fit checked learners in folds that each train on all
// the rows outside their test set.
func foldFitter(ctx context.Context, learners []Learner, data Dataset, tests [][]int) (foldFit, error) {
	b := newBatch(learners)
	if sharer, ok := b.(foldSharer); ok {
		return sharer.folds(ctx, data, tests)
	}
	return refitFolds(b), nil
}

func refitFolds(b batch) foldFit {
	return func(ctx context.Context, _ int, train Dataset) (fits, error) { return b.fit(ctx, train) }
}

// heldOut is what leave-one-out finds without refitting, by learner.
type heldOut struct {
	// predictions[l][i] is that at row i of the fit to all other rows. It is NaN
	// where a refit is needed, and predictions[l] is nil if every row needs one.
	predictions [][]float64
	// trainErrors are the mean squared errors of the fits to all rows, or NaN.
	trainErrors []float64
}

func (h *heldOut) add(more heldOut) {
	h.predictions = append(h.predictions, more.predictions...)
	h.trainErrors = append(h.trainErrors, more.trainErrors...)
}

// leaveOneOutShortcut returns an entry for each of the checked learners.
func leaveOneOutShortcut(ctx context.Context, learners []Learner, data Dataset) (held heldOut, err error) {
	if able, ok := newBatch(learners).(leaverOut); ok {
		held, err = able.leaveOneOut(ctx, data)
	}
	if held.predictions == nil {
		held.predictions = make([][]float64, len(learners))
	}
	if held.trainErrors == nil {
		held.trainErrors = slices.Repeat([]float64{math.NaN()}, len(learners))
	}
	return held, err
}

func (r runs) leaveOneOut(ctx context.Context, data Dataset) (all heldOut, err error) {
	ctx, bar := inParts(ctx, len(r), data.Len())
	defer bar.Done()
	for _, run := range r {
		held, err := leaveOneOutShortcut(ctx, run.learners, data)
		if err != nil {
			return heldOut{}, run.failed(err)
		}
		all.add(held)
	}
	return all, nil
}

// hasFixedSpan reports whether the terms span the same functions, whichever rows
// they are learnt from.
func hasFixedSpan(features Features) bool {
	switch features.(type) {
	case nil, Powers, legendre, FirstFeatures, FeatureFunc:
		return true
	}
	return false
}

// chosenByTarget reports whether the terms of Features, or of a Step, depend on the training targets.
func chosenByTarget(terms any) bool {
	switch terms.(type) {
	case Strongest, *Strongest:
		return true
	}
	return false
}

// fixedTerms returns the terms of a design, or nil if its targets would choose them.
func fixedTerms(features Features, design Dataset, unscaled bool) ([][]float64, error) {
	if chosenByTarget(features) {
		return nil, nil
	}
	_, rows, err := new(rowBuffer).learn(features, design, unscaled)
	return rows, err
}

// inParts returns a context in which several passes over the rows share one bar.
func inParts(ctx context.Context, passes, rows int) (context.Context, progress.Bar) {
	bar := progress.Start(ctx, "leave-one-out", passes*rows)
	return progress.With(ctx, func(string, int) progress.Bar { return partOf{bar} }), bar
}

type partOf struct{ progress.Bar }

func (partOf) Done() {}
