package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/panicked"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
)

// A smoothing sums over the weights s(x) of linear smoothers. Each matrix has a
// row for each learner, and a column for each test point and then training row.
type smoothing struct {
	mean    linalg.Matrix // s·f
	squares linalg.Matrix // ‖s‖²
	probe   linalg.Matrix // s·y for one noisy y
	own     []float64     // by learner: the sum of each row's weight in its own fit
}

// A fixedDesign is the rows of a world with FixedX.
type fixedDesign struct {
	probe  Dataset     // with noisy targets
	truth  []float64   // at its rows
	points [][]float64 // the test points, and then its rows
}

// solveExactly fills steps from the closed form. A fit to the targets q predicts
// s(x)·q, so fits to an orthonormal basis give all of s(x), for any smoother.
func solveExactly(ctx context.Context, steps []*Decomposition, learners []Learner, fit fitter, e *experiment) error {
	if e.finite || e.world == nil || !e.world.FixedX || e.shape.Classes != nil {
		return errors.New("the Exact form needs a World with a numeric target and FixedX")
	}
	if l := slices.IndexFunc(learners, nonlinear); l >= 0 {
		return notSmoother(learners[l])
	}
	return panicked.Guard(func() error {
		design, err := newFixedDesign(e)
		if err != nil {
			return err
		}
		basis, err := termBasis(ctx, learners, design.probe)
		if err != nil {
			return err
		}
		s, err := design.sumWeights(ctx, fit, len(steps), basis)
		if err != nil {
			return err
		}
		if err := s.verify(progress.With(ctx, nil), fit, learners, design); err != nil {
			return err
		}
		for l, d := range steps {
			s.describe(d, l, e, design.truth)
		}
		return nil
	})
}

func newFixedDesign(e *experiment) (fixedDesign, error) {
	d := newDraw(0, streamRounds, 0)
	probe, err := e.sample(d)
	if err != nil {
		return fixedDesign{}, err
	}
	for i := range probe.Y {
		probe.Y[i] += 0.1 * d.NormFloat64() * math.Abs(probe.Y[i]) // even if Sigma is 0
	}
	return fixedDesign{probe, collect(probe.X, probe.Truth), slices.Concat(e.points, probe.X)}, nil
}

// describe fills the decomposition of learner l.
func (s *smoothing) describe(d *Decomposition, l int, e *experiment, truth []float64) {
	noise, tests, n := e.truth.Variance, len(e.points), float64(e.n)
	means, squares := s.mean.Row(l), s.squares.Row(l)
	d.Points = make([]Point, tests)
	for i, x := range e.points {
		bias := means[i] - e.truth.Best[i]
		parts := exactParts(bias*bias, noise*squares[i], noise)
		d.Points[i] = Point{X: x, Truth: e.truth.Best[i], Mean: means[i], Bias: bias, Parts: parts}
		d.Bias2 += bias * bias
	}
	d.Parts = exactParts(d.Bias2/float64(tests), noise*floats.Sum(squares[:tests])/float64(tests), noise)
	miss := floats.Distance(means[tests:], truth, 2)
	d.Train = (miss*miss + noise*max(floats.Sum(squares[tests:])-2*s.own[l]+n, 0)) / n
}

func exactParts(bias2, variance, noise float64) Parts {
	return Parts{bias2, variance, noise, bias2 + noise, bias2 + variance + noise}
}

func notSmoother(l Learner) error {
	return fmt.Errorf("%s is not linear in the targets, so it has no Exact form", Describe(l))
}

// termBasis returns an orthonormal basis of the terms and the intercept, in which the
// weights of least squares and ridge lie. For other learners, or if the terms are
// as many as the rows, it returns nil.
func termBasis(ctx context.Context, learners []Learner, design Dataset) (*linalg.Matrix, error) {
	user, ok := newBatch(learners).(termUser)
	if !ok {
		return nil, nil
	}
	rows, err := user.terms(design)
	if err != nil || rows == nil || 2*len(rows[0]) >= len(rows) {
		return nil, err
	}
	scaler, err := linalg.Standardize(rows)
	if err != nil {
		return nil, err
	}
	basis := linalg.New(1+len(rows[0]), len(rows))
	floats.AddConst(1, basis.Row(0))
	scaler.Columns(basis, 1, rows)
	along := make([]float64, basis.Rows)
	for k := 0; k < basis.Rows && ctx.Err() == nil; k++ {
		q := basis.Row(k)
		for pass := range 3 { // Gram-Schmidt, repeated to undo its own rounding
			basis.Dots(along[:k], 0, q)
			floats.Scale(-1, along[:k])
			basis.Combine(q, along[:k])
			if length := linalg.Norm(q); length > 0.5 || pass == 0 && length > 1e-13 {
				floats.Scale(1/length, q)
			} else {
				clear(q)
			}
		}
	}
	return basis, ctx.Err()
}

// sumWeights fits to each row of basis or, if that is nil, to each unit vector.
func (d fixedDesign) sumWeights(ctx context.Context, fit fitter, count int, basis *linalg.Matrix) (*smoothing, error) {
	size := d.probe.Len()
	if basis != nil {
		size = basis.Rows
	}
	bar := progress.Start(ctx, "closed form", size)
	defer bar.Done()
	parts := make([]smoothing, min(size, 16))
	if err := parallel.Spans(ctx, size, len(parts), func(ctx context.Context, part, from, to int) error {
		s, unit := &parts[part], d.probe
		for _, m := range []*linalg.Matrix{&s.mean, &s.squares, &s.probe} {
			m.Reset(count, len(d.points))
		}
		s.own, unit.Y = make([]float64, count), make([]float64, d.probe.Len())
		for i := from; i < to; i++ {
			clear(unit.Y)
			unit.Y[i] = 1
			if basis != nil {
				copy(unit.Y, basis.Row(i))
			}
			if err := s.add(ctx, fit, d, unit); err != nil {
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

// add adds the weights along one vector of the basis, which is the targets of unit.
func (s *smoothing) add(ctx context.Context, fit fitter, d fixedDesign, unit Dataset) error {
	f, err := fit(ctx, unit)
	if err != nil {
		return err
	}
	ofTruth, ofProbe := floats.Dot(unit.Y, d.truth), floats.Dot(unit.Y, d.probe.Y)
	tests := len(d.points) - unit.Len()
	return predictChunks(ctx, f, len(s.own), d.points, func(first int, predictions *linalg.Matrix) {
		for l := range s.own {
			mean, squares, probed := s.mean.Row(l)[first:], s.squares.Row(l)[first:], s.probe.Row(l)[first:]
			for k, weight := range predictions.Row(l) {
				mean[k] += weight * ofTruth
				squares[k] += weight * weight
				probed[k] += weight * ofProbe
				if row := first + k - tests; row >= 0 {
					s.own[l] += weight * unit.Y[row]
				}
			}
		}
	})
}

// verify checks that a real fit to the probe predicts what the weights say.
func (s *smoothing) verify(ctx context.Context, fit fitter, learners []Learner, d fixedDesign) error {
	f, err := fit(ctx, d.probe)
	if err != nil {
		return err
	}
	size := linalg.Norm(d.probe.Y)
	var wrong error
	err = predictChunks(ctx, f, len(learners), d.points, func(first int, predictions *linalg.Matrix) {
		for l, learner := range learners {
			miss := floats.Distance(predictions.Row(l), s.probe.Row(l)[first:][:predictions.Cols], math.Inf(1))
			if wrong == nil && miss > 1e-7*math.Sqrt(floats.Max(s.squares.Row(l)))*size {
				wrong = notSmoother(learner)
			}
		}
	})
	return errors.Join(err, wrong)
}
