package column

import (
	"math/bits"
	"slices"
	"strings"
)

// A Direction is one of the two ways to sort.
type Direction bool

// The directions.
const (
	Ascending  Direction = false
	Descending Direction = true
)

// Order returns n rows sorted by the first column, its ties by the second, and
// so on. Equal rows keep their order, and missing cells come last either way.
// Text is ordered by its bytes, unless it is all numbers.
func Order(n int, direction Direction, columns ...*Column) []int32 {
	run, spare := newSortRun(n), newSortRun(n)
	InSpans(n, func(from, to int) {
		for i := from; i < to; i++ {
			run.rows[i] = int32(i)
		}
	})
	// A stable sort by each key in turn leaves the last one in charge.
	for _, c := range slices.Backward(withoutTimes(columns)) {
		if c.IsText() {
			run.setKeys(direction, c.textKeys())
			run.sort(spare)
		}
		if c.Numbers != nil {
			run.setKeys(direction, c.key)
			run.sort(spare)
		}
	}
	return run.rows
}

// textKeys returns a function that gives the rank of a row's text.
func (c *Column) textKeys() func(i int) uint64 {
	c = c.Compact()
	order := Rows(1, len(c.Levels))
	slices.SortFunc(order, func(a, b int32) int { return strings.Compare(c.Levels[a], c.Levels[b]) })
	ranks := make([]uint64, len(c.Levels))
	ranks[0] = missingKey
	rank, previous := uint64(0), ""
	for _, code := range order {
		if c.Levels[code] != previous {
			rank, previous = rank+1, c.Levels[code]
		}
		ranks[code] = rank
	}
	return func(i int) uint64 { return ranks[c.Codes[i]] }
}

// A sortRun is rows and their keys, which are moved together.
type sortRun struct {
	keys []uint64
	rows []int32
}

func newSortRun(n int) sortRun { return sortRun{Make[uint64](n), Make[int32](n)} }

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
