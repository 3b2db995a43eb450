package tree

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/solvertest"
	"gonum.org/v1/gonum/stat"
)

// impurity is the squared error, or Gini impurity, times the number of rows.
func impurity(d Data) float64 {
	n := float64(len(d.Y))
	if d.Classes == 0 {
		return n * stat.PopVariance(append(d.Y, d.Y...), nil)
	}
	counts, total := make([]float64, d.Classes), n
	for _, class := range d.Y {
		counts[int(class)]++
	}
	for _, count := range counts {
		total -= count * count / n
	}
	return total
}

func divide(d Data, r Rule) (left, right Data) {
	left, right = Data{Classes: d.Classes}, Data{Classes: d.Classes}
	for i, row := range d.X {
		v, side := row[r.Feature], &left
		goesRight := v > r.Threshold || math.IsNaN(v) && r.GapsRight
		if r.Levels != nil {
			goesRight = slices.Contains(r.Levels, int32(v))
		}
		if goesRight {
			side = &right
		}
		side.X, side.Y = append(side.X, row), append(side.Y, d.Y[i])
	}
	return left, right
}

// The last feature of awkward data is a category with these levels.
var levels = []int32{-1, 0, 1, 2}

// awkward has columns that are plain, tied, alike in their leading bits, full of gaps, and
// a category. Some rows repeat.
func awkward(rng *rand.Rand, classes int) Data {
	d := Data{Classes: classes, Categorical: []bool{4: true}}
	for i := range 1 + rng.IntN(80) {
		gappy := math.Log(rng.NormFloat64() + 0.5)
		level := float64(levels[rng.IntN(len(levels))])
		row := []float64{rng.NormFloat64(), math.Round(rng.NormFloat64()), -1e9 + rng.Float64(), gappy, level}
		y := float64(rng.IntN(cmp.Or(classes, 5)))
		if i%4 == 3 {
			row, y = d.X[i-2], d.Y[i-2]
		}
		d.X, d.Y = append(d.X, row), append(d.Y, y)
	}
	return d
}

// everyRule returns every threshold with gaps on either side and, if asked, every set of levels.
func everyRule(d Data, sets bool) (rules []Rule) {
	for _, row := range d.X {
		for j, v := range row[:4] {
			rules = append(rules, Rule{Feature: j, Threshold: v}, Rule{Feature: j, Threshold: v, GapsRight: true})
		}
	}
	for set := 1; sets && set < 1<<len(levels); set++ {
		outside := func(level int32) bool { return set>>(level+1)&1 == 0 }
		rules = append(rules, Rule{Feature: 4, Levels: slices.DeleteFunc(slices.Clone(levels), outside)})
	}
	return rules
}

func checkNode(t *testing.T, tree *Tree, at int32, d Data, minLeaf int) {
	after := func(r Rule) float64 {
		left, right := divide(d, r)
		if min(len(left.Y), len(right.Y)) < minLeaf {
			return math.Inf(1)
		}
		return impurity(left) + impurity(right)
	}
	best := math.Inf(1)
	// Ordering the levels is sure to find the best set only in these cases.
	for _, r := range everyRule(d, d.Classes <= 2 && minLeaf == 1) {
		best = min(best, after(r))
	}
	n := tree.Nodes[at]
	if int(n.Rows) != len(d.Y) || d.Classes == 0 && math.Abs(n.Value-stat.Mean(d.Y, nil)) > 1e-12 {
		t.Fatalf("a node of %d rows predicts %v for %v", n.Rows, n.Value, d.Y)
	}
	if n.Left == 0 {
		if !math.IsInf(best, 1) && impurity(d) > 1e-12 {
			t.Fatalf("a leaf could be split: %v", d)
		}
		if reached := new(Walk).Descend(tree, d.X, math.MaxInt); slices.Min(reached) != at || slices.Max(reached) != at {
			t.Fatalf("the rows of leaf %d reach %v", at, reached)
		}
		return
	}
	if got := after(tree.Rule(at)); math.IsInf(got, 1) || got > best+1e-9 {
		t.Fatalf("the rule %+v leaves %v, and the best %v", tree.Rule(at), got, best)
	}
	left, right := divide(d, tree.Rule(at))
	checkNode(t, tree, n.Left, left, minLeaf)
	checkNode(t, tree, n.Left+1, right, minLeaf)
}

func TestEverySplitIsTheBest(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 27 {
		d, minLeaf := awkward(rng, []int{0, 2, 3}[round%3]), 1+round/3%3
		tree := solvertest.Must(Grow(t.Context(), d, Limits{math.MaxInt, minLeaf}))
		checkNode(t, tree, 0, d, minLeaf)
	}
}

func TestCountsStandForRepeatedRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for round := range 6 {
		d := awkward(rng, 2*(round%2))
		sample, repeated := Sample{make([]int32, len(d.Y)), 5, rng}, Data{Classes: d.Classes}
		for range d.Y {
			i := rng.IntN(len(d.Y))
			sample.Counts[i]++
			repeated.X, repeated.Y = append(repeated.X, d.X[i]), append(repeated.Y, d.Y[i])
		}
		sorted := solvertest.Must(Sort(t.Context(), d))
		tree := solvertest.Must(sorted.Grow(t.Context(), Limits{math.MaxInt, 1}, sample))
		checkNode(t, tree, 0, repeated, 1)
	}
}

func TestWhatWasNotSeenGoesWithMostRows(t *testing.T) {
	for _, x := range [][][]float64{{{0}, {1}, {1}}, {{1}, {0}, {0}}} {
		for unseen, categorical := range map[float64]bool{math.NaN(): false, 7: true} {
			d := Data{X: x, Y: []float64{5, 9, 9}, Categorical: []bool{categorical}}
			tree := solvertest.Must(Grow(t.Context(), d, Limits{1, 1}))
			if got := tree.Nodes[new(Walk).Descend(tree, [][]float64{{unseen}}, 1)[0]].Value; got != 9 {
				t.Errorf("after %v, %v gets %v, want 9", x, unseen, got)
			}
		}
	}
}

// With few of many features tried, only the first is kept in order.
func TestSortingAtEachNodeStillFitsEveryRow(t *testing.T) {
	d := awkward(rand.New(rand.NewPCG(5, 6)), 0)
	for i := range d.X {
		d.X[i] = slices.Repeat(d.X[i], dearSort)
	}
	d.Categorical = slices.Repeat(d.Categorical, dearSort)
	sorted := solvertest.Must(Sort(t.Context(), d))
	sample := Sample{slices.Repeat([]int32{1}, len(d.Y)), 1, rand.New(rand.NewPCG(7, 8))}
	tree := solvertest.Must(sorted.Grow(t.Context(), Limits{math.MaxInt, 1}, sample))
	for i, leaf := range new(Walk).Descend(tree, d.X, math.MaxInt) {
		if got := tree.Nodes[leaf].Value; got != d.Y[i] {
			t.Errorf("row %d of %d is fitted as %v, want %v", i, len(d.Y), got, d.Y[i])
		}
	}
}
