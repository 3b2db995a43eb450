package bvt

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// scores are what a validator has gathered. Each slice has an entry for each learner.
//
// The default loss is summed as it is predicted, in memory that does not grow with
// the rows. Any other metric is computed at the end, from the kept predictions.
type scores struct {
	test, train [][]float64 // by fold; train is NaN where nothing was scored
	rowSE       []float64   // if there is one fold: from the spread of its rows
	unconverged []atomic.Int64

	held   []*Predictions // nil unless they are kept
	starts []int          // where in them each fold begins, and the last ends
}

// of returns the scores of some of the learners, in the same memory.
func (s scores) of(from, to int) scores {
	s.test, s.train = s.test[from:to], s.train[from:to]
	s.rowSE, s.unconverged = s.rowSE[from:to], s.unconverged[from:to]
	if s.held != nil {
		s.held = s.held[from:to]
	}
	return s
}

// resetScores makes room for the training scores of so many fits.
func (v *validator) resetScores(fits int) error {
	learners, folds := len(v.learners), len(v.plan.tests)
	if err := checkCells(learners, folds); err != nil {
		return fmt.Errorf("bvt: too many learners and folds: %w", err)
	}
	v.scores = scores{
		test:        newRows(learners, folds),
		train:       asRows(slices.Repeat([]float64{math.NaN()}, learners*fits), learners, fits),
		rowSE:       make([]float64, learners),
		unconverged: make([]atomic.Int64, learners),
	}
	if v.metric.isLoss() {
		return nil
	}
	return v.keepPredictions(v.metric.readsProbabilities())
}

// keepPredictions makes room for every prediction of a held-out row.
func (v *validator) keepPredictions(probabilities bool) error {
	data, rows := v.plan.data, slices.Concat(v.plan.tests...)
	if err := checkCells(len(v.learners)*len(rows), 1+len(data.Classes)); err != nil {
		return fmt.Errorf("bvt: too many predictions to keep: %w", err)
	}
	actual, folds := pick(data.Y, rows), make([]int, 0, len(rows))
	v.starts = []int{0}
	for fold, test := range v.plan.tests {
		for range test {
			folds = append(folds, fold)
		}
		v.starts = append(v.starts, len(folds))
	}
	if v.plan.origins != nil {
		rows = v.plan.origins
	}
	v.held = v.newPredictions(actual, probabilities)
	for _, p := range v.held {
		p.Rows, p.Folds = rows, folds
	}
	return nil
}

func (v *validator) newPredictions(actual []float64, probabilities bool) []*Predictions {
	all, second := make([]*Predictions, len(v.learners)), v.plan.data.secondOfTwoClasses()
	for l, learner := range v.learners {
		all[l] = newPredictions(Describe(learner), v.plan.data, actual, probabilities)
		all[l].Method, all[l].second = v.plan.method, second
	}
	return all
}

func (v *validator) heldIn(learner, fold int) *Predictions {
	return v.held[learner].span(v.starts[fold], v.starts[fold+1])
}

func (v *validator) scoreTest(ctx context.Context, fold int, f fits, test Dataset) error {
	countUnconverged(v.unconverged, f)
	if v.held != nil {
		spans := make([]*Predictions, len(v.held))
		for l := range spans {
			spans[l] = v.heldIn(l, fold)
		}
		return fillPredictions(ctx, f, test.X, spans, len(test.Classes))
	}
	means, squares, err := meanLosses(ctx, f, len(v.learners), test, len(v.plan.tests) == 1)
	for l, mean := range means {
		v.test[l][fold] = mean
	}
	for l, square := range squares {
		v.rowSE[l] = math.Sqrt(max(square-means[l]*means[l], 0) / float64(test.Len()-1))
	}
	return err
}

func (v *validator) scoreTrain(ctx context.Context, fold int, f fits, train Dataset) error {
	scores, err := v.trainingScores(ctx, f, train)
	for l, score := range scores {
		v.train[l][fold] = score
	}
	return err
}

func (v *validator) trainingScores(ctx context.Context, f fits, train Dataset) ([]float64, error) {
	if !v.metric.isLoss() {
		all := v.newPredictions(train.Y, v.metric.readsProbabilities())
		if err := fillPredictions(ctx, f, train.X, all, len(train.Classes)); err != nil {
			return nil, err
		}
		return collect(all, v.metric.score), nil
	}
	known := make([]float64, len(v.learners))
	if knownTrainingErrors(known, f, train.Len()) {
		return known, nil
	}
	means, _, err := meanLosses(ctx, f, len(v.learners), train, false)
	return means, err
}

// meanLosses returns the mean loss of count learners on data and, if asked, the
// mean squared loss.
func meanLosses(ctx context.Context, f fits, count int, data Dataset, withSquares bool,
) (means, squares []float64, err error) {
	parts := newRows(parallel.Parts(data.Len(), 4*chunk), 2*count)
	if err := parallel.Spans(ctx, data.Len(), len(parts), func(ctx context.Context, part, from, to int) error {
		some := Dataset{X: data.X[from:to], Y: data.Y[from:to], Classes: data.Classes}
		if !withSquares {
			return addLosses(ctx, f, some, parts[part][:count], nil)
		}
		return addLosses(ctx, f, some, parts[part][:count], parts[part][count:])
	}); err != nil {
		return nil, nil, err
	}
	sums := parts[0]
	for _, part := range parts[1:] {
		floats.Add(sums, part)
	}
	for k := range sums {
		sums[k] /= float64(data.Len())
	}
	if withSquares {
		squares = sums[count:]
	}
	return sums[:count], squares, nil
}

// validations sums up the scores. It may call a user's metric.
func (v *validator) validations() ([]*Validation, error) {
	return guarded(func() ([]*Validation, error) {
		pooled := v.held != nil && !v.scoreFolds()
		steps := make([]*Validation, len(v.learners))
		overlap := v.plan.overlap()
		for l, learner := range v.learners {
			steps[l] = v.validation(l, pooled)
			steps[l].overlap = overlap
			if math.IsNaN(steps[l].Mean) && v.held != nil {
				return nil, fmt.Errorf("bvt: %s: %w", steps[l].Name, v.metric.undefinedError(v.held[l]))
			}
			if !takesUnseen(learner) {
				steps[l].Unseen = v.unseen
			}
		}
		return steps, nil
	})
}

// scoreFolds scores the kept predictions fold by fold, and reports whether that
// makes sense. A lone row has no AUC, and its RMSE would be its absolute error.
func (v *validator) scoreFolds() bool {
	if v.metric.ofRow == nil && len(v.plan.tests) > 1 && v.held[0].Len() == len(v.plan.tests) {
		return false
	}
	for l, scores := range v.test {
		for fold := range scores {
			scores[fold] = v.metric.score(v.heldIn(l, fold))
		}
		if slices.ContainsFunc(scores, math.IsNaN) {
			return false
		}
	}
	return true
}

func (v *validator) validation(l int, pooled bool) *Validation {
	step := &Validation{
		Name: Describe(v.learners[l]), Method: v.plan.method, Loss: v.plan.data.loss(), Metric: v.metric,
		Folds: v.test[l], Pooled: pooled, Unconverged: int(v.unconverged[l].Load()),
		repeats: max(v.plan.repeats, 1),
	}
	if pooled {
		step.Folds = []float64{v.metric.score(v.held[l])}
	}
	step.Mean, step.SE = stat.Mean(step.Folds, nil), v.rowSE[l]
	switch {
	case len(step.Folds) > 1:
		step.SE = step.standardError(step.Folds)
	case v.held != nil:
		step.SE = step.standardError(v.metric.replicates(v.held[l]))
	}
	step.Train, step.TrainSE = meanAndSE(slices.DeleteFunc(v.train[l], math.IsNaN))
	if v.held != nil {
		step.accuracy = Accuracy.Func(v.held[l])
	}
	return step
}

// standardError returns that of the mean of the folds' scores or, where there is
// only one, of its replicates. Repeating the folds adds no rows, so it gains nothing.
func (v Validation) standardError(values []float64) float64 {
	count := len(values)
	if len(v.Folds) > 1 {
		count /= v.repeats
	}
	return stat.StdErr(stat.StdDev(values, nil), float64(count))
}

func meanAndSE(values []float64) (mean, se float64) {
	if len(values) == 1 {
		return values[0], 0
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean, stat.StdErr(deviation, float64(len(values)))
}
