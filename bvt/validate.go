package bvt

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// CrossValidate measures a learner's error on rows held out from its training.
// Everything that the learner learns, its scaling and choice of terms included, it
// learns anew in each fold.
func CrossValidate(ctx context.Context, l Learner, data Dataset, splitter Splitter) (*Validation, error) {
	steps, err := validate(ctx, Describe(l), []Learner{l}, data, splitter)
	if err != nil {
		return nil, err
	}
	return steps[0], nil
}

// ValidationCurve cross-validates each learner of a family, all on the same folds.
// [Curve.Best] and [Curve.OneSE] choose among them.
func ValidationCurve(ctx context.Context, family Family, data Dataset, splitter Splitter) (*Curve, error) {
	if err := family.check(); err != nil {
		return nil, err
	}
	steps, err := validate(ctx, family.Name, family.Learners, data, splitter)
	if err != nil {
		return nil, err
	}
	return &Curve{Name: family.Name, Setting: family.Setting, Learners: family.Learners, Steps: steps}, nil
}

func validate(ctx context.Context, name string, learners []Learner, data Dataset, splitter Splitter) ([]*Validation, error) {
	p, err := newPlan(data, splitter)
	if err != nil {
		return nil, err
	}
	fit, err := newFitter(learners, p.data.loss())
	if err != nil {
		return nil, err
	}
	s := newScores(len(learners), len(p.tests))
	if err := parallel.Guard(func() error {
		if p.single {
			s.train = newRows(len(learners), 1)
			return s.leaveOneOut(ctx, unnamed(learners), fit, p)
		}
		return s.folds(ctx, unnamed(learners), fit, p)
	}); err != nil {
		return nil, failed(ctx, name, err)
	}
	return s.validations(learners, p), nil
}

// scores hold the errors of several learners, by learner and then fold.
type scores struct {
	test, train [][]float64
	rowSE       []float64 // if there is one fold: from the spread of its rows
	unconverged []atomic.Int64
}

func newScores(learners, folds int) *scores {
	return &scores{newRows(learners, folds), newRows(learners, folds), make([]float64, learners), make([]atomic.Int64, learners)}
}

func (s *scores) folds(ctx context.Context, learners []Learner, fit fitter, p plan) error {
	bar := progress.Start(ctx, "validating", len(p.tests))
	defer bar.Done()
	fitFold, err := foldFitter(ctx, learners, p.data, p.tests)
	if err != nil {
		return err
	}
	return parallel.Run(ctx, len(p.tests), func(ctx context.Context, fold int) error {
		defer bar.Add(1)
		d := draws.Get().(*draw)
		defer draws.Put(d)
		train, test := p.split(fold, d)
		f, err := fitFold(ctx, fold, train)
		if err != nil {
			return err
		}
		if err := s.scoreTest(ctx, fold, f, test); err != nil {
			return err
		}
		return s.scoreTrain(ctx, fold, f, train)
	})
}

func (s *scores) scoreTest(ctx context.Context, fold int, f fits, test Dataset) error {
	countUnconverged(s.unconverged, f)
	means, squares, err := meanLosses(ctx, f, len(s.test), test, len(s.test[0]) == 1)
	for l, mean := range means {
		s.test[l][fold] = mean
	}
	for l, square := range squares {
		s.rowSE[l] = math.Sqrt(max(square-means[l]*means[l], 0) / float64(test.Len()-1))
	}
	return err
}

func (s *scores) scoreTrain(ctx context.Context, fold int, f fits, train Dataset) error {
	means, err := make([]float64, len(s.train)), error(nil)
	if !knownTrainingErrors(means, f, train.Len()) {
		means, _, err = meanLosses(ctx, f, len(means), train, false)
	}
	for l, mean := range means {
		s.train[l][fold] = mean
	}
	return err
}

// meanLosses returns the mean loss of count learners on data and, if asked, the
// mean squared loss.
func meanLosses(ctx context.Context, f fits, count int, data Dataset, withSquares bool) (means, squares []float64, err error) {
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

func (s *scores) validations(learners []Learner, p plan) []*Validation {
	steps := make([]*Validation, len(learners))
	for l, learner := range learners {
		v := &Validation{Name: Describe(learner), Method: p.method, Loss: p.data.loss(), Folds: s.test[l], Unconverged: int(s.unconverged[l].Load())}
		v.Mean, v.SE = meanAndSE(s.test[l])
		v.Train, v.TrainSE = meanAndSE(s.train[l])
		if len(v.Folds) == 1 {
			v.SE = s.rowSE[l]
		}
		steps[l] = v
	}
	return steps
}

func meanAndSE(values []float64) (mean, se float64) {
	if len(values) == 1 {
		return values[0], 0
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean, stat.StdErr(deviation, float64(len(values)))
}

// LearningCurve cross-validates a learner on more and more of each fold's training
// rows, taken in a random order. Without sizes it takes eight, from a tenth of the
// rows to all.
func LearningCurve(ctx context.Context, l Learner, data Dataset, splitter Splitter, sizes ...int) (*Curve, error) {
	p, err := newPlan(data, splitter)
	if err != nil {
		return nil, err
	}
	fit, err := newFitter([]Learner{l}, p.data.loss())
	if err != nil {
		return nil, err
	}
	most := p.leastTrain()
	if len(sizes) == 0 {
		for _, size := range LinSpace(float64(min(max(most/10, fewestRows(l)), most)), float64(most), 8) {
			sizes = append(sizes, int(math.Round(size)))
		}
		sizes = slices.Compact(sizes)
	}
	if slices.Min(sizes) < 1 || slices.Max(sizes) > most {
		return nil, fmt.Errorf("bvt: sizes must be from 1 to %d, the training rows in a fold, not %v", most, sizes)
	}

	folds, all := len(p.tests), make([]*scores, len(sizes))
	for k := range all {
		all[k] = newScores(1, folds)
	}
	bar := progress.Start(ctx, "learning curve", folds*len(sizes))
	defer bar.Done()
	if err := parallel.Run(ctx, folds*len(sizes), func(ctx context.Context, job int) error {
		defer bar.Add(1)
		k, fold := job/folds, job%folds
		d := newDraw(0, streamSizes, fold)
		train, test := p.split(fold, d)
		d.Shuffle(train.Len(), func(i, j int) {
			train.X[i], train.X[j], train.Y[i], train.Y[j] = train.X[j], train.X[i], train.Y[j], train.Y[i]
		})
		train.X, train.Y = train.X[:sizes[k]], train.Y[:sizes[k]]
		f, err := fit(ctx, train)
		if err == nil {
			err = all[k].scoreTest(ctx, fold, f, test)
		}
		if err == nil {
			err = all[k].scoreTrain(ctx, fold, f, train)
		}
		return err
	}); err != nil {
		return nil, failed(ctx, Describe(l), err)
	}
	family := Vary(sizeSetting, sizes, func(int) Learner { return l })
	curve := &Curve{Name: Describe(l), Setting: family.Setting, Learners: family.Learners, Learning: true}
	for _, s := range all {
		curve.Steps = append(curve.Steps, s.validations([]Learner{l}, p)...)
	}
	return curve, nil
}
