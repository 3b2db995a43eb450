package tree

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
)

// Data are the rows to learn from.
type Data struct {
	X [][]float64
	Y []float64
	// Classes is 0 for a numeric target. Otherwise Y holds indexes below it.
	Classes int
	// Categorical says which features are categories. It is nil if none is.
	Categorical []bool
}

// IsCategory reports whether a feature is a category.
func (d Data) IsCategory(feature int) bool { return d.Categorical != nil && d.Categorical[feature] }

// An Entry is a row's rank in one feature, in the high half, and its index. Equal
// values have equal ranks.
type Entry uint64

// gapRank is the rank of every gap, after all numbers.
const gapRank = math.MaxUint32

// Row returns the index of the row.
func (e Entry) Row() uint32 { return uint32(e) }

// IsGap reports whether the row has no value.
func (e Entry) IsGap() bool { return e.rank() == gapRank }

func (e Entry) rank() uint32 { return uint32(e >> 32) }

// Runs yields each stretch of entries that have the same value.
func Runs(entries []Entry) iter.Seq[[]Entry] {
	return func(yield func([]Entry) bool) {
		for start, end := 0, 0; start < len(entries); start = end {
			for end < len(entries) && entries[end].rank() == entries[start].rank() {
				end++
			}
			if !yield(entries[start:end]) {
				return
			}
		}
	}
}

// Sorted is data with its rows listed in the order of each feature.
type Sorted struct {
	Data
	entries []Entry
	ranks   func() []uint32 // by feature and then row; worked out on the first call
}

// Sort sorts data, which it keeps.
func Sort(ctx context.Context, data Data) (*Sorted, error) {
	s := &Sorted{Data: data}
	s.ranks = sync.OnceValue(func() []uint32 {
		ranks := make([]uint32, len(s.entries))
		for j := range data.X[0] {
			for _, e := range s.Entries(j) {
				ranks[j*len(data.X)+int(e.Row())] = e.rank()
			}
		}
		return ranks
	})
	return s, s.sort(ctx)
}

// Entries returns the rows in the order of a feature.
func (s *Sorted) Entries(feature int) []Entry { return s.entries[feature*len(s.X):][:len(s.X)] }

// A sorter holds the memory for sorting one feature after another.
type sorter struct {
	column []float64
	spare  []Entry
}

var sorters = sync.Pool{New: func() any { return new(sorter) }}

func (s *Sorted) sort(ctx context.Context) error {
	n, width := len(s.X), len(s.X[0])
	s.entries = linalg.Sized(s.entries, n*width)
	parts := parallel.Parts(width, 1+10_000/n)
	return parallel.Spans(ctx, width, parts, func(ctx context.Context, _, from, to int) error {
		m := sorters.Get().(*sorter)
		defer sorters.Put(m)
		m.column, m.spare = linalg.Sized(m.column, n), linalg.Sized(m.spare, n)
		for j := from; j < to && ctx.Err() == nil; j++ {
			for i, row := range s.X {
				m.column[i] = row[j]
			}
			m.sort(s.Entries(j))
		}
		return ctx.Err()
	})
}

// sort fills entries from the column. It sorts on the leading 32 bits of each value,
// and then puts right the few runs that those bits do not tell apart.
func (m *sorter) sort(entries []Entry) {
	column := m.column
	for i, v := range column {
		key := math.Float64bits(v)
		key ^= uint64(int64(key)>>63) | 1<<63
		if math.IsNaN(v) {
			key = gapRank << 32
		}
		entries[i] = Entry(key>>32<<32 | uint64(i))
	}
	sortByRank(entries, m.spare)
	numbers := Numbers(entries)
	for run := range Runs(numbers) {
		if len(run) > 1 {
			slices.SortFunc(run, func(a, b Entry) int { return cmp.Compare(column[a.Row()], column[b.Row()]) })
		}
	}
	rank, last := Entry(0), math.Inf(-1)
	for i, e := range numbers {
		value := column[e.Row()]
		rank, last = rank+Entry(bit(value > last)), value
		numbers[i] = rank<<32 | Entry(e.Row())
	}
}

// Numbers returns sorted entries without their gaps.
func Numbers(entries []Entry) []Entry {
	n := len(entries)
	for n > 0 && entries[n-1].IsGap() {
		n--
	}
	return entries[:n]
}

// sortByRank orders entries by their high halves, a byte at a time.
func sortByRank(entries, spare []Entry) {
	if len(entries) < 64 {
		slices.Sort(entries)
		return
	}
	spare = spare[:len(entries)]
	var places [4][256]uint32
	for _, e := range entries {
		places[0][uint8(e>>32)]++
		places[1][uint8(e>>40)]++
		places[2][uint8(e>>48)]++
		places[3][uint8(e>>56)]++
	}
	for pass := range places {
		place, sum := &places[pass], uint32(0)
		for digit, count := range place {
			place[digit], sum = sum, sum+count
		}
		shift := (32 + 8*uint(pass)) & 63
		for _, e := range entries {
			digit := uint8(e >> shift)
			spare[place[digit]] = e
			place[digit]++
		}
		entries, spare = spare, entries
	}
}
