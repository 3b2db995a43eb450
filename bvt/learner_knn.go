package bvt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/neighbors"
	"gonum.org/v1/gonum/floats"
)

// KNN predicts the mean target, or the most frequent class, of the K nearest
// training rows. Distance is Euclidean, on features standardised on the training
// rows. A tied vote goes to the class that reached it with nearer rows.
type KNN struct {
	K        int  // 0 means 5
	Unscaled bool // measure distance in the features' own units
}

// Fit implements Learner.
func (k KNN) Fit(ctx context.Context, train Dataset) (Model, error) { return fitModel(ctx, k, train) }

func (k KNN) sharesSearch(other KNN) bool { return k.Unscaled == other.Unscaled }

func (k KNN) count() int { return cmp.Or(k.K, 5) }

// knnFits answer for every K from one search for the largest.
type knnFits struct {
	direct
	index   *neighbors.Index
	scaler  linalg.Scaler
	y       []float64
	classes int
	counts  []int
}

var searches = sync.Pool{New: func() any { return new(neighbors.Search) }}

func knnFitter(learners []KNN) fitter {
	counts := make([]int, len(learners))
	for l, k := range learners {
		counts[l] = k.count()
	}
	return func(_ context.Context, train Dataset) (fits, error) {
		if most := slices.Max(counts); most > train.Len() {
			return nil, fmt.Errorf("%d neighbours are asked for, but there are only %d training rows", most, train.Len())
		}
		scaler, err := linalg.Standardize(train.X)
		if err != nil {
			return nil, err
		}
		if learners[0].Unscaled {
			scaler.KeepUnits()
		}
		return &knnFits{index: neighbors.New(train.X, scaler), scaler: scaler, y: slices.Clone(train.Y), classes: len(train.Classes), counts: counts}, nil
	}
}

func (f *knnFits) predict(out *linalg.Matrix, points [][]float64) error {
	search := searches.Get().(*neighbors.Search)
	defer searches.Put(search)
	byCount, votes := make([]float64, slices.Max(f.counts)), make([]int, f.classes)
	for i, x := range points {
		nearest := search.Nearest(f.index, x, len(byCount))
		if len(nearest) < len(byCount) || !finite(nearest[len(nearest)-1].Distance) {
			return fmt.Errorf("x = %s is too far from the training rows to measure", brief(x))
		}
		f.answer(byCount, votes, nearest)
		for l, count := range f.counts {
			out.Set(l, i, byCount[count-1])
		}
	}
	return nil
}

// answer sets byCount[k] to the prediction from the first k+1 of nearest.
func (f *knnFits) answer(byCount []float64, votes []int, nearest []neighbors.Neighbor) {
	clear(votes)
	sum, leader := 0.0, 0
	for k, neighbor := range nearest[:len(byCount)] {
		y := f.y[neighbor.Row]
		if f.classes == 0 {
			sum += y
			byCount[k] = sum / float64(k+1)
			continue
		}
		if votes[int(y)]++; votes[int(y)] > votes[leader] {
			leader = int(y)
		}
		byCount[k] = float64(leader)
	}
}

// knnLeaveOneOut returns each learner's loss on each row, from one index of all
// rows. Leaving a row out rescales the features a little, so where that or a tie
// could reorder its neighbours the loss is NaN, which asks for a refit.
func knnLeaveOneOut(ctx context.Context, learners []KNN, data Dataset) ([][]float64, error) {
	fitted, err := knnFitter(learners)(ctx, data)
	if err != nil {
		return nil, nil // the refits say why, with their own number of rows
	}
	f, n := fitted.(*knnFits), data.Len()
	most := slices.Max(f.counts)
	if most+2 > n {
		return nil, nil
	}
	losses, loss := newRows(len(learners), n), data.loss()
	return losses, parallel.Spans(ctx, n, parallel.Parts(n, chunk), func(ctx context.Context, _, from, to int) error {
		search := searches.Get().(*neighbors.Search)
		defer searches.Put(search)
		byCount, votes, z := make([]float64, most), make([]int, f.classes), make([]float64, data.Width())
		for i := from; i < to && ctx.Err() == nil; i++ {
			f.scaler.Apply(z, data.X[i])
			farthest := floats.Norm(z, math.Inf(1))
			shrink := 1 - farthest*farthest/float64(n-1) // the most that one variance falls against another
			if shrink > 0.5 && (learners[0].Unscaled || len(z) == 1) {
				shrink = 1
			}
			nearest := search.Nearest(f.index, data.X[i], most+2)
			sure := len(nearest) == most+2 && int(nearest[0].Row) == i
			for k := 1; sure && k <= most; k++ {
				if f.classes > 0 || slices.Contains(f.counts, k) { // a mean depends on the set alone, a tied vote on the order
					sure = math.Sqrt(nearest[k].Distance)+1e-9*(1+farthest) < math.Sqrt(shrink*nearest[k+1].Distance)
				}
			}
			if sure {
				f.answer(byCount, votes, nearest[1:])
			}
			for l, count := range f.counts {
				if losses[l][i] = math.NaN(); sure {
					losses[l][i] = loss.of(byCount[count-1], data.Y[i])
				}
			}
		}
		return ctx.Err()
	})
}
