package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
)

// maxMembers is the most bags or trees in one learner.
const maxMembers = 100_000

// TreeCounts is the family of a Forest, Boosting or Bagging with each number of trees
// or bags. It costs one fit, of the largest.
func TreeCounts(l Learner, counts ...int) Family {
	inner, withSteps := withoutSteps(l)
	able, ok := ability[interface{ withMembers(int) Learner }](inner)
	switch {
	case !ok:
		return Family{err: fmt.Errorf("bvt: %s has no number of trees; Forest, Boosting and Bagging have", Describe(inner))}
	case slices.Contains(counts, 0):
		return Family{err: errors.New("bvt: TreeCounts must each be 1 or more, not 0")}
	}
	return Vary("trees", counts, func(n int) Learner { return withSteps(able.withMembers(n)) }).namedAfter(l)
}

// seedFor mixes a learner's seed with its training targets, so that refits to new
// data make new draws.
func seedFor(seed int, train Dataset) int {
	mixed := uint64(seed)
	for _, y := range train.Y {
		mixed = scramble(mixed ^ math.Float64bits(y))
	}
	return int(mixed)
}

// An ensemble averages its members. Learner l has the first counts[l] of them.
type ensemble struct {
	members []fits
	counts  []int
	classes int
	seed    int // member m made the draws of round m in streamBags
}

// fitEnsemble fits each member with random draws of its own.
func fitEnsemble(ctx context.Context, label string, counts []int, train Dataset, seed int,
	fit func(ctx context.Context, d *draw) (fits, error),
) (*ensemble, error) {
	e := &ensemble{make([]fits, slices.Max(counts)), counts, len(train.Classes), seedFor(seed, train)}
	bar := progress.Start(ctx, label, len(e.members))
	defer bar.Done()
	return e, parallel.Run(ctx, len(e.members), func(ctx context.Context, m int) (err error) {
		defer bar.Add(1)
		d := draws.Get().(*draw)
		defer draws.Put(d)
		d.reseed(e.seed, streamBags, m)
		e.members[m], err = fit(ctx, d)
		return err
	})
}

func (e *ensemble) converged(l int) bool {
	return !slices.ContainsFunc(e.members[:e.counts[l]], func(member fits) bool { return !member.converged(0) })
}

func (e *ensemble) predict(out *linalg.Matrix, points [][]float64) error {
	return e.sum(points, func(l int, sums *linalg.Matrix) {
		if e.classes == 0 {
			floats.ScaleTo(out.Row(l), 1/float64(e.counts[l]), sums.Row(0))
			return
		}
		for i := range points {
			out.Set(l, i, float64(sums.Top(i)))
		}
	})
}

func (e *ensemble) probabilities(out *linalg.Matrix, points [][]float64) error {
	return e.sum(points, func(l int, sums *linalg.Matrix) {
		for class := range e.classes {
			for i, sum := range sums.Row(class) {
				out.Set(l*e.classes+class, i, sum/float64(e.counts[l]))
			}
		}
	})
}

// sum adds up the members' answers, and passes each learner's sums to visit.
func (e *ensemble) sum(points [][]float64, visit func(l int, sums *linalg.Matrix)) error {
	one, sums := matrices.Get().(*linalg.Matrix), matrices.Get().(*linalg.Matrix)
	defer matrices.Put(one)
	defer matrices.Put(sums)
	sums.Reset(max(e.classes, 1), len(points))
	for m := range e.members {
		if err := e.answer(m, one, points); err != nil {
			return err
		}
		for k := range sums.Rows {
			floats.Add(sums.Row(k), one.Row(k))
		}
		for l, count := range e.counts {
			if count == m+1 {
				visit(l, sums)
			}
		}
	}
	return nil
}

// answer sets out to a member's predictions or, for classes, its probabilities.
func (e *ensemble) answer(m int, out *linalg.Matrix, points [][]float64) error {
	out.Resize(max(e.classes, 1), len(points))
	if e.classes == 0 {
		return e.members[m].predict(out, points)
	}
	return predictProbabilities(e.members[m], out, points)
}
