package bvt

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A Step prepares data for a learner: [Impute], [PoolRare], [Scale], [LogTarget],
// any [Features], a [StepFunc], or a type of your own. Learn sees only training
// rows, and may be called from several goroutines at once, each time with a copy.
//
// A step that can deal with [UnseenLevel] says so with a method TakesUnseen() bool.
type Step interface {
	Learn(ctx context.Context, train Dataset) (Transform, error)
}

// A StepFunc is a function used as a Step.
type StepFunc func(train Dataset) Transform

// Learn returns f(train).
func (f StepFunc) Learn(_ context.Context, train Dataset) (Transform, error) { return f(train), nil }

// A Transform is what a step has learnt. It is applied to the training rows, and to
// every row that is predicted. The zero value changes nothing.
type Transform struct {
	// Row returns the new features of a row. It may change x and return it, and is
	// called from several goroutines at once.
	Row func(x []float64) []float64
	// Features names what Row returns. It is not needed while their number stays the same.
	Features []string

	// Target changes a numeric target before learning, and Restore changes a
	// prediction back. Scores are of the restored predictions.
	Target, Restore func(y float64) float64

	categories []Category // if the step has recoded them
	targetName string
}

// Prepared is a learner with steps before it. They are learnt in turn from the
// training rows of each fit, and so anew in every fold, and the fit remembers them.
type Prepared struct {
	Learner Learner
	Steps   []Step
}

// Prepare returns the learner with steps before it, in the order given.
func Prepare(l Learner, steps ...Step) Prepared {
	return Prepared{Learner: l, Steps: slices.Clone(steps)}
}

// Fit implements Learner.
func (p Prepared) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, p, train)
}

// String names the learner and then its steps.
func (p Prepared) String() string {
	if len(p.Steps) == 0 {
		return Describe(p.Learner)
	}
	return Describe(p.Learner) + " after " + strings.Join(collect(p.Steps, describeStep), ", ")
}

func describeStep(s Step) string { return describe(reflect.ValueOf(s), 2) }

func (p Prepared) check(loss Loss) error {
	if k := slices.IndexFunc(p.Steps, func(s Step) bool { return isNil(s) }); k >= 0 {
		return fmt.Errorf("step %d is nil", k+1)
	}
	return checkLearner(p.Learner, loss)
}

// takesGaps is true since a step may fill them. What is left is found row by row.
func (Prepared) takesGaps() bool { return true }

func (p Prepared) takesUnseen() bool {
	return slices.ContainsFunc(p.Steps, stepTakesUnseen) || takesUnseen(p.Learner)
}

func (p Prepared) fewestRows() int { return fewestRows(p.Learner) }

func (p Prepared) nonlinear() bool { return nonlinear(p.Learner) }

func (p Prepared) stiffness() float64 { return stiffness(p.Learner) }

func (p Prepared) choosesByTarget() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return chosenByTarget(s) }) || choosesByTarget(p.Learner)
}

// withoutSteps returns the learner inside any steps, and how to put them before another.
func withoutSteps(l Learner) (inner Learner, withSteps func(Learner) Learner) {
	p, ok := ability[Prepared](l)
	if !ok {
		return l, func(other Learner) Learner { return other }
	}
	inner, withInnerSteps := withoutSteps(p.Learner)
	return inner, func(other Learner) Learner { return Prepared{withInnerSteps(other), p.Steps} }
}

func (p Prepared) batch(learners []Learner) batch {
	all, ok := allOf(learners, func(a, b Prepared) bool { return reflect.DeepEqual(a.Steps, b.Steps) })
	if !ok {
		return nil
	}
	inner := collect(all, func(p Prepared) Learner { return p.Learner })
	return fitter(func(ctx context.Context, train Dataset) (fits, error) {
		learnt, train, err := p.learn(ctx, train)
		if err != nil {
			return nil, err
		}
		f := &preparedFits{steps: learnt, refusesGaps: firstRefusingGaps(inner)}
		if err := f.checkGaps(train.X); err != nil {
			return nil, err
		}
		f.fits, err = newBatch(inner).fit(ctx, train)
		return f, err
	})
}

// learn returns what the steps learn, and the rows that come out of them.
func (p Prepared) learn(ctx context.Context, train Dataset) (preparation, Dataset, error) {
	train = train.withNames()
	learnt := preparation{{features: train.Features, categories: train.Categories, target: train.Target}}
	for k, step := range p.Steps {
		one, prepared, err := learnStep(ctx, step, train)
		if err != nil {
			return nil, Dataset{}, fmt.Errorf("%s: %w", describeStep(step), err)
		}
		pooledLater := slices.ContainsFunc(p.Steps[k+1:], stepTakesUnseen) || takesUnseen(p.Learner)
		if pooledLater && len(prepared.Categories) < len(train.Categories) {
			return nil, Dataset{}, fmt.Errorf("%s takes categories apart, so the step for unseen ones must come before it",
				describeStep(step))
		}
		learnt, train = append(learnt, one), prepared
	}
	return learnt, train, nil
}

func stepTakesUnseen(s Step) bool {
	able, ok := s.(interface{ TakesUnseen() bool })
	return ok && able.TakesUnseen()
}
