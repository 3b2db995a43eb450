package bvt

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/internal/progress"
)

// leaveOneOut takes what predictions it can from a shortcut, and refits for the rest.
func (v *validator) leaveOneOut(ctx context.Context) error {
	if v.held != nil && v.held[0].Probabilities != nil { // no shortcut gives those
		return v.finishLeaveOneOut(ctx, heldOut{predictions: make([][]float64, len(v.learners))})
	}
	held, err := leaveOneOutShortcut(ctx, v.learners, v.plan.data)
	if err != nil {
		return err
	}
	apart, ok := newBatch(v.learners).(runs)
	if !ok {
		return v.finishLeaveOneOut(ctx, held)
	}
	// A row that one run must refit for need not cost the others a refit.
	from := 0
	for _, r := range apart {
		some, to := *v, from+len(r.learners)
		some.learners, some.fit, some.scores = r.learners, r.fit, v.of(from, to)
		if err := some.finishLeaveOneOut(ctx, heldOut{held.predictions[from:to], held.trainErrors[from:to]}); err != nil {
			return r.failed(err)
		}
		from = to
	}
	return nil
}

func (v *validator) finishLeaveOneOut(ctx context.Context, held heldOut) error {
	data := v.plan.data
	if refits := v.takePredictions(held.predictions); refits != nil {
		if err := v.runFolds(ctx, "leave-one-out", refits); err != nil {
			return err
		}
	}
	if v.metric.isLoss() && held.trainErrors != nil && !slices.ContainsFunc(held.trainErrors, math.IsNaN) {
		for l, trainError := range held.trainErrors {
			v.train[l][0] = trainError
		}
		return nil
	}
	f, err := v.fit(progress.With(ctx, nil), data)
	if err != nil {
		return err
	}
	return v.scoreTrain(ctx, 0, f, data)
}

// takePredictions records the rows that every learner has a prediction for, and
// returns the others.
func (v *validator) takePredictions(predictions [][]float64) (refits []int) {
	loss := v.plan.data.loss()
	for i, y := range v.plan.data.Y {
		if slices.ContainsFunc(predictions, func(all []float64) bool { return all == nil || math.IsNaN(all[i]) }) {
			refits = append(refits, i)
			continue
		}
		for l, all := range predictions {
			v.test[l][i] = loss.of(all[i], y)
			if v.held != nil {
				v.held[l].Predicted[i] = all[i]
			}
		}
	}
	return refits
}
