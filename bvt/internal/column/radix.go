package column

import (
	"math/bits"
	"slices"
)

// A sortRun is rows and their keys, which are moved together.
type sortRun struct {
	keys []uint64
	rows []int32
}

// newSortRuns returns the rows from 0 to n, and the room that sorting them takes.
func newSortRuns(n int) (run, spare sortRun) {
	return sortRun{Make[uint64](n), Rows(0, n)}, sortRun{Make[uint64](n), Make[int32](n)}
}

func (r sortRun) slice(from, to int) sortRun { return sortRun{r.keys[from:to], r.rows[from:to]} }

func (r sortRun) setKeys(direction Direction, key func(i int) uint64) {
	InSpans(len(r.rows), func(from, to int) {
		for k := from; k < to; k++ {
			r.keys[k] = key(int(r.rows[k]))
			if direction == Descending && r.keys[k] != missingKey {
				r.keys[k] = missingKey - 1 - r.keys[k]
			}
		}
	})
}

const (
	shortRun  = 32 // is sorted by insertion
	radixBits = 11
)

// sort is a stable radix sort. It deals the rows into buckets by the leading bits
// in which their keys differ, and then sorts each bucket likewise.
func (r sortRun) sort(spare sortRun) {
	n := len(r.keys)
	if n <= shortRun {
		r.insertionSort()
		return
	}
	low, high := slices.Min(r.keys), slices.Max(r.keys)
	if low == high {
		return
	}
	shift := max(0, bits.Len64(high-low)-min(radixBits, bits.Len(uint(n))))
	d := deal{low: low, shift: shift, buckets: int((high-low)>>shift) + 1}
	ends := d.run(r, spare)
	finish := func(bucket int) {
		from, to := int(ends[bucket]), int(ends[bucket+1])
		dealt, home := spare.slice(from, to), r.slice(from, to)
		dealt.sort(home)
		copy(home.keys, dealt.keys)
		copy(home.rows, dealt.rows)
	}
	if n >= spanRows {
		InParallel(d.buckets, finish)
		return
	}
	// One insertion sort finishes all the short buckets.
	for bucket := range d.buckets {
		if from, to := int(ends[bucket]), int(ends[bucket+1]); to-from > shortRun {
			spare.slice(from, to).sort(r.slice(from, to))
		}
	}
	copy(r.keys, spare.keys)
	copy(r.rows, spare.rows)
	r.insertionSort()
}

func (r sortRun) insertionSort() {
	keys, rows := r.keys, r.rows[:len(r.keys)]
	for i := 1; i < len(keys); i++ {
		key, row, j := keys[i], rows[i], i
		for ; j > 0 && keys[j-1] > key; j-- {
			keys[j], rows[j] = keys[j-1], rows[j-1]
		}
		keys[j], rows[j] = key, row
	}
}

// A deal puts each key in the bucket (key-low)>>shift.
type deal struct {
	low     uint64
	shift   int
	buckets int
}

// run copies from into to, bucket by bucket. Bucket b is to[ends[b]:ends[b+1]].
func (d deal) run(from, to sortRun) (ends []int32) {
	n := len(from.keys)
	parts := min(1+n/(4*spanRows), 8)
	part := func(p int) sortRun { return from.slice(p*n/parts, (p+1)*n/parts) }
	// next holds, for each part and bucket, first a count and then the place to fill.
	next := make([]int32, parts*d.buckets)
	InParallel(parts, func(p int) {
		counts := next[p*d.buckets:]
		for _, key := range part(p).keys {
			counts[(key-d.low)>>d.shift]++
		}
	})
	ends = make([]int32, d.buckets+1)
	for bucket := range d.buckets {
		place := ends[bucket]
		for k := bucket; k < len(next); k += d.buckets {
			place, next[k] = place+next[k], place
		}
		ends[bucket+1] = place
	}
	InParallel(parts, func(p int) {
		places, source := next[p*d.buckets:], part(p)
		for k, key := range source.keys {
			place := &places[(key-d.low)>>d.shift]
			to.keys[*place], to.rows[*place] = key, source.rows[k]
			*place++
		}
	})
	return ends
}
