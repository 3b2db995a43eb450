package bvt

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/bvtlab/bvtlab/bvt/internal/tally"
	"github.com/bvtlab/bvtlab/internal/panicked"
)

// A Source supplies training sets. A [World] draws new ones, a [Population] draws
// from its rows without replacement, and a [Dataset] is resampled by bootstrap.
type Source interface {
	experiment(o options) (*experiment, error)
}

// An experiment is a source made ready: how to draw a sample, and where to test.
type experiment struct {
	shape  Dataset // names, classes and Truth
	n      int
	finite bool // samples come from a Population
	sample func(d *draw) (Dataset, error)

	points [][]float64
	truth  tally.Truth
	world  *World // nil for real data, where truth.Best holds observed targets
}

func newExperiment(source Source, o options) (*experiment, error) {
	if isNil(source) {
		return nil, errors.New("bvt: the source is nil")
	}
	return guarded(func() (*experiment, error) { return source.experiment(o) })
}

// fitter checks the learners against all the rows that they may be given.
func (e *experiment) fitter(learners []Learner) (fitter, error) {
	if _, err := checkedFitter(learners, e.shape); err != nil {
		return nil, err
	}
	points := e.shape
	points.X, points.AllowMissing = e.points, e.world == nil
	return checkedFitter(learners, points)
}

// guarded calls f, which may run a user's function, and reports a panic as an error.
func guarded[T any](f func() (T, error)) (result T, err error) {
	if failure := panicked.Guard(func() error {
		result, err = f()
		return nil
	}); failure != nil {
		return result, fmt.Errorf("bvt: %w", failure)
	}
	return result, err
}

// targets sets y to new observations at the test points from first on.
func (e *experiment) targets(d *draw, y []float64, first int) {
	copy(y, e.truth.Best[first:])
	switch {
	case e.world == nil:
	case e.truth.Chances != nil:
		for i := range y {
			y[i] = d.class(e.truth.Chances[first+i])
		}
	case e.world.Sigma > 0:
		for i := range y {
			y[i] += e.world.Sigma * d.NormFloat64()
		}
	}
}

func (d Dataset) experiment(o options) (*experiment, error) {
	train, e, err := holdOutPoints(d, o)
	if err != nil {
		return nil, err
	}
	e.n = train.Len()
	train = train.withRowsAsGroups()
	e.sample = func(d *draw) (Dataset, error) { return d.bootstrap(train), nil }
	return e, nil
}

// holdOutPoints begins an experiment on real data, and returns the rows left to
// sample from.
func holdOutPoints(data Dataset, o options) (train Dataset, e *experiment, err error) {
	if err := data.Check(); err != nil {
		return Dataset{}, nil, err
	}
	train = data.withNames()
	var test Dataset
	switch count := cmp.Or(o.points, min((data.Len()+3)/4, 2000)); {
	case o.at != nil:
		return Dataset{}, nil, errors.New("bvt: TestAt needs a World, whose truth is known at any x; " +
			"for real data use TestOn")
	case o.on != nil:
		test, err = o.on.matching(train, o.takesUnseen)
		if err != nil {
			return Dataset{}, nil, err
		}
		train.Classes = test.Classes
	case o.ownRows && o.has(pointsOption):
		return Dataset{}, nil, errors.New("bvt: Refit tests real data on its own rows, so it does not use TestPoints; " +
			"give other rows with TestOn")
	case o.ownRows:
		test = train
	case count >= data.Len():
		return Dataset{}, nil, fmt.Errorf("bvt: testing on %d of %d rows leaves none to train on", count, data.Len())
	default:
		order := newDraw(o.seed, streamTest, 0).Perm(data.Len())
		train, test = train.subset(order[count:]), train.subset(order[:count])
	}
	return train, &experiment{shape: train, points: test.X, truth: tally.Truth{Best: test.Y, Sampled: true}}, nil
}

func (p Population) experiment(o options) (e *experiment, err error) {
	rows := p.Data
	if p.world == nil {
		rows, e, err = holdOutPoints(p.Data, o)
	} else {
		e, err = p.world.experiment(o)
	}
	if err == nil && p.world != nil {
		rows, err = rows.matching(e.shape, false)
	}
	if err != nil {
		return nil, err
	}
	if err := within("the population's N", p.N, 1, rows.Len()); err != nil {
		return nil, fmt.Errorf("bvt: %w", err)
	}
	e.shape, e.n, e.finite = rows.withNames(), p.N, true
	e.sample = func(d *draw) (Dataset, error) { return d.choose(e.shape, p.N), nil }
	return e, nil
}

// Sample draws N rows. Each seed gives another sample.
func (p Population) Sample(seed int) (Dataset, error) { return firstSample(p.Samples(1, Seed(seed))) }

// Samples draws count samples: those that [Refit] and [Decompose] train on, with
// the same seed, in their first rounds.
func (p Population) Samples(count int, opts ...Option) (Samples, error) {
	return samples(p, count, opts)
}

// Sample draws N rows. Each seed gives another sample.
func (w World) Sample(seed int) (Dataset, error) { return firstSample(w.Samples(1, Seed(seed))) }

// Samples draws count samples: those that [Refit] and [Decompose] train on, with
// the same seed, in their first rounds.
func (w World) Samples(count int, opts ...Option) (Samples, error) {
	return samples(w, count, opts)
}

func samples(source Source, count int, opts []Option) (Samples, error) {
	o, err := newOptions("Samples", opts, seedOption)
	if err != nil {
		return nil, err
	}
	o.points, o.ownRows = 1, true // nothing is tested
	e, err := newExperiment(source, o)
	if err != nil {
		return nil, err
	}
	err = errors.Join(notNegative("the number of samples", count), checkCells(count, e.n*(e.shape.Width()+4)))
	if err != nil {
		return nil, fmt.Errorf("bvt: %w", err)
	}
	return guarded(func() (Samples, error) {
		all := make(Samples, count)
		for round := range all {
			all[round], err = e.sample(newDraw(o.seed, streamRounds, round))
			if err != nil {
				return nil, fmt.Errorf("bvt: %w", err)
			}
		}
		return all, nil
	})
}

func firstSample(all Samples, err error) (Dataset, error) {
	if err != nil {
		return Dataset{}, err
	}
	return all[0], nil
}
