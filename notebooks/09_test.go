package notebooks_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bvtlab/bvtlab/bvt"
)

func TestBaggingLowersVariance(t *testing.T) {
	lessonSays(t, "09", "math.Exp(-x*x) + 1.5*math.Exp(-(x-2)*(x-2))", "Min: -5, Max: 5, Sigma: 0.1, N: 50", "bvt.Bagging{Bags: 10}", "bvt.Rounds(500)")
	bumps := func(x float64) float64 { return math.Exp(-x*x) + 1.5*math.Exp(-(x-2)*(x-2)) }
	world := bvt.World{Truth: bumps, Min: -5, Max: 5, Sigma: 0.1, N: 50}
	onSeeds(t, func(t *testing.T, seed int) {
		pair := bvt.Compare(bvt.Tree{}, bvt.Bagging{Bags: 10})
		both := bvt.Must(bvt.DecomposeSweep(t.Context(), pair, world, bvt.Rounds(500), bvt.Seed(seed))).Steps
		for i, published := range [][2]float64{{0.0003, 0.0152}, {0.0004, 0.0092}} {
			near(t, both[i].Name+" bias², uncorrected", both[i].Bias2+both[i].Variance/50, published[0], 3e-4)
			near(t, both[i].Name+" variance", both[i].Variance, published[1], 0.12*published[1])
		}
		near(t, "the share of variance removed", 1-both[1].Variance/both[0].Variance, 0.4, 0.05)

		counts := bvt.Vary("bags", []int{1, 5, 20, 50}, func(n int) bvt.Learner { return bvt.Bagging{Bags: n} })
		s := bvt.Must(bvt.DecomposeSweep(t.Context(), counts, world, bvt.Seed(seed))).Steps
		below(t, "variance of 50, 20 and 5 bags, a plain tree, and one bag", s[3].Variance, s[2].Variance, s[1].Variance, both[0].Variance, s[0].Variance)
		near(t, "variance of 50 bags over that of 20", s[3].Variance/s[2].Variance, 1, 0.1)
		near(t, "bias² of 50 bags, beside that of one", s[3].Bias2, s[0].Bias2, 3e-4)
	})
}

func TestErrorDescendsTwice(t *testing.T) {
	lessonSays(t, "09", "1.6 * stat.Mean(x, nil)", "Features: 200, Correlation: 0.4, Sigma: 0.5, N: 30", "bvt.Rounds(50), bvt.TestPoints(200)", "100}, 10, func(lambda")
	world := bvt.World{Surface: func(x []float64) float64 { return 1.6 * stat.Mean(x, nil) }, Features: 200, Correlation: 0.4, Sigma: 0.5, N: 30}
	widths := []int{1, 7, 18, 29, 45, 200}
	plain := bvt.Vary("features", widths, func(p int) bvt.Learner { return bvt.Linear{Features: bvt.FirstFeatures(p)} })
	ridge := bvt.Vary("features", widths, func(p int) bvt.Learner { return bvt.Ridge{Lambda: 10, Features: bvt.FirstFeatures(p)} })
	onSeeds(t, func(t *testing.T, seed int) {
		sweep := func(family bvt.Family, world bvt.World) []*bvt.Decomposition {
			return bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.Rounds(50), bvt.TestPoints(200), bvt.Seed(seed))).Steps
		}
		s := sweep(plain, world)
		below(t, "the second descent, the bottom of the U, and its left", s[5].Total, s[1].Total, s[0].Total)
		below(t, "the right of the U, and the peak", s[1].Total, s[2].Total, 3, s[3].Total)
		below(t, "the way down", s[5].Total, s[4].Total, 3)
		near(t, "the share of variance in the peak", s[3].Variance/s[3].Total, 1, 0.15)
		near(t, "training error from 29 features on", s[3].Train+s[4].Train+s[5].Train, 0, 1e-12)

		var norms []float64
		for _, fit := range bvt.Must(bvt.CoefficientPath(t.Context(), plain, bvt.Must(world.Sample(seed)))).Steps {
			norms = append(norms, floats.Norm(fit.Weights, 2))
		}
		near(t, "the width with the largest weights", float64(widths[slices.Index(norms, slices.Max(norms))]), 29, 0)
		below(t, "weights beyond the peak", norms[5], norms[4], norms[3])

		r := sweep(ridge, world)
		below(t, "ridge, from wide to narrow", r[5].Total, r[3].Total, r[1].Total, r[0].Total)
		larger := world
		larger.N = 51
		strong := bvt.Compare(bvt.Ridge{Lambda: 100, Features: bvt.FirstFeatures(50)})
		below(t, "a strong ridge, with 51 rows and with 30", sweep(strong, larger)[0].Total, sweep(strong, world)[0].Total)
	})
}
