package bvt

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
)

// Bagging fits a learner to many bootstrap samples, and predicts the mean of the
// fits or their most frequent class.
type Bagging struct {
	Learner Learner // nil means Tree{}
	Bags    int     // 0 means 50
	// Seed and the training targets together decide the samples, so that
	// refits to new data draw new ones.
	Seed int
}

const maxBags = 100_000

// Fit implements Learner.
func (b Bagging) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, b, train)
}

func (b Bagging) base() Learner {
	if b.Learner == nil {
		return Tree{}
	}
	return b.Learner
}

func (b Bagging) sharesBags(other Bagging) bool {
	return b.Seed == other.Seed && reflect.DeepEqual(b.Learner, other.Learner)
}

// baggedFits answer for every number of bags from the first so many.
type baggedFits struct {
	bags    []fits
	counts  []int
	classes int
}

func baggingFitter(learners []Bagging, loss Loss) (fitter, error) {
	fit, err := newFitter([]Learner{learners[0].base()}, loss)
	counts := make([]int, len(learners))
	for l, b := range learners {
		counts[l] = cmp.Or(b.Bags, 50)
	}
	return func(ctx context.Context, train Dataset) (fits, error) {
		seed := uint64(learners[0].Seed)
		for _, y := range train.Y {
			seed = scramble(seed ^ math.Float64bits(y))
		}
		f := &baggedFits{make([]fits, slices.Max(counts)), counts, len(train.Classes)}
		bar := progress.Start(ctx, "bagging", len(f.bags))
		defer bar.Done()
		return f, parallel.Run(ctx, len(f.bags), func(ctx context.Context, bag int) (err error) {
			defer bar.Add(1)
			d := draws.Get().(*draw)
			defer draws.Put(d)
			d.reseed(int(seed), streamBags, bag)
			f.bags[bag], err = fit(ctx, d.bootstrap(train))
			return err
		})
	}, err
}

func (f *baggedFits) converged(l int) bool {
	return !slices.ContainsFunc(f.bags[:f.counts[l]], func(bag fits) bool { return !bag.converged(0) })
}

func (f *baggedFits) predict(out *linalg.Matrix, points [][]float64) error {
	one, sums := matrices.Get().(*linalg.Matrix), matrices.Get().(*linalg.Matrix)
	defer matrices.Put(one)
	defer matrices.Put(sums)
	one.Resize(1, len(points))
	sums.Reset(max(f.classes, 1), len(points))
	for b, bag := range f.bags {
		if err := bag.predict(one, points); err != nil {
			return err
		}
		if f.classes == 0 {
			floats.Add(sums.Row(0), one.Row(0))
		} else {
			for i, class := range one.Row(0) {
				sums.Row(int(class))[i]++
			}
		}
		for l, count := range f.counts {
			switch {
			case count != b+1:
			case f.classes == 0:
				floats.ScaleTo(out.Row(l), 1/float64(count), sums.Row(0))
			default:
				for i := range points {
					out.Set(l, i, float64(sums.Top(i)))
				}
			}
		}
	}
	return nil
}
