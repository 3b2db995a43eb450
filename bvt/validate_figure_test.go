package bvt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

// With BVTLAB_SAVE_FIGURES set to a folder, this saves each figure there to be looked at.
func TestFiguresOfJudgements(t *testing.T) {
	slow(t)
	ctx, folds, logistic := t.Context(), bvt.KFold{K: 5}, bvt.Logistic{Lambda: 1}
	two, three := leaning(600, -1), bvt.Must(blobs(300, 2).Sample(0))
	houses := bvt.World{Truth: func(x float64) float64 { return 180_000 + 70_000*x }, N: 100, Sigma: 30_000}
	prices := bvt.Must(houses.Sample(0)).Named("price")
	cars := bvt.Must(bvt.Must(bvt.Must(bvt.Cars().Without("name")).Dataset("mpg")).Split(bvt.HoldOut{}))
	held := func(l bvt.Learner, data bvt.Dataset) *bvt.Predictions {
		return bvt.Must(bvt.OutOfFold(ctx, l, data, folds))
	}
	bagged := bvt.Must(bvt.Fit(ctx, bvt.Bagging{Bags: 10}, cars.Train))
	classifier := bvt.Must(bvt.Fit(ctx, logistic, three))
	smooth, rough, several := held(logistic, two), held(bvt.KNN{}, two), held(logistic, three)
	for _, c := range []struct {
		name, shows string
		result      bvt.Drawable
	}{
		{"predicted", "actual mpg", held(bvt.Linear{}, cars.Train)},
		{"confusion", "actual", several},
		{"roc", "KNN, 5-fold: yes, AUC 0.", bvt.Plot(smooth.ROC(), rough.ROC())},
		{"roc of three", "c, AUC 0.", several.ROC()},
		{"precision", "average precision 0.", bvt.Plot(smooth.PrecisionRecall(), rough.PrecisionRecall())},
		{"calibration", "predicted probability", bvt.Plot(smooth.Calibration(), rough.Calibration())},
		{"grid", "best: leaf = ", bvt.Must(bvt.ValidationCurve(ctx, treeGrid(), cars.Train, folds, bvt.RMSE))},
		{"swept grid", "best: leaf = ", bvt.Must(bvt.DecomposeSweep(ctx, treeGrid(), houses, bvt.Rounds(10)))},
		{"auc curve", "AUC", bvt.Must(bvt.ValidationCurve(ctx, bvt.Neighbors(1, 3, 10, 30, 100), two, folds, bvt.AUC))},
		{"large errors", "best", bvt.Must(bvt.ValidationCurve(ctx, bvt.Degrees(0, 4), prices, folds))},
		{"comparison", "95% interval", bvt.Must(bvt.Versus(ctx, bvt.KNN{}, logistic, two, bvt.KFold{}, bvt.Brier))},
		{"importance", "rise in mean absolute error", bvt.Must(bagged.Importance(ctx, cars.Test, bvt.MAE))},
		{"dependence", "mean predicted mpg", bvt.Must(bagged.Dependence(ctx, "weight"))},
		{"dependence on levels", "origin", bvt.Must(bagged.Dependence(ctx, "origin"))},
		{"dependence of classes", "mean probability", bvt.Must(classifier.Dependence(ctx, "x1"))},
		{"diagnosis", "Brier score", bvt.Must(bvt.Diagnose(ctx, logistic, three))},
	} {
		figure := c.result.Figure()
		if err := figure.Err(); err != nil || !strings.Contains(figure.String(), c.shows) {
			t.Errorf("%s: want %q in %q; %v", c.name, c.shows, figure, err)
		}
		if folder := os.Getenv("BVTLAB_SAVE_FIGURES"); folder != "" {
			if err := figure.Save(filepath.Join(folder, c.name+".png")); err != nil {
				t.Error(err)
			}
		}
	}
	refuses(t, held(bvt.Linear{}, prices).ROC().Err(), "the target is numeric")
	refuses(t, several.Calibration("d").Err(), `no row is of the class "d"`)
}

func TestEmptyResultsShowWithoutPanic(t *testing.T) {
	for _, result := range []interface {
		bvt.Drawable
		Table() bvt.Table
	}{
		(*bvt.Predictions)(nil), (*bvt.Confusion)(nil), (*bvt.Comparison)(nil), (*bvt.Importance)(nil),
		(*bvt.Dependence)(nil), &bvt.Predictions{Actual: []float64{1}}, &bvt.Confusion{Classes: []string{"a"}},
		&bvt.Comparison{}, &bvt.Importance{Features: []string{"a"}}, &bvt.Dependence{Values: []float64{1}},
	} {
		if result.Figure().Err() == nil || result.Table().Len() != 0 {
			t.Errorf("%#v has a figure or a table", result)
		}
	}
}
