package bvt

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/progress"
)

// leaveOneOut takes what predictions it can from a shortcut, and refits for the rest.
func (s *scores) leaveOneOut(ctx context.Context, learners []Learner, fit fitter, p plan) error {
	held, err := leaveOneOutShortcut(ctx, learners, p.data)
	if err != nil {
		return err
	}
	apart, ok := newBatch(learners).(runs)
	if !ok {
		return s.finishLeaveOneOut(ctx, learners, fit, p, held)
	}
	from := 0
	for _, r := range apart {
		to := from + len(r.learners)
		some := &scores{test: s.test[from:to], train: s.train[from:to], unconverged: s.unconverged[from:to]}
		own := heldOut{held.predictions[from:to], held.trainErrors[from:to]}
		if err := some.finishLeaveOneOut(ctx, r.learners, r.fit, p, own); err != nil {
			return r.failed(err)
		}
		from = to
	}
	return nil
}

func (s *scores) finishLeaveOneOut(ctx context.Context, learners []Learner, fit fitter, p plan, held heldOut) error {
	var refits []int
	for i, y := range p.data.Y {
		if slices.ContainsFunc(held.predictions, func(all []float64) bool { return all == nil || math.IsNaN(all[i]) }) {
			refits = append(refits, i)
			continue
		}
		for l, all := range held.predictions {
			s.test[l][i] = p.data.loss().of(all[i], y)
		}
	}
	if err := s.refitRows(ctx, learners, p, refits); err != nil {
		return err
	}
	if !slices.ContainsFunc(held.trainErrors, math.IsNaN) {
		for l, trainError := range held.trainErrors {
			s.train[l][0] = trainError
		}
		return nil
	}
	f, err := fit(progress.With(ctx, nil), p.data)
	if err != nil {
		return err
	}
	return s.scoreTrain(ctx, 0, f, p.data)
}

// refitRows scores each of the rows by a fit to all others.
func (s *scores) refitRows(ctx context.Context, learners []Learner, p plan, rows []int) error {
	if len(rows) == 0 {
		return nil
	}
	fitFold, err := foldFitter(ctx, learners, p.data, p.tests)
	if err != nil {
		return err
	}
	bar := progress.Start(ctx, "leave-one-out", len(rows))
	defer bar.Done()
	return parallel.Run(ctx, len(rows), func(ctx context.Context, k int) error {
		defer bar.Add(1)
		d := draws.Get().(*draw)
		defer draws.Put(d)
		train, test := p.split(rows[k], d)
		f, err := fitFold(ctx, rows[k], train)
		if err != nil {
			return err
		}
		return s.scoreTest(ctx, rows[k], f, test)
	})
}
