package bvt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/dense"
	"github.com/bvtlab/bvtlab/bvt/internal/neighbors"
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

func (k KNN) count() int { return cmp.Or(k.K, 5) }

// knnFits answer for every K from one search for the largest.
type knnFits struct {
	direct
	index   *neighbors.Index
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
		scaler, err := dense.Standardize(train.X)
		if err != nil {
			return nil, err
		}
		if learners[0].Unscaled {
			scaler.KeepUnits()
		}
		return &knnFits{index: neighbors.New(train.X, scaler), y: slices.Clone(train.Y), classes: len(train.Classes), counts: counts}, nil
	}
}

func (f *knnFits) predict(out *dense.Matrix, points [][]float64) error {
	search := searches.Get().(*neighbors.Search)
	defer searches.Put(search)
	byCount, votes := make([]float64, slices.Max(f.counts)), make([]int, f.classes)
	for i, x := range points {
		clear(votes)
		sum, leader := 0.0, 0
		nearest := search.Nearest(f.index, x, len(byCount))
		if len(nearest) < len(byCount) || !finite(nearest[len(nearest)-1].Distance) {
			return fmt.Errorf("x = %s is too far from the training rows to measure", brief(x))
		}
		for k, neighbor := range nearest {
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
		for l, count := range f.counts {
			out.Set(l, i, byCount[count-1])
		}
	}
	return nil
}
