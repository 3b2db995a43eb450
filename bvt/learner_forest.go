package bvt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
	"gonum.org/v1/gonum/floats"
)

// Forest is a random forest. Each [Tree] is grown on a bootstrap sample, and each of its
// splits chooses among a few features drawn at random. It predicts the mean of the trees
// or, for classes, the class of the highest mean probability. It takes gaps and
// categories as they are, and [Fitted.OutOfBag] estimates its error.
type Forest struct {
	Trees int // 0 means 100
	// SplitFeatures is how many features a split chooses among, with a category counted as
	// one. 0 means a third of them or, for classes, the square root of their number.
	SplitFeatures int
	MinLeaf       int // the fewest different rows in a leaf; 0 means 5 or, for classes, 1
	Depth         int // the most splits from root to leaf; 0 means no limit
	Seed          int // as in Bagging
}

// Fit implements Learner.
func (f Forest) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, f, train)
}

func (f Forest) check(Loss) error {
	return cmp.Or(within("Trees", f.Trees, 0, maxMembers), notNegative("SplitFeatures", f.SplitFeatures),
		checkLimits(f.Depth, f.MinLeaf))
}

func (f Forest) stiffness() float64 { return float64(f.MinLeaf) }
func (Forest) nonlinear() bool      { return true }
func (Forest) takesGaps() bool      { return true }

func (f Forest) withMembers(n int) Learner {
	f.Trees = n
	return f
}

func (f Forest) batch(learners []Learner) batch {
	all, ok := allOf(learners, func(a, b Forest) bool { return a.withMembers(0) == b.withMembers(0) })
	if !ok {
		return nil
	}
	counts := collect(all, func(f Forest) int { return cmp.Or(f.Trees, 100) })
	return onVariables(func(ctx context.Context, train Dataset, data tree.Data) (fits, error) {
		width := len(data.X[0])
		if f.SplitFeatures > width {
			return nil, fmt.Errorf("SplitFeatures is %d, but the data has %s", f.SplitFeatures, counted(width, "feature"))
		}
		features, minLeaf := max(width/3, 1), 5
		if data.Classes > 0 {
			features, minLeaf = int(math.Sqrt(float64(width))), 1
		}
		limits := tree.Limits{Depth: depthLimit(f.Depth), MinLeaf: cmp.Or(f.MinLeaf, minLeaf)}
		sorted, err := tree.Sort(ctx, data)
		if err != nil {
			return nil, err
		}
		return fitEnsemble(ctx, "growing trees", counts, train, f.Seed, func(ctx context.Context, d *draw) (fits, error) {
			sample := tree.Sample{Counts: timesDrawn(d, train.Len()), Features: cmp.Or(f.SplitFeatures, features), Rand: d.Rand}
			grown, err := sorted.Grow(ctx, limits, sample)
			return &treeFits{tree: grown, depths: []int{limits.Depth}}, err
		})
	})
}

// timesDrawn returns how often each of n rows is in a bootstrap sample.
func timesDrawn(d *draw, n int) []int32 {
	counts := make([]int32, n)
	for range n {
		counts[d.IntN(n)]++
	}
	return counts
}

// OutOfBag returns the error of a Forest on its training rows, each predicted by only the
// trees that were grown without it. Like cross-validation it estimates the error on new
// rows, but it needs no refit. Rows that every tree drew are left out.
func (f *Fitted) OutOfBag() (float64, error) {
	forest, data, ok := treesOf[*ensemble](f)
	if !ok {
		return 0, fmt.Errorf("bvt: %s has no out-of-bag error; Forest has", f.Name)
	}
	predictions, err := forest.outOfBag(variableRows(new(rowBuffer), data.variables(), data.X))
	if err != nil {
		return 0, fmt.Errorf("bvt: %s: %w", f.Name, err)
	}
	sum, rows := 0.0, 0
	for i, prediction := range predictions {
		if !math.IsNaN(prediction) {
			sum, rows = sum+data.loss().of(restored(f.fits(), prediction), f.Data.Y[i]), rows+1
		}
	}
	if rows == 0 {
		return 0, fmt.Errorf("bvt: %s has no out-of-bag error, since every tree drew every row", f.Name)
	}
	return sum / float64(rows), nil
}

// restored undoes, in a prediction of the innermost fits, what steps did to the target.
func restored(f fits, prediction float64) float64 {
	outer, ok := f.(wrapper)
	if !ok {
		return prediction
	}
	inner, steps := outer.unwrap()
	prediction = restored(inner, prediction)
	for _, s := range slices.Backward(steps) {
		if s.Restore != nil {
			prediction = s.Restore(prediction)
		}
	}
	return prediction
}

// outOfBag predicts each training row of a forest from the trees that did not draw it, or
// gives NaN. It draws their samples again, so that a forest need not keep them.
func (e *ensemble) outOfBag(x [][]float64) ([]float64, error) {
	sums, voters := linalg.New(max(e.classes, 1), len(x)), make([]float64, len(x))
	var answers linalg.Matrix
	for m := range e.members {
		counts := timesDrawn(newDraw(e.seed, streamBags, m), len(x))
		for rows := range slices.Chunk(indexesWhere(len(x), func(i int) bool { return counts[i] == 0 }), chunk) {
			if err := e.answer(m, &answers, collect(rows, func(i int) []float64 { return x[i] })); err != nil {
				return nil, err
			}
			for k, i := range rows {
				voters[i]++
				for c := range sums.Rows {
					sums.Row(c)[i] += answers.At(c, k)
				}
			}
		}
	}
	predictions := floats.DivTo(make([]float64, len(x)), sums.Row(0), voters)
	for i := range predictions {
		if e.classes > 0 && voters[i] > 0 {
			predictions[i] = float64(sums.Top(i))
		}
	}
	return predictions, nil
}
