package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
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

func unnamed(learners []Learner) []Learner {
	learners = slices.Clone(learners)
	for i := range learners {
		for n, ok := learners[i].(named); ok; n, ok = n.Learner.(named) {
			learners[i] = n.Learner
		}
	}
	return learners
}

// Describe returns the name of a learner: the one given by [Named] or by its
// String method, or else its type and the settings that are not zero.
func Describe(l Learner) string { return describe(reflect.ValueOf(l), 4) }

func describe(v reflect.Value, depth int) string {
	for range 2 {
		if v.IsValid() && (v.Kind() != reflect.Pointer || !v.IsNil()) {
			switch value := v.Interface().(type) {
			case named:
				return value.name
			case fmt.Stringer:
				return fmt.Sprint(value)
			case Polynomial:
				return fmt.Sprintf("Polynomial{Degree: %d}", value.Degree)
			}
		}
		if v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer {
			v = v.Elem()
		}
	}
	switch {
	case !v.IsValid():
		return "nil"
	case v.CanFloat():
		return fmt.Sprintf("%.4g", v.Float())
	case v.CanInt() && v.Type().PkgPath() != "":
		return fmt.Sprintf("%s(%d)", v.Type().Name(), v.Int())
	case v.CanInt() || v.Kind() == reflect.Bool || v.Kind() == reflect.String:
		return fmt.Sprint(v)
	case v.Kind() != reflect.Struct || depth == 0:
		if v.Type().Name() == "" {
			return "..."
		}
		return v.Type().Name()
	}
	var settings []string
	for i := range v.NumField() {
		if field := v.Type().Field(i); field.IsExported() && !v.Field(i).IsZero() {
			settings = append(settings, field.Name+": "+describe(v.Field(i), depth-1))
		}
	}
	if settings == nil {
		return v.Type().Name()
	}
	return v.Type().Name() + "{" + strings.Join(settings, ", ") + "}"
}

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
			return fmt.Errorf("the prediction at x = %s is %v, which is not the index of one of %d classes", brief(point), predictions[i], f.classes)
		}
	}
	return nil
}

// model is the Model of one learner's fits.
type model struct {
	fits
	width int
}

func (m model) Predict(x []float64) float64 {
	if len(x) != m.width || firstNonFinite(x) >= 0 {
		return math.NaN()
	}
	out := matrices.Get().(*linalg.Matrix)
	defer matrices.Put(out)
	out.Resize(1, 1)
	if m.predict(out, [][]float64{x}) != nil {
		return math.NaN()
	}
	return out.At(0, 0)
}
