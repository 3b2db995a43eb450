package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/dense"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
)

// A smoothing sums over the weights s(x) of linear smoothers. Each matrix has a
// row for each learner, and a column for each test point and then training row.
type smoothing struct {
	mean    dense.Matrix // s·f
	squares dense.Matrix // ‖s‖²
	probe   dense.Matrix // s·y for one noisy y
	own     []float64    // by learner: the sum of each row's weight in its own fit
}

// solveExactly fills steps from the closed form. Weight i of s(x) is the prediction
// of a fit to targets that are 1 in row i and 0 elsewhere, so any smoother will do.
func solveExactly(ctx context.Context, steps []*Decomposition, learners []Learner, fit fitter, source Source, e *experiment) error {
	if _, finite := source.(Population); finite || e.world == nil || !e.world.FixedX || e.shape.Classes != nil {
		return errors.New("the Exact form needs a World with a numeric target and FixedX")
	}
	for _, l := range unnamed(learners) {
		if net, ok := asElasticNet(l); ok && net.L1 > 0 {
			return notSmoother(l)
		}
	}
	var probe Dataset
	truth := make([]float64, e.n)
	if err := parallel.Guard(func() (err error) {
		d := newDraw(0, streamRounds, 0)
		if probe, err = e.sample(d); err != nil {
			return err
		}
		for i, x := range probe.X {
			truth[i] = probe.Truth(x)
			probe.Y[i] += 0.1 * d.NormFloat64() * math.Abs(probe.Y[i]) // even if Sigma is 0
		}
		return nil
	}); err != nil {
		return err
	}
	points := slices.Concat(e.points, probe.X)
	s, err := sumWeights(ctx, fit, len(steps), probe, truth, points)
	if err != nil {
		return err
	}
	if err := parallel.Guard(func() error { return s.verify(ctx, fit, learners, probe, points) }); err != nil {
		return err
	}

	noise, tests, n := e.truth.Variance, len(e.points), float64(e.n)
	for l, d := range steps {
		means, squares := s.mean.Row(l), s.squares.Row(l)
		d.Points = make([]Point, tests)
		for i, x := range e.points {
			bias := means[i] - e.truth.Best[i]
			d.Points[i] = Point{X: x, Truth: e.truth.Best[i], Mean: means[i], Bias: bias, Parts: exactParts(bias*bias, noise*squares[i], noise)}
			d.Bias2 += bias * bias
		}
		d.Parts = exactParts(d.Bias2/float64(tests), noise*floats.Sum(squares[:tests])/float64(tests), noise)
		miss := floats.Distance(means[tests:], truth, 2)
		d.Train = (miss*miss + noise*max(floats.Sum(squares[tests:])-2*s.own[l]+n, 0)) / n
	}
	return nil
}

func exactParts(bias2, variance, noise float64) Parts {
	return Parts{bias2, variance, noise, bias2 + noise, bias2 + variance + noise}
}

func notSmoother(l Learner) error {
	return fmt.Errorf("%s is not linear in the targets, so it has no Exact form", Describe(l))
}

func sumWeights(ctx context.Context, fit fitter, count int, probe Dataset, truth []float64, points [][]float64) (*smoothing, error) {
	n := probe.Len()
	bar := progress.Start(ctx, "closed form", n)
	defer bar.Done()
	parts := make([]smoothing, min(n, 16))
	if err := parallel.Spans(ctx, n, len(parts), func(ctx context.Context, part, from, to int) error {
		s, unit := &parts[part], probe
		for _, m := range []*dense.Matrix{&s.mean, &s.squares, &s.probe} {
			m.Reset(count, len(points))
		}
		s.own, unit.Y = make([]float64, count), make([]float64, n)
		for i := from; i < to; i++ {
			clear(unit.Y)
			unit.Y[i] = 1
			f, err := fit(ctx, unit)
			if err != nil {
				return err
			}
			if err := predictChunks(ctx, f, count, points, func(first int, predictions *dense.Matrix) {
				for l := range count {
					mean, squares, probed := s.mean.Row(l)[first:], s.squares.Row(l)[first:], s.probe.Row(l)[first:]
					for k, weight := range predictions.Row(l) {
						mean[k] += weight * truth[i]
						squares[k] += weight * weight
						probed[k] += weight * probe.Y[i]
					}
					if k := len(points) - n + i - first; k >= 0 && k < predictions.Cols {
						s.own[l] += predictions.At(l, k)
					}
				}
			}); err != nil {
				return err
			}
			bar.Add(1)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	all := &parts[0]
	for _, s := range parts[1:] {
		floats.Add(all.mean.Data, s.mean.Data)
		floats.Add(all.squares.Data, s.squares.Data)
		floats.Add(all.probe.Data, s.probe.Data)
		floats.Add(all.own, s.own)
	}
	return all, nil
}

// verify checks that a real fit to the probe predicts what the weights say.
func (s *smoothing) verify(ctx context.Context, fit fitter, learners []Learner, probe Dataset, points [][]float64) error {
	f, err := fit(ctx, probe)
	if err != nil {
		return err
	}
	size := dense.Norm(probe.Y)
	var wrong error
	err = predictChunks(ctx, f, len(learners), points, func(first int, predictions *dense.Matrix) {
		for l, learner := range learners {
			largest := math.Sqrt(floats.Max(s.squares.Row(l)))
			if wrong == nil && floats.Distance(predictions.Row(l), s.probe.Row(l)[first:][:predictions.Cols], math.Inf(1)) > 1e-7*largest*size {
				wrong = notSmoother(learner)
			}
		}
	})
	return errors.Join(err, wrong)
}
