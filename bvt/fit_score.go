package bvt

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Predictions returns the predictions for the rows of test, beside their targets.
// Like every method here, it matches test to the training data by the names of its
// target, features, categories and classes.
func (f *Fitted) Predictions(test Dataset) (*Predictions, error) {
	_, p, err := f.against(context.Background(), test, true)
	return p, err
}

// Score scores the predictions for the rows of test.
func (f *Fitted) Score(test Dataset, m Metric) (float64, error) {
	_, p, err := f.against(context.Background(), test, m.readsProbabilities())
	if err != nil {
		return 0, err
	}
	return p.Score(m)
}

// Loss returns the mean squared error on data or, for classes, the error rate.
func (f *Fitted) Loss(data Dataset) (float64, error) { return f.Score(data, Metric{}) }

// Accuracy returns the share of the rows of data whose class is predicted correctly.
func (f *Fitted) Accuracy(data Dataset) (float64, error) { return f.Score(data, Accuracy) }

// MeanDistance returns the mean absolute residual on data.
func (f *Fitted) MeanDistance(data Dataset) (float64, error) { return f.Score(data, MAE) }

// Residuals returns target − prediction for each row of data.
func (f *Fitted) Residuals(data Dataset) ([]float64, error) {
	if data.loss() != SquaredLoss {
		return nil, errors.New("bvt: classes have no residuals")
	}
	_, p, err := f.against(context.Background(), data, false)
	if err != nil {
		return nil, err
	}
	return floats.SubTo(p.Predicted, p.Actual, p.Predicted), nil
}

// against returns test coded as the training data is, and the predictions for it.
func (f *Fitted) against(ctx context.Context, test Dataset, probabilities bool) (Dataset, *Predictions, error) {
	test, err := test.matching(f.Data, takesUnseen(f.learner))
	if err != nil {
		return Dataset{}, nil, err
	}
	// The test rows may have classes that the model has never heard of.
	both := Dataset{Target: f.Data.Target, Classes: test.Classes}
	if both.Classes != nil {
		both.Y = slices.Concat(f.Data.Y, test.Y)
	}
	p := newPredictions(f.Name, both, slices.Clone(test.Y), probabilities)
	p.second = both.secondOfTwoClasses()
	p.Rows = rowNumbers(0, test.Len())
	if err := f.fill(ctx, test.X, p); err != nil {
		return Dataset{}, nil, err
	}
	return test, p, nil
}
