package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/bvt/internal/tally"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
)

// Decompose fits a learner to many samples from a source, and splits its expected
// error into bias², variance and noise.
//
// With a World, or its Population, the truth is known. A Dataset holds some rows
// out to test on and is resampled by bootstrap; its truth is unknown, so only the
// sum of bias² and noise can be told.
func Decompose(ctx context.Context, l Learner, source Source, opts ...Option) (*Decomposition, error) {
	steps, err := decompose(ctx, Describe(l), []Learner{l}, source, opts)
	if err != nil {
		return nil, err
	}
	return steps[0], nil
}

// DecomposeSweep decomposes each learner of a family, all on the same samples.
func DecomposeSweep(ctx context.Context, family Family, source Source, opts ...Option) (*Sweep, error) {
	if err := family.check(); err != nil {
		return nil, err
	}
	steps, err := decompose(ctx, family.Name, family.Learners, source, opts)
	if err != nil {
		return nil, err
	}
	return &Sweep{family.Name, family.Setting, family.Learners, steps}, nil
}

// DecomposeSizes decomposes a learner in a world at each sample size N. It is the
// learning curve of a known truth.
func DecomposeSizes(ctx context.Context, l Learner, world World, sizes []int, opts ...Option) (*Sweep, error) {
	family := Vary(sizeSetting, sizes, func(int) Learner { return l })
	if err := family.check(); err != nil {
		return nil, err
	}
	sweep := &Sweep{Name: Describe(l), Setting: family.Setting, Learners: family.Learners}
	bar := progress.Start(ctx, "sample sizes", len(sizes))
	defer bar.Done()
	for _, world.N = range sizes {
		step, err := Decompose(progress.With(ctx, nil), l, world, opts...)
		if err != nil {
			return nil, err
		}
		sweep.Steps = append(sweep.Steps, step)
		bar.Add(1)
	}
	return sweep, nil
}

const sizeSetting = "training rows"

func decompose(ctx context.Context, name string, learners []Learner, source Source, opts []Option,
) ([]*Decomposition, error) {
	o, err := newOptions("a decomposition", opts,
		roundsOption, seedOption, pointsOption, testAtOption, testOnOption, keepFitsOption, exactOption)
	if err != nil {
		return nil, err
	}
	o.takesUnseen = allTakeUnseen(learners)
	e, err := newExperiment(source, o)
	if err != nil {
		return nil, err
	}
	fit, err := e.fitter(learners)
	if err != nil {
		return nil, err
	}
	if err := checkCells(len(learners)*len(e.points), 50); err != nil {
		return nil, fmt.Errorf("bvt: too many learners and test points: %w", err)
	}
	steps := make([]*Decomposition, len(learners))
	for l, learner := range learners {
		steps[l] = &Decomposition{
			Name: Describe(learner), Loss: e.shape.loss(), N: e.n, KnownTruth: e.world != nil,
			Features: e.shape.Features, Target: e.shape.Target, Classes: e.shape.Classes,
		}
	}
	if o.exact {
		err = solveExactly(ctx, steps, learners, fit, e)
	} else {
		err = simulate(ctx, steps, fit, e, o)
	}
	for l := 0; o.keep && err == nil && l < len(steps); l++ {
		steps[l].Refits, err = refit(ctx, learners[l], e, o)
	}
	if err != nil {
		return nil, failed(ctx, name, err)
	}
	return steps, nil
}

func simulate(ctx context.Context, steps []*Decomposition, fit fitter, e *experiment, o options) error {
	if o.rounds < 3 {
		return errors.New("a variance and its standard error need at least 3 Rounds")
	}
	bar := progress.Start(ctx, "refitting", o.rounds)
	defer bar.Done()
	sums := tally.New(o.rounds, len(steps), len(e.points), len(e.shape.Classes))
	defer sums.Release()
	unconverged := make([]atomic.Int64, len(steps))
	if err := parallel.Run(ctx, len(sums.Groups), func(ctx context.Context, g int) error {
		d := draws.Get().(*draw)
		defer draws.Put(d)
		group, train, targets := &sums.Groups[g], make([]float64, len(steps)), make([]float64, chunk)
		for round := group.From; round < group.To; round++ {
			d.reseed(o.seed, streamRounds, round)
			sample, err := e.sample(d)
			if err != nil {
				return err
			}
			f, err := fit(ctx, sample)
			if err != nil {
				return err
			}
			if err := predictChunks(ctx, f, len(steps), e.points, func(first int, predictions *linalg.Matrix) {
				e.targets(d, targets[:predictions.Cols], first)
				group.Add(round, first, predictions, targets[:predictions.Cols])
			}); err != nil {
				return err
			}
			if err := trainingErrors(ctx, train, f, sample, d); err != nil {
				return err
			}
			group.AddTrain(train)
			countUnconverged(unconverged, f)
			bar.Add(1)
		}
		return nil
	}); err != nil {
		return err
	}
	return parallel.Run(ctx, len(steps), func(_ context.Context, l int) error {
		steps[l].Rounds, steps[l].Unconverged = o.rounds, int(unconverged[l].Load())
		steps[l].summarise(sums, l, e)
		return nil
	})
}

// trainingErrors sets the error of each learner on the sample, or on some of it
// where all of it would take longer than the test points do.
func trainingErrors(ctx context.Context, errors []float64, f fits, sample Dataset, d *draw) error {
	const most = 128
	n := sample.Len()
	if knownTrainingErrors(errors, f, n) {
		return nil
	}
	if n > most {
		subset := draws.Get().(*draw)
		defer draws.Put(subset)
		// Evenly spread from a random start, so that every row is as likely.
		start := d.IntN(n)
		sample = subset.pick(sample, most, func(k int) int { return (start + k*n) / most })
	}
	clear(errors)
	err := addLosses(ctx, f, sample, errors, nil)
	floats.Scale(1/float64(sample.Len()), errors)
	return err
}

func countUnconverged(counts []atomic.Int64, f fits) {
	for l := range counts {
		if !f.converged(l) {
			counts[l].Add(1)
		}
	}
}

func (d *Decomposition) summarise(sums *tally.Tally, learner int, e *experiment) {
	tell := func(p tally.Parts) Parts {
		if !d.KnownTruth {
			p.Bias2, p.Noise = math.NaN(), math.NaN()
		}
		return Parts(p)
	}
	d.Points = make([]Point, len(e.points))
	s := sums.Summarise(learner, e.truth, func(i int, mean float64, parts, se tally.Parts) {
		truth := e.truth.Best[i]
		d.Points[i] = Point{e.points[i], truth, mean, mean - truth, tell(parts), tell(se)}
		if d.Loss == ZeroOneLoss {
			d.Points[i].Bias = d.Loss.of(mean, truth)
		}
	})
	d.Parts, d.SE, d.Train, d.TrainSE = tell(s.Parts), tell(s.SE), s.Train, s.TrainSE
	if d.Loss == ZeroOneLoss {
		d.ZeroOne = ZeroOneParts{s.Variance, s.Harmful, s.Helpful, tell(tally.Parts{Noise: s.Noise}).Noise}
	}
}

// Refit fits a learner to many samples from a source, and keeps every fit. Real
// data is resampled whole, and its own rows serve as test points.
func Refit(ctx context.Context, l Learner, source Source, opts ...Option) (*Refits, error) {
	o, err := newOptions("Refit", opts, roundsOption, seedOption, pointsOption, testAtOption, testOnOption)
	if err != nil {
		return nil, err
	}
	o.ownRows, o.takesUnseen = true, takesUnseen(l)
	e, err := newExperiment(source, o)
	if err != nil {
		return nil, err
	}
	if _, err := e.fitter([]Learner{l}); err != nil {
		return nil, err
	}
	refits, err := refit(ctx, l, e, o)
	if err != nil {
		return nil, failed(ctx, Describe(l), err)
	}
	return refits, nil
}

func refit(ctx context.Context, l Learner, e *experiment, o options) (*Refits, error) {
	fit, err := newFitter([]Learner{l}, e.shape.loss())
	if err != nil {
		return nil, err
	}
	if err := checkCells(o.rounds, len(e.points)+e.n*(e.shape.Width()+4)); err != nil {
		return nil, fmt.Errorf("too many fits to keep: %w", err)
	}
	r := &Refits{Name: Describe(l), Fits: make([]*Fitted, o.rounds), X: e.points, Predictions: make([][]float64, o.rounds)}
	if e.world != nil {
		r.Truth = e.truth.Best
	}
	bar := progress.Start(ctx, "refitting", o.rounds)
	defer bar.Done()
	if err := parallel.Run(ctx, o.rounds, func(ctx context.Context, round int) error {
		defer bar.Add(1)
		sample, err := e.sample(newDraw(o.seed, streamRounds, round))
		if err != nil {
			return err
		}
		f, err := fit(ctx, sample)
		if err != nil {
			return err
		}
		r.Fits[round] = newFitted(l, f, sample)
		r.Predictions[round], err = predictAll(ctx, f, e.points)
		return err
	}); err != nil {
		return nil, err
	}
	r.Mean = make([]float64, len(e.points))
	at := Dataset{Y: make([]float64, o.rounds), Classes: e.shape.Classes}
	for i := range r.Mean {
		for round, predictions := range r.Predictions {
			at.Y[round] = predictions[i]
		}
		r.Mean[i] = typical(at)
	}
	return r, nil
}
