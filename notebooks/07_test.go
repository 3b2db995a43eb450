package notebooks_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/bvtlab/bvtlab/bvt"
)

func TestFoldsAreSteadierThanOneSplit(t *testing.T) {
	lessonSays(t, "07", `Dataset("mpg", "horsepower")`, "bvt.Degrees(1, 8)", "splitter(100*seed+i)", "bvt.HoldOut{Test: 0.5, Seed: seed}")
	cars := bvt.Must(bvt.Cars().Dataset("mpg", "horsepower"))
	curve := func(t *testing.T, splitter bvt.Splitter) *bvt.Curve {
		return bvt.Must(bvt.ValidationCurve(t.Context(), bvt.Degrees(1, 8), cars, splitter))
	}
	onSeeds(t, func(t *testing.T, seed int) {
		first := curve(t, bvt.HoldOut{Test: 0.5, Seed: seed}).Steps
		below(t, "the parabola and the line", first[1].Mean, first[0].Mean)
		var split, folded []float64
		for i := range 10 {
			split = append(split, curve(t, bvt.HoldOut{Test: 0.5, Seed: 100*seed + i}).Steps[1].Mean)
			folded = append(folded, curve(t, bvt.KFold{Seed: 100*seed + i}).Steps[1].Mean)
		}
		below(t, "five times the spread of ten folds, and that of one split", 5*stat.StdDev(folded, nil), stat.StdDev(split, nil))
		tenFold := curve(t, bvt.KFold{Seed: seed})
		near(t, "the simplest degree within one standard error", tenFold.OneSE().Value, 2, 0)
		below(t, "it, and the best degree", 2, tenFold.Best().Value)
	})
}

func TestTheWinnersScoreDoesNotHold(t *testing.T) {
	lessonSays(t, "07", "Features: 30, N: 40", "bvt.Range(1, 100)", "Perm(30)[:3]", "bvt.Logistic{Lambda: 1,", "bvt.KFold{K: 5, Seed: seed}")
	candidates := bvt.Vary("candidate", bvt.Range(1, 100), func(i int) bvt.Learner {
		chosen := rand.New(rand.NewPCG(uint64(i), 0)).Perm(30)[:3]
		return bvt.Logistic{Lambda: 1, Features: bvt.FeatureFunc(func(x []float64) []float64 {
			return []float64{x[chosen[0]], x[chosen[1]], x[chosen[2]]}
		})}
	})
	onSeeds(t, func(t *testing.T, seed int) {
		coins := bvt.World{Chance: func([]float64) float64 { return 0.5 }, Features: 30, N: 40}
		sets := bvt.Must(coins.Samples(2, bvt.Seed(seed)))
		coins.N = 2000
		fresh := bvt.Must(coins.Sample(seed + 1000))
		for _, splitter := range []bvt.Splitter{bvt.TestSet{Data: sets[1]}, bvt.KFold{K: 5, Seed: seed}} {
			best := bvt.Must(bvt.ValidationCurve(t.Context(), candidates, sets[0], splitter)).Best()
			actual := bvt.Must(bvt.Must(bvt.Fit(t.Context(), best.Learner, sets[0])).Accuracy(fresh))
			below(t, "the winner's accuracy on fresh rows, and its score", 0.46, actual, 0.54, 0.57, 1-best.Error)
		}
	})
}

func TestPickingFeaturesFirstBeatsTheNoiseFloor(t *testing.T) {
	lessonSays(t, "07", "Features: 1000, Sigma: 1, N: 50", "static.Samples(20,", "bvt.Strongest(10)")
	static := bvt.World{Surface: func([]float64) float64 { return 0 }, Features: 1000, Sigma: 1, N: 50}
	onSeeds(t, func(t *testing.T, seed int) {
		var before, inside float64
		for _, data := range bvt.Must(static.Samples(20, bvt.Seed(seed))) {
			before += bvt.Must(bvt.CrossValidate(t.Context(), bvt.Linear{}, bvt.Must(data.Expand(bvt.Strongest(10))), bvt.KFold{K: 5})).Mean / 20
			inside += bvt.Must(bvt.CrossValidate(t.Context(), bvt.Linear{Features: bvt.Strongest(10)}, data, bvt.KFold{K: 5})).Mean / 20
		}
		below(t, "picked before, the floor, picked inside", before, 0.7, 1, inside)
	})
}
