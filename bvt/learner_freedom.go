package bvt

import (
	"context"
	"errors"
	"fmt"
)

// A linearSmoother is fits whose predictions are weighted sums of the targets, with weights that
// do not depend on the targets.
type linearSmoother interface {
	// freedom is DegreesOfFreedom for the first learner, which was fitted to train.
	freedom(ctx context.Context, train Dataset) (float64, error)
}

var errNotSmoother = errors.New("it is not linear in the targets, so it has no effective degrees of freedom")

// DegreesOfFreedom returns the effective degrees of freedom of a linear smoother: the sum, over
// the training rows, of each target's weight in its own prediction. It puts flexibility on one
// scale, on which least squares has its number of coefficients and KNN about rows/K.
//
// Constant, Linear, Polynomial, Ridge, KNN, NaturalSpline, SmoothingSpline and KernelRidge have
// it. For a SmoothingSpline of several features it is the usual approximation, which adds up
// those of the curves.
func (f *Fitted) DegreesOfFreedom() (float64, error) {
	inner, train := f.innermost()
	freedom, err := 0.0, errNotSmoother
	if smoother, ok := inner.(linearSmoother); ok && train.Classes == nil {
		freedom, err = smoother.freedom(context.Background(), train)
	}
	if err != nil {
		return 0, fmt.Errorf("bvt: %s: %w", f.Name, err)
	}
	return freedom, nil
}
