// Package neighbors finds the nearest points by Euclidean distance, exactly.
//
// The index is a k-d tree whose leaves are blocks that one vector kernel
// screens at once, in single precision; the points that pass are then measured in
// full. In few dimensions the tree skips most leaves; in many it
// skips none, and the search is as fast as a plain vectorised scan.
package neighbors

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/distinct"
	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// An Index holds scaled points. It is safe for concurrent searches.
type Index struct {
	scaler linalg.Scaler
	width  int
	// Equal rows share a place. Those at place p are rows[starts[p]:starts[p+1]],
	// in the order that breaks ties. Leaf b has the places from b·Lanes.
	rows, starts []int32
	points       []float64 // by place
	blocks       []float32 // the leaves, laid out for dense.Near
	// splits[b] divides a range of leaves into those before b and the rest.
	splits []split
}

type split struct {
	feature int
	at      float64
}

// New indexes the rows of x as scaled by scaler.
func New(x [][]float64, scaler linalg.Scaler) *Index {
	var points distinct.Rows
	points.Find(x, nil)
	count := len(points.First)
	leaves := (count + linalg.Lanes - 1) / linalg.Lanes
	ix := &Index{scaler: scaler, width: len(x[0]), splits: make([]split, leaves)}
	ix.points, ix.blocks = make([]float64, 0, count*ix.width), make([]float32, leaves*linalg.Lanes*ix.width)
	order := points.First
	ix.divide(x, order, make([]float64, count), 0, leaves)
	for place, row := range order {
		block := ix.blocks[place/linalg.Lanes*linalg.Lanes*ix.width+place%linalg.Lanes:]
		for j, v := range x[row] {
			v = ix.scaled(v, j)
			ix.points, block[j*linalg.Lanes] = append(ix.points, v), float32(v)
		}
	}
	ix.listRows(order, points.Of)
	return ix
}

// listRows fills rows and starts, given a row at each place, and each row's point.
func (ix *Index) listRows(order, points []int32) {
	ix.rows, ix.starts = make([]int32, len(points)), make([]int32, len(order)+1)
	next := make([]int32, len(order)) // by point: at first, its number of rows
	for _, point := range points {
		next[point]++
	}
	for place, row := range order {
		point := points[row]
		ix.starts[place+1], next[point] = ix.starts[place]+next[point], ix.starts[place]
	}
	for row, point := range points {
		ix.rows[next[point]] = int32(row)
		next[point]++
	}
	for place := range order {
		if rows := ix.rowsAt(place); len(rows) > 1 {
			slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(scrambled(a), scrambled(b)) })
		}
	}
}

func (ix *Index) rowsAt(place int) []int32 { return ix.rows[ix.starts[place]:ix.starts[place+1]] }

func (ix *Index) scaled(v float64, j int) float64 {
	return (v - ix.scaler.Shift[j]) * ix.scaler.Factor[j]
}

// divide orders the rows of the leaves from and up to to.
func (ix *Index) divide(x [][]float64, order []int32, keys []float64, from, to int) {
	if to-from < 2 {
		return
	}
	rows := order[from*linalg.Lanes : min(to*linalg.Lanes, len(order))]
	feature, middle := ix.widest(x, rows), (from+to)/2
	for i, row := range rows {
		keys[i] = ix.scaled(x[row][feature], feature)
	}
	nth := (middle - from) * linalg.Lanes
	selectNth(keys[:len(rows)], rows, nth)
	ix.splits[middle] = split{feature, keys[nth]}
	ix.divide(x, order, keys, from, middle)
	ix.divide(x, order, keys, middle, to)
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
	return scrambled(a.Row) > scrambled(b.Row)
}

func scrambled(row int32) uint32 { return uint32(row) * 2654435761 }

// A Search holds the memory of one goroutine's searches. The zero value is ready.
type Search struct {
	index   *Index
	query   []float64
	outside []float64  // by feature: squared distance to the current cell
	found   []Neighbor // the nearest first; its capacity is k
	limit   float64    // the distance of the kth, once there is one
	memory  []Neighbor
	// rough and roughLimit are query and limit for the screening. The limit is wider
	// by a share of itself and by slack, which together cover the rounding.
	rough      []float32
	roughLimit float32
	slack      float64
	// reaches remembers how far recent queries had to look. Refits ask the same
	// ones of similar samples, and a near limit from the start saves much work.
	reaches [1 << reachBits]reach
}

const reachBits = 13

type reach struct {
	key      uint64
	distance float64
}

// Nearest returns the k rows nearest to x, the nearest first. The result is valid
// until the next call. It is short if x is so far out that distances are NaN.
func (s *Search) Nearest(ix *Index, x []float64, k int) []Neighbor {
	s.memory = linalg.Sized(s.memory, k)
	s.index = ix
	s.query, s.outside = linalg.Sized(s.query, ix.width), linalg.Sized(s.outside, ix.width)
	ix.scaler.Apply(s.query, x)
	clear(s.outside)
	s.rough, s.slack = s.rough[:0], 1e-30
	for _, v := range s.query {
		s.rough, s.slack = append(s.rough, float32(v)), s.slack+1e-10*v*v
	}
	key := uint64(k)
	for _, v := range x {
		key = (key ^ math.Float64bits(v)) * 0x9e3779b97f4a7c15
	}
	last := &s.reaches[key>>(64-reachBits)]
	if last.key != key || !s.within(1.2*last.distance, k) {
		last.distance = 0
		s.within(math.Inf(1), k)
	}
	*last = reach{key, max(s.limit, 0.75*last.distance+0.25*s.limit)}
	return s.found
}

// within searches no farther than limit, and reports whether it found k rows.
func (s *Search) within(limit float64, k int) bool {
	s.found = s.memory[:0:k]
	s.setLimit(limit)
	s.visit(0, len(s.index.splits), 0)
	return len(s.found) == k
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
	if gap += offset*offset - before; gap*(1-1e-12) <= s.limit {
		s.outside[split.feature] = offset * offset
		s.visit(from, to, gap)
		s.outside[split.feature] = before
	}
}

// offer considers the rows of a leaf at the lanes whose bits are set.
func (s *Search) offer(leaf int, lanes uint32) {
	for ; lanes != 0; lanes &= lanes - 1 {
		place := leaf*linalg.Lanes + bits.TrailingZeros32(lanes)
		if place >= len(s.index.starts)-1 {
			return // the last leaf is not full
		}
		distance := 0.0
		for j, v := range s.index.points[place*len(s.query):][:len(s.query)] {
			distance += (v - s.query[j]) * (v - s.query[j])
		}
		for _, row := range s.index.rowsAt(place) {
			if !(distance <= s.limit) || !s.insert(Neighbor{distance, row}) {
				break
			}
		}
	}
}

// insert reports whether next is among the nearest so far.
func (s *Search) insert(next Neighbor) bool {
	found := s.found
	if len(found) < cap(found) {
		found = found[:len(found)+1]
		s.found = found
	} else if next.after(found[len(found)-1]) {
		return false
	}
	i := len(found) - 1
	const stride = 64
	for ; i > stride && found[i-stride].after(next); i -= stride {
		copy(found[i-stride+1:i+1], found[i-stride:i])
	}
	for ; i > 0 && found[i-1].after(next); i-- {
		found[i] = found[i-1]
	}
	found[i] = next
	if len(found) == cap(found) {
		s.setLimit(found[len(found)-1].Distance)
	}
	return true
}
