package bvt_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func leaning(n int, intercept float64) bvt.Dataset {
	world := bvt.World{N: n, Features: 3, Classes: []string{"no", "yes"}, Chance: func(x []float64) float64 {
		return 1 / (1 + math.Exp(-intercept-2*x[0]-x[1]))
	}}
	return bvt.Must(world.Sample(0))
}

func TestARegressionHasNoAccuracy(t *testing.T) {
	v := bvt.Must(bvt.CrossValidate(t.Context(), bvt.Linear{}, bvt.Must(plane(30, 2).Sample(0)), bvt.KFold{}))
	if !math.IsNaN(v.Accuracy()) {
		t.Errorf("the accuracy is %v", v.Accuracy())
	}
	data := leaning(100, 0)
	want := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{}, data, bvt.KFold{})).Accuracy()
	got := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{}, data, bvt.KFold{}, bvt.AUC)).Accuracy()
	within(t, "accuracy beside AUC", got, want, 1e-12)
}

func TestCurvesChooseByTheirMetric(t *testing.T) {
	data, family := leaning(300, 0), bvt.Neighbors(1, 3, 15, 41, 81, 260)
	opposite := bvt.Metric{Name: "1 − AUC", Func: func(p *bvt.Predictions) float64 {
		defer slices.Sort(p.Actual) // p is a copy
		return 1 - bvt.AUC.Func(p)
	}}
	high := bvt.Must(bvt.ValidationCurve(t.Context(), family, data, bvt.KFold{}, bvt.AUC))
	low := bvt.Must(bvt.ValidationCurve(t.Context(), family, data, bvt.KFold{}, opposite))
	if high.Best().Index != low.Best().Index || high.OneSE().Index != low.OneSE().Index || high.Best().Value < 15 {
		t.Errorf("by AUC:\n%v\nby its opposite:\n%v", high, low)
	}
	within(t, "training AUC of 1-NN", high.Steps[0].Train, 1, 0)
	learning := bvt.Must(bvt.LearningCurveBy(t.Context(), bvt.KNN{K: 15}, data, bvt.KFold{}, bvt.AUC, 20, 270))
	agree(t, "the end of the learning curve", learning.Steps[1].Folds, high.Steps[2].Folds, 1e-12)
}

func TestSmallFoldsArePooled(t *testing.T) {
	ctx, numbers := t.Context(), bvt.Must(plane(60, 3).Sample(0))
	mse := bvt.Must(bvt.CrossValidate(ctx, bvt.Linear{}, numbers, bvt.LeaveOneOut{}))
	rmse := bvt.Must(bvt.CrossValidate(ctx, bvt.Linear{}, numbers, bvt.LeaveOneOut{}, bvt.RMSE))
	within(t, "leave-one-out RMSE", rmse.Mean, math.Sqrt(mse.Mean), 1e-12)
	within(t, "its standard error, by the delta method", rmse.SE, mse.SE/2/rmse.Mean, 0.3*rmse.SE)

	rare := leaning(60, -4)
	for _, splitter := range []bvt.Splitter{bvt.LeaveOneOut{}, bvt.KFold{K: 20}} {
		v := bvt.Must(bvt.CrossValidate(ctx, bvt.KNN{}, rare, splitter, bvt.AUC))
		want := bvt.Must(bvt.Must(bvt.OutOfFold(ctx, bvt.KNN{}, rare, splitter)).Score(bvt.AUC))
		if !v.Pooled || v.Mean != want || !(v.SE > 0) {
			t.Errorf("want a pooled AUC of %v:\n%v", want, v)
		}
	}
}

func TestBadMetrics(t *testing.T) {
	ctx, numbers, classes := t.Context(), bvt.Must(plane(20, 2).Sample(0)), leaning(40, 0)
	broken := bvt.Metric{Name: "broken", Func: func(*bvt.Predictions) float64 { panic("oh") }}
	for cause, m := range map[string]bvt.Metric{
		"is for numbers": bvt.RMSE, `the classes are "no", "yes"`: bvt.Recall.Of("maybe"), "Of is for": bvt.Brier.Of("no"),
		"has no Func": {Name: "empty"}, "panic: oh": broken,
	} {
		refuses(t, errorOf(bvt.CrossValidate(ctx, bvt.KNN{}, classes, bvt.KFold{}, m)), cause)
		refuses(t, errorOf(bvt.Must(bvt.Fit(ctx, bvt.KNN{}, classes)).Score(classes, m)), cause)
	}
	refuses(t, errorOf(bvt.CrossValidate(ctx, bvt.KNN{}, numbers, bvt.KFold{}, bvt.AUC)), "AUC is for classes")
	one := bvt.Must(numbered(5, 5).Rows(0, 1, 2))
	refuses(t, errorOf(bvt.Must(bvt.Fit(ctx, bvt.KNN{}, numbered(5, 5))).Score(one, bvt.AUC)), "AUC is not defined")
}

func TestTwoClassesOfThreeAreScoredAsTwo(t *testing.T) {
	three := bvt.Must(blobs(200, 2).Sample(0))
	var rows []int
	for i, class := range three.Y {
		if class != 1 {
			rows = append(rows, i)
		}
	}
	two := bvt.Must(three.Rows(rows...))
	for _, m := range classMetrics {
		got := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{}, two, fourRuns, m))
		want := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{}, bvt.Must(two.DropUnused()), fourRuns, m))
		agree(t, m.Name, got.Folds, want.Folds, 1e-12)
	}
}

func TestRepeatedFolds(t *testing.T) {
	ctx, data := t.Context(), bvt.Must(plane(53, 3).Sample(0))
	ridge, folds := bvt.Ridge{Lambda: 1}, bvt.KFold{K: 5, Repeats: 20, Seed: 3}
	once := bvt.Must(bvt.CrossValidate(ctx, ridge, data, bvt.KFold{K: 5, Seed: 3}))
	often := bvt.Must(bvt.CrossValidate(ctx, ridge, data, folds))
	agree(t, "the first repeat", often.Folds[:5], once.Folds, 1e-10)
	agree(t, "refits", bvt.Must(bvt.CrossValidate(ctx, opaque{ridge}, data, folds)).Folds, often.Folds, 1e-10)
	within(t, "SE, which repeats do not lower", often.SE, stat.StdDev(often.Folds, nil)/math.Sqrt(5), 1e-12)
	p := bvt.Must(bvt.OutOfFold(ctx, ridge, data, folds))
	for i, row := range p.Rows {
		if row != i/20 || p.Folds[i]/5 != i%20 || p.Actual[i] != data.Y[row] {
			t.Fatalf("prediction %d is of row %d, in fold %d", i, row, p.Folds[i])
		}
	}
	if slices.Equal(often.Folds[:5], often.Folds[5:10]) {
		t.Error("the second repeat is the first again")
	}
}

// neverLeaks fails if a row is predicted by a fit to a row that it conflicts with.
func neverLeaks(r *rapid.T, data bvt.Dataset, s bvt.Splitter, conflict func(trained, held int) bool) {
	spy := bvt.LearnerFunc(func(train bvt.Dataset) bvt.ModelFunc {
		return func(x []float64) float64 {
			leaks := func(row []float64) bool { return conflict(int(row[0]), int(x[0])) }
			if slices.ContainsFunc(train.X, leaks) {
				return 1
			}
			return 0
		}
	})
	p, err := bvt.OutOfFold(r.Context(), spy, data, s)
	if err != nil {
		r.Skip(err)
	}
	if slices.Max(p.Predicted) > 0 || len(slices.Compact(p.Rows)) != p.Len() {
		r.Fatalf("rows %v leak as %v", p.Rows, p.Predicted)
	}
}

func TestGroupsAndTimesNeverLeak(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		keys := rapid.SliceOfN(rapid.IntRange(0, 15), 20, 60).Draw(r, "keys")
		data := numbered(len(keys)-1, 1)
		for _, key := range keys {
			data.Groups, data.Times = append(data.Groups, strconv.Itoa(key)), append(data.Times, float64(key))
		}
		k, small := rapid.IntRange(2, 4).Draw(r, "k"), rapid.IntRange(0, 3).Draw(r, "seed, gap and window")
		neverLeaks(r, data, bvt.ByGroup{K: k, Seed: small}, func(a, b int) bool { return keys[a] == keys[b] })
		neverLeaks(r, data, bvt.Forward{K: k, Gap: small, Window: small}, func(a, b int) bool { return keys[a] >= keys[b] })
	})
}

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

// The two learners each see one of two equally good features, so neither is better.
func TestComparisonsRarelyFindWhatIsNotThere(t *testing.T) {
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

// Shuffling an independent feature with weight w adds 2w² times its variance.
func TestImportance(t *testing.T) {
	world := plane(2000, 4)
	world.Correlation = 0
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, bvt.Must(world.Sample(0))))
	m := bvt.Must(fit.Importance(t.Context(), bvt.Must(world.Sample(1)), bvt.Rounds(3)))
	for k, want := range []float64{8, 4.5, 2, 0} {
		within(t, m.Features[k], m.Worsening[k], want, 0.1*want+0.01)
		within(t, "its standard error", m.SE[k], 0, 0.04*want+0.01)
	}

	penguins := bvt.Must(bvt.Must(bvt.Penguins().DropMissing()).Dataset("sex", "species", "body_mass_g"))
	split := bvt.Must(penguins.Split(bvt.HoldOut{}))
	fit = bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{Lambda: 1}, split.Train))
	m = bvt.Must(fit.Importance(t.Context(), split.Test, bvt.AUC))
	if !slices.Equal(m.Features, []string{"body_mass_g", "species"}) || m.Worsening[1] < 2*m.SE[1] {
		t.Errorf("a category is not shuffled as one:\n%v", m)
	}
}

func TestDependenceOnACategory(t *testing.T) {
	fit := fitTo(t, bvt.Linear{}, tableOf(sides), "y")
	d := bvt.Must(fit.Dependence(t.Context(), "side"))
	agree(t, strings.Join(d.Levels, " "), d.Mean, []float64{1, 5, 9, 3}, 1e-12)
	refuses(t, errorOf(fit.Dependence(t.Context(), "size")), `no feature "size"; there are side`)
}

func TestLargeErrorsReadWell(t *testing.T) {
	houses := bvt.World{Truth: func(x float64) float64 { return 180_000 + 70_000*x }, N: 100, Sigma: 30_000}
	ctx, data := t.Context(), bvt.Must(houses.Sample(0))
	curve := bvt.Must(bvt.ValidationCurve(ctx, bvt.Degrees(1, 2), data, bvt.KFold{}))
	for want, result := range map[string]fmt.Stringer{
		"RMSE\n":            curve.Steps[0],
		"Best":              curve,
		"error":             curve.Best(),
		"million":           bvt.Must(bvt.Diagnose(ctx, bvt.Linear{}, data)),
		"interval":          bvt.Must(bvt.Versus(ctx, bvt.Linear{}, bvt.KNN{}, data, bvt.KFold{})),
		"variance":          bvt.Must(bvt.Decompose(ctx, bvt.Linear{}, houses, bvt.Rounds(10))),
		"root mean squared": bvt.Must(bvt.OutOfFold(ctx, bvt.Linear{}, data, bvt.KFold{})),
	} {
		if text := result.String(); strings.Contains(text, "e+") || !strings.Contains(text, want) {
			t.Errorf("want %q and no exponent in\n%s", want, text)
		}
	}
}
