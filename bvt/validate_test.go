package bvt_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// numbered has each row's number as its feature, and is sorted by class.
func numbered(sizes ...int) bvt.Dataset {
	var rows [][]float64
	var labels []string
	for class, size := range sizes {
		for range size {
			rows, labels = append(rows, []float64{float64(len(rows))}), append(labels, string(rune('a'+class)))
		}
	}
	return bvt.Must(bvt.Labelled(rows, labels))
}

// heldOut returns the rows that each fit was tested on but not trained on.
func heldOut(t *testing.T, data bvt.Dataset, splitter bvt.Splitter) (folds [][]int) {
	var mu sync.Mutex
	spy := bvt.LearnerFunc(func(train bvt.Dataset) bvt.ModelFunc {
		mu.Lock()
		defer mu.Unlock()
		fold, seen := len(folds), train.Column(0)
		folds = append(folds, nil)
		return func(x []float64) float64 {
			mu.Lock()
			defer mu.Unlock()
			if !slices.Contains(seen, x[0]) {
				folds[fold] = append(folds[fold], int(x[0]))
			}
			return 0
		}
	})
	bvt.Must(bvt.CrossValidate(t.Context(), spy, data, splitter))
	slices.SortFunc(folds, slices.Compare)
	return folds
}

func TestFoldsPartitionTheRows(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		sizes := rapid.SliceOfN(rapid.IntRange(2, 20), 1, 4).Draw(r, "classes")
		data := numbered(sizes...)
		k := bvt.KFold{
			K:          rapid.IntRange(2, data.Len()).Draw(r, "k"),
			Ordered:    rapid.Bool().Draw(r, "ordered"),
			Stratified: rapid.Bool().Draw(r, "stratified"),
			Seed:       rapid.Int().Draw(r, "seed"),
		}
		uneven := func(count float64, of int) bool { return math.Abs(count-float64(of)/float64(k.K)) >= 1 }
		folds := heldOut(t, data, k)
		all := slices.Sorted(slices.Values(slices.Concat(folds...)))
		if len(folds) != k.K || !slices.Equal(all, bvt.Range(0, data.Len()-1)) {
			r.Fatalf("the folds are %v", folds)
		}
		for _, fold := range folds {
			counts := make([]float64, len(sizes))
			for _, i := range fold {
				counts[int(data.Y[i])]++
			}
			for class, size := range sizes {
				if k.Stratified && uneven(counts[class], size) || uneven(float64(len(fold)), data.Len()) {
					r.Fatalf("the folds are uneven: %v", folds)
				}
			}
		}
	})
}

func TestSortedRowsAreShuffled(t *testing.T) {
	data := numbered(30, 30, 30)
	shuffled := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{K: 1}, data, bvt.KFold{K: 3}))
	ordered := bvt.Must(bvt.CrossValidate(t.Context(), bvt.KNN{K: 1}, data, bvt.KFold{K: 3, Ordered: true}))
	within(t, "shuffled", shuffled.Accuracy(), 1, 0.1)
	within(t, "ordered", ordered.Accuracy(), 0, 0)
}

func TestHoldOut(t *testing.T) {
	data, split := numbered(50, 30, 20), bvt.HoldOut{Test: 0.2, Validation: 0.1, Stratified: true, Seed: 4}
	s := bvt.Must(data.Split(split))
	agree(t, "the classes of the validation rows", s.Validation.Y, []float64{0, 0, 0, 0, 0, 1, 1, 1, 2, 2}, 0)
	all := slices.Sorted(slices.Values(slices.Concat(s.Train.Column(0), s.Validation.Column(0), s.Test.Column(0))))
	if s.Test.Len() != 20 || !slices.Equal(all, data.Column(0)) {
		t.Errorf("%d test rows among %v", s.Test.Len(), all)
	}
	var scored []float64
	for _, i := range heldOut(t, data, split)[0] {
		scored = append(scored, float64(i))
	}
	agree(t, "the rows scored", scored, s.Validation.Column(0), 0)

	v := bvt.Must(bvt.CrossValidate(t.Context(), bvt.Constant{}, s.Train, bvt.TestSet{Data: s.Test}))
	agree(t, "error and its standard error", []float64{v.Mean, v.SE}, []float64{0.5, math.Sqrt(0.25 / 19)}, 1e-12)
}

func TestBadSplits(t *testing.T) {
	data := bvt.Must(plane(5, 2).Sample(0))
	for cause, splitter := range map[string]bvt.Splitter{
		"splitter is nil":     nil,
		"6 folds of 5 rows":   bvt.KFold{K: 6},
		"needs classes":       bvt.KFold{Stratified: true},
		"less than 1":         bvt.HoldOut{Test: 25},
		"would add nothing":   bvt.KFold{Ordered: true, Repeats: 2},
		"each row's group":    bvt.ByGroup{},
		"too few to hold out": bvt.Forward{},
		"Gap must be":         bvt.Forward{Gap: -1},
		"subset empty":        bvt.HoldOut{Test: 0.01},
		"fold 1 must":         bvt.Folds{{0}, {5}},
		"no rows":             bvt.TestSet{},
	} {
		refuses(t, errorOf(bvt.CrossValidate(t.Context(), bvt.Linear{}, data, splitter)), cause)
	}
	refuses(t, errorOf(bvt.LearningCurve(t.Context(), bvt.Linear{}, data, bvt.KFold{}, 5)), "from 1 to 4")
}

func TestTestDataIsMatchedByName(t *testing.T) {
	x := mat.NewDense(3, 2, []float64{0, 0, 1, 0, 0, 1})
	data := bvt.Must(bvt.FromMatrix(x, []float64{1, 2, 5})).Named("z", "a", "b")
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, data))
	within(t, "loss on swapped columns", bvt.Must(fit.Loss(bvt.Must(data.Select("b", "a")))), 0, 1e-20)
	unnamed := bvt.Must(bvt.NewDataset([][]float64{{1, 1}, {0, 0}}, []float64{3, 2}))
	within(t, "mean distance", bvt.Must(fit.MeanDistance(unnamed)), 2, 1e-12)
	refuses(t, errorOf(fit.Loss(data.Named("z", "a", "c"))), "the test data has a, c")

	fit = bvt.Must(bvt.Fit(t.Context(), bvt.Tree{}, numbered(2, 2, 2)))
	test := bvt.Must(bvt.Labelled([][]float64{{2}, {5}, {0}}, []string{"b", "c", "new"}))
	within(t, "accuracy on other classes", bvt.Must(fit.Accuracy(test)), 2.0/3, 1e-12)
}

func TestOneSEPrefersTheSimplerSide(t *testing.T) {
	data := bvt.Must(plane(60, 20).Sample(0))
	for _, family := range []bvt.Family{
		bvt.Lambdas(bvt.Lasso{}, bvt.LogSpace(0.1, 300, 30)),
		bvt.Vary("λ", bvt.LogSpace(300, 0.1, 30), func(v float64) bvt.Learner { return bvt.Ridge{Lambda: v} }),
	} {
		curve := bvt.Must(bvt.ValidationCurve(t.Context(), family, data, bvt.KFold{}))
		best, simple := curve.Best(), curve.OneSE()
		if simple.Value <= best.Value || simple.Error > best.Error+best.SE || !curve.Setting.Log {
			t.Errorf("best %+v, one SE %+v", best, simple)
		}
	}
}

func TestLearningCurve(t *testing.T) {
	data := bvt.Must(plane(300, 8).Sample(0))
	curve := bvt.Must(bvt.LearningCurve(t.Context(), bvt.Linear{}, data, bvt.KFold{}))
	first, last := curve.Steps[0], curve.Steps[len(curve.Steps)-1]
	whole := bvt.Must(bvt.CrossValidate(t.Context(), bvt.Linear{}, data, bvt.KFold{}))
	agree(t, "the last step", last.Folds, whole.Folds, 1e-10)
	if first.Mean <= last.Mean || first.Train >= last.Train {
		t.Errorf("the errors do not close in: %+v, then %+v", *first, *last)
	}
}

func TestLogSpaceFromZeroIsRefused(t *testing.T) {
	family := bvt.Lambdas(bvt.Ridge{}, bvt.LogSpace(0, 100, 5))
	data := bvt.Must(plane(20, 2).Sample(0))
	refuses(t, errorOf(bvt.CoefficientPath(t.Context(), family, data)), "positive bounds to LogSpace")
}
