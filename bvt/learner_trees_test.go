package bvt_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/bvt"
)

func withGaps(text string) bvt.Table {
	return bvt.Must(bvt.ParseCSV(strings.NewReader(text))).KeepMissing()
}

func TestTreeAsText(t *testing.T) {
	data := bvt.Must(withGaps(`size,colour,price
1.1,red,1
1.2,blue,1
,blue,1
2.4,red,5
2.5,green,20
,green,20
1.1,,20
1.3,green,20
`).Dataset("price"))
	tree := bvt.Must(bvt.Must(bvt.Fit(t.Context(), bvt.Tree{}, data)).Tree())
	for got, want := range map[*bvt.DecisionTree]string{
		tree: `Tree predicts price
all rows: 11 (8 rows)
├─ colour is blue or red: 2 (4 rows)
│  ├─ size ≤ 1.8 or missing: 1 (3 rows)
│  └─ size > 1.8: 5 (1 row)
└─ colour is green or missing: 20 (4 rows)`,
		tree.Top(0): "Tree predicts price\nall rows: 11 (8 rows) + 2 splits",
	} {
		if got.String() != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	refuses(t, errorOf(bvt.Must(bvt.Fit(t.Context(), bvt.Forest{}, data)).Tree()), "not one tree")
}

func TestTreeFigureHasTheTopOfTheTree(t *testing.T) {
	data := bvt.Must(bvt.Cars().Dataset("origin", "weight", "mpg"))
	tree := bvt.Must(bvt.Must(bvt.Fit(t.Context(), bvt.Tree{}, data)).Tree())
	shown, _ := tree.MIMEBundle()
	svg, _ := shown["image/svg+xml"].(string)
	for _, want := range []string{"62% USA (392 rows)", tree.Branches[0].Branches[0].Condition, " splits"} {
		if !strings.Contains(svg, want) {
			t.Errorf("the figure lacks %q", want)
		}
	}
}

func TestTreesTakeGapsAndCategoriesAsTheyAre(t *testing.T) {
	// No threshold on the levels' order, and no value in place of a gap, fits in two splits.
	text := "kind,x,y\n"
	for i := range 600 {
		kind, x, y := i%6, fmt.Sprint(i%7), 10*(i%2)
		if i%5 == 0 {
			x, y = "", y+3
		}
		text += fmt.Sprintf("%c,%s,%d\n", 'a'+kind, x, y)
	}
	data := bvt.Must(withGaps(text).Dataset("y"))
	for _, l := range []bvt.Learner{
		bvt.Tree{Depth: 2}, bvt.Forest{Trees: 3, Depth: 2, SplitFeatures: 2}, bvt.Boosting{Trees: 1, Rate: 1, Leaves: 4},
	} {
		agree(t, bvt.Describe(l), predictions(t, l, data, data.X), data.Y, 1e-6)
	}
}

func TestOutOfBagEstimatesTheTestError(t *testing.T) {
	for _, world := range []bvt.World{plane(2000, 4), blobs(2000, 4)} {
		fit := bvt.Must(bvt.Fit(t.Context(), bvt.Forest{Trees: 50}, bvt.Must(world.Sample(0))))
		want := bvt.Must(fit.Loss(bvt.Must(world.Sample(1))))
		within(t, "the out-of-bag error", bvt.Must(fit.OutOfBag()), want, 0.12*want)
	}
	cars := bvt.Must(bvt.Cars().Dataset("weight", "horsepower", "origin"))
	plain := bvt.Must(bvt.Must(bvt.Fit(t.Context(), bvt.Forest{}, cars)).OutOfBag())
	logged := bvt.Must(bvt.Fit(t.Context(), bvt.Prepare(bvt.Forest{}, bvt.LogTarget{}), cars))
	within(t, "in the target's own units", bvt.Must(logged.OutOfBag()), plain, 0.1*plain)

	one := bvt.Must(bvt.XY([]float64{1}, []float64{1}))
	refuses(t, errorOf(bvt.Must(bvt.Fit(t.Context(), bvt.Forest{}, one)).OutOfBag()), "every tree drew every row")
	refuses(t, errorOf(bvt.Must(bvt.Fit(t.Context(), bvt.Tree{}, one)).OutOfBag()), "Forest has")
}

func TestEarlyStoppingEndsOverfitting(t *testing.T) {
	slow(t)
	for _, world := range []bvt.World{plane(600, 4), blobs(600, 4)} {
		train, test := bvt.Must(world.Sample(0)), bvt.Must(world.Sample(1))
		stopped := bvt.Must(bvt.Fit(t.Context(), bvt.Boosting{Trees: 100_000, Patience: 10}, train))
		long := bvt.Must(bvt.Fit(t.Context(), bvt.Boosting{Trees: 300}, train))
		metric := bvt.MSE
		if train.Classes != nil {
			metric = bvt.LogLoss
		}
		got, overfitted := bvt.Must(stopped.Score(test, metric)), bvt.Must(long.Score(test, metric))
		if trees := bvt.Must(stopped.TreeCount()); trees < 5 || trees > 100 || got >= overfitted {
			t.Errorf("it stops after %d trees at %v, and 300 give %v", trees, got, overfitted)
		}
	}
}

func TestOneFitServesEveryNumberOfTrees(t *testing.T) {
	numbers, classes := bvt.Must(plane(120, 3).Sample(0)), bvt.Must(blobs(120, 3).Sample(0))
	for _, l := range []bvt.Learner{bvt.Forest{}, bvt.Boosting{Subsample: 0.5}, &bvt.Boosting{Rate: 0.5, Patience: 2}} {
		family := bvt.TreeCounts(l, 20, 1, 4)
		for metric, data := range map[*bvt.Metric]bvt.Dataset{&bvt.MSE: numbers, &bvt.Brier: classes} {
			got := bvt.Must(bvt.ValidationCurve(t.Context(), family, data, bvt.KFold{K: 2}, *metric))
			want := bvt.Must(bvt.ValidationCurve(t.Context(), hidden(family), data, bvt.KFold{K: 2}, *metric))
			for i, step := range got.Steps {
				agree(t, step.Name, step.Folds, want.Steps[i].Folds, 1e-12)
			}
		}
	}
	refuses(t, errorOf(bvt.ValidationCurve(t.Context(), bvt.TreeCounts(bvt.KNN{}, 1), numbers, nil)), "no number of trees")
}

func TestLargeFitsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	numbers, classes := bvt.Must(plane(30_000, 5).Sample(0)), bvt.Must(blobs(30_000, 5).Sample(0))
	for l, data := range map[bvt.Learner]bvt.Dataset{
		bvt.Boosting{Trees: 8}: numbers, bvt.Boosting{Trees: 3, Subsample: 0.8, Patience: 2}: classes,
		bvt.Forest{Trees: 3}: numbers, bvt.KernelRidge{}: bvt.Must(numbers.Rows(bvt.Range(0, 400)...)),
	} {
		answers := func(cores int) []float64 {
			runtime.GOMAXPROCS(cores)
			fit := bvt.Must(bvt.Fit(t.Context(), l, data))
			probabilities, _ := fit.Probabilities(data.X[0]...)
			return append(probabilities, bvt.Must(fit.PredictAll(data.X[:400]))...)
		}
		agree(t, bvt.Describe(l), answers(3), answers(1), 0)
	}
}

func TestLongFitsStopWhenCancelled(t *testing.T) {
	data := bvt.Must(plane(8000, 5).Sample(0))
	for _, l := range []bvt.Learner{bvt.Forest{Trees: 100_000}, bvt.Boosting{Trees: 100_000}, bvt.KernelRidge{}} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := bvt.Fit(ctx, l, data); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s gives %v", bvt.Describe(l), err)
		}
		cancel()
	}
}

// Each patient's visits are alike, and their targets are noise, so no tree helps with a new one.
func TestEarlyStoppingHoldsOutGroupsAndLaterRows(t *testing.T) {
	patients := bvt.Must(bvt.World{Surface: func([]float64) float64 { return 0 }, Features: 3, N: 100, Sigma: 1}.Sample(0))
	var rows []int
	for i := range 5 * patients.Len() {
		rows = append(rows, i/5)
	}
	alone := bvt.Must(patients.Rows(rows...))
	grouped, timed := alone, alone
	for _, patient := range rows {
		grouped.Groups, timed.Times = append(grouped.Groups, fmt.Sprint(patient)), append(timed.Times, float64(patient))
	}
	trees := func(data bvt.Dataset) int {
		return bvt.Must(bvt.Must(bvt.Fit(t.Context(), bvt.Boosting{Patience: 5}, data)).TreeCount())
	}
	if trees(alone) < 90 || trees(grouped) > 20 || trees(timed) > 20 {
		t.Errorf("it keeps %d trees, %d by group and %d by time", trees(alone), trees(grouped), trees(timed))
	}
}

func TestEnsemblesAreNotMisledByManyLevelsThatMeanNothing(t *testing.T) {
	slow(t)
	without := bvt.Must(plane(4000, 3).Sample(0))
	code := bvt.Category{Name: "code", First: 3}
	for level := range 100 {
		code.Levels = append(code.Levels, fmt.Sprint(level))
	}
	row := 0
	with := rebuilt(without, func(x []float64) []float64 {
		x = append(x, make([]float64, code.Width())...)
		code.SetLevel(x, row%100)
		row++
		return x
	})
	with.Categories = []bvt.Category{code}
	for _, l := range []bvt.Learner{bvt.Boosting{}, bvt.Forest{SplitFeatures: 2}} {
		loss := func(data bvt.Dataset) float64 {
			return bvt.Must(bvt.CrossValidate(t.Context(), l, data, bvt.HoldOut{Test: 0.5})).Mean
		}
		within(t, bvt.Describe(l)+" with the levels, over without", loss(with)/loss(without), 1, 0.07)
	}
}
