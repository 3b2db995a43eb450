package bvt

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/progress"
)

// LearningCurve cross-validates a learner on more and more of each fold's training
// rows, taken in a random order. Without sizes it takes eight, from a tenth of the
// rows to all.
func LearningCurve(ctx context.Context, l Learner, data Dataset, s Splitter, sizes ...int) (*Curve, error) {
	return LearningCurveBy(ctx, l, data, s, Metric{}, sizes...)
}

// LearningCurveBy is [LearningCurve], scored by a metric.
func LearningCurveBy(ctx context.Context, l Learner, data Dataset, s Splitter, m Metric, sizes ...int) (*Curve, error) {
	v, err := newValidator(Describe(l), []Learner{l}, data, s, m)
	if err != nil {
		return nil, err
	}
	most := v.plan.leastTrain()
	if len(sizes) == 0 {
		sizes = usualSizes(min(max(most/10, fewestRows(l)), most), most)
	}
	if slices.Min(sizes) < 1 || slices.Max(sizes) > most {
		return nil, fmt.Errorf("bvt: sizes must be from 1 to %d, the training rows in a fold, not %v", most, sizes)
	}
	bySize, folds := slices.Repeat([]validator{*v}, len(sizes)), len(v.plan.tests)
	for k := range bySize {
		if err := bySize[k].resetScores(folds); err != nil {
			return nil, err
		}
	}
	bar := progress.Start(ctx, "learning curve", folds*len(sizes))
	defer bar.Done()
	if err := parallel.Run(ctx, folds*len(sizes), func(ctx context.Context, job int) error {
		defer bar.Add(1)
		return bySize[job/folds].runSmallerFold(ctx, job%folds, sizes[job/folds])
	}); err != nil {
		return nil, failed(ctx, v.name, err)
	}
	family := Vary(sizeSetting, sizes, func(int) Learner { return l })
	curve := &Curve{Name: v.name, Setting: family.Setting, Learners: family.Learners, Learning: true}
	for k := range bySize {
		steps, err := bySize[k].validations()
		if err != nil {
			return nil, err
		}
		curve.Steps = append(curve.Steps, steps...)
	}
	return curve, nil
}

func usualSizes(least, most int) (sizes []int) {
	for _, size := range LinSpace(float64(least), float64(most), 8) {
		sizes = append(sizes, int(math.Round(size)))
	}
	return slices.Compact(sizes)
}

// runSmallerFold scores a fit to so many of a fold's training rows. A larger size
// takes the same rows, and more.
func (v *validator) runSmallerFold(ctx context.Context, fold, size int) error {
	d := newDraw(0, streamSizes, fold)
	train, test := v.plan.split(fold, d)
	rows := d.Perm(train.Len())[:size]
	if train.Times != nil { // Tuned looks at their order
		slices.Sort(rows)
	}
	train = train.subset(rows)
	f, err := v.fit(ctx, train)
	if err != nil {
		return err
	}
	if err := v.scoreTest(ctx, fold, f, test); err != nil {
		return err
	}
	return v.scoreTrain(ctx, fold, f, train)
}
