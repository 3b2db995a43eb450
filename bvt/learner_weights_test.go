package bvt_test

import (
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/stat"
)

func TestPolynomialReportsPlainPowers(t *testing.T) {
	world := bvt.World{N: 40, Features: 2, Min: 3, Max: 9}
	world.Surface = func(x []float64) float64 { return 1 - 2*x[1] + 3*x[0]*x[1] + 0.5*x[0]*x[0]*x[1] }
	data := bvt.Must(world.Sample(0)).Named("y", "a", "b")
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Polynomial{Degree: 3}, data))
	want := map[string]float64{"b": -2, "a·b": 3, "a^2·b": 0.5}
	within(t, "intercept", fit.Intercept, 1, 1e-8)
	within(t, "terms", float64(len(fit.Terms)), 9, 0)
	for j, term := range fit.Terms {
		within(t, term, fit.Weights[j], want[term], 1e-8)
	}
	within(t, "scaled weight of b", fit.Scaled[1], -2*stat.PopStdDev(data.Column(1), nil), 1e-8)

	path := bvt.Must(bvt.CoefficientPath(t.Context(), bvt.Degrees(1, 3), data))
	agree(t, "the last step of a path", path.Steps[2].Weights, fit.Weights, 1e-8)
	agree(t, "unused terms", path.Steps[0].Weights[2:], make([]float64, 7), 0)
	refuses(t, errorOf(bvt.CoefficientPath(t.Context(), bvt.Depths(1, 2), data)), "no single list of coefficients")
}

func TestRankCountsIndependentColumns(t *testing.T) {
	data := rebuilt(bvt.Must(plane(20, 3).Sample(0)), func(x []float64) []float64 { return append(x, x[0], 1) })
	for _, l := range []bvt.Learner{bvt.Linear{}, bvt.Ridge{}} {
		fit := bvt.Must(bvt.Fit(t.Context(), l, data))
		within(t, fit.Name+": rank", float64(fit.Rank), 4, 0)
		within(t, fit.Name+": the weight of a repeated column", fit.Weights[3], fit.Weights[0], 1e-9)
	}
}

func TestLogisticOfTwoClassesThatOccur(t *testing.T) {
	pair := bvt.Must(blobs(200, 2).Sample(0))
	pair.Y, pair.Classes = slices.Clone(pair.Y), []string{"a", "c"}
	triple := bvt.Dataset{X: pair.X, Classes: []string{"a", "b", "c"}}
	for i, class := range pair.Y {
		pair.Y[i] = min(class, 1)
		triple.Y = append(triple.Y, 2*pair.Y[i])
	}
	got := bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{}, triple))
	want := bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{}, pair))
	agree(t, "weights", append(got.Weights, got.Intercept), append(want.Weights, want.Intercept), 0)
}

func TestLogisticWeightsByClass(t *testing.T) {
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{}, bvt.Must(blobs(3000, 2).Sample(0))))
	within(t, "log odds of b to a, for x2", fit.ByClass[0].Weights[1]-fit.ByClass[1].Weights[1], 0, 0.3)
	within(t, "log odds of c to a, for x2", fit.ByClass[2].Weights[1]-fit.ByClass[0].Weights[1], 3, 0.3)
	if !fit.Converged {
		t.Error("did not converge")
	}
}

func TestLogisticReportsSeparation(t *testing.T) {
	data := numbered(5, 5)
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{}, data))
	if accuracy := bvt.Must(fit.Accuracy(data)); fit.Converged || accuracy != 1 {
		t.Errorf("converged %v, with accuracy %v", fit.Converged, accuracy)
	}
	if v := bvt.Must(bvt.CrossValidate(t.Context(), bvt.Logistic{}, data, bvt.KFold{K: 5})); v.Unconverged != 5 {
		t.Errorf("%d of 5 folds are reported", v.Unconverged)
	}
	data.Y[0] = 1
	if !bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{}, data)).Converged {
		t.Error("classes that overlap do not converge")
	}
}
