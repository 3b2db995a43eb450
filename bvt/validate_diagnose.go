package bvt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Diagnose says whether a learner underfits or overfits data, and whether more rows
// would help. Its one option is [Seed].
//
// Training and validation errors alone cannot tell bias from noise, so it also
// cross-validates a constant and a few standard learners on the same ten folds, by
// mean squared error or, for classes, by Brier score. A learner that one of those
// clearly beats is underfitting if it does worse even on its own training rows, and
// overfitting otherwise. The evidence comes with the verdict.
//
// Rows with [Dataset.Groups] are held out by group. Rows in order of their
// [Dataset.Times] are predicted from earlier rows only.
func Diagnose(ctx context.Context, l Learner, data Dataset, opts ...Option) (*Diagnosis, error) {
	o, err := newOptions("Diagnose", opts, seedOption)
	if err := cmp.Or(err, data.Check()); err != nil {
		return nil, err
	}
	if data.Len() < diagnosisFolds {
		return nil, fmt.Errorf("bvt: a diagnosis needs at least %d rows, not %d", diagnosisFolds, data.Len())
	}
	e := &examination{Diagnosis: &Diagnosis{Name: Describe(l)}, learner: l, data: data, metric: MSE, seed: o.seed}
	if data.Classes != nil {
		e.metric = Brier
	}
	if err := e.measure(ctx); err != nil {
		return nil, err
	}
	e.judgeFit()
	e.judgeTime()
	e.judgeSize()
	if own := e.Validation; own.Unconverged > 0 {
		e.say("In %d of %d folds the solver did not converge; a penalty would mend that.", own.Unconverged, len(own.Folds))
	}
	return e.Diagnosis, nil
}

const diagnosisFolds = 10

// An examination is a Diagnosis in the making.
type examination struct {
	*Diagnosis
	learner Learner
	data    Dataset
	metric  Metric
	seed    int
	rivals  []*Validation
}

func (e *examination) measure(ctx context.Context) (err error) {
	folds := e.data.usualFolds(diagnosisFolds, e.seed)
	e.Validation, err = e.validate(ctx, folds)
	if err != nil {
		return err
	}
	e.Curve, err = LearningCurveBy(ctx, e.learner, e.data, folds, e.metric)
	if err != nil {
		return err
	}
	trainRows := int(slices.Max(e.Curve.Setting.Values))
	rivals := collect(rivalsFor(e.data, trainRows), e.prepareRival)
	e.rivals, err = validateRows(ctx, "the standard learners", rivals, e.data, folds, e.metric)
	if err != nil {
		return err
	}
	e.Baseline = e.rivals[0]
	e.Rival = slices.MinFunc(e.rivals, func(a, b *Validation) int { return cmp.Compare(a.Mean, b.Mean) })
	for _, v := range []*Validation{e.Baseline, e.Validation} {
		if !finite(v.Mean) {
			return fmt.Errorf("bvt: the squared errors of %s overflow, so they cannot be compared; "+
				"use larger units for the target, or a less wild learner", v.Name)
		}
	}
	if !e.data.inTimeOrder() {
		return nil
	}
	e.Forward = e.Validation
	if e.data.Groups != nil {
		e.Forward, err = e.validate(ctx, e.data.laterHalf(diagnosisFolds))
	}
	if err == nil {
		e.Shuffled, err = e.validate(ctx, e.data.shuffledFolds(diagnosisFolds, e.seed))
	}
	return err
}

func (e *examination) validate(ctx context.Context, folds Splitter) (*Validation, error) {
	steps, err := validateRows(ctx, e.Name, []Learner{e.learner}, e.data, folds, e.metric)
	if err != nil {
		return nil, err
	}
	return steps[0], nil
}

// rivalsFor returns Constant, and then learners that between them suit most data.
func rivalsFor(data Dataset, trainRows int) []Learner {
	n, width := data.Len(), data.Width()
	linear := func(lambda float64, features Features) Learner {
		if data.Classes != nil {
			return Logistic{Lambda: lambda, Features: features}
		}
		return Ridge{Lambda: lambda, Features: features}
	}
	rivals := []Learner{Constant{}, linear(0.1, nil), linear(float64(width), nil)}
	if width <= 12 {
		rivals = append(rivals, linear(0.1, Powers(2)))
	}
	if width <= 2 {
		rivals = append(rivals, linear(0.01, Powers(5)))
	}
	if width > 2 && data.Classes == nil {
		// Weights that noise alone would explain stay out of this lasso.
		noise := 2 * stat.StdDev(data.Y, nil) * math.Sqrt(float64(n)*2*math.Log(float64(width)))
		rivals = append(rivals, Lasso{Lambda: noise / 4})
	}
	if n <= 20_000 {
		rivals = append(rivals, KNN{K: min(max(int(math.Sqrt(float64(n))/2), 2), 25, trainRows)})
	}
	rivals = append(rivals, Forest{Trees: min(max(4_000_000/(n*width), 10), 40), MinLeaf: max(3, n/2000)})
	// Boosting adds little to the others on few rows or features, and grows a tree for each class.
	if n >= 500 && width > 2 && len(data.Classes) <= 10 {
		rivals = append(rivals, Boosting{Leaves: min(n/100, 31), Trees: 60, Rate: 0.15})
	}
	return rivals
}

// prepareRival lets a rival take whatever gaps and unseen levels the learner does.
func (e *examination) prepareRival(rival Learner) Learner {
	name := Describe(rival)
	if row, _ := e.data.firstGap(); row >= 0 && !takesGaps(rival) {
		name += ", gaps filled"
		rival = Prepare(rival, Impute{Marker: true})
	}
	if takesUnseen(e.learner) {
		rival = Prepare(rival, PoolRare{MinRows: 1})
	}
	return Named(name, rival)
}
