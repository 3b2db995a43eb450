package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

// chunk is how many points are predicted at once.
const chunk = 256

var matrices = sync.Pool{New: func() any { return new(linalg.Matrix) }}

// predictChunks passes to visit the predictions of count learners at one chunk of
// points after another; first is the index of the chunk's first point.
func predictChunks(ctx context.Context, f fits, count int, points [][]float64,
	visit func(first int, predictions *linalg.Matrix),
) error {
	out := matrices.Get().(*linalg.Matrix)
	defer matrices.Put(out)
	for first := 0; first < len(points); first += chunk {
		if err := ctx.Err(); err != nil {
			return err
		}
		some := points[first:min(first+chunk, len(points))]
		out.Resize(count, len(some))
		if err := f.predict(out, some); err != nil {
			return err
		}
		for l := range count {
			if i := firstNonFinite(out.Row(l)); i >= 0 {
				return fmt.Errorf("the prediction at x = %s is %v", brief(some[i]), out.At(l, i))
			}
		}
		visit(first, out)
	}
	return nil
}

// predictAll returns the predictions of a single learner, on all cores.
func predictAll(ctx context.Context, f fits, points [][]float64) ([]float64, error) {
	all := make([]float64, len(points))
	parts := parallel.Parts(len(points), 4*chunk)
	return all, parallel.Spans(ctx, len(points), parts, func(ctx context.Context, _, from, to int) error {
		return predictChunks(ctx, f, 1, points[from:to], func(first int, predictions *linalg.Matrix) {
			copy(all[from+first:], predictions.Row(0))
		})
	})
}

// addLosses adds to sums[l] the loss of learner l on each row of data, and to
// squares[l], if squares is not nil, the square of each loss.
func addLosses(ctx context.Context, f fits, data Dataset, sums, squares []float64) error {
	loss := data.loss()
	return predictChunks(ctx, f, len(sums), data.X, func(first int, predictions *linalg.Matrix) {
		y := data.Y[first:][:predictions.Cols]
		for l := range sums {
			losses := predictions.Row(l)
			if loss == SquaredLoss && squares == nil {
				floats.Sub(losses, y)
				sums[l] += floats.Dot(losses, losses)
				continue
			}
			for i, prediction := range losses {
				losses[i] = loss.of(prediction, y[i])
			}
			sums[l] += floats.Sum(losses)
			if squares != nil {
				squares[l] += floats.Dot(losses, losses)
			}
		}
	})
}

// brief formats a row for an error message.
func brief(x []float64) string {
	if len(x) > 6 {
		return fmt.Sprintf("%.6g and %d more", x[:6], len(x)-6)
	}
	return fmt.Sprintf("%.6g", x)
}

// failed says which work went wrong. Cancellation is left as it is.
func failed(ctx context.Context, name string, err error) error {
	if cancelled := ctx.Err(); cancelled != nil {
		return cancelled
	}
	return fmt.Errorf("bvt: %s: %w", name, err)
}

// predictProbabilities fills out, which has the row l·classes + c for learner l and
// class c, and a column for each of at most chunk points.
func predictProbabilities(f fits, out *linalg.Matrix, points [][]float64) error {
	able, ok := f.(classifier)
	if !ok {
		return errors.New("it gives no probabilities")
	}
	return able.probabilities(out, points)
}

// model is the Model of one learner's fits.
type model struct {
	fits
	width, classes int
	gaps           bool // whether a feature may be NaN
}

func newModel(l Learner, f fits, train Dataset) model {
	return model{f, train.Width(), len(train.Classes), takesGaps(l)}
}

func (m model) takes(x []float64) bool {
	refused := func(v float64) bool { return math.IsInf(v, 0) || math.IsNaN(v) && !m.gaps }
	return len(x) == m.width && !slices.ContainsFunc(x, refused)
}

// Predict implements Model.
func (m model) Predict(x []float64) float64 {
	out := matrices.Get().(*linalg.Matrix)
	defer matrices.Put(out)
	out.Resize(1, 1)
	if !m.takes(x) || m.predict(out, [][]float64{x}) != nil {
		return math.NaN()
	}
	return out.At(0, 0)
}

// Probabilities implements ProbabilityModel.
func (m model) Probabilities(x []float64) []float64 {
	out := linalg.New(m.classes, 1)
	if m.classes == 0 || !m.takes(x) || predictProbabilities(m.fits, out, [][]float64{x}) != nil {
		return nil
	}
	return out.Column(0)
}
