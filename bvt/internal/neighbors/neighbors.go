// Package neighbors finds the nearest points by Euclidean distance, exactly.
//
// The index is a k-d tree whose leaves are blocks that one vector kernel
// measures at once. In few dimensions the tree skips most leaves; in many it
// skips none, and the search is as fast as a plain vectorised scan.
package neighbors

import (
	"math"
	"math/bits"

	"github.com/bvtlab/bvtlab/bvt/internal/dense"
)

// An Index holds scaled points. It is safe for concurrent searches.
type Index struct {
	scaler dense.Scaler
	width  int
	rows   []int32   // the row at each place; leaf b has places from b·Lanes
	blocks []float64 // the leaves, laid out for dense.Distances
	// splits[b] divides a range of leaves into those before b and the rest.
	splits []split
}

type split struct {
	feature int
	at      float64
}

// New indexes the rows of x as scaled by scaler.
func New(x [][]float64, scaler dense.Scaler) *Index {
	leaves := (len(x) + dense.Lanes - 1) / dense.Lanes
	ix := &Index{scaler: scaler, width: len(x[0]), rows: make([]int32, len(x)), splits: make([]split, leaves)}
	ix.blocks = make([]float64, leaves*dense.Lanes*ix.width)
	for i := range ix.rows {
		ix.rows[i] = int32(i)
	}
	ix.divide(x, make([]float64, len(x)), 0, leaves)
	for place := range leaves * dense.Lanes {
		block := ix.blocks[place/dense.Lanes*dense.Lanes*ix.width+place%dense.Lanes:]
		if place >= len(x) {
			block[0] = math.NaN() // never within any distance
			continue
		}
		for j, v := range x[ix.rows[place]] {
			block[j*dense.Lanes] = ix.scaled(v, j)
		}
	}
	return ix
}

func (ix *Index) scaled(v float64, j int) float64 {
	return (v - ix.scaler.Shift[j]) * ix.scaler.Factor[j]
}

// divide orders the rows of the leaves from and up to to.
func (ix *Index) divide(x [][]float64, keys []float64, from, to int) {
	if to-from < 2 {
		return
	}
	rows := ix.rows[from*dense.Lanes : min(to*dense.Lanes, len(x))]
	feature, middle := ix.widest(x, rows), (from+to)/2
	for i, row := range rows {
		keys[i] = ix.scaled(x[row][feature], feature)
	}
	nth := (middle - from) * dense.Lanes
	selectNth(keys[:len(rows)], rows, nth)
	ix.splits[middle] = split{feature, keys[nth]}
	ix.divide(x, keys, from, middle)
	ix.divide(x, keys, middle, to)
}

// widest returns the feature that varies most in a few of the rows.
func (ix *Index) widest(x [][]float64, rows []int32) (feature int) {
	const pairs = 16
	step, most := len(rows)/(2*pairs), 0.0
	for j := range ix.width {
		spread := 0.0
		for k := range pairs {
			spread += math.Abs(x[rows[k*step]][j] - x[rows[(k+pairs)*step]][j])
		}
		if spread *= ix.scaler.Factor[j]; spread > most {
			feature, most = j, spread
		}
	}
	return feature
}

// selectNth reorders keys, and rows alike, so that none before n is greater than
// keys[n] and none after it is less.
func selectNth(keys []float64, rows []int32, n int) {
	random := uint32(1)
	for low, high := 0, len(keys)-1; low < high; {
		random = random*1664525 + 1013904223
		pivot, i, j := keys[low+int(uint64(random)*uint64(high-low+1)>>32)], low, high
		for i <= j {
			for keys[i] < pivot {
				i++
			}
			for keys[j] > pivot {
				j--
			}
			if i <= j {
				keys[i], keys[j], rows[i], rows[j] = keys[j], keys[i], rows[j], rows[i]
				i, j = i+1, j-1
			}
		}
		if j < n {
			low = i
		}
		if n < i {
			high = j
		}
	}
}

// A Neighbor is a row and its squared, scaled distance.
type Neighbor struct {
	Distance float64
	Row      int32
}

// after orders neighbours by distance. Ties go by a scrambled row number, so
// that sorted data does not hand every tie to its first class.
func (a Neighbor) after(b Neighbor) bool {
	if a.Distance != b.Distance {
		return a.Distance > b.Distance
	}
	return uint32(a.Row)*2654435761 > uint32(b.Row)*2654435761
}

// A Search holds the memory of one goroutine's searches. The zero value is ready.
type Search struct {
	index     *Index
	query     []float64
	outside   []float64  // by feature: squared distance to the current cell
	found     []Neighbor // a heap, the farthest first
	distances [dense.Lanes]float64
}

// Nearest returns the k rows nearest to x, the nearest first. The result is valid
// until the next call. If x is so far out that distances are NaN, Row is -1.
func (s *Search) Nearest(ix *Index, x []float64, k int) []Neighbor {
	s.index, s.found = ix, dense.Sized(s.found, k)
	s.query, s.outside = dense.Sized(s.query, ix.width), dense.Sized(s.outside, ix.width)
	ix.scaler.Apply(s.query, x)
	clear(s.outside)
	for i := range s.found {
		s.found[i] = Neighbor{math.Inf(1), -1}
	}
	s.visit(0, len(ix.splits), 0)
	for end := k - 1; end > 0; end-- {
		last := s.found[end]
		s.found[end] = s.found[0]
		replaceFarthest(s.found[:end], last)
	}
	return s.found
}

// visit searches a range of leaves whose cell is at the squared distance gap.
func (s *Search) visit(from, to int, gap float64) {
	ix := s.index
	if to-from == 1 {
		within := dense.Distances(&s.distances, ix.blocks[from*dense.Lanes*ix.width:], s.query, s.found[0].Distance)
		for ; within != 0; within &= within - 1 {
			lane := bits.TrailingZeros32(within)
			if next := (Neighbor{s.distances[lane], ix.rows[from*dense.Lanes+lane]}); s.found[0].after(next) {
				replaceFarthest(s.found, next)
			}
		}
		return
	}
	middle := (from + to) / 2
	split := ix.splits[middle]
	offset := s.query[split.feature] - split.at
	if offset < 0 {
		s.visit(from, middle, gap)
		from = middle
	} else {
		s.visit(middle, to, gap)
		to = middle
	}
	before := s.outside[split.feature]
	// The margin keeps rounding from hiding a tie.
	if gap += offset*offset - before; gap*(1-1e-12) <= s.found[0].Distance {
		s.outside[split.feature] = offset * offset
		s.visit(from, to, gap)
		s.outside[split.feature] = before
	}
}

func replaceFarthest(heap []Neighbor, next Neighbor) {
	i := 0
	for child := 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && heap[child+1].after(heap[child]) {
			child++
		}
		if !heap[child].after(next) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = next
}
