package bvt_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/stat"
)

var wave = bvt.World{Truth: sine, Min: -1, Max: 1, N: 25, Sigma: 0.4, FixedX: true}

func TestSimulationAgreesWithTheClosedForm(t *testing.T) {
	slow(t)
	family := bvt.Compare(bvt.Constant{}, bvt.Polynomial{Degree: 1}, bvt.Polynomial{Degree: 7},
		bvt.Ridge{Lambda: 2, Features: bvt.Powers(6)}, bvt.KNN{K: 4})
	points := bvt.TestPoints(40)
	exact := bvt.Must(bvt.DecomposeSweep(t.Context(), family, wave, points, bvt.Exact()))
	for i, d := range bvt.Must(bvt.DecomposeSweep(t.Context(), family, wave, points, bvt.Rounds(2000))).Steps {
		want := exact.Steps[i]
		within(t, d.Name+" bias²", d.Bias2, want.Bias2, 4*d.SE.Bias2)
		within(t, d.Name+" variance", d.Variance, want.Variance, 4*d.SE.Variance)
		within(t, d.Name+" total", d.Total, want.Total, 4*d.SE.Total)
		within(t, d.Name+" training error", d.Train, want.Train, 4*d.TrainSE)
		within(t, d.Name+" precision", d.SE.Total/d.Total, 0, 0.01)
		for k, p := range d.Points {
			within(t, d.Name+" variance at a point", p.Variance, want.Points[k].Variance, 5*p.SE.Variance)
			within(t, d.Name+" total at a point", p.Total, p.Sum(), 5*p.SE.Total)
		}
		if d.Total == d.Sum() {
			t.Errorf("%s: the total is the sum of the parts, not a measurement", d.Name)
		}
	}
	within(t, "variance of a mean", exact.Steps[0].Variance, 0.16/25, 1e-15)
	within(t, "variance of 4-NN", exact.Steps[4].Variance, 0.16/4, 1e-15)
}

func TestClosedFormFromTermsEqualsThatFromRows(t *testing.T) {
	world := wave
	world.N = 60
	twice := bvt.FeatureFunc(func(x []float64) []float64 { return []float64{x[0], 2 * x[0], 1, x[0] * x[0]} })
	for _, family := range []bvt.Family{
		bvt.Degrees(0, 9),
		bvt.Lambdas(bvt.Ridge{Features: bvt.Powers(25)}, []float64{1e-6, 1}),
		bvt.Compare(bvt.Linear{Features: twice, NoIntercept: true}),
	} {
		want := bvt.Must(bvt.DecomposeSweep(t.Context(), hidden(family), world, bvt.Exact())).Steps
		for i, d := range bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.Exact())).Steps {
			got := []float64{d.Bias2, d.Variance, d.Train}
			agree(t, d.Name, got, []float64{want[i].Bias2, want[i].Variance, want[i].Train}, 1e-9)
		}
	}
}

func TestClosedFormRefusesWhatIsNotLinear(t *testing.T) {
	for _, l := range []bvt.Learner{
		bvt.Lasso{Lambda: 1}, bvt.Tree{Depth: 2}, bvt.Bagging{Learner: bvt.Linear{}, Bags: 2},
		bvt.Tuned{Family: bvt.Degrees(1, 3)}, bvt.Prepare(bvt.Linear{}, bvt.LogTarget{Offset: 100}),
	} {
		refuses(t, errorOf(bvt.Decompose(t.Context(), l, wave, bvt.Exact())), "not linear in the targets")
	}
	refuses(t, errorOf(bvt.Decompose(t.Context(), bvt.Linear{}, plane(9, 2), bvt.Exact())), "FixedX")
}

// Over many seeds, estimates must centre on the truth even with few rounds, and
// scatter as much as their standard errors say.
func TestEstimatesAreUnbiasedAndTheirErrorsHonest(t *testing.T) {
	l, points := bvt.Polynomial{Degree: 3}, bvt.TestPoints(10)
	exact := bvt.Must(bvt.Decompose(t.Context(), l, wave, points, bvt.Exact()))
	values, squaredErrors := make([][]float64, 3), make([][]float64, 3)
	const seeds = 300
	for seed := range seeds {
		d := bvt.Must(bvt.Decompose(t.Context(), l, wave, points, bvt.Rounds(30), bvt.Seed(seed)))
		for k, pair := range [][2]float64{{d.Bias2, d.SE.Bias2}, {d.Variance, d.SE.Variance}, {d.Total, d.SE.Total}} {
			values[k], squaredErrors[k] = append(values[k], pair[0]), append(squaredErrors[k], pair[1]*pair[1])
		}
	}
	for k, want := range []float64{exact.Bias2, exact.Variance, exact.Total} {
		mean, scatter := stat.MeanStdDev(values[k], nil)
		within(t, fmt.Sprint("mean of part ", k), mean, want, 3.5*scatter/math.Sqrt(seeds))
		within(t, fmt.Sprint("standard error of part ", k), math.Sqrt(stat.Mean(squaredErrors[k], nil)), scatter, 0.3*scatter)
	}
}

func TestKeptFitsExplainTheDecomposition(t *testing.T) {
	world := wave
	world.FixedX = false
	population := bvt.Must(world.Population(60))
	d := bvt.Must(bvt.Decompose(t.Context(), bvt.Polynomial{Degree: 2}, population,
		bvt.Rounds(47), bvt.Seed(3), bvt.KeepFits(), bvt.TestAt(-0.5, 0.9)))
	for i, p := range d.Points {
		var at []float64
		for r, fit := range d.Refits.Fits {
			at = append(at, fit.At(p.X[0]))
			within(t, "a kept prediction", d.Refits.Predictions[r][i], at[r], 1e-12)
		}
		mean, variance := stat.MeanVariance(at, nil)
		bias := mean - sine(p.X[0])
		got := []float64{p.Mean, d.Refits.Mean[i], p.Bias, p.Variance, p.Bias2}
		agree(t, "the parts", got, []float64{mean, mean, bias, variance, bias*bias - variance/47}, 1e-12)
	}
	for r, sample := range bvt.Must(population.Samples(3, bvt.Seed(3))) {
		if !reflect.DeepEqual(sample.X, d.Refits.Fits[r].Data.X) {
			t.Errorf("sample %d is not the one that was trained on", r)
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(sample.Y)))
		foreign := func(y float64) bool { return !slices.Contains(population.Data.Y, y) }
		if len(distinct) != world.N || slices.ContainsFunc(distinct, foreign) {
			t.Errorf("sample %d is not %d different rows of the population", r, world.N)
		}
	}
}

func TestZeroOnePartsAddUp(t *testing.T) {
	slow(t)
	two := bvt.World{N: 30, Min: -1, Max: 1, Chance: func(x []float64) float64 { return 0.5 + 0.4*sine(2*x[0]) }}
	for _, world := range []bvt.World{two, blobs(30, 2)} {
		family := bvt.Neighbors(1, 15)
		sweep := bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.Rounds(400), bvt.TestPoints(200)))
		for _, d := range sweep.Steps {
			within(t, d.Name+" total", d.Total, d.Sum(), 4*math.Sqrt(0.25/400/200))
			within(t, d.Name+" signed variance", d.Variance, d.ZeroOne.Harmful-d.ZeroOne.Helpful, 1e-12)
			if naive := d.Bias2 + d.ZeroOne.Variance + d.ZeroOne.Noise; naive < d.Total+0.03 {
				t.Errorf("%s: the unsigned parts sum to %v, too near the total of %v", d.Name, naive, d.Total)
			}
		}
	}
	d := bvt.Must(bvt.Decompose(t.Context(), bvt.Constant{}, two))
	within(t, "the best possible error rate", d.ZeroOne.Noise, 0.5-0.8/math.Pi, 1e-3)
	real := bvt.Must(bvt.Decompose(t.Context(), bvt.Tree{}, bvt.Must(blobs(100, 2).Sample(0))))
	within(t, "total on real data", real.Total, real.Sum(), 1e-12)
}

func TestVarianceFallsWithSampleSize(t *testing.T) {
	sizes := []int{10, 300}
	sweep := bvt.Must(bvt.DecomposeSizes(t.Context(), bvt.Constant{}, wave, sizes, bvt.Rounds(1000), bvt.TestPoints(5)))
	for i, d := range sweep.Steps {
		within(t, "variance", d.Variance, 0.16/sweep.Setting.Values[i], 4*d.SE.Variance)
		n := float64(d.N)
		within(t, "training error", d.Train, (0.5+0.16)*(n-1)/n, 4*d.TrainSE)
	}
}

func TestBadWorldsAndOptions(t *testing.T) {
	for cause, change := range map[string]func(w *bvt.World){
		"exactly one of":      func(w *bvt.World) { w.Truth = nil },
		"at least 1":          func(w *bvt.World) { w.N = 0 },
		"Min below":           func(w *bvt.World) { w.Min = 2 },
		"Sigma must be":       func(w *bvt.World) { w.Sigma = -1 },
		"set Surface":         func(w *bvt.World) { w.Features = 2 },
		"for normal features": func(w *bvt.World) { w.Correlation = 0.5 },
		"more than the limit": func(w *bvt.World) { w.N = math.MaxInt },
		"truth is NaN at x":   func(w *bvt.World) { w.Truth = func(x float64) float64 { return math.Sqrt(x - 0.5) } },
		"is not from 0 to 1": func(w *bvt.World) {
			w.Truth, w.Sigma, w.Chance = nil, 0, func(x []float64) float64 { return x[0] }
		},
		"panic: runtime error": func(w *bvt.World) { w.Truth, w.Surface = nil, func(x []float64) float64 { return x[1] } },
	} {
		world := wave
		change(&world)
		refuses(t, errorOf(bvt.Decompose(t.Context(), bvt.Constant{}, world)), cause)
		refuses(t, errorOf(world.Sample(0)), cause)
	}
	for cause, option := range map[string]bvt.Option{
		"Rounds must be":        bvt.Rounds(0),
		"at least 3 Rounds":     bvt.Rounds(2),
		"TestPoints must be":    bvt.TestPoints(-1),
		"among the test points": bvt.TestAt(),
	} {
		refuses(t, errorOf(bvt.Decompose(t.Context(), bvt.Constant{}, wave, option)), cause)
	}
	refuses(t, errorOf(bvt.DecomposeSweep(t.Context(), bvt.Degrees(3, 1), wave)), "no learners")
	refuses(t, errorOf(bvt.DecomposeSweep(t.Context(), bvt.Lambdas(bvt.Tree{}, []float64{1}), wave)), "Tree has no λ")
	refuses(t, errorOf(bvt.Must(wave.Population(10)).Sample(0)), "N must be from 1 to 10")
}
