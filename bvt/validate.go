package bvt

import (
	"cmp"
	"context"
	"fmt"

	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/panicked"
	"github.com/bvtlab/bvtlab/internal/progress"
)

// CrossValidate scores a learner on rows held out from its training: by mean squared
// error or error rate, or by a [Metric] given as an option. Everything that the
// learner learns, its steps, scaling and choice of terms included, it learns anew in
// each fold.
func CrossValidate(ctx context.Context, l Learner, data Dataset, s Splitter, opts ...Option) (*Validation, error) {
	o, err := newOptions("CrossValidate", opts, metricOption)
	if err != nil {
		return nil, err
	}
	steps, err := validate(ctx, Describe(l), []Learner{l}, data, s, o.metric)
	if err != nil {
		return nil, err
	}
	return steps[0], nil
}

// ValidationCurve cross-validates each learner of a family, all on the same folds.
// [Curve.Best] and [Curve.OneSE] choose among them. Its one option is a [Metric].
func ValidationCurve(ctx context.Context, family Family, data Dataset, s Splitter, opts ...Option) (*Curve, error) {
	o, err := newOptions("ValidationCurve", opts, metricOption)
	if err := cmp.Or(err, family.check()); err != nil {
		return nil, err
	}
	steps, err := validate(ctx, family.Name, family.Learners, data, s, o.metric)
	if err != nil {
		return nil, err
	}
	return &Curve{Name: family.Name, Setting: family.Setting, Learners: family.Learners, Steps: steps}, nil
}

func validate(ctx context.Context, name string, learners []Learner, data Dataset, s Splitter, m Metric,
) ([]*Validation, error) {
	v, err := newValidator(name, learners, data, s, m)
	if err != nil {
		return nil, err
	}
	if err := v.run(ctx); err != nil {
		return nil, err
	}
	return v.validations()
}

// validateRows is validate, with each row's prediction kept for paired comparisons.
func validateRows(ctx context.Context, name string, learners []Learner, data Dataset, s Splitter, m Metric,
) ([]*Validation, error) {
	v, err := newValidator(name, learners, data, s, m)
	if err != nil {
		return nil, err
	}
	if err := v.keepPredictions(v.metric.readsProbabilities()); err != nil {
		return nil, err
	}
	if err := v.run(ctx); err != nil {
		return nil, err
	}
	steps, err := v.validations()
	for l, step := range steps {
		step.held = v.held[l]
	}
	return steps, err
}

// A validator fits some learners in each fold of a plan, and gathers their scores.
type validator struct {
	name     string
	learners []Learner
	fit      fitter
	plan     plan
	metric   Metric
	unseen   int // held-out rows; see Validation.Unseen
	scores
}

func newValidator(name string, learners []Learner, data Dataset, s Splitter, m Metric) (*validator, error) {
	p, err := newPlan(data, s)
	if err != nil {
		return nil, err
	}
	fit, err := checkedFitter(learners, p.data)
	if err != nil {
		return nil, err
	}
	unseen := p.findUnseen()
	switch {
	case allTakeUnseen(learners):
	case p.unseen != nil:
		return nil, p.unseen
	case !data.resampled && !unseen.byChance(p.heldOutRows()):
		return nil, fmt.Errorf("bvt: %d of %s have a category that their fold lacks: %w",
			unseen.count, counted(p.heldOutRows(), "held-out row"), unseen.first)
	}
	m, err = m.forClasses(p.data.Classes)
	if err != nil {
		return nil, fmt.Errorf("bvt: %w", err)
	}
	v := &validator{name: name, learners: learners, fit: fit, plan: p, metric: m, unseen: unseen.count}
	if p.single { // training is scored on one fit to all rows
		return v, v.resetScores(1)
	}
	return v, v.resetScores(len(p.tests))
}

func (v *validator) run(ctx context.Context) error {
	err := panicked.Guard(func() error {
		if v.plan.single {
			return v.leaveOneOut(ctx)
		}
		return v.runFolds(ctx, "validating", rowNumbers(0, len(v.plan.tests)))
	})
	if err != nil {
		return failed(ctx, v.name, err)
	}
	return nil
}

// runFolds fits the learners in each of some folds, and scores them.
func (v *validator) runFolds(ctx context.Context, task string, folds []int) error {
	bar := progress.Start(ctx, task, len(folds))
	defer bar.Done()
	fitFold := refitFolds(v.fit)
	if v.plan.trains == nil {
		var err error
		fitFold, err = foldFitter(ctx, v.learners, v.plan.data, v.plan.tests)
		if err != nil {
			return err
		}
	}
	return parallel.Run(ctx, len(folds), func(ctx context.Context, k int) error {
		defer bar.Add(1)
		d := draws.Get().(*draw)
		defer draws.Put(d)
		train, test := v.plan.split(folds[k], d)
		f, err := fitFold(ctx, folds[k], train)
		if err == nil {
			err = v.scoreTest(ctx, folds[k], f, test)
		}
		if err != nil || v.plan.single {
			return err
		}
		return v.scoreTrain(ctx, folds[k], f, train)
	})
}
