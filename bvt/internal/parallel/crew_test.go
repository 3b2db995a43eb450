package parallel

import (
	"runtime"
	"slices"
	"testing"
)

func TestACrewDoesEveryJobOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	crew := NewCrew(t.Context(), 3)
	defer crew.Dismiss()
	done := make([]int, 7)
	for order := 1; order <= 200; order++ {
		crew.Do(len(done), func(i int) { done[i]++ })
		if slices.Min(done) != order || slices.Max(done) != order {
			t.Fatalf("after %d orders, the jobs were done %v times", order, done)
		}
	}
}
