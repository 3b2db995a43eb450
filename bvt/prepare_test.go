package bvt_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// tableOf reads CSV whose lines end in spaces.
func tableOf(text string) bvt.Table {
	return bvt.Must(bvt.ParseCSV(strings.NewReader(strings.ReplaceAll(text, " ", "\n"))))
}

func fitTo(t *testing.T, l bvt.Learner, table bvt.Table, target string) *bvt.Fitted {
	t.Helper()
	return bvt.Must(bvt.Fit(t.Context(), l, bvt.Must(table.Dataset(target))))
}

func predictedY(fit *bvt.Fitted, table bvt.Table) []float64 {
	return bvt.Must(bvt.Must(fit.PredictTable(table)).Numbers("predicted y"))
}

const sides = "side,y east,1 east,1 east,1 north,5 north,5 south,9 south,9 west,3"

func TestTheCodingBelongsToTheFit(t *testing.T) {
	fit := fitTo(t, bvt.Linear{}, tableOf(sides), "y")
	agree(t, "one category", predictedY(fit, tableOf("id,Side 1,south 2,south")), []float64{9, 9}, 1e-12)
	other := bvt.Must(tableOf("side,y south,9 north,7").Dataset("y"))
	agree(t, "residuals", bvt.Must(fit.Residuals(other)), []float64{0, 2}, 1e-12)

	const unseen = `side is "centre", a category that no training row has`
	strange := tableOf("side,y north,5 centre,3 south,9 west,3")
	train, test := bvt.Must(tableOf(sides).Dataset("y")), bvt.Must(strange.Dataset("y"))
	refuses(t, errorOf(fit.PredictTable(strange)), "line 3: "+unseen)
	refuses(t, errorOf(fit.Loss(test)), unseen)
	refuses(t, errorOf(bvt.CrossValidate(t.Context(), bvt.Linear{}, train, bvt.TestSet{Data: test})), unseen)
	refuses(t, errorOf(bvt.Decompose(t.Context(), bvt.Linear{}, train, bvt.TestOn(test))), unseen)
	refuses(t, errorOf(fit.PredictTable(tableOf("id,y 1,2"))), "the model needs side")
}

func TestDerivedTablesKeepTheirCoding(t *testing.T) {
	penguins := bvt.Must(bvt.Penguins().DropMissing())
	fit := fitTo(t, bvt.Tree{}, penguins, "species")
	rapid.Check(t, func(r *rapid.T) {
		column := rapid.SampledFrom([]string{"species", "island", "sex"}).Draw(r, "column")
		value := rapid.SampledFrom(bvt.Must(penguins.Texts(column))).Draw(r, "value")
		some := bvt.Must(penguins.Filter(func(row bvt.Row) bool { return row.Text(column) == value }))
		data := bvt.Must(some.Head(rapid.IntRange(1, 200).Draw(r, "rows")).Dataset("species"))
		if !slices.Equal(bvt.Must(fit.PredictAll(data.X)), data.Y) {
			r.Fatal("a full tree does not reproduce its own rows")
		}
		if accuracy := bvt.Must(fit.Accuracy(bvt.Must(data.DropUnused()))); accuracy != 1 {
			r.Fatalf("coded afresh, the accuracy is %v", accuracy)
		}
	})
}

func TestALevelWithoutTrainingRowsIsUnseen(t *testing.T) {
	all := bvt.Must(tableOf(sides).Dataset("y"))
	train := bvt.Must(all.Rows(0, 1, 3, 5))
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, train))
	refuses(t, errorOf(fit.PredictAll(all.X)), `row 7: side is "west"`)
	refuses(t, errorOf(fit.Loss(all)), `side is "west"`)
	if got := bvt.Must(train.DropUnused()).Features; !slices.Equal(got, []string{"side=north", "side=south"}) {
		t.Errorf("without unused levels the features are %v", got)
	}

	// A split must be scored whatever its seed, but new rows are still refused.
	split := bvt.Must(all.Split(bvt.HoldOut{Test: 0.125, Ordered: true}))
	fit = bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, split.Train))
	held := bvt.Must(bvt.CrossValidate(t.Context(), bvt.Linear{}, all, bvt.HoldOut{Test: 0.125, Ordered: true}))
	within(t, "the loss on a split", bvt.Must(fit.Loss(split.Test)), held.Mean, 1e-12)
	refuses(t, errorOf(fit.PredictTable(tableOf(sides))), `side is "west"`)

	// In a fold it is lacking by chance, even for a learner that calls Fit itself.
	own := bvt.LearnerFunc(func(train bvt.Dataset) bvt.ModelFunc {
		fit := bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, train))
		return func(x []float64) float64 { return fit.At(x...) }
	})
	if v := bvt.Must(bvt.CrossValidate(t.Context(), own, all, bvt.LeaveOneOut{})); v.Unseen != 1 {
		t.Errorf("%d held-out rows have an unseen category, want 1", v.Unseen)
	}
}

func TestAnotherTargetIsRefused(t *testing.T) {
	table := tableOf("x,y,z 1,2,7 2,4,1 3,6,5")
	y, z := bvt.Must(table.Dataset("y", "x")), bvt.Must(table.Dataset("z", "x"))
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, y))
	const cause = `the model predicts "y", but the target of the test data is "z"`
	refuses(t, errorOf(fit.Loss(z)), cause)
	refuses(t, errorOf(fit.Importance(t.Context(), z)), cause)
	refuses(t, errorOf(bvt.CrossValidate(t.Context(), bvt.Linear{}, y, bvt.TestSet{Data: z})), cause)
	refuses(t, errorOf(fit.Loss(bvt.Must(table.Dataset("y", "z")))), "the test data has z")
	within(t, "renamed", bvt.Must(fit.MeanDistance(z.Named("y"))), 3, 1e-12)
	within(t, "unnamed", bvt.Must(fit.Loss(bvt.Must(bvt.XY([]float64{5}, []float64{10})))), 0, 1e-12)
}

func TestPoolRare(t *testing.T) {
	fresh := tableOf("id,side 1,east 2,south 3,west 4,centre")
	for minRows, want := range map[int][]float64{
		1: {1, 9, 3, 1}, // nothing is rare, so a new level counts as the most frequent
		2: {1, 9, 3, 3},
		3: {1, 6.2, 6.2, 6.2},
		4: {4.25, 4.25, 4.25, 4.25},
	} {
		pool := bvt.PoolRare{MinRows: minRows}
		for _, l := range []bvt.Learner{
			bvt.Prepare(bvt.Linear{}, pool),
			bvt.Prepare(bvt.Tree{}, bvt.Impute{Marker: true}, bvt.Scale{}, pool),
			bvt.Tuned{Family: bvt.Compare(bvt.Prepare(bvt.Linear{}, pool))},
		} {
			agree(t, bvt.Describe(l), predictedY(fitTo(t, l, tableOf(sides), "y"), fresh), want, 1e-12)
		}
	}
	late := bvt.Prepare(bvt.Linear{}, bvt.Strongest(1), bvt.PoolRare{})
	refuses(t, errorOf(bvt.Fit(t.Context(), late, bvt.Must(tableOf(sides).Dataset("y")))), "must come before it")
}

const holes = "a,kind,y 1,p,2 2,q,4 ,q,8 4,,8 9,q,18 ,p,6"

func TestALearnerThatMeetsAGapNamesTheStep(t *testing.T) {
	ctx := t.Context()
	refuses(t, errorOf(tableOf(holes).Dataset("y")), "KeepMissing")
	refuses(t, errorOf(tableOf(holes).KeepMissing().Dataset("a")), `DropMissing("a")`)
	data := bvt.Must(tableOf(holes).KeepMissing().Dataset("y"))
	for _, l := range []bvt.Learner{
		bvt.Ridge{Lambda: 1}, bvt.KNN{K: 1}, opaque{bvt.Linear{}}, bvt.Bagging{Learner: bvt.Linear{}},
		bvt.Prepare(bvt.Linear{}, bvt.Scale{}), bvt.Prepare(bvt.Constant{}, bvt.Powers(2)),
	} {
		for _, err := range []error{
			errorOf(bvt.Fit(ctx, l, data)),
			errorOf(bvt.CrossValidate(ctx, l, data, bvt.LeaveOneOut{})),
			errorOf(bvt.LearningCurve(ctx, l, data, bvt.KFold{})),
			errorOf(bvt.Decompose(ctx, l, data)),
			errorOf(bvt.Refit(ctx, l, data)),
		} {
			refuses(t, err, "bvt.Impute{}")
		}
	}
	complete := fitTo(t, bvt.Linear{}, bvt.Must(tableOf(holes).DropMissing()), "y")
	refuses(t, errorOf(complete.PredictTable(tableOf(holes))), `line 4, column "a": the value is missing`)
	refuses(t, errorOf(complete.Loss(data)), "bvt.Impute{}")
}

func TestImpute(t *testing.T) {
	data := bvt.Must(tableOf(holes).KeepMissing().Dataset("y"))
	var seen bvt.Dataset
	spy := bvt.StepFunc(func(train bvt.Dataset) bvt.Transform {
		seen = train
		return bvt.Transform{}
	})
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Prepare(bvt.Linear{}, bvt.Impute{Marker: true}, spy), data))
	agree(t, "rows", slices.Concat(seen.X[2:4]...), []float64{3, 1, 1, 0, 4, 1, 0, 1}, 0)
	if want := []string{"a", "kind=q", "a missing", "kind missing"}; !slices.Equal(fit.Terms, want) {
		t.Errorf("the terms are %q, want %q", fit.Terms, want)
	}
	if !math.IsNaN(data.X[2][0]) || len(seen.Categories) != 1 {
		t.Errorf("the data was changed, or its category lost: %v, %v", data.X, seen.Categories)
	}
}

func TestStepsLearnOnlyFromTrainingRows(t *testing.T) {
	noise := bvt.World{Surface: func([]float64) float64 { return 0 }, Features: 500, N: 40, Sigma: 1}
	data := bvt.Must(noise.Sample(0))
	score := func(l bvt.Learner, data bvt.Dataset) float64 {
		return bvt.Must(bvt.Must(bvt.OutOfFold(t.Context(), l, data, bvt.KFold{})).Score(bvt.R2))
	}
	leaked := score(bvt.KNN{}, bvt.Must(data.Expand(bvt.Strongest(10))))
	honest := score(bvt.Prepare(bvt.KNN{}, bvt.Strongest(10)), data)
	if leaked < 0.3 || honest > 0.1 {
		t.Errorf("on pure noise, R² is %v if features are chosen first, and %v if in each fold", leaked, honest)
	}
}

func TestAStepOfYourOwn(t *testing.T) {
	ctx, data := t.Context(), bvt.Must(tableOf("a,b,y 1,2,4 2,3,36 3,1,9 2,2,16").Dataset("y"))
	step := func(transform bvt.Transform) bvt.Learner {
		return bvt.Prepare(bvt.Linear{}, bvt.StepFunc(func(train bvt.Dataset) bvt.Transform {
			clear(train.Y) // it is a copy
			return transform
		}))
	}
	fit := bvt.Must(bvt.Fit(ctx, step(bvt.Transform{
		Row:      func(x []float64) []float64 { return []float64{x[0] * x[1]} },
		Features: []string{"area"},
		Target:   math.Sqrt,
		Restore:  func(y float64) float64 { return y * y },
	}), data))
	within(t, "the prediction", fit.At(5, 2), 100, 1e-9)
	if text := fit.String(); !strings.Contains(text, "area") || !strings.Contains(text, "predict transformed y") {
		t.Errorf("the fit shows as\n%s", text)
	}
	for cause, transform := range map[string]bvt.Transform{
		"returned 2 features":       {Row: func(x []float64) []float64 { return x[:1+int(x[0])/3] }},
		"made a +Inf":               {Row: func(x []float64) []float64 { return []float64{1 / (x[0] - 1), 0} }},
		"the data has no features":  {Row: func([]float64) []float64 { return nil }},
		"index out of range":        {Row: func(x []float64) []float64 { return []float64{x[2]} }},
		"transformed y is NaN in r": {Target: func(y float64) float64 { return math.Sqrt(y - 5) }},
	} {
		refuses(t, errorOf(bvt.Fit(ctx, step(transform), data)), cause)
	}
	refuses(t, errorOf(bvt.Fit(ctx, bvt.Prepare(bvt.Linear{}, nil), data)), "step 1 is nil")
	refuses(t, errorOf(bvt.Fit(ctx, bvt.Prepare(bvt.Linear{}, bvt.LogTarget{Offset: -4}), data)), "no logarithm")
	refuses(t, errorOf(bvt.Fit(ctx, bvt.Prepare(bvt.Tree{}, bvt.LogTarget{}), numbered(2, 2))), "holds classes")
}

func TestPreparedLearnersMakeFamilies(t *testing.T) {
	ctx, data := t.Context(), bvt.Must(plane(50, 4).Sample(0))
	lambdas := []float64{0.1, 10, 1000}
	family := bvt.Lambdas(bvt.Prepare(bvt.Ridge{Unscaled: true}, bvt.Scale{}), lambdas)
	path := bvt.Must(bvt.CoefficientPath(ctx, family, data))
	curve := bvt.Must(bvt.ValidationCurve(ctx, family, data, bvt.KFold{}))
	for k, lambda := range lambdas {
		ridge := bvt.Ridge{Lambda: lambda}
		agree(t, "weights", path.Steps[k].Weights, bvt.Must(bvt.Fit(ctx, ridge, data)).Scaled, 1e-9)
		agree(t, "folds", curve.Steps[k].Folds, bvt.Must(bvt.CrossValidate(ctx, ridge, data, bvt.KFold{})).Folds, 1e-9)
	}
	if family.String() != "Ridge at 3 values of λ" {
		t.Errorf("the family shows as %s", family)
	}
	if !curve.Setting.LargerIsSimpler {
		t.Error("a larger λ is not taken to be simpler")
	}
	trees := bvt.Lambdas(bvt.Prepare(bvt.Tree{}, bvt.Scale{}), lambdas)
	refuses(t, errorOf(bvt.ValidationCurve(ctx, trees, data, bvt.KFold{})), "Tree has no λ")
}

func TestPredictTableOfClasses(t *testing.T) {
	train := bvt.Must(tableOf("x,vote 1,-1 2,-1 3,1 4,-1 5,1 6,1").Categorical("vote"))
	fit := fitTo(t, bvt.KNN{K: 3}, train, "vote")
	once := bvt.Must(fit.PredictTable(tableOf("id,x a,1.1 b,5.9")))
	twice := bvt.Must(fit.PredictTable(once))
	want := []string{"id", "x", "predicted vote", "probability -1", "probability 1"}
	if !slices.Equal(twice.Names(), want) {
		t.Fatalf("the columns are %q, want %q", twice.Names(), want)
	}
	agree(t, "probabilities", bvt.Must(twice.Numbers("probability 1")), []float64{1.0 / 3, 2.0 / 3}, 1e-12)
	if got := bvt.Must(twice.Texts("predicted vote")); !slices.Equal(got, []string{"-1", "1"}) {
		t.Errorf("the classes are %q", got)
	}
	if none := bvt.Must(fit.PredictTable(once.Head(0))); none.Len() != 0 || len(none.Names()) != 5 {
		t.Errorf("no rows give\n%v", none)
	}
}

func TestPredictTableReadsEveryKindOfColumn(t *testing.T) {
	train := tableOf("day,open,zone,y 2024-01-01,true,1,11 2024-01-02,false,1,2 2024-01-03,true,2,113 " +
		"2024-01-04,false,3,204 2024-01-05,false,2,105 2024-01-06,true,3,216")
	data := bvt.Must(bvt.Must(train.Categorical("zone")).Dataset("y"))
	fresh := tableOf("zone,open,day 3,TRUE,2024-01-20")
	agree(t, "y", predictedY(bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, data)), fresh), []float64{230}, 1e-8)
	fit, numeric := bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, data)), tableOf("day,open,zone,y 20,true,3,230")
	refuses(t, errorOf(fit.PredictTable(numeric)), `column "day" holds numbers`)
	refuses(t, errorOf(fit.PredictTable(tableOf("day,open,zone 03/04/2024,true,3"))), "DayFirst")
	refuses(t, errorOf(fit.Loss(bvt.Must(numeric.Dataset("y")))), "day holds times in only one")
	zones := fitTo(t, bvt.Linear{}, tableOf("zone,y 1,1 2,2"), "y")
	refuses(t, errorOf(zones.Loss(bvt.Must(tableOf("zone,y west,1").Dataset("y")))), "categories in the test data")
	part := bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, bvt.Must(data.Select("zone=3"))))
	agree(t, "y from one level", predictedY(part, fresh), []float64{210}, 1e-8)
}

// shops has 40 rows from each of three shops, which are its groups and one of its features.
func shops() bvt.Table {
	text := "shop,x,y"
	for i := range 120 {
		text += fmt.Sprintf(" %c,%d,%d", 'a'+i/40, i%7, i%7+i/40)
	}
	return tableOf(text)
}

func TestManyUnseenLevelsAreNoChance(t *testing.T) {
	ctx, data := t.Context(), bvt.Must(shops().Dataset("y"))
	data.Groups = bvt.Must(shops().Texts("shop"))
	pooled := bvt.Prepare(bvt.Linear{}, bvt.PoolRare{})
	for _, s := range []bvt.Splitter{bvt.ByGroup{}, bvt.Forward{}, bvt.KFold{K: 3, Ordered: true}} {
		refuses(t, errorOf(bvt.CrossValidate(ctx, bvt.Linear{}, data, s)), "a category that their fold lacks: shop is")
		bvt.Must(bvt.CrossValidate(ctx, pooled, data, s))
	}
	bvt.Must(bvt.Diagnose(ctx, pooled, data))
	bvt.Must(bvt.Fit(ctx, bvt.Tuned{Family: bvt.Depths(1, 2)}, data))

	first := bvt.Must(bvt.Fit(ctx, bvt.Linear{}, bvt.Must(data.Rows(bvt.Range(0, 39)...))))
	refuses(t, errorOf(first.Loss(bvt.Must(data.Split(bvt.HoldOut{})).Test)), `shop is "b"`)
}

// gapCounter predicts how many gaps a row has.
type gapCounter struct{}

func (gapCounter) TakesGaps() bool { return true }

func (gapCounter) Fit(context.Context, bvt.Dataset) (bvt.Model, error) {
	return bvt.ModelFunc(func(x []float64) float64 { return float64(floats.Count(math.IsNaN, x)) }), nil
}

func TestALearnerOfYourOwnMayTakeGaps(t *testing.T) {
	table := tableOf(holes).KeepMissing()
	for _, l := range []bvt.Learner{
		gapCounter{}, bvt.Named("mine", &gapCounter{}), bvt.Bagging{Learner: gapCounter{}},
		bvt.Prepare(gapCounter{}, bvt.Scale{}),
	} {
		agree(t, bvt.Describe(l), predictedY(fitTo(t, l, table, "y"), table), []float64{0, 0, 1, 1, 0, 1}, 0)
	}
}

func TestTreeCountsReachThroughSteps(t *testing.T) {
	ctx, data := t.Context(), bvt.Must(bvt.Cars().Dataset("mpg", "weight"))
	logged := func(trees int) bvt.Learner {
		return bvt.Prepare(bvt.Prepare(bvt.Boosting{Trees: trees}, bvt.LogTarget{}), bvt.Scale{})
	}
	curve := bvt.Must(bvt.ValidationCurve(ctx, bvt.TreeCounts(logged(0), 2, 9), data, bvt.HoldOut{}))
	for k, trees := range []int{2, 9} {
		want := bvt.Must(bvt.CrossValidate(ctx, logged(trees), data, bvt.HoldOut{}))
		within(t, want.Name, curve.Steps[k].Mean, want.Mean, 1e-12)
	}
}

func TestTermsChosenByTheTargetsHaveNoIntervals(t *testing.T) {
	data := bvt.Must(plane(40, 6).Sample(0))
	for _, l := range []bvt.Learner{
		bvt.Prepare(bvt.Linear{}, bvt.Strongest(2)), bvt.Linear{Features: new(bvt.Strongest(2))},
		bvt.Prepare(bvt.Tuned{Family: bvt.Degrees(1, 2)}, bvt.FirstFeatures(1)),
	} {
		refuses(t, errorOf(bvt.Must(bvt.Fit(t.Context(), l, data)).Intervals(0.95)), "chosen for how well they fit")
	}
}
