package bvt

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

// A fitter fits a list of learners to checked data. Related learners share the
// work: all degrees come from one factorisation, all depths from one tree.
type fitter func(ctx context.Context, train Dataset) (fits, error)

// fits are the models of a list of learners, safe for concurrent use.
type fits interface {
	// predict fills out, which has a row for each learner and a column for each
	// of at most chunk points.
	predict(out *linalg.Matrix, points [][]float64) error
	converged(learner int) bool
}

// direct is embedded by fits that involve no iteration.
type direct struct{}

func (direct) converged(int) bool { return true }

// chunk is how many points are predicted at once.
const chunk = 256

var matrices = sync.Pool{New: func() any { return new(linalg.Matrix) }}

// newFitter checks the learners' settings, for data with the given loss.
func newFitter(learners []Learner, loss Loss) (fitter, error) {
	learners = unnamed(learners)
	for _, l := range learners {
		if err := checkLearner(l, loss); err != nil {
			return nil, err
		}
	}
	if nested, ok := asLeastSquares(learners); ok {
		return nested.fit, nil
	}
	if path, ok := asPenalized(learners); ok {
		return path.fit, nil
	}
	if all, ok := allOf(learners, KNN.sharesSearch); ok {
		return knnFitter(all), nil
	}
	if all, ok := allOf(learners, func(a, b Tree) bool { return a.MinLeaf == b.MinLeaf }); ok {
		return treeFitter(all), nil
	}
	if all, ok := allOf(learners, Bagging.sharesBags); ok {
		return baggingFitter(all, loss)
	}
	if len(learners) > 1 {
		return separateFitter(learners, loss)
	}
	switch l := learners[0].(type) {
	case Constant:
		return fitConstant, nil
	case Logistic:
		return l.fit, nil
	}
	return foreignFitter(learners[0]), nil
}

func checkLearner(l Learner, loss Loss) (err error) {
	needs := loss
	switch l := l.(type) {
	case nil:
		return errors.New("bvt: the learner is nil")
	case Linear:
		needs = SquaredLoss
	case Polynomial:
		needs, err = SquaredLoss, notNegative("Degree", l.Degree)
	case Ridge:
		needs, err = SquaredLoss, notNegative("Lambda", l.Lambda)
	case Lasso:
		needs, err = SquaredLoss, notNegative("Lambda", l.Lambda)
	case ElasticNet:
		needs, err = SquaredLoss, errors.Join(notNegative("L1", l.L1), notNegative("L2", l.L2))
	case Logistic:
		needs, err = ZeroOneLoss, notNegative("Lambda", l.Lambda)
	case KNN:
		err = notNegative("K", l.K)
	case Tree:
		err = errors.Join(notNegative("Depth", l.Depth), notNegative("MinLeaf", l.MinLeaf))
	case Bagging:
		err = within("Bags", l.Bags, 0, maxBags)
	}
	switch {
	case err != nil:
	case needs != loss && loss == ZeroOneLoss:
		err = errors.New("it predicts numbers, but the target holds classes; use Logistic, KNN or Tree")
	case needs != loss:
		err = errors.New("it predicts classes, but the target is numeric; set the dataset's Classes")
	default:
		return nil
	}
	return fmt.Errorf("bvt: %s: %w", Describe(l), err)
}

func notNegative[T int | float64](name string, v T) error {
	if v < 0 || !finite(float64(v)) {
		return fmt.Errorf("%s must be a finite number from 0 up, not %v", name, v)
	}
	return nil
}

func within(name string, v, low, high int) error {
	if v < low || v > high {
		return fmt.Errorf("%s must be from %d to %d, not %d", name, low, high, v)
	}
	return nil
}

// allOf returns the learners as Ts, if they all are and each can share the work
// of the first.
func allOf[T Learner](learners []Learner, shares func(first, other T) bool) ([]T, bool) {
	all := make([]T, len(learners))
	for i, l := range learners {
		var ok bool
		if all[i], ok = l.(T); !ok || i > 0 && !shares(all[0], all[i]) {
			return nil, false
		}
	}
	return all, true
}

// separate holds the fits of unrelated learners, one in each.
type separate []fits

func separateFitter(learners []Learner, loss Loss) (fitter, error) {
	fitters := make([]fitter, len(learners))
	for l := range learners {
		var err error
		if fitters[l], err = newFitter(learners[l:l+1], loss); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, train Dataset) (fits, error) {
		all := make(separate, len(fitters))
		return all, parallel.Run(ctx, len(all), func(ctx context.Context, l int) (err error) {
			if all[l], err = fitters[l](ctx, train); err != nil {
				return fmt.Errorf("%s: %w", Describe(learners[l]), err)
			}
			return nil
		})
	}, nil
}

func (s separate) converged(l int) bool { return s[l].converged(0) }

func (s separate) predict(out *linalg.Matrix, points [][]float64) error {
	one := matrices.Get().(*linalg.Matrix)
	defer matrices.Put(one)
	one.Resize(1, len(points))
	for l, f := range s {
		if err := f.predict(one, points); err != nil {
			return err
		}
		copy(out.Row(l), one.Row(0))
	}
	return nil
}

// predictChunks passes to visit the predictions of count learners at one chunk of
// points after another; first is the index of the chunk's first point.
func predictChunks(ctx context.Context, f fits, count int, points [][]float64, visit func(first int, predictions *linalg.Matrix)) error {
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
	return all, parallel.Spans(ctx, len(points), parallel.Parts(len(points), 4*chunk), func(ctx context.Context, _, from, to int) error {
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
