package notebooks_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

func TestDieSettles(t *testing.T) {
	lessonSays(t, "02", "roll <= 5000", "1 + rng.IntN(6)")
	onSeeds(t, func(t *testing.T, seed int) {
		rng := rand.New(rand.NewPCG(uint64(seed), 0))
		mean := 0.0
		for range 5000 {
			mean += float64(1+rng.IntN(6)) / 5000
		}
		near(t, "mean of the rolls", mean, 3.5, 0.1)
	})
}

func TestBiasAndVarianceAtAPoint(t *testing.T) {
	lessonSays(t, "02", "math.Sin(math.Pi * x)", "Min: -1, Max: 1, Sigma: 0.4, N: 20, FixedX: true", "refit(1, world, 100)", "refit(12, world, 100)")
	world := bvt.World{Truth: sinPi, Min: -1, Max: 1, Sigma: 0.4, N: 20, FixedX: true}
	onSeeds(t, func(t *testing.T, seed int) {
		at := func(degree int, x float64) bvt.Point {
			return bvt.Must(bvt.Decompose(t.Context(), bvt.Polynomial{Degree: degree}, world, bvt.TestAt(x), bvt.Rounds(100), bvt.Seed(seed))).Points[0]
		}
		line, curve := at(1, 0.5), at(12, 0.5)
		below(t, "the line's bias at the peak and the trough", line.Bias, -0.5, 0.5, at(1, -0.5).Bias)
		near(t, "its bias at 0", at(1, 0).Bias, 0, 0.04)
		near(t, "its bias where it crosses the truth", at(1, 0.78).Bias, 0, 0.05)
		below(t, "bias of degree 12", math.Abs(curve.Bias), 0.12)
		below(t, "variance of the line, and a third of that of degree 12", line.Variance, curve.Variance/3)
	})
}

func TestVarianceOfAnUnderfit(t *testing.T) {
	lessonSays(t, "02", "return x * x }", "Min: -1, Max: 1, Sigma: 0.1, N: 20, FixedX: true", "bvt.Rounds(3000)")
	onSeeds(t, func(t *testing.T, seed int) {
		ratio := func(fixed bool) float64 {
			world := bvt.World{Truth: func(x float64) float64 { return x * x }, Min: -1, Max: 1, Sigma: 0.1, N: 20, FixedX: fixed}
			steps := bvt.Must(bvt.DecomposeSweep(t.Context(), bvt.Degrees(1, 2), world, bvt.Rounds(3000), bvt.TestPoints(20), bvt.Seed(seed))).Steps
			return steps[0].Variance / steps[1].Variance
		}
		below(t, "variance of degree 1 over degree 2, with x fixed and redrawn", ratio(true), 1, 5, ratio(false))
	})
}
