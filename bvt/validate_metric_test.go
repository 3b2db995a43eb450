package bvt_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

func leaning(n int, intercept float64) bvt.Dataset {
	world := bvt.World{N: n, Features: 3, Classes: []string{"no", "yes"}, Chance: func(x []float64) float64 {
		return 1 / (1 + math.Exp(-intercept-2*x[0]-x[1]))
	}}
	return bvt.Must(world.Sample(0))
}

func TestARegressionHasNoAccuracy(t *testing.T) {
	v := bvt.Must(bvt.CrossValidate(t.Context(), bvt.Linear{}, bvt.Must(plane(30, 2).Sample(0)), bvt.KFold{}))
	if !math.IsNaN(v.Accuracy()) {
		t.Errorf("the accuracy is %v", v.Accuracy())
	}
	data := leaning(100, 0)
	want := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{}, data, bvt.KFold{})).Accuracy()
	got := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{}, data, bvt.KFold{}, bvt.AUC)).Accuracy()
	within(t, "accuracy beside AUC", got, want, 1e-12)
}

func TestCurvesChooseByTheirMetric(t *testing.T) {
	slow(t)
	data, family := leaning(300, 0), bvt.Neighbors(1, 3, 15, 41, 81, 260)
	opposite := bvt.Metric{Name: "1 − AUC", Func: func(p *bvt.Predictions) float64 {
		defer slices.Sort(p.Actual) // p is a copy
		return 1 - bvt.AUC.Func(p)
	}}
	high := bvt.Must(bvt.ValidationCurve(t.Context(), family, data, bvt.KFold{}, bvt.AUC))
	low := bvt.Must(bvt.ValidationCurve(t.Context(), family, data, bvt.KFold{}, opposite))
	if high.Best().Index != low.Best().Index || high.OneSE().Index != low.OneSE().Index || high.Best().Value < 15 {
		t.Errorf("by AUC:\n%v\nby its opposite:\n%v", high, low)
	}
	within(t, "training AUC of 1-NN", high.Steps[0].Train, 1, 0)
	learning := bvt.Must(bvt.LearningCurveBy(t.Context(), bvt.KNN{K: 15}, data, bvt.KFold{}, bvt.AUC, 20, 270))
	agree(t, "the end of the learning curve", learning.Steps[1].Folds, high.Steps[2].Folds, 1e-12)
}

func TestSmallFoldsArePooled(t *testing.T) {
	ctx, numbers := t.Context(), bvt.Must(plane(60, 3).Sample(0))
	mse := bvt.Must(bvt.CrossValidate(ctx, bvt.Linear{}, numbers, bvt.LeaveOneOut{}))
	rmse := bvt.Must(bvt.CrossValidate(ctx, bvt.Linear{}, numbers, bvt.LeaveOneOut{}, bvt.RMSE))
	within(t, "leave-one-out RMSE", rmse.Mean, math.Sqrt(mse.Mean), 1e-12)
	within(t, "its standard error, by the delta method", rmse.SE, mse.SE/2/rmse.Mean, 0.3*rmse.SE)

	rare := leaning(60, -4)
	for _, splitter := range []bvt.Splitter{bvt.LeaveOneOut{}, bvt.KFold{K: 20}} {
		v := bvt.Must(bvt.CrossValidate(ctx, bvt.KNN{}, rare, splitter, bvt.AUC))
		want := bvt.Must(bvt.Must(bvt.OutOfFold(ctx, bvt.KNN{}, rare, splitter)).Score(bvt.AUC))
		if !v.Pooled || v.Mean != want || !(v.SE > 0) {
			t.Errorf("want a pooled AUC of %v:\n%v", want, v)
		}
	}
}

func TestBadMetrics(t *testing.T) {
	ctx, numbers, classes := t.Context(), bvt.Must(plane(20, 2).Sample(0)), leaning(40, 0)
	broken := bvt.Metric{Name: "broken", Func: func(*bvt.Predictions) float64 { panic("oh") }}
	for cause, m := range map[string]bvt.Metric{
		"is for numbers": bvt.RMSE, `the classes are "no", "yes"`: bvt.Recall.Of("maybe"), "Of is for": bvt.Brier.Of("no"),
		"has no Func": {Name: "empty"}, "panic: oh": broken,
	} {
		refuses(t, errorOf(bvt.CrossValidate(ctx, bvt.KNN{}, classes, bvt.KFold{}, m)), cause)
		refuses(t, errorOf(bvt.Must(bvt.Fit(ctx, bvt.KNN{}, classes)).Score(classes, m)), cause)
	}
	refuses(t, errorOf(bvt.CrossValidate(ctx, bvt.KNN{}, numbers, bvt.KFold{}, bvt.AUC)), "AUC is for classes")
	one := bvt.Must(numbered(5, 5).Rows(0, 1, 2))
	refuses(t, errorOf(bvt.Must(bvt.Fit(ctx, bvt.KNN{}, numbered(5, 5))).Score(one, bvt.AUC)), "AUC is not defined")
}

func TestTwoClassesOfThreeAreScoredAsTwo(t *testing.T) {
	three := bvt.Must(blobs(200, 2).Sample(0))
	var rows []int
	for i, class := range three.Y {
		if class != 1 {
			rows = append(rows, i)
		}
	}
	two := bvt.Must(three.Rows(rows...))
	for _, m := range classMetrics {
		got := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{}, two, fourRuns, m))
		want := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{}, bvt.Must(two.DropUnused()), fourRuns, m))
		agree(t, m.Name, got.Folds, want.Folds, 1e-12)
	}
}

func TestLargeErrorsReadWell(t *testing.T) {
	houses := bvt.World{Truth: func(x float64) float64 { return 180_000 + 70_000*x }, N: 100, Sigma: 30_000}
	ctx, data := t.Context(), bvt.Must(houses.Sample(0))
	curve := bvt.Must(bvt.ValidationCurve(ctx, bvt.Degrees(1, 2), data, bvt.KFold{}))
	for want, result := range map[string]fmt.Stringer{
		"RMSE\n":            curve.Steps[0],
		"Best":              curve,
		"error":             curve.Best(),
		"million":           bvt.Must(bvt.Diagnose(ctx, bvt.Linear{}, data)),
		"interval":          bvt.Must(bvt.Versus(ctx, bvt.Linear{}, bvt.KNN{}, data, bvt.KFold{})),
		"variance":          bvt.Must(bvt.Decompose(ctx, bvt.Linear{}, houses, bvt.Rounds(10))),
		"root mean squared": bvt.Must(bvt.OutOfFold(ctx, bvt.Linear{}, data, bvt.KFold{})),
	} {
		if text := result.String(); strings.Contains(text, "e+") || !strings.Contains(text, want) {
			t.Errorf("want %q and no exponent in\n%s", want, text)
		}
	}
}
