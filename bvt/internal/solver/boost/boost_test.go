package boost

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/solvertest"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// awkward has a number with few values, one with gaps, a category, and one with the given
// number of values, a third of them 0.
func awkward(rows, values int) tree.Data {
	rng := rand.New(rand.NewPCG(uint64(rows), 2))
	d := tree.Data{Categorical: []bool{2: true, 4: false}}
	for range rows {
		x := []float64{float64(rng.IntN(4)), math.Log(float64(rng.IntN(30)-9) + 0.5), float64(rng.IntN(6) - 1), 1, 0}
		x[4] = max(float64(rng.IntN(values*3/2)-values/2), 0)
		y := x[0]*math.Sin(9*x[2]) + math.Cos(9*x[4]/float64(values)) + rng.NormFloat64()
		if !(x[1] < 2) {
			y += 2
		}
		d.X, d.Y = append(d.X, x), append(d.Y, y)
	}
	return d
}

func scores(m *Model, x [][]float64, rounds int) (last []float64) {
	m.Predict(x, rounds, func(_ int, scores *linalg.Matrix) { last = slices.Clone(scores.Row(0)) })
	return last
}

func TestBinsAgreeWithTheirEdges(t *testing.T) {
	d := awkward(5000, 100_000)
	b := solvertest.Must(newBinned(t.Context(), d))
	for _, j := range []int{0, 1, 3, 4} {
		counts := make([]int, b.features[j].bins)
		for i, row := range d.X {
			want, _ := slices.BinarySearch(b.features[j].edges, row[j]) // NaN comes first
			if got := int(uint8(b.groups[j/groupSize][i] >> shift(j))); got != want {
				t.Fatalf("%v is in bin %d of feature %d, want %d", row[j], got, j, want)
			}
			counts[want]++
		}
		if j == 4 && (len(counts) < 250 || slices.Max(counts[2:]) > 15) {
			t.Errorf("after the zeros, the bins should be many and even: %v", counts)
		}
	}
}

// With a bin for each value and no limit on leaves, boosting is a sum of ordinary trees.
func TestRoundsAreTreesOfTheResiduals(t *testing.T) {
	for _, rows := range []int{300, 3 * MaxBins * 8} { // the second has its histograms carried
		d := awkward(rows, 200)
		d.Categorical = nil // since levels are put in a more cautious order here
		limits := tree.Limits{Depth: 3, MinLeaf: 9}
		m := solvertest.Must(Fit(t.Context(), d, Settings{Rounds: 12, Rate: 0.3, Leaves: 8, Limits: limits, Subsample: 1}))
		want, residuals := scores(m, d.X, 0), d
		for range 12 {
			residuals.Y = floats.SubTo(make([]float64, rows), d.Y, want)
			grown := solvertest.Must(tree.Grow(t.Context(), residuals, limits))
			for i, leaf := range new(tree.Walk).Descend(grown, d.X, math.MaxInt) {
				want[i] += 0.3 * grown.Nodes[leaf].Value
			}
		}
		solvertest.Agree(t, fmt.Sprint(rows, " rows"), scores(m, d.X, 12)[:40], want[:40], 1e-5)
	}
}

// The leaves take their rows by bin, and the rules must send the same rows there by value.
func TestRulesAgreeWithLeaves(t *testing.T) {
	d := awkward(3000, 1000)
	d.Categorical[4] = true // with more levels than bins
	settings := Settings{Rounds: 1, Rate: 1, Leaves: 60, Limits: tree.Limits{Depth: 99, MinLeaf: 5}, Subsample: 1}
	m := solvertest.Must(Fit(t.Context(), d, settings))
	targets := map[float64][]float64{}
	for i, score := range scores(m, d.X, 1) {
		targets[score] = append(targets[score], d.Y[i])
	}
	if len(targets) != 60 {
		t.Errorf("there are %d leaves, want 60", len(targets))
	}
	for score, y := range targets {
		if len(y) < 5 || math.Abs(score-stat.Mean(y, nil)) > 1e-6 {
			t.Errorf("a leaf predicts %v for %v", score, y)
		}
	}
}

func TestTheCrewsSizeChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	d := awkward(30_000, 1000)
	settings := Settings{Rounds: 4, Rate: 0.1, Leaves: 20, Limits: tree.Limits{Depth: 99, MinLeaf: 5}, Subsample: 1}
	want := solvertest.Must(Fit(t.Context(), d, settings))
	runtime.GOMAXPROCS(3)
	if got := solvertest.Must(Fit(t.Context(), d, settings)); !reflect.DeepEqual(got, want) {
		t.Error("three cores grow other trees than one")
	}
}
