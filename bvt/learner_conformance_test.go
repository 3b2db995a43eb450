package bvt_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

// firstRow is a learner as a user would write it, which even spoils its argument.
var firstRow = bvt.LearnerFunc(func(train bvt.Dataset) bvt.ModelFunc {
	y := train.Y[0]
	clear(train.Y)
	clear(train.X[0])
	return func(x []float64) float64 { clear(x); return y }
})

func TestConformance(t *testing.T) {
	both := []bvt.Learner{bvt.Constant{}, bvt.KNN{K: 1}, bvt.Tree{}, bvt.Tree{Depth: 2, MinLeaf: 3}, bvt.Bagging{Bags: 5}, bvt.Bagging{Learner: bvt.KNN{K: 1}, Bags: 3}, firstRow}
	for _, l := range append([]bvt.Learner{
		bvt.Linear{}, bvt.Linear{Features: bvt.Powers(2)}, bvt.Linear{Features: bvt.Strongest(2)}, bvt.Polynomial{}, bvt.Polynomial{Degree: 2},
		bvt.Ridge{}, bvt.Ridge{Lambda: 1}, bvt.Ridge{Lambda: 1, Features: bvt.Powers(2)}, bvt.Lasso{Lambda: 1}, bvt.ElasticNet{L1: 1, L2: 1},
	}, both...) {
		t.Run("numbers/"+bvt.Describe(l), func(t *testing.T) { conform(t, l, plane(60, 3)) })
	}
	for _, l := range append([]bvt.Learner{bvt.Logistic{}, bvt.Logistic{Lambda: 1, Features: bvt.Powers(2)}}, both...) {
		t.Run("classes/"+bvt.Describe(l), func(t *testing.T) { conform(t, l, blobs(60, 3)) })
	}
}

func conform(t *testing.T, l bvt.Learner, world bvt.World) {
	ctx, data, test := t.Context(), bvt.Must(world.Sample(0)), bvt.Must(world.Sample(1))
	want := predictions(t, l, data, test.X)
	if !reflect.DeepEqual(data.X, bvt.Must(world.Sample(0)).X) || !slices.Equal(data.Y, bvt.Must(world.Sample(0)).Y) {
		t.Error("the data was changed")
	}
	model := bvt.Must(l.Fit(ctx, data))
	for i, x := range test.X {
		within(t, "a second fit's prediction", model.Predict(x), want[i], 1e-12)
	}

	bad := func(change func(d *bvt.Dataset), cause string) {
		t.Helper()
		d := mapped(data, func(_ int, v float64) float64 { return v })
		d.Y = slices.Clone(d.Y)
		change(&d)
		refuses(t, errorOf(l.Fit(ctx, d)), cause)
		refuses(t, errorOf(bvt.CrossValidate(ctx, l, d, bvt.KFold{})), cause)
		refuses(t, errorOf(bvt.Decompose(ctx, l, d)), cause)
	}
	bad(func(d *bvt.Dataset) { d.X, d.Y = nil, nil }, "no rows")
	bad(func(d *bvt.Dataset) { d.X[7][1] = math.NaN() }, "x2 is NaN in row 7")
	bad(func(d *bvt.Dataset) { d.Y[3] = math.Inf(1) }, "y is +Inf in row 3")
	bad(func(d *bvt.Dataset) { d.X[5] = d.X[5][:2] }, "row 5 has 2 features")
	bad(func(d *bvt.Dataset) { d.Y = d.Y[1:] }, "60 rows of features but 59 targets")

	fit := bvt.Must(bvt.Fit(ctx, l, data))
	refuses(t, errorOf(fit.Predict(1, 2)), "fitted to 3 features")
	refuses(t, errorOf(fit.Predict(1, math.Inf(1), 3)), "x2 is +Inf")
	if !math.IsNaN(model.Predict([]float64{1})) || !math.IsNaN(fit.At(1, 2, 3, 4)) {
		t.Error("a row of the wrong length has a prediction")
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := l.Fit(cancelled, data); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit gives %v", err)
	}

	agree(t, "one row", predictions(t, l, bvt.Must(data.Rows(4)), test.X), slices.Repeat(data.Y[4:5], 60), 1e-12)
	same := data
	same.Y = slices.Repeat([]float64{2}, 60)
	agree(t, "one class or value", predictions(t, l, same, test.X), same.Y, 1e-12)

	for _, unit := range []float64{1e-200, 1e200} {
		scale := func(_ int, v float64) float64 { return v * unit }
		agree(t, fmt.Sprint("units of ", unit), predictions(t, l, mapped(data, scale), mapped(test, scale).X), want, 1e-6)
	}
	mixed := func(j int, v float64) float64 { return []float64{1e-100 * v, 1e6 + v, 1e100 * v}[j] }
	agree(t, "mixed units", predictions(t, l, mapped(data, mixed), mapped(test, mixed).X), want, 1e-6)

	// Extra columns change how ties and penalties fall, but not how good a fit is.
	for name, extend := range map[string]func(row []float64) []float64{
		"a constant column":  func(row []float64) []float64 { return append(row, 0.1) },
		"a duplicate column": func(row []float64) []float64 { return append(row, row[2]) },
	} {
		loss := bvt.Must(fit.Loss(test))
		within(t, "loss with "+name, bvt.Must(bvt.Must(bvt.Fit(ctx, l, rebuilt(data, extend))).Loss(rebuilt(test, extend))), loss, 0.35*loss)
	}
}

func TestTargetsInAnyUnit(t *testing.T) {
	data := bvt.Must(plane(40, 3).Sample(0))
	for _, unit := range []float64{1e-200, 1e200} {
		scaled := data
		scaled.Y = nil
		for _, y := range data.Y {
			scaled.Y = append(scaled.Y, y*unit)
		}
		for _, pair := range [][2]bvt.Learner{
			{bvt.Linear{}, bvt.Linear{}}, {bvt.Ridge{Lambda: 3}, bvt.Ridge{Lambda: 3}}, {bvt.Lasso{Lambda: 9}, bvt.Lasso{Lambda: 9 * unit}},
			{bvt.Tree{Depth: 3}, bvt.Tree{Depth: 3}}, {bvt.KNN{}, bvt.KNN{}},
		} {
			got := predictions(t, pair[1], scaled, data.X)
			for i := range got {
				got[i] /= unit
			}
			agree(t, fmt.Sprint(bvt.Describe(pair[0]), " in units of ", unit), got, predictions(t, pair[0], data, data.X), 1e-9)
		}
	}
}

func TestBadSettings(t *testing.T) {
	numbers, classes := bvt.Must(plane(20, 3).Sample(0)), bvt.Must(blobs(20, 2).Sample(0))
	for cause, l := range map[string]bvt.Learner{
		"learner is nil":           nil,
		"Degree must be":           bvt.Polynomial{Degree: -1},
		"more than 100000 terms":   bvt.Polynomial{Degree: 500},
		"degree must be from 0":    bvt.Ridge{Features: bvt.Powers(1 << 40)},
		"Lambda must be":           bvt.Ridge{Lambda: -1},
		"not NaN":                  bvt.Lasso{Lambda: math.NaN()},
		"L2 must be":               bvt.ElasticNet{L2: math.Inf(1)},
		"only 20 training rows":    bvt.KNN{K: 21},
		"MinLeaf must be":          bvt.Bagging{Learner: bvt.Tree{MinLeaf: -1}},
		"target is numeric":        bvt.Logistic{},
		"FirstFeatures must be":    bvt.Linear{Features: bvt.FirstFeatures(4)},
		"FeatureFunc returned NaN": bvt.Linear{Features: bvt.FeatureFunc(func(x []float64) []float64 { return []float64{math.Log(x[0])} })},
		"returned no model":        bvt.LearnerFunc(func(bvt.Dataset) bvt.ModelFunc { return nil }),
	} {
		refuses(t, errorOf(bvt.Fit(t.Context(), l, numbers)), cause)
	}
	refuses(t, errorOf(bvt.Fit(t.Context(), bvt.Linear{}, classes)), "target holds classes")
	half := bvt.LearnerFunc(func(bvt.Dataset) bvt.ModelFunc { return func([]float64) float64 { return 0.5 } })
	refuses(t, errorOf(bvt.Decompose(t.Context(), half, classes)), "not the index of one of 3 classes")
}
