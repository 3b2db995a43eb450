package bvt

import (
	"context"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

// Constant ignores the features, and predicts the mean target or the most
// frequent class.
type Constant struct{}

// Fit implements Learner.
func (c Constant) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, c, train)
}

func (Constant) check(Loss) error { return nil }

func (Constant) takesGaps() bool { return true }

func (Constant) batch(learners []Learner) batch { return alone(learners, constantBatch{}) }

type constantBatch struct{}

type constantFit struct {
	direct
	value  float64
	shares []float64 // by class
}

func (constantBatch) fit(_ context.Context, train Dataset) (fits, error) {
	return constantFit{value: typical(train), shares: classShares(train)}, nil
}

func (constantBatch) leaveOneOut(ctx context.Context, data Dataset) (heldOut, error) {
	if data.Classes != nil {
		return heldOut{}, nil
	}
	return leastSquares{features: FirstFeatures(0), intercept: true}.leaveOneOut(ctx, data)
}

// classShares returns the share of the rows in each class, or nil for numbers.
func classShares(d Dataset) []float64 {
	if d.Classes == nil {
		return nil
	}
	shares := make([]float64, len(d.Classes))
	for _, class := range d.Y {
		shares[int(class)]++
	}
	for class := range shares {
		shares[class] /= float64(d.Len())
	}
	return shares
}

// typical returns the mean target or the most frequent class.
func typical(d Dataset) float64 {
	if d.Classes != nil {
		return float64(floats.MaxIdx(classShares(d)))
	}
	sum := 0.0
	for _, y := range d.Y {
		sum += y - d.Y[0]
	}
	return d.Y[0] + sum/float64(d.Len())
}

func (f constantFit) predict(out *linalg.Matrix, points [][]float64) error {
	for i := range points {
		out.Set(0, i, f.value)
	}
	return nil
}

func (f constantFit) probabilities(out *linalg.Matrix, points [][]float64) error {
	for i := range points {
		out.SetColumn(i, f.shares)
	}
	return nil
}

func (constantFit) freedom(context.Context, Dataset) (float64, error) { return 1, nil }
