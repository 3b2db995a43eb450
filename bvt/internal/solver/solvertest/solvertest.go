// Package solvertest makes problems for the tests of the solvers.
package solvertest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Regression returns a problem of any shape, which may have repeated rows and columns, coarse
// values and near dependence.
func Regression(seed int) (x [][]float64, y []float64) {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	rows, features := 2+rng.IntN(40), 1+rng.IntN(40)
	if seed%5 == 0 {
		features += 200
	}
	if seed%25 == 1 {
		rows, features = rows+130, features+[]int{50, 150}[seed%2]
	}
	correlation := []float64{0, 0.5, 0.999}[rng.IntN(3)]
	coarse, dependent := rng.IntN(3) == 0, rng.IntN(3) == 0
	for range rows {
		row, common := make([]float64, features), math.Sqrt(correlation)*rng.NormFloat64()
		for j := range row {
			row[j] = common + math.Sqrt(1-correlation)*rng.NormFloat64()
			if coarse {
				row[j] = math.Round(row[j])
			}
		}
		y = append(y, 3+2*row[0]-row[features/2]+rng.NormFloat64())
		if dependent {
			row = append(row, row[0], -row[0], 1, row[0]+row[features-1])
		}
		x = append(x, row)
	}
	if rng.IntN(3) == 0 {
		x[0] = x[1]
	}
	return x, y
}

// Agree fails the test unless each value is within a tolerance of the one wanted: relative to
// that, or to 1 if that is more.
func Agree(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	near := func(a, b float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) }
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("%s: got %.12g, want %.12g to %.2g", what, got, want, tolerance)
	}
}

// Must returns v, and panics if there is an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
