package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/penalized"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
)

// The shortcuts here give the numbers that a refit in every fold would. Where one
// cannot do so accurately, that fold is refitted.

// foldFitter returns how to fit each fold of p. Penalised learners on many rows
// share one pass over the data.
func foldFitter(ctx context.Context, learners []Learner, fit fitter, p plan) (func(ctx context.Context, fold int, train Dataset) (fits, error), error) {
	path, ok := asPenalized(learners)
	if !ok || path.features != nil || len(p.tests) < 2 || p.leastTrain() <= p.data.Width() {
		return func(ctx context.Context, _ int, train Dataset) (fits, error) { return fit(ctx, train) }, nil
	}
	shared, err := penalized.NewFolds(ctx, p.data.X, p.data.Y, p.tests, path.unscaled)
	return func(ctx context.Context, fold int, train Dataset) (fits, error) {
		solved, err := shared.Fit(ctx, fold, path.penalties)
		if errors.Is(err, penalized.ErrRefit) {
			return fit(ctx, train)
		}
		if err != nil {
			return nil, err
		}
		return penalizedFits(nil, solved)
	}, err
}

func (s *scores) leaveOneOut(ctx context.Context, learners []Learner, fit fitter, p plan) error {
	if mixesShortcuts(learners) {
		return s.leaveOneOutSeparately(ctx, learners, p)
	}
	n := p.data.Len()
	held, err := heldOutShortcut(ctx, learners, p.data)
	if err != nil {
		return err
	}
	fitFold := func(ctx context.Context, _ int, train Dataset) (fits, error) { return fit(ctx, train) }
	var refits []int
	for i := range n {
		if held.Squares == nil || slices.ContainsFunc(held.Squares, func(squares []float64) bool { return math.IsNaN(squares[i]) }) {
			refits = append(refits, i)
		}
	}
	if held.Squares != nil {
		copy(s.test, held.Squares)
	} else if fitFold, err = foldFitter(ctx, learners, fit, p); err != nil {
		return err
	}

	if len(refits) > 0 {
		bar := progress.Start(ctx, "leave-one-out", len(refits))
		defer bar.Done()
		if err := parallel.Run(ctx, len(refits), func(ctx context.Context, k int) error {
			defer bar.Add(1)
			d := draws.Get().(*draw)
			defer draws.Put(d)
			train, test := p.split(refits[k], d)
			f, err := fitFold(ctx, refits[k], train)
			if err != nil {
				return err
			}
			return s.scoreTest(ctx, refits[k], f, test)
		}); err != nil {
			return err
		}
	}

	if held.RSS != nil && !slices.ContainsFunc(held.RSS, math.IsNaN) {
		for l, rss := range held.RSS {
			s.train[l][0] = rss / float64(n)
		}
		return nil
	}
	f, err := fit(progress.With(ctx, nil), p.data)
	if err != nil {
		return err
	}
	return s.scoreTrain(ctx, 0, f, p.data)
}

// mixesShortcuts reports whether some learners have a shortcut that not all share.
func mixesShortcuts(learners []Learner) bool {
	shared := func(learners []Learner) bool {
		_, isPath := asPenalized(learners)
		_, isNested := asLeastSquares(learners)
		_, isKNN := allOf(learners, KNN.sharesSearch)
		return isPath || isNested || isKNN
	}
	return len(learners) > 1 && !shared(learners) && slices.ContainsFunc(learners, func(l Learner) bool { return shared([]Learner{l}) })
}

func (s *scores) leaveOneOutSeparately(ctx context.Context, learners []Learner, p plan) error {
	ctx, bar := inParts(ctx, len(learners), p.data.Len())
	defer bar.Done()
	for l := range learners {
		one := learners[l : l+1]
		fit, err := newFitter(one, p.data.loss())
		if err == nil {
			err = (&scores{test: s.test[l : l+1], train: s.train[l : l+1], unconverged: s.unconverged[l : l+1]}).leaveOneOut(ctx, one, fit, p)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", Describe(one[0]), err)
		}
	}
	return nil
}

// heldOutShortcut returns the leave-one-out errors of least squares, ridge and
// nearest neighbours without refitting. For other learners it returns nothing.
func heldOutShortcut(ctx context.Context, learners []Learner, data Dataset) (penalized.Held, error) {
	if path, ok := asPenalized(learners); ok {
		return path.leaveOneOut(ctx, data)
	}
	if nested, ok := asLeastSquares(learners); ok {
		return nested.leaveOneOut(ctx, data)
	}
	if all, ok := allOf(learners, KNN.sharesSearch); ok {
		losses, err := knnLeaveOneOut(ctx, all, data)
		return penalized.Held{Squares: losses}, err
	}
	if _, ok := learners[0].(Constant); ok && len(learners) == 1 && data.Classes == nil {
		return heldOutShortcut(ctx, []Learner{Polynomial{}}, data)
	}
	return penalized.Held{}, nil
}

func (p penaltyPath) leaveOneOut(ctx context.Context, data Dataset) (penalized.Held, error) {
	ridges := make([]float64, len(p.penalties))
	for l, penalty := range p.penalties {
		if ridges[l] = penalty.L2; penalty.L1 > 0 {
			return penalized.Held{}, nil
		}
	}
	switch p.features.(type) {
	case Strongest:
		return penalized.Held{}, nil
	case Powers:
		if !p.unscaled {
			return p.leaveOneOutOfRange(ctx, data, ridges)
		}
	}
	return p.leaveOneOutOfTerms(ctx, data, ridges)
}

func (p penaltyPath) leaveOneOutOfTerms(ctx context.Context, data Dataset, ridges []float64) (penalized.Held, error) {
	_, rows, err := new(rowBuffer).learn(p.features, data, p.unscaled)
	if err != nil || !p.unscaled && len(rows) <= len(rows[0]) { // refits are then faster
		return penalized.Held{}, err
	}
	return penalized.LeaveOneOut(ctx, rows, data.Y, ridges, p.unscaled)
}

// leaveOneOutOfRange serves terms that depend on the range of each feature, which
// only the rows at its ends can change.
func (p penaltyPath) leaveOneOutOfRange(ctx context.Context, data Dataset, ridges []float64) (penalized.Held, error) {
	held, err := p.leaveOneOutOfTerms(ctx, data, ridges)
	if err != nil || held.Squares == nil {
		return held, err
	}
	for j := range data.Width() {
		column := data.Column(j)
		held.Squares[0][floats.MinIdx(column)], held.Squares[0][floats.MaxIdx(column)] = math.NaN(), math.NaN()
	}
	return held, nil
}

// leaveOneOut relies on least squares predicting the same from any terms with the
// same span, so it does not matter that their mapping has seen the held-out row.
func (s leastSquares) leaveOneOut(ctx context.Context, data Dataset) (all penalized.Held, err error) {
	if _, learnt := s.features.(Strongest); learnt || !s.intercept {
		return all, nil
	}
	e, rows, err := new(rowBuffer).learn(s.features, data, false)
	if err != nil {
		return all, err
	}
	leading, counts := make([][]float64, len(rows)), s.counts(e, len(rows[0]))
	ctx, bar := inParts(ctx, len(counts), len(rows))
	defer bar.Done()
	for _, count := range counts {
		for i, row := range rows {
			leading[i] = row[:count]
		}
		held, err := penalized.LeaveOneOut(ctx, leading, data.Y, []float64{0}, false)
		if err != nil {
			return all, err
		}
		all.Squares, all.RSS = append(all.Squares, held.Squares...), append(all.RSS, held.RSS...)
	}
	return all, nil
}

// inParts returns a context in which several passes over the rows share one bar.
func inParts(ctx context.Context, passes, rows int) (context.Context, progress.Bar) {
	bar := progress.Start(ctx, "leave-one-out", passes*rows)
	return progress.With(ctx, func(string, int) progress.Bar { return partOf{bar} }), bar
}

type partOf struct{ progress.Bar }

func (partOf) Done() {}
