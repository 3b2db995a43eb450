package neighbors

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// tie is the ratio within which two squared distances count as equal, so that the
// rounding of decimals and of scales decides nothing.
const tie = 1 + 1e-9

// A Neighbor is a point, its number of rows, and its squared, scaled distance.
type Neighbor struct {
	Distance     float64
	Point, Count int32
}

// countTied returns how many of the sorted neighbours are as near as the first.
func countTied(nearest []Neighbor) int {
	n := 1
	for n < len(nearest) && nearest[n].Distance <= nearest[0].Distance*tie {
		n++
	}
	return n
}

// A Search holds the memory of one goroutine's searches. The zero value is ready.
type Search struct {
	index         *Index
	query, scaled []float64
	outside       []float64 // by feature: squared distance to the current cell
	k             int
	found         []Neighbor // up to the kth row, the nearest first
	rows          int        // in found
	ties          []Neighbor // the others within the limit, in no order
	limit         float64    // the farthest that can tie with the kth row so far
	// rough and roughLimit are scaled and limit for the screening. The limit is wider
	// by a share of itself and by slack, which together cover the rounding.
	rough      []float32
	roughLimit float32
	slack      float64
}

// Nearest returns the points of the k rows nearest to x and of all that tie with the
// kth, the nearest first. The result is valid until the next call. It is nil if x
// is so far out that distances overflow.
func (s *Search) Nearest(ix *Index, x []float64, k int) []Neighbor {
	s.index, s.query, s.k = ix, x, k
	s.scaled, s.outside = linalg.Sized(s.scaled, ix.width), linalg.Sized(s.outside, ix.width)
	ix.scaler.Apply(s.scaled, x)
	clear(s.outside)
	s.rough, s.slack = s.rough[:0], 1e-30
	for _, v := range s.scaled {
		s.rough = append(s.rough, float32(v))
		s.slack += 1e-10 * v * v
	}
	s.found, s.rows, s.ties = s.found[:0], 0, s.ties[:0]
	s.setLimit(math.MaxFloat64)
	s.visit(0, len(ix.splits), 0)
	if s.rows < k {
		return nil
	}
	slices.SortFunc(s.ties, func(a, b Neighbor) int { return cmp.Compare(a.Distance, b.Distance) })
	s.found = append(s.found, s.ties...)
	return s.found
}

func (s *Search) setLimit(limit float64) {
	s.limit, s.roughLimit = limit, float32(limit*(1.002+2.4e-7*float64(len(s.query)))+s.slack)
}

// visit searches a range of leaves whose cell is at the squared distance gap.
func (s *Search) visit(from, to int, gap float64) {
	ix := s.index
	if to-from == 1 {
		if near := linalg.Near(ix.blocks[from*linalg.Lanes*ix.width:], s.rough, s.roughLimit); near != 0 {
			s.offer(from, near)
		}
		return
	}
	middle := (from + to) / 2
	split := ix.splits[middle]
	offset := s.scaled[split.feature] - split.at
	if offset < 0 {
		s.visit(from, middle, gap)
		from = middle
	} else {
		s.visit(middle, to, gap)
		to = middle
	}
	before := s.outside[split.feature]
	gap += offset*offset - before
	if gap <= float64(s.roughLimit) {
		s.outside[split.feature] = offset * offset
		s.visit(from, to, gap)
		s.outside[split.feature] = before
	}
}

// offer considers the points of a leaf at the lanes whose bits are set.
func (s *Search) offer(leaf int, lanes uint32) {
	ix, query := s.index, s.query
	factors := ix.scaler.Factor[:len(query)]
	for ; lanes != 0; lanes &= lanes - 1 {
		point := int32(leaf*linalg.Lanes + bits.TrailingZeros32(lanes))
		if int(point) >= len(ix.Counts) {
			return // the last leaf is not full
		}
		distance := 0.0
		for j, v := range ix.Point(point)[:len(query)] {
			step := (v - query[j]) * factors[j]
			distance += step * step
		}
		if distance <= s.limit {
			s.insert(Neighbor{distance, point, ix.Counts[point]})
		}
	}
}

// insert puts next in its place, and drops the points that are then too far.
func (s *Search) insert(next Neighbor) {
	last := len(s.found)
	if s.rows >= s.k && next.Distance*tie >= s.limit {
		s.ties = append(s.ties, next)
		return
	}
	found, i := append(s.found, next), last
	const stride = 64
	for ; i > stride && found[i-stride].Distance > next.Distance; i -= stride {
		copy(found[i-stride+1:i+1], found[i-stride:i])
	}
	for ; i > 0 && found[i-1].Distance > next.Distance; i-- {
		found[i] = found[i-1]
	}
	found[i] = next
	s.rows += int(next.Count)
	for ; s.rows-int(found[last].Count) >= s.k; last-- {
		s.rows -= int(found[last].Count)
		s.ties = append(s.ties, found[last])
	}
	s.found = found[:last+1]
	if s.rows >= s.k {
		s.setLimit(found[last].Distance * tie)
		s.ties = slices.DeleteFunc(s.ties, func(n Neighbor) bool { return n.Distance > s.limit })
	}
}
