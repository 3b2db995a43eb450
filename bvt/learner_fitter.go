package bvt

import (
	"context"
	"fmt"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
)

// A fitter fits a list of learners to checked data.
type fitter func(ctx context.Context, train Dataset) (fits, error)

func (f fitter) fit(ctx context.Context, train Dataset) (fits, error) { return f(ctx, train) }

// fits are the models of a list of learners, safe for concurrent use.
type fits interface {
	// predict fills out, which has a row for each learner and a column for each
	// of at most chunk points.
	predict(out *linalg.Matrix, points [][]float64) error
	converged(learner int) bool
}

// A classifier is fits to classes. See [predictProbabilities].
type classifier interface {
	probabilities(out *linalg.Matrix, points [][]float64) error
}

// direct is embedded by fits that involve no iteration.
type direct struct{}

func (direct) converged(int) bool { return true }

// newFitter checks the learners' settings, for data with the given loss.
func newFitter(learners []Learner, loss Loss) (fitter, error) {
	for _, l := range learners {
		if err := checkLearner(l, loss); err != nil {
			return nil, fmt.Errorf("bvt: %w", err)
		}
	}
	return newBatch(learners).fit, nil
}

// newBatch joins checked learners.
func newBatch(learners []Learner) batch {
	var all runs
	for len(learners) > 0 {
		n := 1
		for n < len(learners) && sharedBatch([]Learner{learners[0], learners[n]}) != nil {
			n++
		}
		all, learners = append(all, run{learners[:n], sharedBatch(learners[:n])}), learners[n:]
	}
	if len(all) == 1 {
		return all[0].batch
	}
	return all
}

// sharedBatch returns nil unless the learners can all share their work.
func sharedBatch(learners []Learner) batch {
	if first, ok := ability[builtin](learners[0]); ok {
		return first.batch(unnamed(learners))
	}
	return alone(learners, foreignFitter(plain(learners[0])))
}

// alone is the batch method of a learner that shares no work.
func alone(learners []Learner, b batch) batch {
	if len(learners) > 1 {
		return nil
	}
	return b
}

// A run is adjacent learners that share their work.
type run struct {
	learners []Learner
	batch
}

// failed says which learner an error is from, or the first of those it may be from.
func (r run) failed(err error) error {
	if err == nil {
		return nil
	}
	if len(r.learners) > 1 {
		return fmt.Errorf("%s and %d more: %w", Describe(r.learners[0]), len(r.learners)-1, err)
	}
	return fmt.Errorf("%s: %w", Describe(r.learners[0]), err)
}

// runs is the batch of learners that do not all share their work.
type runs []run

func (r runs) fit(ctx context.Context, train Dataset) (fits, error) {
	all := separate{parts: make([]fits, len(r)), starts: make([]int, len(r)+1)}
	for k := range r {
		all.starts[k+1] = all.starts[k] + len(r[k].learners)
	}
	return all, parallel.Run(ctx, len(r), func(ctx context.Context, k int) (err error) {
		all.parts[k], err = r[k].fit(ctx, train)
		return r[k].failed(err)
	})
}

// separate holds the fits of runs. Part k has the learners from starts[k] up to starts[k+1].
type separate struct {
	parts  []fits
	starts []int
}

// find returns the part that has learner l, and the learner's place in it.
func (s separate) find(l int) (fits, int) {
	after, _ := slices.BinarySearch(s.starts, l+1)
	return s.parts[after-1], l - s.starts[after-1]
}

func (s separate) converged(l int) bool {
	part, l := s.find(l)
	return part.converged(l)
}

func (s separate) only(l int) fits { return only(s.find(l)) }

// only returns the fits of learner l alone, if f can be taken apart, and else f.
func only(f fits, l int) fits {
	if several, ok := f.(interface{ only(l int) fits }); ok {
		return several.only(l)
	}
	return f
}

func (s separate) predict(out *linalg.Matrix, points [][]float64) error {
	return s.stack(fits.predict, out, points)
}

func (s separate) probabilities(out *linalg.Matrix, points [][]float64) error {
	return s.stack(predictProbabilities, out, points)
}

// stack has each part fill its share of the rows of out.
func (s separate) stack(fill func(fits, *linalg.Matrix, [][]float64) error, out *linalg.Matrix, x [][]float64) error {
	some := matrices.Get().(*linalg.Matrix)
	defer matrices.Put(some)
	rowsEach := out.Rows / s.starts[len(s.parts)]
	for k, part := range s.parts {
		some.Resize(rowsEach*(s.starts[k+1]-s.starts[k]), len(x))
		if err := fill(part, some, x); err != nil {
			return err
		}
		for row := range some.Rows {
			copy(out.Row(rowsEach*s.starts[k]+row), some.Row(row))
		}
	}
	return nil
}
