package bvt_test

import (
	"math"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/stat"
)

// The two learners each see one of two equally good features, so neither is better.
func TestComparisonsRarelyFindWhatIsNotThere(t *testing.T) {
	slow(t)
	world := bvt.World{Surface: func(x []float64) float64 { return 0.3 * (x[0] + x[1]) }, Features: 2, N: 60, Sigma: 1}
	only := func(j int) bvt.Learner {
		return bvt.Prepare(bvt.KNN{K: 3}, bvt.FeatureFunc(func(x []float64) []float64 { return x[j : j+1] }))
	}
	const samples = 200
	found, foundPlainly := 0, 0
	for _, data := range bvt.Must(world.Samples(samples)) {
		c := bvt.Must(bvt.Versus(t.Context(), only(0), only(1), data, bvt.KFold{K: 5, Repeats: 3}))
		if c.Winner() != nil {
			found++
		}
		if math.Abs(c.Difference) > 2.145*stat.StdDev(c.Differences, nil)/math.Sqrt(15) {
			foundPlainly++
		}
	}
	t.Logf("of %d samples, %d have a winner, and %d by a plain t test", samples, found, foundPlainly)
	if found > samples/10 || foundPlainly < 3*found {
		t.Fail()
	}
}

func TestComparisonsFindWhatIsThere(t *testing.T) {
	slow(t)
	data, l := leaning(300, 0), bvt.Logistic{Lambda: 1}
	for _, s := range []bvt.Splitter{bvt.KFold{}, bvt.HoldOut{Test: 0.5}, bvt.LeaveOneOut{}, bvt.Forward{}} {
		for _, m := range []bvt.Metric{bvt.Brier, bvt.AUC} {
			c := bvt.Must(bvt.Versus(t.Context(), bvt.KNN{K: 1}, l, data, s, m))
			if c.Winner() != c.Second {
				t.Errorf("no win:\n%v", c)
			}
		}
	}
	if c := bvt.Must(bvt.Versus(t.Context(), l, l, data, bvt.KFold{})); c.Winner() != nil || c.P != 1 {
		t.Errorf("a learner against itself:\n%v", c)
	}
}
