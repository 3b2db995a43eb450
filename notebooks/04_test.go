package notebooks_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

func elevenPoints(t *testing.T) bvt.World {
	lessonSays(t, "04", "1 + 0.8*x + 2*math.Sin(0.5*x)", "Min: 0, Max: 10, Sigma: 0.5, N: 11, FixedX: true", "[]int{1, 3, 10}")
	truth := func(x float64) float64 { return 1 + 0.8*x + 2*math.Sin(0.5*x) }
	return bvt.World{Truth: truth, Min: 0, Max: 10, Sigma: 0.5, N: 11, FixedX: true}
}

func TestOneDatasetAgainstOthers(t *testing.T) {
	world := elevenPoints(t)
	anywhere := world
	anywhere.FixedX = false
	onSeeds(t, func(t *testing.T, seed int) {
		d1, others := bvt.Must(world.Sample(seed)), bvt.Must(anywhere.Samples(500, bvt.Seed(seed+1)))
		own, elsewhere := map[int]float64{}, map[int]float64{}
		for _, degree := range []int{1, 3, 10} {
			fit := fitDegree(t, degree, d1)
			own[degree] = bvt.Must(fit.MeanDistance(d1))
			for _, other := range others {
				distance := bvt.Must(fit.MeanDistance(other))
				below(t, "distance on another dataset", 0.1, distance)
				elsewhere[degree] += distance / 500
			}
		}
		below(t, "distance on D1 at degrees 10, 3, 1", own[10], 1e-9, own[3], own[1])
		below(t, "distance elsewhere at degree 3, and at the others", elsewhere[3], min(elsewhere[1], elsewhere[10]))
		below(t, "the line's distance elsewhere over that on D1", 0.5, elsewhere[1]/own[1], 2)
	})
}

func TestUCurve(t *testing.T) {
	world := elevenPoints(t)
	few := exactSweep(t, 10, world)
	near(t, "best degree", few.Best().Value, 3, 0)
	left, right := few.Steps[1], few.Steps[10]
	below(t, "on the left, variance and bias²", left.Variance+left.Noise, left.Bias2)
	below(t, "on the right, bias² and variance", right.Bias2+right.Noise, right.Variance)

	world.N = 200
	many := exactSweep(t, 10, world)
	below(t, "best degree for 11 points and for 200", few.Best().Value, many.Best().Value)
	near(t, "the line's bias² for 200 points over that for 11", many.Steps[1].Bias2/left.Bias2, 1, 0.15)
	below(t, "its variance", many.Steps[1].Variance, left.Variance/10)
}

func TestBestIsNeitherTheCrossingNorUnbiased(t *testing.T) {
	lessonSays(t, "04", "const mu = 3.0", "c*(mu+rng.NormFloat64()) - mu", "[]float64{0.75, 0.9, 1}")
	onSeeds(t, func(t *testing.T, seed int) {
		for c, want := range map[float64]float64{0.75: 1.125, 0.9: 0.9, 1: 1} {
			rng := rand.New(rand.NewPCG(uint64(seed), 0))
			mean := 0.0
			for range 100_000 {
				miss := c*(3+rng.NormFloat64()) - 3
				mean += miss * miss / 100_000
			}
			near(t, "error", mean, want, 0.02)
		}
	})
}
