package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The rows are the inverses of ridge, over twelve decades of penalties.
func TestLowRankHoldsEveryRowToItsShare(t *testing.T) {
	const share = 1e-7
	a := New(60, 100)
	for i := range a.Rows {
		for j := range a.Cols {
			a.Set(i, j, 1/(float64(1+j*j)+math.Pow(10, float64(i)/5-4)))
		}
	}
	mixes, shapes := LowRank(a, share)
	if shapes.Rows > a.Rows/2 {
		t.Errorf("%d rows took %d shapes", a.Rows, shapes.Rows)
	}
	for i := range a.Rows {
		mixed := make([]float64, a.Cols)
		shapes.Combine(mixed, mixes.Row(i))
		if off := floats.Distance(mixed, a.Row(i), 2) / Norm(a.Row(i)); off > share {
			t.Errorf("row %d is off by %g", i, off)
		}
	}
}
