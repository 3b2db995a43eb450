package tree

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// impurity is the squared error, or Gini impurity, times the number of rows.
func impurity(y []float64, classes int) float64 {
	n := float64(len(y))
	if classes == 0 {
		return n * stat.PopVariance(append(y, y...), nil)
	}
	counts, total := make([]float64, classes), n
	for _, class := range y {
		counts[int(class)]++
	}
	for _, count := range counts {
		total -= count * count / n
	}
	return total
}

type rows struct {
	x [][]float64
	y []float64
}

func (r rows) split(feature int, threshold float64) (left, right rows) {
	for i, row := range r.x {
		side := &left
		if row[feature] > threshold {
			side = &right
		}
		side.x, side.y = append(side.x, row), append(side.y, r.y[i])
	}
	return left, right
}

func checkNode(t *testing.T, tree Tree, at int32, r rows, classes, minLeaf int) {
	best := math.Inf(1)
	for _, row := range r.x {
		for feature, threshold := range row {
			if left, right := r.split(feature, threshold); min(len(left.y), len(right.y)) >= minLeaf {
				best = min(best, impurity(left.y, classes)+impurity(right.y, classes))
			}
		}
	}
	n := tree[at]
	if classes == 0 && math.Abs(n.value-stat.Mean(r.y, nil)) > 1e-12 {
		t.Fatalf("a node predicts %v for %v", n.value, r.y)
	}
	if n.left == 0 {
		if !math.IsInf(best, 1) && impurity(r.y, classes) > 1e-12 {
			t.Fatalf("a leaf could be split: %v", r)
		}
		return
	}
	left, right := r.split(int(n.feature), n.threshold)
	if got := impurity(left.y, classes) + impurity(right.y, classes); !(got <= best+1e-9) || min(len(left.y), len(right.y)) < minLeaf {
		t.Fatalf("a split into %d and %d rows leaves %v, and the best %v", len(left.y), len(right.y), got, best)
	}
	checkNode(t, tree, n.left, left, classes, minLeaf)
	checkNode(t, tree, n.left+1, right, classes, minLeaf)
}

func TestEverySplitIsTheBest(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 24 {
		classes, minLeaf := 3*(round%2), 1+round%3
		var r rows
		for i := range 1 + rng.IntN(130) {
			// The columns are plain, tied, and alike in their leading bits.
			row, y := []float64{rng.NormFloat64(), math.Round(rng.NormFloat64()), -1e9 + rng.Float64()}, float64(rng.IntN(3))
			if i%4 == 3 {
				row, y = r.x[i-2], r.y[i-2]
			}
			r.x, r.y = append(r.x, row), append(r.y, y)
		}
		tree, err := Grow(t.Context(), r.x, r.y, classes, Limits{math.MaxInt, minLeaf})
		if err != nil {
			t.Fatal(err)
		}
		checkNode(t, tree, 0, r, classes, minLeaf)
	}
}
