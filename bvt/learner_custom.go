package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

// A LearnerFunc is a function used as a Learner. It is called from several
// goroutines at once, each time with a copy of the data that it may change or keep.
type LearnerFunc func(train Dataset) ModelFunc

// Fit returns f(train).
func (f LearnerFunc) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, f, train)
}

// Named gives a learner the name that tables, figures and errors show.
func Named(name string, l Learner) Learner { return named{name, l} }

type named struct {
	name string
	Learner
}

func (n named) String() string { return n.name }

// foreign is the model of a learner from outside this package.
type foreign struct {
	model   Model
	classes int
}

func foreignFitter(l Learner) fitter {
	return func(ctx context.Context, train Dataset) (fits, error) {
		// A learner that sorts its targets must not spoil them for the rest.
		train = train.clone()
		f := foreign{classes: len(train.Classes)}
		var err error
		if function, ok := l.(LearnerFunc); !ok {
			f.model, err = l.Fit(ctx, train)
		} else if model := function(train); model != nil {
			f.model = model
		}
		if err == nil && f.model == nil {
			err = errors.New("the learner returned no model")
		}
		return f, err
	}
}

func (f foreign) converged(int) bool {
	own, ok := f.model.(model)
	return !ok || own.converged(0)
}

func (f foreign) predict(out *linalg.Matrix, points [][]float64) error {
	x, predictions := make([]float64, len(points[0])), out.Row(0)
	for i, point := range points {
		copy(x, point)
		predictions[i] = f.model.Predict(x)
		if f.classes > 0 && !isClass(predictions[i], f.classes) {
			return fmt.Errorf("the prediction at x = %s is %v, which is not the index of one of %d classes",
				brief(point), predictions[i], f.classes)
		}
	}
	return nil
}

func (f foreign) probabilities(out *linalg.Matrix, points [][]float64) error {
	able, ok := f.model.(ProbabilityModel)
	if !ok {
		return f.certainties(out, points)
	}
	for i, point := range points {
		p := able.Probabilities(slices.Clone(point))
		if len(p) != f.classes || floats.Min(p) < 0 || !(math.Abs(floats.Sum(p)-1) < 1e-6) {
			return fmt.Errorf("the probabilities at x = %s are %s, which are not %d shares that add up to 1",
				brief(point), brief(p), f.classes)
		}
		out.SetColumn(i, p)
	}
	return nil
}

// certainties gives all the probability to the predicted class.
func (f foreign) certainties(out *linalg.Matrix, points [][]float64) error {
	predicted := linalg.New(1, len(points))
	if err := f.predict(predicted, points); err != nil {
		return err
	}
	clear(out.Data)
	for i, class := range predicted.Row(0) {
		out.Set(int(class), i, 1)
	}
	return nil
}
