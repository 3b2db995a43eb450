package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

// Fit fits a learner to all rows of data.
func Fit(ctx context.Context, l Learner, data Dataset) (*Fitted, error) {
	f, err := fitChecked(ctx, Describe(l), []Learner{l}, data)
	if err != nil {
		return nil, err
	}
	return newFitted(l, f, data), nil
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
	fit, err := newFitter(learners, data.loss())
	if err != nil {
		return nil, err
	}
	if err = ctx.Err(); err == nil {
		err = parallel.Guard(func() (err error) {
			f, err = fit(ctx, data)
			return err
		})
	}
	if err != nil {
		return nil, failed(ctx, name, err)
	}
	return f, nil
}

// weighted are fits that have coefficients.
type weighted interface {
	// coefficients are those of the first learner, which was fitted to train.
	coefficients(train Dataset) Coefficients
}

func newFitted(l Learner, f fits, data Dataset) *Fitted {
	fitted := &Fitted{Name: Describe(l), Data: data.withNames(), Model: newModel(l, f, data), Converged: f.converged(0)}
	if w, ok := f.(weighted); ok {
		fitted.Coefficients = w.coefficients(fitted.Data)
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

// PredictAll returns the prediction for each row of features.
func (f *Fitted) PredictAll(rows [][]float64) ([]float64, error) {
	for i, row := range rows {
		if err := f.checkRow(i, row); err != nil {
			return nil, err
		}
	}
	ctx := context.Background()
	predictions, err := predictAll(ctx, f.fits(), rows)
	if err != nil {
		return nil, failed(ctx, f.Name, err)
	}
	return predictions, nil
}

func (f *Fitted) fits() fits {
	if own, ok := f.Model.(model); ok {
		return own.fits
	}
	return foreign{f.Model, len(f.Data.Classes)}
}

func (f *Fitted) checkRow(i int, row []float64) error {
	if len(row) != f.Data.Width() {
		return fmt.Errorf("bvt: the model was fitted to %s, but row %d has %d", counted(f.Data.Width(), "feature"), i, len(row))
	}
	if j := firstNonFinite(row); j >= 0 {
		return fmt.Errorf("bvt: %s is %v in row %d", f.Data.FeatureName(j), row[j], i)
	}
	return nil
}

// Probabilities returns the probability of each class at x.
func (f *Fitted) Probabilities(x ...float64) ([]float64, error) {
	if f.Data.Classes == nil {
		return nil, fmt.Errorf("bvt: %s gives no probabilities, since the target is numeric", f.Name)
	}
	if err := f.checkRow(0, x); err != nil {
		return nil, err
	}
	out := linalg.New(len(f.Data.Classes), 1)
	if err := parallel.Guard(func() error { return predictProbabilities(f.fits(), out, [][]float64{x}) }); err != nil {
		return nil, fmt.Errorf("bvt: %s: %w", f.Name, err)
	}
	return out.Column(0), nil
}

// Residuals returns target − prediction for each row of data.
func (f *Fitted) Residuals(data Dataset) ([]float64, error) {
	if data.loss() != SquaredLoss {
		return nil, errors.New("bvt: classes have no residuals")
	}
	y, predictions, err := f.against(data)
	if err != nil {
		return nil, err
	}
	return floats.SubTo(predictions, y, predictions), nil
}

// MeanDistance returns the mean absolute residual on data.
func (f *Fitted) MeanDistance(data Dataset) (float64, error) {
	residuals, err := f.Residuals(data)
	if err != nil {
		return 0, err
	}
	return floats.Norm(residuals, 1) / float64(len(residuals)), nil
}

// Loss returns the mean squared error on data or, for classes, the error rate.
func (f *Fitted) Loss(data Dataset) (float64, error) {
	y, predictions, err := f.against(data)
	if err != nil {
		return 0, err
	}
	sum, loss := 0.0, data.loss()
	for i, prediction := range predictions {
		sum += loss.of(prediction, y[i])
	}
	return sum / float64(len(y)), nil
}

// Accuracy returns the share of the rows of data whose class is predicted correctly.
func (f *Fitted) Accuracy(data Dataset) (float64, error) {
	if data.loss() != ZeroOneLoss {
		return 0, errors.New("bvt: accuracy is for classes; use Loss for a numeric target")
	}
	rate, err := f.Loss(data)
	if err != nil {
		return 0, err
	}
	return 1 - rate, nil
}

func (f *Fitted) against(data Dataset) (y, predictions []float64, err error) {
	if data, err = data.matching(f.Data, false); err != nil {
		return nil, nil, err
	}
	predictions, err = f.PredictAll(data.X)
	return data.Y, predictions, err
}
