package bvt

import (
	"context"
	"fmt"
	"math"

	"github.com/bvtlab/bvtlab/internal/panicked"
)

// Fit fits a learner to all rows of data.
func Fit(ctx context.Context, l Learner, data Dataset) (*Fitted, error) {
	f, err := fitChecked(ctx, Describe(l), []Learner{l}, data)
	if err != nil {
		return nil, err
	}
	return guarded(func() (*Fitted, error) { return newFitted(l, f, data), nil })
}

// fitModel is the Fit method of every learner in this package.
func fitModel(ctx context.Context, l Learner, train Dataset) (Model, error) {
	f, err := fitChecked(ctx, Describe(l), []Learner{l}, train)
	if err != nil {
		return nil, err
	}
	return newModel(l, f, train), nil
}

func fitChecked(ctx context.Context, name string, learners []Learner, data Dataset) (f fits, err error) {
	if err := data.Check(); err != nil {
		return nil, err
	}
	fit, err := checkedFitter(learners, data)
	if err != nil {
		return nil, err
	}
	err = panicked.Guard(func() (err error) {
		if err := ctx.Err(); err != nil {
			return err
		}
		f, err = fit(ctx, data)
		return err
	})
	if err != nil {
		return nil, failed(ctx, name, err)
	}
	return f, nil
}

// checkedFitter checks the learners' settings, and that they can take the gaps in data.
func checkedFitter(learners []Learner, data Dataset) (fitter, error) {
	fit, err := newFitter(learners, data.loss())
	if err != nil {
		return nil, err
	}
	if l := firstRefusingGaps(learners); l != nil {
		if i, j := data.firstGap(); i >= 0 {
			return nil, gapError(Describe(l), data, i, j)
		}
	}
	return fit, nil
}

func gapError(learner string, data Dataset, row, feature int) error {
	return fmt.Errorf("bvt: %s is NaN in row %d, a gap that %s cannot take; %s",
		data.variableAt(feature), row, learner, imputeAdvice)
}

// weighted are fits that have coefficients.
type weighted interface {
	// coefficients are those of the first learner, which was fitted to train.
	coefficients(train Dataset) Coefficients
}

func newFitted(l Learner, f fits, data Dataset) *Fitted {
	fitted := &Fitted{
		Name: Describe(l), Data: data.withNames(), Model: newModel(l, f, data), Converged: f.converged(0),
		learner: l, levelCounts: levelCounts(data.Categories, data.X),
	}
	inner, seen := fitted.innermost()
	if w, ok := inner.(weighted); ok {
		fitted.Coefficients, fitted.weightsFor = w.coefficients(seen), seen.Target
	}
	return fitted
}

// At returns the prediction at x, or NaN where Predict gives an error.
func (f *Fitted) At(x ...float64) float64 {
	prediction, err := f.Predict(x...)
	if err != nil {
		return math.NaN()
	}
	return prediction
}

// Predict returns the target, or the index of the class, predicted at x.
func (f *Fitted) Predict(x ...float64) (float64, error) {
	predictions, err := f.PredictAll([][]float64{x})
	if err != nil {
		return 0, err
	}
	return predictions[0], nil
}

// PredictAll returns the prediction for each row of features. The rows must be coded
// as those of f.Data are; for rows from another file, use [Fitted.PredictTable].
func (f *Fitted) PredictAll(rows [][]float64) ([]float64, error) {
	if err := f.checkInput(rows); err != nil {
		return nil, err
	}
	ctx := context.Background()
	predictions, err := predictAll(ctx, f.fits(), rows)
	if err != nil {
		return nil, failed(ctx, f.Name, err)
	}
	return predictions, nil
}

// Probabilities returns the probability of each class at x.
func (f *Fitted) Probabilities(x ...float64) ([]float64, error) {
	if f.Data.Classes == nil {
		return nil, fmt.Errorf("bvt: %s gives no probabilities, since the target is numeric", f.Name)
	}
	if err := f.checkInput([][]float64{x}); err != nil {
		return nil, err
	}
	p, err := f.predictions(context.Background(), [][]float64{x})
	if err != nil {
		return nil, err
	}
	return p.Probabilities[0], nil
}

func (f *Fitted) fits() fits {
	if own, ok := f.Model.(model); ok {
		return own.fits
	}
	return foreign{f.Model, len(f.Data.Classes)}
}

func (f *Fitted) checkRows(rows [][]float64) error {
	gaps := takesGaps(f.learner)
	for i, row := range rows {
		if len(row) != f.Data.Width() {
			return fmt.Errorf("bvt: the model was fitted to %s, but row %d has %d",
				counted(f.Data.Width(), "feature"), i, len(row))
		}
		switch j := firstInvalid(row, gaps); {
		case j >= 0 && math.IsNaN(row[j]):
			return gapError(f.Name, f.Data, i, j)
		case j >= 0:
			return fmt.Errorf("bvt: %s is %v in row %d", f.Data.FeatureName(j), row[j], i)
		}
	}
	return nil
}

// checkInput is checkRows for rows that come bare, and so were not matched by name.
func (f *Fitted) checkInput(rows [][]float64) error {
	if err := f.checkRows(rows); err != nil || takesUnseen(f.learner) || f.Data.resampled {
		return err
	}
	if unseen := findUnseen(f.Data.Categories, f.levelCounts, rows); unseen.count > 0 {
		return fmt.Errorf("bvt: row %d: %w", unseen.firstRow, unseen.first)
	}
	return nil
}

// predictions are for rows whose targets are not known.
func (f *Fitted) predictions(ctx context.Context, rows [][]float64) (*Predictions, error) {
	p := newPredictions(f.Name, f.Data, make([]float64, len(rows)), true)
	return p, f.fill(ctx, rows, p)
}

func (f *Fitted) fill(ctx context.Context, rows [][]float64, p *Predictions) error {
	if err := f.checkRows(rows); err != nil {
		return err
	}
	if err := fillPredictions(ctx, f.fits(), rows, []*Predictions{p}, len(f.Data.Classes)); err != nil {
		return failed(ctx, f.Name, err)
	}
	return nil
}
