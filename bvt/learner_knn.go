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
// rows. Rows that tie for the last places share them equally. A tied vote goes to
// the class that reached it with nearer rows.
type KNN struct {
	K        int  // 0 means 5
	Unscaled bool // measure distance in the features' own units
}

// Fit implements Learner.
func (k KNN) Fit(ctx context.Context, train Dataset) (Model, error) { return fitModel(ctx, k, train) }

func (k KNN) count() int         { return cmp.Or(k.K, 5) }
func (k KNN) check(Loss) error   { return notNegative("K", k.K) }
func (k KNN) fewestRows() int    { return k.count() }
func (k KNN) stiffness() float64 { return float64(k.count()) }

func (k KNN) batch(learners []Learner) batch {
	all, ok := allOf(learners, func(a, b KNN) bool { return a.Unscaled == b.Unscaled })
	if !ok {
		return nil
	}
	b := knnBatch{collect(all, KNN.count), Range(0, len(all)-1), k.Unscaled}
	slices.SortFunc(b.order, func(i, j int) int { return b.counts[i] - b.counts[j] })
	return b
}

// A knnBatch answers for every K from one search for the largest.
type knnBatch struct {
	counts   []int // K, by learner
	order    []int // the learners, by rising K
	unscaled bool
}

func (b knnBatch) most() int { return b.counts[b.order[len(b.order)-1]] }

type knnFits struct {
	direct
	knnBatch
	index   *neighbors.Index
	scaler  linalg.Scaler
	targets []float64 // by point of the index: its class, or the mean of its rows
	classes int
}

var searches = sync.Pool{New: func() any { return new(neighbors.Search) }}

func (b knnBatch) fit(_ context.Context, train Dataset) (fits, error) { return b.indexRows(train) }

func (b knnBatch) indexRows(train Dataset) (*knnFits, error) {
	if b.most() > train.Len() {
		return nil, fmt.Errorf("%d neighbours are asked for, but there are only %d training rows", b.most(), train.Len())
	}
	scaler, err := linalg.Standardize(train.X)
	if err != nil {
		return nil, err
	}
	if b.unscaled {
		scaler.KeepUnits()
	}
	var classes []float64
	if train.Classes != nil {
		classes = train.Y
	}
	f := &knnFits{knnBatch: b, scaler: scaler, classes: len(train.Classes)}
	f.index = neighbors.New(train.X, classes, scaler)
	f.targets = make([]float64, len(f.index.Counts))
	for i, point := range f.index.PointOf {
		f.targets[point] += train.Y[i]
	}
	for point, count := range f.index.Counts {
		f.targets[point] /= float64(count)
	}
	return f, nil
}

func (f *knnFits) predict(out *linalg.Matrix, points [][]float64) error {
	return f.pollAll(points, func(l, i int, p *neighbors.Poll) { out.Set(l, i, p.Prediction()) })
}

func (f *knnFits) probabilities(out *linalg.Matrix, points [][]float64) error {
	return f.pollAll(points, func(l, i int, p *neighbors.Poll) {
		for class := range f.classes {
			out.Set(l*f.classes+class, i, p.Share(class))
		}
	})
}

// freedom adds up each row's weight in its own prediction: one in K, unless it shares the K
// places with more rows that are equal to it.
func (f *knnFits) freedom(context.Context, Dataset) (sum float64, _ error) {
	for _, count := range f.index.Counts {
		sum += float64(count) / float64(max(int(count), f.counts[0]))
	}
	return sum, nil
}

// pollAll passes to visit the poll of learner l at point i, for each of both.
func (f *knnFits) pollAll(points [][]float64, visit func(l, i int, p *neighbors.Poll)) error {
	search, p := searches.Get().(*neighbors.Search), neighbors.NewPoll(f.classes)
	defer searches.Put(search)
	for i, x := range points {
		nearest := search.Nearest(f.index, x, f.most())
		if nearest == nil {
			return fmt.Errorf("x = %s is too far from the training rows to measure", brief(x))
		}
		p.Start(nearest, func(point int32) float64 { return f.targets[point] })
		for _, l := range f.order {
			p.Extend(f.counts[l])
			visit(l, i, p)
		}
	}
	return nil
}

// leaveOneOut predicts each row from one index of all rows. Leaving a row out
// rescales the features a little, so where that could reorder its neighbours it
// asks for a refit.
func (b knnBatch) leaveOneOut(ctx context.Context, data Dataset) (heldOut, error) {
	n := data.Len()
	f, err := b.indexRows(data)
	if err != nil || b.most()+2 > n {
		return heldOut{}, nil // if the refits fail, they say why, with their own number of rows
	}
	held := heldOut{predictions: newRows(len(b.counts), n)}
	return held, parallel.Spans(ctx, n, parallel.Parts(n, chunk), func(ctx context.Context, _, from, to int) error {
		search, p := searches.Get().(*neighbors.Search), neighbors.NewPoll(f.classes)
		defer searches.Put(search)
		for i := from; i < to && ctx.Err() == nil; i++ {
			others, target := f.without(search.Nearest(f.index, data.X[i], b.most()+2), i, data.Y[i])
			p.Start(others, target)
			shrink, sure := f.shrinkWithout(data.X[i], n), true
			for _, l := range f.order {
				held.predictions[l][i] = math.NaN()
				p.Extend(f.counts[l])
				sure = sure && f.keepsOrder(p, others, shrink)
				if sure {
					held.predictions[l][i] = p.Prediction()
				}
			}
		}
		return ctx.Err()
	})
}

// without takes a training row out of its own neighbours, and returns the others
// with the target of each point.
func (f *knnFits) without(nearest []neighbors.Neighbor, row int, y float64) (
	others []neighbors.Neighbor, target func(point int32) float64,
) {
	own := f.index.PointOf[row]
	k := slices.IndexFunc(nearest, func(n neighbors.Neighbor) bool { return n.Point == own })
	nearest[k].Count--
	left := float64(nearest[k].Count)
	if left == 0 {
		nearest = slices.Delete(nearest, k, k+1)
	}
	return nearest, func(point int32) float64 {
		if point == own {
			return f.targets[own] + (f.targets[own]-y)/left
		}
		return f.targets[point]
	}
}

// shrinkWithout returns the least factor by which leaving out the row x, one of n,
// changes one squared distance against another.
func (f *knnFits) shrinkWithout(x []float64, n int) float64 {
	z := make([]float64, len(x))
	f.scaler.Apply(z, x)
	farthest := floats.Norm(z, math.Inf(1))
	shrink := 1 - farthest*farthest/float64(n-1)
	if shrink > 0.5 && (f.unscaled || len(z) == 1) {
		return 1
	}
	return shrink - 1e-8
}

// keepsOrder reports whether a poll of nearest stands when distances shrink so. A
// mean depends on the last places alone, and a tied vote on the order of all.
func (f *knnFits) keepsOrder(p *neighbors.Poll, nearest []neighbors.Neighbor, shrink float64) bool {
	if shrink == 1 {
		return true
	}
	first, end := p.Sharers()
	first = max(first-1, 0)
	if f.classes > 0 {
		first = 0
	}
	if end == len(nearest) { // a point that was not found may be all but as near
		return shrink > 0.5 && nearest[end-1].Distance == 0
	}
	for k := first; k < end; k++ {
		a, b := nearest[k], nearest[k+1]
		if a.Distance >= shrink*b.Distance && !slices.Equal(f.index.Point(a.Point), f.index.Point(b.Point)) {
			return false
		}
	}
	return true
}
