package bvt_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

// awkwardData are datasets on which a shortcut could go wrong.
func awkwardData() map[string]bvt.Dataset {
	plain, row := bvt.Must(plane(40, 4).Sample(0)), 0
	lone := func(value float64) func([]float64) []float64 {
		return func(x []float64) []float64 {
			row++
			if row%40 == 7 {
				return append(x, value)
			}
			return append(x, math.Mod(value, 1)*math.Sin(float64(row)))
		}
	}
	exact := plane(40, 4)
	exact.Sigma = 0
	return map[string]bvt.Dataset{
		"plain":      mapped(plain, func(j int, v float64) float64 { return 100 + v*math.Pow(4, float64(j)) }),
		"dependent":  rebuilt(plain, func(x []float64) []float64 { return append(x, x[0], 5, x[1]+x[2]) }),
		"rare level": rebuilt(plain, lone(1)),
		"outlier":    rebuilt(plain, lone(1e7+0.5)),
		"wide":       bvt.Must(plane(15, 30).Sample(0)),
		"no noise":   bvt.Must(exact.Sample(0)),
	}
}

func sharingFamilies() []bvt.Family {
	lambdas := []float64{0.01, 30, 1}
	squares := bvt.FeatureFunc(func(x []float64) []float64 { return []float64{x[0], x[0] * x[0]} })
	return []bvt.Family{
		bvt.Lambdas(bvt.Ridge{}, lambdas), bvt.Lambdas(bvt.Ridge{Unscaled: true}, lambdas),
		bvt.Lambdas(bvt.Ridge{Features: bvt.Powers(2)}, lambdas[1:]), bvt.Lambdas(bvt.KernelRidge{}, lambdas),
		bvt.Compare(bvt.NaturalSpline{Knots: 3}), bvt.Lambdas(bvt.Ridge{Features: bvt.Splines(3)}, lambdas[1:]),
		bvt.Lambdas(bvt.Ridge{Features: bvt.Strongest(2)}, lambdas),
		bvt.Compare(bvt.Ridge{Lambda: 2, Features: squares}), bvt.Compare(bvt.Ridge{}),
		bvt.Compare(bvt.Ridge{Lambda: 1, Features: bvt.Powers(0)}),
		bvt.Lambdas(bvt.Lasso{}, lambdas), bvt.Lambdas(bvt.Lasso{Unscaled: true}, lambdas),
		bvt.Vary("λ", lambdas, func(v float64) bvt.Learner { return bvt.ElasticNet{L1: v, L2: v} }),
		bvt.Degrees(0, 2), bvt.Compare(bvt.Linear{}), bvt.Compare(bvt.Linear{NoIntercept: true}), bvt.Compare(bvt.Constant{}),
		bvt.Compare(bvt.KNN{K: 2}, bvt.Linear{}, bvt.Named("ridge", bvt.Ridge{Lambda: 1})),
		bvt.Vary("features", []int{0, 3, 1}, func(k int) bvt.Learner { return bvt.Linear{Features: bvt.FirstFeatures(k)} }),
		bvt.Neighbors(1, 7, 3), bvt.Depths(1, 4), bvt.TreeCounts(bvt.Bagging{}, 3, 1),
		bvt.Compare(bvt.KNN{K: 1}, bvt.KNN{K: 4}, bvt.Constant{}, bvt.Tree{Depth: 1}, bvt.Tree{Depth: 2}),
	}
}

func TestSharedWorkEqualsSeparateRefits(t *testing.T) {
	for name, data := range awkwardData() {
		for _, family := range sharingFamilies() {
			for _, splitter := range []bvt.Splitter{bvt.KFold{K: 4}, bvt.LeaveOneOut{}, bvt.Folds{{0, 1, 6}, {6, 9}}} {
				got := bvt.Must(bvt.ValidationCurve(t.Context(), family, data, splitter))
				want := bvt.Must(bvt.ValidationCurve(t.Context(), hidden(family), data, splitter))
				for i, step := range got.Steps {
					what := fmt.Sprintf("%s, %s, %s: ", name, step.Name, step.Method)
					agree(t, what+"folds", step.Folds, want.Steps[i].Folds, 1e-6)
					agree(t, what+"training error", []float64{step.Train}, []float64{want.Steps[i].Train}, 1e-7)
					if step.Unconverged > 0 {
						t.Error(what, "did not converge")
					}
				}
			}
		}
	}
}

func TestLeaveOneOutRidgeOnManyRows(t *testing.T) {
	data := bvt.Must(plane(3000, 6).Sample(0))
	family := bvt.Lambdas(bvt.Ridge{}, bvt.LogSpace(1e-3, 1e6, 12))
	got := bvt.Must(bvt.ValidationCurve(t.Context(), family, data, bvt.LeaveOneOut{}))
	rows := bvt.Folds{{0}, {127}, {128}, {777}, {2999}}
	for i, want := range bvt.Must(bvt.ValidationCurve(t.Context(), hidden(family), data, rows)).Steps {
		for fold, row := range rows {
			agree(t, got.Steps[i].Name, got.Steps[i].Folds[row[0]:][:1], want.Folds[fold:][:1], 1e-6)
		}
	}
}

func TestLeaveOneOutNeighboursOnManyRows(t *testing.T) {
	slow(t)
	for name, data := range map[string]bvt.Dataset{
		"numbers":      bvt.Must(plane(500, 3).Sample(0)),
		"ties":         bvt.Must(bvt.Cars().Dataset("mpg", "horsepower", "year")),
		"classes":      bvt.Must(bvt.Cars().Dataset("origin", "weight", "acceleration")),
		"one feature":  bvt.Must(bvt.Cars().Dataset("mpg", "acceleration")),
		"tied classes": bvt.Must(bvt.Cars().Dataset("origin", "cylinders", "year")),
	} {
		for _, family := range []bvt.Family{bvt.Neighbors(1, 4, 9), bvt.Compare(bvt.KNN{Unscaled: true})} {
			got := bvt.Must(bvt.ValidationCurve(t.Context(), family, data, bvt.LeaveOneOut{}))
			want := bvt.Must(bvt.ValidationCurve(t.Context(), hidden(family), data, bvt.LeaveOneOut{}))
			for i, step := range got.Steps {
				agree(t, name+", "+step.Name, step.Folds, want.Steps[i].Folds, 1e-9)
			}
		}
	}
}

// No rule can predict these labels, whose order gave them away when ties went by row number.
func TestTiedNeighboursDoNotLeakTheOrderOfTheRows(t *testing.T) {
	rows, labels := make([][]float64, 400), make([]string, 400)
	for i := range rows {
		rows[i], labels[i] = []float64{float64(i % 2)}, []string{"no", "yes"}[i/200]
	}
	for _, splitter := range []bvt.Splitter{bvt.LeaveOneOut{}, bvt.KFold{}} {
		v := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{K: 3}, bvt.Must(bvt.Labelled(rows, labels)), splitter))
		if v.Mean < 0.5 {
			t.Errorf("%s finds an error of %v", v.Method, v.Mean)
		}
	}
}
