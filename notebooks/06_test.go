package notebooks_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bvtlab/bvtlab/bvt"
)

func linearWorld(t *testing.T, weights ...float64) bvt.World {
	lessonSays(t, "06", "Features: len(weights), Sigma: 2, N: 50")
	return bvt.World{Surface: func(x []float64) float64 { return floats.Dot(weights, x) }, Features: len(weights), Sigma: 2, N: 50}
}

func TestRidgeTradesVarianceForBias(t *testing.T) {
	lessonSays(t, "06", "Sigma: 0.3, N: 20, FixedX: true", "terms, lambda = 15", "bvt.LogSpace(1e-9, 1000, 37)")
	wave := bvt.World{Truth: sinPi, Min: -1, Max: 1, Sigma: 0.3, N: 20, FixedX: true}
	onSeeds(t, func(t *testing.T, seed int) {
		largest := func(degree int) float64 {
			return floats.Norm(fitDegree(t, degree, bvt.Must(wave.Sample(seed))).Weights, math.Inf(1))
		}
		below(t, "largest weights of the good and the wavy fit", largest(3), 5, 1000, largest(15))
	})
	ridges := bvt.Lambdas(bvt.Ridge{Features: bvt.Powers(15)}, bvt.LogSpace(1e-9, 1000, 37))
	sweep := bvt.Must(bvt.DecomposeSweep(t.Context(), ridges, wave, bvt.Exact()))
	weak, best, strong := sweep.Steps[0], sweep.Steps[sweep.Best().Index], sweep.Steps[36]
	below(t, "variance", strong.Variance, best.Variance, weak.Variance)
	below(t, "bias²", weak.Bias2, best.Bias2, strong.Bias2)
	below(t, "ten times the bias² paid, and the variance saved", 10*(best.Bias2-weak.Bias2), weak.Variance-best.Variance)
	wave.Sigma = 0.9
	below(t, "best λ with more noise", sweep.Best().Value, bvt.Must(bvt.DecomposeSweep(t.Context(), ridges, wave, bvt.Exact())).Best().Value)
}

func TestEachPenaltyWinsInItsOwnWorld(t *testing.T) {
	lessonSays(t, "06", "[]float64{3, -2, 2}", "bvt.LogSpace(0.1, 1000, 25)", "bvt.Lasso{Lambda: 60}", "bvt.Rounds(60), bvt.TestPoints(200)")
	few := append([]float64{3, -2, 2}, make([]float64, 27)...)
	sparse, dense := linearWorld(t, few...), linearWorld(t, slices.Repeat([]float64{math.Sqrt(17.0 / 30)}, 30)...)
	onSeeds(t, func(t *testing.T, seed int) {
		zeros := func(learner bvt.Learner) float64 {
			weights := bvt.Must(bvt.Fit(t.Context(), learner, bvt.Must(sparse.Sample(seed)))).Weights
			if slices.Contains(weights[:3], 0) {
				t.Errorf("%v drops a true feature", learner)
			}
			return float64(floats.Count(func(w float64) bool { return w == 0 }, weights))
		}
		below(t, "zeros of ridge and lasso", zeros(bvt.Ridge{Lambda: 60}), 1, 20, zeros(bvt.Lasso{Lambda: 60}))

		best := func(family bvt.Family, world bvt.World) float64 {
			return bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.Rounds(60), bvt.TestPoints(200), bvt.Seed(seed))).Best().Error
		}
		penalties := bvt.LogSpace(0.1, 1000, 25)
		ridge, lasso := bvt.Lambdas(bvt.Ridge{}, penalties), bvt.Lambdas(bvt.Lasso{}, penalties)
		below(t, "sparse truth, lasso and ridge", 1.2*best(lasso, sparse), best(ridge, sparse))
		below(t, "dense truth, ridge and lasso", 1.1*best(ridge, dense), best(lasso, dense))
	})
}

func TestElasticNetKeepsCopiesTogether(t *testing.T) {
	lessonSays(t, "06", "room.Sigma = 1", "x[0]+0.02*x[1]", "bvt.Lasso{Lambda: 30}", "bvt.ElasticNet{L1: 30, L2: 5}")
	room := linearWorld(t, 1, 1, 1, 0, 0, 0)
	room.Sigma = 1
	room.Draw = func(rng *rand.Rand, x []float64) {
		for j := range x {
			x[j] = rng.NormFloat64()
		}
		x[1], x[2] = x[0]+0.02*x[1], x[0]+0.02*x[2]
	}
	onSeeds(t, func(t *testing.T, seed int) {
		lassoSpread := 0.0
		for _, sample := range bvt.Must(room.Samples(4, bvt.Seed(seed))) {
			lasso := bvt.Must(bvt.Fit(t.Context(), bvt.Lasso{Lambda: 30}, sample)).Weights
			net := bvt.Must(bvt.Fit(t.Context(), bvt.ElasticNet{L1: 30, L2: 5}, sample)).Weights
			lassoSpread += (slices.Max(lasso[:3]) - slices.Min(lasso[:3])) / 4
			below(t, "the net's useless weights, and its least and greatest share", floats.Norm(net[3:], math.Inf(1)), 0.3, slices.Min(net[:3]), 1.2)
			near(t, "the net's spread", slices.Max(net[:3]), slices.Min(net[:3]), 0.3)
		}
		below(t, "the lasso's spread", 1.8, lassoSpread)
	})
}
