package bvt_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/stat"
)

// James et al., An Introduction to Statistical Learning with Python, chapter 5 lab.
func TestCarsLeaveOneOut(t *testing.T) {
	data := bvt.Must(bvt.Must(bvt.ReadCSV("data/cars.csv")).Dataset("mpg", "horsepower"))
	want := []float64{24.231514, 19.248213, 19.334984, 19.424430, 19.033214}
	line := bvt.Must(bvt.CrossValidate(t.Context(), bvt.Linear{}, data, bvt.LeaveOneOut{}))
	within(t, "Linear", line.Mean, want[0], 1e-6)
	curve := bvt.Must(bvt.ValidationCurve(t.Context(), bvt.Degrees(1, 5), data, bvt.LeaveOneOut{}))
	for i, step := range curve.Steps {
		within(t, step.Name, step.Mean, want[i], 1e-6)
	}
	if best, simplest := curve.Best().Value, curve.OneSE().Value; best != 5 || simplest != 2 {
		t.Errorf("best degree %v and one-SE degree %v, want 5 and 2", best, simplest)
	}
}

// Abu-Mostafa, Magdon-Ismail and Lin, Learning from Data, example 2.8.
func TestTwoPointsOfASine(t *testing.T) {
	world := bvt.World{Truth: sine, Min: -1, Max: 1, N: 2}
	sweep := bvt.Must(bvt.DecomposeSweep(t.Context(), bvt.Degrees(0, 1), world, bvt.Rounds(20_000), bvt.TestPoints(100)))
	for i, want := range [][2]float64{{0.5, 0.25}, {0.20672, 1.67628}} {
		d := sweep.Steps[i]
		within(t, d.Name+" bias²", d.Bias2, want[0], 3*d.SE.Bias2+2e-4)
		within(t, d.Name+" variance", d.Variance, want[1], 3*d.SE.Variance)
		within(t, d.Name+" standard error of the variance", d.SE.Variance, 0, want[1]/50)
	}
}

// scikit-learn's example "Underfitting vs. Overfitting".
func TestCosineFolds(t *testing.T) {
	data := bvt.Must(bvt.Must(bvt.ReadCSV("testdata/cosine30.csv")).Dataset("y", "x"))
	for _, c := range []struct {
		degree          int
		want, tolerance float64
	}{{1, 0.4077, 5e-5}, {4, 0.04321, 5e-6}, {15, 1.8e8, 5e6}} {
		v := bvt.Must(bvt.CrossValidate(t.Context(), bvt.Polynomial{Degree: c.degree}, data, bvt.KFold{K: 10, Ordered: true}))
		within(t, v.Name, v.Mean, c.want, c.tolerance)
	}
}

// scikit-learn's example "Single estimator versus bagging". Its figures come from
// 50 rounds, whose luck the tolerances allow for, and its bias² is uncorrected.
func TestBaggingExample(t *testing.T) {
	truth := func(x float64) float64 { return math.Exp(-x*x) + 1.5*math.Exp(-(x-2)*(x-2)) }
	world := bvt.World{Truth: truth, Min: -5, Max: 5, N: 50, Sigma: 0.1}
	family := bvt.Compare(bvt.Tree{}, bvt.Bagging{Bags: 10})
	sweep := bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.Rounds(400)))
	for i, want := range [][2]float64{{0.0003, 0.0152}, {0.0004, 0.0092}} {
		d := sweep.Steps[i]
		within(t, d.Name+" bias²", d.Bias2+d.Variance/50, want[0], 3e-4)
		within(t, d.Name+" variance", d.Variance, want[1], 0.15*want[1])
		within(t, d.Name+" noise", d.Noise, 0.0098, 3e-4)
	}
}

func TestVarianceOfAnUnderfitDependsOnTheDesign(t *testing.T) {
	world := bvt.World{Truth: func(x float64) float64 { return x * x }, Min: -1, Max: 1, N: 20, Sigma: 0.1}
	redrawn := bvt.Must(bvt.DecomposeSweep(t.Context(), bvt.Degrees(1, 2), world, bvt.Rounds(4000), bvt.TestPoints(50)))
	world.FixedX = true
	fixed := bvt.Must(bvt.DecomposeSweep(t.Context(), bvt.Degrees(1, 2), world, bvt.Exact()))
	within(t, "fixed, degree 1", fixed.Steps[0].Variance, 0.0010, 5e-5)
	within(t, "fixed, degree 2", fixed.Steps[1].Variance, 0.0014, 5e-5)
	within(t, "redrawn, degree 1", redrawn.Steps[0].Variance, 0.0145, 1e-3)
	within(t, "redrawn, degree 2", redrawn.Steps[1].Variance, 0.0019, 2e-4)
}

func TestBiasIsNotTrainingError(t *testing.T) {
	world := bvt.World{Truth: func(x float64) float64 { return x * x }, Min: -1, Max: 1, N: 20, Sigma: 0.5, FixedX: true}
	want := 0.25 * (1 - 3.0/20)
	exact := bvt.Must(bvt.Decompose(t.Context(), bvt.Polynomial{Degree: 2}, world, bvt.Exact()))
	within(t, "bias² of the correct model", exact.Bias2, 0, 1e-25)
	within(t, "its training error", exact.Train, want, 1e-12)
	simulated := bvt.Must(bvt.Decompose(t.Context(), bvt.Polynomial{Degree: 2}, world))
	within(t, "its simulated training error", simulated.Train, want, 4*simulated.TrainSE)

	nearest := bvt.Must(bvt.Decompose(t.Context(), bvt.KNN{K: 1}, world, bvt.Exact()))
	if nearest.Train != 0 || nearest.Bias2 < 1e-3 {
		t.Errorf("1-NN has training error %v and bias² %v, want none and some", nearest.Train, nearest.Bias2)
	}
}

func TestShrinkingAMean(t *testing.T) {
	world := bvt.World{Truth: func(float64) float64 { return 3 }, Min: 0, Max: 1, N: 4, Sigma: 2, FixedX: true}
	family := bvt.Vary("c", []float64{0.75, 0.9, 1}, func(c float64) bvt.Learner {
		return bvt.LearnerFunc(func(train bvt.Dataset) bvt.ModelFunc {
			return func([]float64) float64 { return c * stat.Mean(train.Y, nil) }
		})
	})
	sweep := bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.Exact()))
	for i, want := range []float64{1.125, 0.9, 1} {
		step := sweep.Steps[i]
		within(t, fmt.Sprint("error at c = ", family.Setting.Values[i]), step.Bias2+step.Variance, want, 1e-12)
	}
	within(t, "bias² at the crossing", sweep.Steps[0].Bias2, sweep.Steps[0].Variance, 1e-12)
	within(t, "best c", sweep.Best().Value, 0.9, 0)
}

// mlxtend reports this sum as the bias: 0.966 for a correct model with σ² = 1.
func TestRealDataCannotSeparateBiasFromNoise(t *testing.T) {
	data := bvt.Must(plane(4000, 3).Sample(0))
	d := bvt.Must(bvt.Decompose(t.Context(), bvt.Linear{}, data, bvt.Rounds(40)))
	if d.KnownTruth || !math.IsNaN(d.Bias2) || !math.IsNaN(d.Noise) {
		t.Errorf("claims bias² %v and noise %v", d.Bias2, d.Noise)
	}
	within(t, "bias² + noise", d.Bias2PlusNoise, 1, 3*d.SE.Bias2PlusNoise)
	within(t, "its standard error", d.SE.Bias2PlusNoise, math.Sqrt(2.0/1000), 0.01)
}

func TestPickingFeaturesBeforeSplittingFlatters(t *testing.T) {
	noise := bvt.World{N: 50, Features: 1000, Chance: func([]float64) float64 { return 0.5 }}
	var leaky, honest float64
	for seed := range 5 {
		data := bvt.Must(noise.Sample(seed))
		folds, chosen := bvt.KFold{K: 5}, bvt.Must(data.Expand(bvt.Strongest(20)))
		leaky += bvt.Must(bvt.CrossValidate(t.Context(), bvt.Logistic{Lambda: 1}, chosen, folds)).Mean / 5
		choosing := bvt.Logistic{Lambda: 1, Features: bvt.Strongest(20)}
		honest += bvt.Must(bvt.CrossValidate(t.Context(), choosing, data, folds)).Mean / 5
	}
	within(t, "error with features picked first", leaky, 0, 0.2)
	within(t, "error with features picked in each fold", honest, 0.5, 0.12)
}

func TestDoubleDescent(t *testing.T) {
	surface := func(x []float64) float64 { return stat.Mean(x, nil) * 10 }
	world := bvt.World{N: 20, Features: 100, Sigma: 0.2, Surface: surface}
	family := bvt.Vary("features", []int{5, 19, 100}, func(k int) bvt.Learner {
		return bvt.Linear{Features: bvt.FirstFeatures(k)}
	})
	steps := bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.Rounds(60), bvt.TestPoints(300))).Steps
	if few, peak, many := steps[0].Total, steps[1].Total, steps[2].Total; peak < 5*few || many > few {
		t.Errorf("errors %v, %v, %v show no peak and second descent", few, peak, many)
	}
}

func TestDrawSetsTheFeatures(t *testing.T) {
	roll := func(rng *rand.Rand, x []float64) { x[0] = float64(1 + rng.IntN(6)) }
	die := bvt.World{N: 6000, Truth: func(x float64) float64 { return x }, Draw: roll}
	within(t, "mean of a die", bvt.Must(bvt.Fit(t.Context(), bvt.Constant{}, bvt.Must(die.Sample(0)))).At(0), 3.5, 0.07)
}
