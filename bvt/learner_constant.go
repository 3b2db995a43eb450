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

type constantFit struct {
	direct
	value float64
}

func fitConstant(_ context.Context, train Dataset) (fits, error) {
	return constantFit{value: train.typical()}, nil
}

// typical returns the mean target or the most frequent class.
func (d Dataset) typical() float64 {
	if d.Classes != nil {
		counts := make([]float64, len(d.Classes))
		for _, class := range d.Y {
			counts[int(class)]++
		}
		return float64(floats.MaxIdx(counts))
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
