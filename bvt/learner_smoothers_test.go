package bvt_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

type smootherCase struct {
	Natural     *bvt.NaturalSpline
	Smoothing   *bvt.SmoothingSpline
	Kernel      *bvt.KernelRidge
	Predictions []float64
	Freedom     float64 // 0 if it has no exact value
}

func (c smootherCase) learner() bvt.Learner {
	switch {
	case c.Natural != nil:
		return c.Natural
	case c.Smoothing != nil:
		return c.Smoothing
	}
	return c.Kernel
}

// testdata/smoothers.py writes the problems, and the answers of scikit-learn, SciPy and statsmodels.
func TestSmoothersAgreeWithTheirPeers(t *testing.T) {
	const tolerance = 1e-8
	var problems []struct {
		X, At     [][]float64
		Y         []float64
		Cases     []smootherCase
		Intervals bvt.Intervals
	}
	err := json.Unmarshal(bvt.Must(os.ReadFile("testdata/smoothers.json")), &problems)
	if err != nil || len(problems) == 0 {
		t.Fatal("no problems:", err)
	}
	for _, p := range problems {
		data := bvt.Must(bvt.NewDataset(p.X, p.Y))
		for _, c := range p.Cases {
			fit := bvt.Must(bvt.Fit(t.Context(), c.learner(), data))
			what := fmt.Sprint(fit.Name, " of ", data.Width())
			agree(t, what, bvt.Must(fit.PredictAll(p.At)), c.Predictions, tolerance)
			if c.Freedom != 0 {
				within(t, what+": degrees of freedom", bvt.Must(fit.DegreesOfFreedom()), c.Freedom, tolerance)
			}
		}
		got, want := bvt.Must(bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, data)).Intervals(0.9)), p.Intervals
		agree(t, "intervals", slices.Concat(got.SE, got.Low, got.High, got.P),
			slices.Concat(want.SE, want.Low, want.High, want.P), tolerance)
	}
}

var smoothers = []bvt.Learner{
	bvt.Constant{}, bvt.Linear{NoIntercept: true}, bvt.Polynomial{Degree: 4}, bvt.KNN{K: 2},
	bvt.Ridge{Lambda: 2, Features: bvt.Powers(5)}, bvt.Ridge{Lambda: 2, Unscaled: true},
	bvt.NaturalSpline{}, bvt.SmoothingSpline{DF: 7.5}, bvt.KernelRidge{Gamma: 3},
}

func TestDegreesOfFreedomAreEachTargetsOwnWeight(t *testing.T) {
	data := mapped(bvt.Must(plane(30, 1).Sample(0)), func(_ int, v float64) float64 { return math.Round(5 * v) })
	for _, l := range smoothers {
		want, unit := 0.0, data
		for i := range data.Y {
			unit.Y = make([]float64, data.Len())
			unit.Y[i] = 1
			want += predictions(t, l, unit, data.X[i:][:1])[0]
		}
		within(t, bvt.Describe(l), bvt.Must(bvt.Must(bvt.Fit(t.Context(), l, data)).DegreesOfFreedom()), want, 1e-9)
	}
	for _, l := range []bvt.Learner{bvt.Lasso{Lambda: 1}, bvt.Linear{Features: bvt.Strongest(1)}, bvt.Tree{}} {
		refuses(t, errorOf(bvt.Must(bvt.Fit(t.Context(), l, data)).DegreesOfFreedom()), "not linear in the targets")
	}
}

func TestExactAgreesWithSimulationForEverySmoother(t *testing.T) {
	wave := func(x []float64) float64 { return sine(x[0]) + x[len(x)-1] }
	family := bvt.Compare(smoothers...)
	for features := 1; features <= 2; features++ {
		world := bvt.World{Surface: wave, Features: features, Min: -1, Max: 1, N: 40, Sigma: 0.5, FixedX: true}
		exact := bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.Exact(), bvt.TestPoints(20)))
		for l, want := range bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.TestPoints(20))).Steps {
			within(t, want.Name+": variance", exact.Steps[l].Variance, want.Variance, 4*want.SE.Variance)
			within(t, want.Name+": bias²", exact.Steps[l].Bias2, want.Bias2, 4*want.SE.Bias2+want.Variance/100)
		}
		refuses(t, errorOf(bvt.Decompose(t.Context(), bvt.Forest{}, world, bvt.Exact())), "not linear in the targets")
	}
}

func TestKernelRidgeStatesItsLimit(t *testing.T) {
	data := bvt.Must(plane(10_001, 1).Sample(0))
	refuses(t, errorOf(bvt.Fit(t.Context(), bvt.KernelRidge{}, data)), "at most 10,000 training rows")
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const samples = 1000
	truth := []float64{1, -2, 0.5}
	world := bvt.World{Truth: func(x float64) float64 { return 1 - 2*x + 0.5*x*x }, Min: 3, Max: 9, N: 7, Sigma: 2}
	covered := make([]float64, len(truth))
	for _, sample := range bvt.Must(world.Samples(samples)) {
		v := bvt.Must(bvt.Must(bvt.Fit(t.Context(), bvt.Polynomial{Degree: 2}, sample)).Intervals(0.8))
		for j, want := range truth {
			if v.Low[j] < want && want < v.High[j] {
				covered[j] += 1.0 / samples
			}
		}
	}
	agree(t, "coverage", covered, []float64{0.8, 0.8, 0.8}, 0.04)
}

func TestIntervalsAreRefusedWhereTheyWouldMislead(t *testing.T) {
	data := rebuilt(bvt.Must(plane(12, 2).Sample(0)), func(x []float64) []float64 { return append(x, x[0]) })
	for cause, l := range map[string]bvt.Learner{
		"penalty": bvt.Ridge{Lambda: 1}, "chosen": bvt.Linear{Features: bvt.Strongest(1)}, "combinations": bvt.Linear{},
		"measure the noise": bvt.Polynomial{Degree: 3}, "not least squares": bvt.KNN{},
	} {
		refuses(t, errorOf(bvt.Must(bvt.Fit(t.Context(), l, data)).Intervals(0.95)), cause)
	}
	refuses(t, errorOf(bvt.Must(bvt.Fit(t.Context(), bvt.Polynomial{}, data)).Intervals(95)), "such as 0.95")
}
