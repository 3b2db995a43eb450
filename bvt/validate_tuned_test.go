package bvt_test

import (
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

func treeGrid() bvt.Family {
	return bvt.Grid("leaf", []int{1, 5, 20}, func(leaf int) bvt.Family {
		return bvt.Vary("depth", []int{1, 2, 4, 8}, func(d int) bvt.Learner { return bvt.Tree{Depth: d, MinLeaf: leaf} })
	})
}

func TestGrid(t *testing.T) {
	ctx, data := t.Context(), bvt.Must(plane(150, 3).Sample(0))
	grid := bvt.Grid("features", []int{1, 3}, func(k int) bvt.Family {
		family := treeGrid()
		for i, l := range family.Learners {
			family.Learners[i] = bvt.Prepare(l, bvt.FirstFeatures(k))
		}
		return family
	})
	curve := bvt.Must(bvt.ValidationCurve(ctx, grid, data, bvt.KFold{K: 3}))
	columns := map[string][]float64{}
	for _, name := range []string{"features", "leaf", "depth", "validation"} {
		columns[name] = bvt.Must(curve.Table().Numbers(name))
	}
	for i := range 24 {
		tree := bvt.Tree{Depth: int(columns["depth"][i]), MinLeaf: int(columns["leaf"][i])}
		l := bvt.Prepare(tree, bvt.FirstFeatures(columns["features"][i]))
		want := bvt.Must(bvt.CrossValidate(ctx, l, data, bvt.KFold{K: 3})).Mean
		within(t, grid.Setting.Labels[i], columns["validation"][i], want, 1e-12)
	}
	for _, step := range curve.Steps {
		step.SE = 1000
	}
	if got := grid.Setting.Labels[curve.OneSE().Index]; got != "features = 1, leaf = 20, depth = 1" {
		t.Errorf("the simplest of all is %s", got)
	}
	ragged := bvt.Grid("most", []int{2, 3}, func(most int) bvt.Family { return bvt.Depths(1, most) })
	refuses(t, errorOf(bvt.ValidationCurve(ctx, ragged, data, bvt.KFold{})), "those at 2 and 3 differ")
}

func TestNestedValidationIsNotFlattered(t *testing.T) {
	coins := bvt.World{N: 40, Features: 30, Chance: func([]float64) float64 { return 0.5 }}
	family := bvt.Vary("feature", bvt.Range(0, 29), func(j int) bvt.Learner {
		return bvt.Prepare(bvt.Tree{Depth: 1}, bvt.FeatureFunc(func(x []float64) []float64 { return x[j : j+1] }))
	})
	const samples = 8
	flattered, nested := 0.0, 0.0
	for _, data := range bvt.Must(coins.Samples(samples)) {
		flattered += bvt.Must(bvt.ValidationCurve(t.Context(), family, data, fourRuns)).Best().Error / samples
		nested += bvt.Must(bvt.CrossValidate(t.Context(), bvt.Tuned{Family: family}, data, fourRuns)).Mean / samples
	}
	within(t, "the nested error rate on coin flips", nested, 0.5, 0.09)
	if flattered > 0.36 {
		t.Errorf("the best point of the curve has %v", flattered)
	}
}

func TestATunedFitShowsItsChoice(t *testing.T) {
	data := bvt.Must(plane(80, 10).Sample(0))
	tuned := bvt.Tuned{Family: bvt.Lambdas(bvt.Lasso{}, bvt.LogSpace(0.1, 100, 8)), OneSE: true}
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Prepare(tuned, bvt.Impute{}), data))
	curve, choice, err := fit.Tuning()
	if err != nil || choice.Index != curve.OneSE().Index || curve.Steps[0].Method != "5-fold" {
		t.Fatal(choice, err)
	}
	agree(t, "weights", fit.Weights, bvt.Must(bvt.Fit(t.Context(), choice.Learner, data)).Weights, 1e-12)
	refuses(t, errorOf(bvt.Fit(t.Context(), bvt.Tuned{}, data)), "Tuned: the family has no learners")
}

// In a bootstrap sample, the nearest neighbour of most rows is a copy of the row.
func TestTuningIsNotMisledByBootstrapCopies(t *testing.T) {
	data := bvt.Must(bvt.World{Truth: func(float64) float64 { return 0 }, N: 200, Sigma: 1}.Sample(0))
	refits := bvt.Must(bvt.Refit(t.Context(), bvt.Tuned{Family: bvt.Neighbors(1, 40)}, data, bvt.Rounds(5)))
	for _, fit := range refits.Fits {
		if _, choice, err := fit.Tuning(); err != nil || choice.Value != 40 {
			t.Errorf("on noise it chooses %v (%v)", choice, err)
		}
	}
}
