package bvt_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"github.com/bvtlab/bvtlab/internal/progress"
)

func TestSameNumbersOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	ctx, large, small := t.Context(), bvt.Must(plane(9000, 5).Sample(0)), bvt.Must(plane(100, 5).Sample(0))
	measure := func(cores int) (numbers []float64) {
		runtime.GOMAXPROCS(cores)
		family := bvt.Compare(bvt.Linear{}, bvt.KNN{}, bvt.Bagging{Bags: 3})
		for _, d := range bvt.Must(bvt.DecomposeSweep(ctx, family, small, bvt.Rounds(50))).Steps {
			numbers = append(numbers, d.Variance, d.Total, d.SE.Total, d.Train)
		}
		for _, splitter := range []bvt.Splitter{bvt.KFold{K: 3}, bvt.HoldOut{}, bvt.LeaveOneOut{}} {
			for _, l := range []bvt.Learner{bvt.Linear{}, bvt.Ridge{Lambda: 9}} {
				v := bvt.Must(bvt.CrossValidate(ctx, l, large, splitter))
				numbers = append(numbers, v.Mean, v.SE, v.Train)
			}
		}
		tuned := bvt.Prepare(bvt.Tuned{Family: bvt.Neighbors(1, 3, 9)}, bvt.Strongest(3))
		c := bvt.Must(bvt.Versus(ctx, tuned, bvt.Linear{}, small, bvt.KFold{K: 3, Repeats: 2}, bvt.R2))
		importance := bvt.Must(bvt.Must(bvt.Fit(ctx, bvt.Linear{}, small)).Importance(ctx, large, bvt.Rounds(2)))
		numbers = slices.Concat(numbers, c.Differences, importance.Worsening, importance.SE)
		return numbers
	}
	if one, seven := measure(1), measure(7); !slices.Equal(one, seven) {
		t.Errorf("one core gives\n%v, and seven\n%v", one, seven)
	}
}

// longWork runs a learner through everything that fits it many times.
func longWork(ctx context.Context, l bvt.Learner) map[string]func() error {
	data := bvt.Must(plane(40, 2).Sample(0))
	return map[string]func() error{
		"decompose":      func() error { return errorOf(bvt.Decompose(ctx, l, wave)) },
		"exact":          func() error { return errorOf(bvt.Decompose(ctx, l, wave, bvt.Exact())) },
		"refit":          func() error { return errorOf(bvt.Refit(ctx, l, data)) },
		"folds":          func() error { return errorOf(bvt.CrossValidate(ctx, l, data, bvt.KFold{})) },
		"leave-one-out":  func() error { return errorOf(bvt.CrossValidate(ctx, l, data, bvt.LeaveOneOut{})) },
		"learning curve": func() error { return errorOf(bvt.LearningCurve(ctx, l, data, bvt.KFold{})) },
		"out of fold":    func() error { return errorOf(bvt.OutOfFold(ctx, l, data, bvt.Forward{})) },
		"tuning":         func() error { return errorOf(bvt.Fit(ctx, bvt.Tuned{Family: bvt.Compare(l)}, data)) },
		"bagging":        func() error { return errorOf(bvt.Fit(ctx, bvt.Bagging{Learner: l}, data)) },
	}
}

// zero predicts 0, after calling do.
func zero(do func()) bvt.Learner {
	return bvt.LearnerFunc(func(bvt.Dataset) bvt.ModelFunc {
		do()
		return func([]float64) float64 { return 0 }
	})
}

func TestAFailingFunctionIsAnError(t *testing.T) {
	cause := errors.New("the cause")
	for name, work := range longWork(t.Context(), zero(func() { panic(cause) })) {
		if err := work(); !errors.Is(err, cause) {
			t.Errorf("%s: a panic gives %v", name, err)
		}
	}
	for _, work := range longWork(t.Context(), zero(runtime.Goexit)) {
		refuses(t, work(), "stopped before it returned")
	}
	nan := bvt.LearnerFunc(func(bvt.Dataset) bvt.ModelFunc { return func([]float64) float64 { return math.NaN() } })
	refuses(t, errorOf(bvt.Decompose(t.Context(), nan, wave)), "is NaN")
}

func TestCancellingStopsTheWork(t *testing.T) {
	for name := range longWork(t.Context(), nil) {
		ctx, cancel := context.WithCancel(t.Context())
		var fits atomic.Int64
		err := longWork(ctx, zero(func() {
			cancel()
			fits.Add(1)
		}))[name]()
		if err != context.Canceled || fits.Load() > int64(runtime.GOMAXPROCS(0)) {
			t.Errorf("%s: %d fits, then %v", name, fits.Load(), err)
		}
	}
}

type countingBar struct{ left, done atomic.Int64 }

func (b *countingBar) Add(n int) { b.left.Add(-int64(n)) }
func (b *countingBar) Done()     { b.done.Add(1) }

func TestOneProgressBarRunsToItsEnd(t *testing.T) {
	var bars []*countingBar
	ctx := progress.With(t.Context(), func(_ string, total int) progress.Bar {
		bars = append(bars, new(countingBar))
		bars[len(bars)-1].Add(-total)
		return bars[len(bars)-1]
	})
	all := longWork(ctx, bvt.Bagging{Learner: zero(func() {}), Bags: 2})
	data := bvt.Must(plane(40, 2).Sample(0))
	all["diagnose"] = func() error { return errorOf(bvt.Diagnose(ctx, bvt.Linear{}, data)) }
	all["degrees"] = func() error { return errorOf(bvt.ValidationCurve(ctx, bvt.Degrees(1, 3), data, bvt.LeaveOneOut{})) }
	for name, work := range all {
		bars = nil
		if err := work(); err != nil || len(bars) != 1 && name != "diagnose" && name != "tuning" {
			t.Fatalf("%s: %d bars, and %v", name, len(bars), err)
		}
		for _, bar := range bars {
			if bar.left.Load() != 0 || bar.done.Load() != 1 {
				t.Errorf("%s: a bar ended %d times, %d steps short", name, bar.done.Load(), bar.left.Load())
			}
		}
	}
}

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryDoesNotGrowWithRounds(t *testing.T) {
	const rounds = 10_000 // whose predictions would take 16 MB
	var fits, late atomic.Int64
	before := heapInUse()
	bvt.Must(bvt.Decompose(t.Context(), zero(func() {
		if fits.Add(1) == rounds {
			late.Store(heapInUse())
		}
	}), wave, bvt.Rounds(rounds)))
	if grown := late.Load() - before; late.Load() == 0 || grown > 2<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func TestMemoryIsNeverRowsOrFeaturesSquared(t *testing.T) {
	tall, wide := bvt.Must(plane(8000, 2).Sample(0)), bvt.Must(plane(10, 8000).Sample(0))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, l := range []bvt.Learner{bvt.Linear{}, bvt.Ridge{Lambda: 1}} {
		bvt.Must(bvt.CrossValidate(t.Context(), l, tall, bvt.LeaveOneOut{}))
	}
	for _, l := range []bvt.Learner{
		bvt.Linear{}, bvt.Ridge{Lambda: 1}, bvt.Lasso{Lambda: 1}, bvt.ElasticNet{L1: 1, L2: 1e5},
	} {
		bvt.Must(bvt.Fit(t.Context(), l, wide))
	}
	runtime.ReadMemStats(&after)
	if total := after.TotalAlloc - before.TotalAlloc; total > 60<<20 { // one square would take 512 MB
		t.Errorf("%d bytes were allocated", total)
	}
}
