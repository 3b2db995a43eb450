package bvt_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func TestRepeatedFolds(t *testing.T) {
	ctx, data := t.Context(), bvt.Must(plane(53, 3).Sample(0))
	ridge, folds := bvt.Ridge{Lambda: 1}, bvt.KFold{K: 5, Repeats: 20, Seed: 3}
	once := bvt.Must(bvt.CrossValidate(ctx, ridge, data, bvt.KFold{K: 5, Seed: 3}))
	often := bvt.Must(bvt.CrossValidate(ctx, ridge, data, folds))
	agree(t, "the first repeat", often.Folds[:5], once.Folds, 1e-10)
	agree(t, "refits", bvt.Must(bvt.CrossValidate(ctx, opaque{ridge}, data, folds)).Folds, often.Folds, 1e-10)
	within(t, "SE, which repeats do not lower", often.SE, stat.StdDev(often.Folds, nil)/math.Sqrt(5), 1e-12)
	p := bvt.Must(bvt.OutOfFold(ctx, ridge, data, folds))
	for i, row := range p.Rows {
		if row != i/20 || p.Folds[i]/5 != i%20 || p.Actual[i] != data.Y[row] {
			t.Fatalf("prediction %d is of row %d, in fold %d", i, row, p.Folds[i])
		}
	}
	if slices.Equal(often.Folds[:5], often.Folds[5:10]) {
		t.Error("the second repeat is the first again")
	}
}

// neverLeaks fails if a row is predicted by a fit to a row that it conflicts with.
func neverLeaks(r *rapid.T, data bvt.Dataset, s bvt.Splitter, conflict func(trained, held int) bool) {
	spy := bvt.LearnerFunc(func(train bvt.Dataset) bvt.ModelFunc {
		return func(x []float64) float64 {
			leaks := func(row []float64) bool { return conflict(int(row[0]), int(x[0])) }
			if slices.ContainsFunc(train.X, leaks) {
				return 1
			}
			return 0
		}
	})
	p, err := bvt.OutOfFold(r.Context(), spy, data, s)
	if err != nil {
		r.Skip(err)
	}
	if slices.Max(p.Predicted) > 0 || len(slices.Compact(p.Rows)) != p.Len() {
		r.Fatalf("rows %v leak as %v", p.Rows, p.Predicted)
	}
}

func TestGroupsAndTimesNeverLeak(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		keys := rapid.SliceOfN(rapid.IntRange(0, 15), 20, 60).Draw(r, "keys")
		data := numbered(len(keys)-1, 1)
		for _, key := range keys {
			data.Groups, data.Times = append(data.Groups, strconv.Itoa(key)), append(data.Times, float64(key))
		}
		k, small := rapid.IntRange(2, 4).Draw(r, "k"), rapid.IntRange(0, 3).Draw(r, "seed, gap and window")
		neverLeaks(r, data, bvt.ByGroup{K: k, Seed: small}, func(a, b int) bool { return keys[a] == keys[b] })
		neverLeaks(r, data, bvt.Forward{K: k, Gap: small, Window: small}, func(a, b int) bool { return keys[a] >= keys[b] })
	})
}

func TestWhichRowsAreInOrderOfTime(t *testing.T) {
	date := func(day int) string { return time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
	for _, c := range []struct {
		name    string
		cell    func(row int) string
		inOrder bool
	}{
		{"trading_day", strconv.Itoa, true},
		{"TimeStep", strconv.Itoa, true},
		{"weight", strconv.Itoa, false},
		{"hour", func(row int) string { return strconv.Itoa(row % 24) }, false},
		{"panel", func(row int) string { return date(row % 30) }, true},
		{"late", func(row int) string { return date(row - 3*(row%30/29)) }, true},
		{"gaps", func(row int) string { return date(row)[:10*min(row%30, 1)] }, true},
		{"shuffled", func(row int) string { return date(row * 37 % 90) }, false},
	} {
		text := c.name + ",x,y"
		for row := range 90 {
			text += fmt.Sprintf(" %s,%d,%d", c.cell(row), row%5, row%7)
		}
		data := bvt.Must(tableOf(text).Dataset("y", "x"))
		curve, _, _ := bvt.Must(bvt.Fit(t.Context(), bvt.Tuned{Family: bvt.Degrees(0, 1)}, data)).Tuning()
		if method := curve.Steps[0].Method; strings.Contains(method, "forward") != c.inOrder {
			t.Errorf("%s is validated by %s", c.name, method)
		}
	}
}
