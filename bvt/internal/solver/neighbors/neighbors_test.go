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
		index := New(x[:n], nil, linalg.Scaler{Shift: make([]float64, width), Factor: slices.Repeat([]float64{1}, width)})
		for _, query := range x[n:] {
			k := 1 + rng.IntN(min(n, 1<<rng.IntN(9)))
			var got []float64
			for _, neighbor := range search.Nearest(index, query, k) {
				distance := squaredDistance(index.Point(neighbor.Point), query)
				got = append(got, slices.Repeat([]float64{distance}, int(neighbor.Count))...)
			}
			if want := nearestAndTies(x[:n], query, k); !slices.Equal(got, want) {
				t.Fatalf("%d×%d: got %v, want %v", n, width, got, want)
			}
		}
	}
}

func squaredDistance(a, b []float64) (sum float64) {
	for j := range a {
		sum += (a[j] - b[j]) * (a[j] - b[j])
	}
	return sum
}

func nearestAndTies(x [][]float64, query []float64, k int) (distances []float64) {
	for _, row := range x {
		distances = append(distances, squaredDistance(row, query))
	}
	slices.Sort(distances)
	kth := distances[k-1]
	return slices.DeleteFunc(distances, func(d float64) bool { return d > kth })
}
