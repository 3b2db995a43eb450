package neighbors

import (
	"fmt"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/solvertest"
)

func TestTiedRowsShareTheLastPlaces(t *testing.T) {
	// One row of class 2, then three of class 0 and one of class 1 tied but for rounding.
	nearest := []Neighbor{{1, 2, 1}, {4, 0, 3}, {4 + 1e-12, 1, 1}, {9, 1, 1}}
	target := func(point int32) float64 { return float64(point) }
	votes, mean := NewPoll(3), NewPoll(0)
	votes.Start(nearest, target)
	mean.Start(nearest, target)
	for _, c := range []struct {
		k    int
		want []float64 // three shares, the class, and the mean
	}{
		{1, []float64{0, 0, 1, 2, 2}},
		{2, []float64{3. / 8, 1. / 8, 4. / 8, 2, 9. / 8}},
		{5, []float64{3. / 5, 1. / 5, 1. / 5, 0, 3. / 5}},
	} {
		votes.Extend(c.k)
		mean.Extend(c.k)
		got := []float64{votes.Share(0), votes.Share(1), votes.Share(2), votes.Prediction(), mean.Prediction()}
		solvertest.Agree(t, fmt.Sprint("k = ", c.k), got, c.want, 1e-15)
	}
}

func TestATiedVoteGoesToTheNearerClass(t *testing.T) {
	p := NewPoll(2)
	p.Start([]Neighbor{{1, 1, 1}, {2, 0, 1}}, func(point int32) float64 { return float64(point) })
	p.Extend(2)
	if p.Prediction() != 1 {
		t.Error("the farther class won")
	}
}
