// Package distinct finds repeated rows, which are a third of a bootstrap sample,
// so that a learner can do the work for each only once.
package distinct

import (
	"math"
	"math/bits"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// Rows are the distinct rows of some data. The zero value is ready for Find.
type Rows struct {
	First []int32 // where each first occurs
	Of    []int32 // for each row of the data, which of them it is

	slots []int32 // a hash table of 1 + an index into First
}

// Find groups the rows that are equal in x and, unless it is nil, in y.
func (r *Rows) Find(x [][]float64, y []float64) {
	const odd = 0x9e3779b97f4a7c15
	width := bits.Len(uint(2 * len(x)))
	r.First, r.Of, r.slots = r.First[:0], linalg.Sized(r.Of, len(x)), linalg.Sized(r.slots, 1<<width)
	clear(r.slots)
	for i, row := range x {
		var hash uint64
		if y != nil {
			hash = math.Float64bits(y[i]) * odd
		}
		for _, v := range row {
			hash = (bits.RotateLeft64(hash, 29) ^ key(v)) * odd
		}
		slot := int((hash ^ hash>>32) * odd >> (64 - width))
		for ; r.slots[slot] != 0; slot = (slot + 1) & (len(r.slots) - 1) {
			other := r.First[r.slots[slot]-1]
			if (y == nil || y[other] == y[i]) && slices.EqualFunc(x[other], row, same) {
				break
			}
		}
		if r.slots[slot] == 0 {
			r.First = append(r.First, int32(i))
			r.slots[slot] = int32(len(r.First))
		}
		r.Of[i] = r.slots[slot] - 1
	}
}

func same(a, b float64) bool { return key(a) == key(b) }

// key is the same for 0 and −0 and, unlike ==, for one gap and another.
func key(v float64) uint64 { return math.Float64bits(v + 0) }
