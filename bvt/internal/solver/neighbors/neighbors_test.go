package neighbors

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// Whole-number coordinates make distances exact, and ties common.
func TestNearestMatchesSortingAllRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var search Search
	for range 100 {
		n, width, spread := 1+rng.IntN(700), 1+rng.IntN(12), math.Pow(10, 2*rng.Float64()-0.5)
		// Far from the origin, single precision cannot tell the points apart.
		x, offset := make([][]float64, n+5), math.Pow(10, float64(rng.IntN(12)))
		for i := range x {
			for range width {
				x[i] = append(x[i], offset+math.Round(spread*rng.NormFloat64()))
			}
		}
		index := New(x[:n], linalg.Scaler{Shift: make([]float64, width), Factor: slices.Repeat([]float64{1}, width)})
		for _, query := range x[n:] {
			want := make([]Neighbor, n)
			for i := range want {
				want[i].Row = int32(i)
				for j, v := range query {
					want[i].Distance += (v - x[i][j]) * (v - x[i][j])
				}
			}
			slices.SortFunc(want, func(a, b Neighbor) int {
				if a.after(b) {
					return 1
				}
				return -1
			})
			k := 1 + rng.IntN(min(n, 1<<rng.IntN(9)))
			if got := search.Nearest(index, query, k); !slices.Equal(got, want[:k]) {
				t.Fatalf("%d×%d: got %v, want %v", n, width, got, want[:k])
			}
		}
	}
}

// What a search remembers of one sample must not show in its answer for another.
func TestRepeatedQueriesIgnoreEarlierSamples(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	query := []float64{0.1, 0.2}
	var used Search
	for range 200 {
		x, spread := make([][]float64, 100), math.Pow(3, rng.NormFloat64())
		for i := range x {
			x[i] = []float64{spread * rng.NormFloat64(), spread * rng.NormFloat64()}
		}
		index := New(x, linalg.Scaler{Shift: []float64{0, 0}, Factor: []float64{1, 1}})
		if got, want := used.Nearest(index, query, 5), new(Search).Nearest(index, query, 5); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
