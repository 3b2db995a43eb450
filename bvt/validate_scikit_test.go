package bvt_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

const scikitTolerance = 1e-8

// validationAnswers are written by testdata/validation.py.
type validationAnswers struct {
	Metrics []struct {
		Given     bvt.Predictions
		Scores    map[string]float64
		Confusion [][]int
	}
	X                                 [][]float64
	Y, Labels                         []float64
	Groups                            []string
	Gaps                              [][2]int
	Splitters                         map[string]struct{ Numbers, Classes []float64 }
	FoldScores, Prepared              map[string][]float64
	OutOfFold, Comparison, Dependence []float64
}

func readValidationAnswers(t *testing.T) (a validationAnswers, numbers, classes bvt.Dataset) {
	t.Helper()
	if err := json.Unmarshal(bvt.Must(os.ReadFile("testdata/validation.json")), &a); err != nil {
		t.Fatal(err)
	}
	numbers = bvt.Dataset{X: a.X, Y: a.Y, Groups: a.Groups}
	classes = bvt.Dataset{X: a.X, Y: a.Labels, Groups: a.Groups, Classes: []string{"no", "yes"}}
	return a, numbers, classes
}

var (
	numberMetrics = []bvt.Metric{bvt.MSE, bvt.RMSE, bvt.MAE, bvt.R2}
	byClass       = []bvt.Metric{bvt.Precision, bvt.Recall, bvt.F1, bvt.AUC, bvt.AveragePrecision}
	classMetrics  = append([]bvt.Metric{bvt.Accuracy, bvt.BalancedAccuracy, bvt.LogLoss, bvt.Brier}, byClass...)

	plainRidge = bvt.Ridge{Lambda: 2, Unscaled: true}
	plainKNN   = bvt.KNN{Unscaled: true}
	fourRuns   = bvt.KFold{K: 4, Ordered: true}
)

func TestMetricsAgreeWithScikitLearn(t *testing.T) {
	answers, _, _ := readValidationAnswers(t)
	for _, c := range answers.Metrics {
		metrics := numberMetrics
		if c.Given.Classes != nil {
			metrics = append(slices.Clone(classMetrics), bvt.ErrorRate)
			for _, m := range byClass {
				metrics = append(metrics, m.Of("a"))
			}
			if got := bvt.Must(c.Given.Confusion()).Counts; !reflect.DeepEqual(got, c.Confusion) {
				t.Errorf("the confusion matrix is %v, want %v", got, c.Confusion)
			}
		}
		for _, m := range metrics {
			want := c.Scores[m.Name]
			within(t, fmt.Sprint(m, c.Given.Classes), bvt.Must(c.Given.Score(m)), want, scikitTolerance*want)
		}
	}
}

func TestSplittersAgreeWithScikitLearn(t *testing.T) {
	answers, numbers, classes := readValidationAnswers(t)
	for name, splitter := range map[string]bvt.Splitter{
		"ordered":             bvt.KFold{K: 7, Ordered: true},
		"stratified":          bvt.KFold{K: 6, Ordered: true, Stratified: true},
		"leave-one-out":       bvt.LeaveOneOut{},
		"hold-out":            bvt.HoldOut{Ordered: true},
		"groups":              bvt.ByGroup{K: 4},
		"forward":             bvt.Forward{},
		"forward with limits": bvt.Forward{K: 4, TestRows: 9, Gap: 3, Window: 50},
	} {
		want := answers.Splitters[name]
		v := bvt.Must(bvt.CrossValidate(t.Context(), plainKNN, classes, splitter, bvt.Accuracy))
		agree(t, name, v.Folds, want.Classes, scikitTolerance)
		if name != "stratified" {
			v = bvt.Must(bvt.CrossValidate(t.Context(), plainRidge, numbers, splitter))
			agree(t, name, v.Folds, want.Numbers, scikitTolerance)
		}
	}
}

func TestFoldScoresAgreeWithScikitLearn(t *testing.T) {
	ctx := t.Context()
	answers, numbers, classes := readValidationAnswers(t)
	for _, m := range numberMetrics {
		v := bvt.Must(bvt.CrossValidate(ctx, plainRidge, numbers, fourRuns, m))
		agree(t, m.Name, v.Folds, answers.FoldScores[m.Name], scikitTolerance)
	}
	for _, m := range classMetrics {
		v := bvt.Must(bvt.CrossValidate(ctx, plainKNN, classes, fourRuns, m))
		agree(t, m.Name, v.Folds, answers.FoldScores[m.Name], scikitTolerance)
	}
	held := bvt.Must(bvt.OutOfFold(ctx, plainKNN, classes, fourRuns)).Table()
	agree(t, "out of fold", bvt.Must(held.Numbers("probability yes")), answers.OutOfFold, scikitTolerance)

	c := bvt.Must(bvt.Versus(ctx, plainRidge, plainKNN, numbers, fourRuns))
	agree(t, "comparison", []float64{c.Difference, c.SE, c.Low, c.High, c.P}, answers.Comparison, scikitTolerance)

	dependence := bvt.Must(bvt.Must(bvt.Fit(ctx, plainKNN, numbers)).Dependence(ctx, "x2", -2, 0, 1.5))
	agree(t, "partial dependence", dependence.Mean, answers.Dependence, scikitTolerance)
}

func TestStepsAndTuningAgreeWithScikitLearn(t *testing.T) {
	answers, data, _ := readValidationAnswers(t)
	data.AllowMissing = true
	for _, gap := range answers.Gaps {
		data.X[gap[0]][gap[1]] = math.NaN()
	}
	tuned := bvt.Tuned{
		Family:   bvt.Vary("k", []int{1, 3, 5, 9, 15}, func(k int) bvt.Learner { return bvt.KNN{K: k, Unscaled: true} }),
		Splitter: bvt.KFold{K: 3, Ordered: true},
		Metric:   bvt.MAE,
	}
	for name, l := range map[string]bvt.Learner{
		"impute, scale": bvt.Prepare(plainKNN, bvt.Impute{Marker: true}, bvt.Scale{}),
		"most frequent": bvt.Prepare(plainRidge, bvt.Impute{MostFrequent: true}),
		"strongest":     bvt.Prepare(plainKNN, bvt.Impute{}, bvt.Strongest(2)),
		"log target":    bvt.Prepare(plainRidge, bvt.LogTarget{}, bvt.Impute{Marker: true}),
		"tuned":         bvt.Prepare(tuned, bvt.Impute{}),
	} {
		v := bvt.Must(bvt.CrossValidate(t.Context(), l, data, fourRuns))
		agree(t, name, v.Folds, answers.Prepared[name], scikitTolerance)
	}
}
