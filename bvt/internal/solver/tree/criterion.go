package tree

import (
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

// Margin is the ratio by which a cut must beat an earlier one, so that rounding breaks no ties.
const Margin = 1 + 1e-12

// A criterion measures the cuts of one node at a time.
type criterion struct {
	y       []float64
	rows    []row
	minLeaf int
	drawn   bool // whether repeats of a row come from sampling, and so do not fill a leaf

	size   int       // the rows in the node
	counts []float64 // by class, in the node; empty for numbers
	left   []float64 // by class, left of the cut
}

// A row is all that a scan reads of one.
type row struct {
	target float64 // its class, or else count·(y less its node's mean), in a safe unit
	count  float64
}

func (c *criterion) start(data Data, sample Sample, minLeaf int) {
	c.minLeaf, c.drawn = minLeaf, sample.Rand != nil
	c.y, c.rows = data.Y, linalg.Sized(c.rows, len(data.Y))
	c.counts, c.left = linalg.Sized(c.counts, data.Classes), linalg.Sized(c.left, data.Classes)
	for i, y := range data.Y {
		c.rows[i] = row{y, float64(sample.Counts[i])}
	}
}

func (c *criterion) rowsIn(entries []Entry) (rows int) {
	for _, e := range entries {
		rows += int(c.rows[e.Row()].count)
	}
	return rows
}

// summarise turns to the node with these entries, and returns its prediction.
func (c *criterion) summarise(entries []Entry) (value float64, pure bool) {
	if len(c.counts) > 0 {
		return c.majority(entries)
	}
	rows, y, size := c.rows, c.y, 0
	first := y[entries[0].Row()]
	var sum, spread float64
	for _, e := range entries {
		count := rows[e.Row()].count
		d := (y[e.Row()] - first) * count
		sum, spread, size = sum+d, spread+math.Abs(d), size+int(count)
	}
	value, c.size = first+sum/float64(size), size
	if spread < 1e-307 {
		return value, true
	}
	unit := 1 / spread
	for _, e := range entries {
		r := &rows[e.Row()]
		r.target = (y[e.Row()] - value) * unit * r.count
	}
	return value, false
}

func (c *criterion) majority(entries []Entry) (class float64, pure bool) {
	clear(c.counts)
	c.size = 0
	for _, e := range entries {
		r := c.rows[e.Row()]
		c.counts[int(r.target)] += r.count
		c.size += int(r.count)
	}
	most := slices.Max(c.counts)
	return float64(slices.Index(c.counts, most)), int(most) == c.size
}

// mean returns the mean residual of some of the node's rows, or their share of a class.
func (c *criterion) mean(entries []Entry, class int) float64 {
	sum := 0.0
	for _, e := range entries {
		r := c.rows[e.Row()]
		if len(c.counts) == 0 {
			sum += r.target
		} else if int(r.target) == class {
			sum += r.count
		}
	}
	return sum / float64(c.rowsIn(entries))
}

// residual returns how far a row, with its repeats, is above the node's mean or its share of a class.
func (c *criterion) residual(e Entry, class int) float64 {
	r := c.rows[e.Row()]
	if len(c.counts) == 0 {
		return r.target
	}
	return r.count * (float64(bit(int(r.target) == class)) - c.counts[class]/float64(c.size))
}

// uncut returns the gain of a cut that changes nothing.
func (c *criterion) uncut() float64 { return floats.Dot(c.counts, c.counts) / float64(c.size) }

// scan returns how many entries come before the best cut, and the gain that another
// must exceed. It returns 0 entries if no cut exceeds best.
func (c *criterion) scan(entries []Entry, best float64) (before int, gain float64) {
	first, last := c.allowed(entries)
	switch {
	case first > last:
		return 0, 0
	case len(c.counts) > 0:
		return c.scanGini(entries[:last+1], first, best)
	}
	return c.scanSquares(entries[:last+1], first, best)
}

// allowed returns the fewest and the most entries that a cut may leave before it.
func (c *criterion) allowed(entries []Entry) (first, last int) {
	if c.drawn || c.minLeaf == 1 {
		return c.minLeaf, len(entries) - c.minLeaf
	}
	for rows := 0; rows < c.minLeaf; first++ {
		rows += int(c.rows[entries[first].Row()].count)
	}
	last = len(entries)
	for rows := 0; rows < c.minLeaf; last-- {
		rows += int(c.rows[entries[last-1].Row()].count)
	}
	return first, last
}

// scanSquares tries a cut before each entry from the first on.
func (c *criterion) scanSquares(entries []Entry, first int, best float64) (before int, gain float64) {
	rows, size, sum, left := c.rows, float64(c.size), 0.0, 0.0
	for k, e := range entries[:len(entries)-1] {
		r := &rows[e.Row()]
		sum, left = sum+r.target, left+r.count
		if pairs := left * (size - left); sum*sum > best*pairs && k+1 >= first && e.rank() != entries[k+1].rank() {
			before, best = k+1, sum*sum/pairs*Margin
		}
	}
	return before, best
}

// scanGini is scanSquares for classes. Impurity falls as Σ count²/size over both sides rises.
func (c *criterion) scanGini(entries []Entry, first int, best float64) (before int, gain float64) {
	clear(c.left)
	var left, leftSquares, rightSquares float64
	for _, count := range c.counts {
		rightSquares += count * count
	}
	rows, size, all, onLeft := c.rows, float64(c.size), c.counts, c.left
	for k, e := range entries[:len(entries)-1] {
		count, class := rows[e.Row()].count, int(rows[e.Row()].target)
		had := onLeft[class]
		leftSquares += count * (2*had + count)
		rightSquares -= count * (2*(all[class]-had) - count)
		onLeft[class], left = had+count, left+count
		purity, pairs := leftSquares*(size-left)+rightSquares*left, left*(size-left)
		if purity > best*pairs && k+1 >= first && e.rank() != entries[k+1].rank() {
			before, best = k+1, purity/pairs*Margin
		}
	}
	return before, best
}

// fill returns what so many entries, which hold so many rows, count for against MinLeaf.
func (c *criterion) fill(entries, rows int) int {
	if c.drawn {
		return entries
	}
	return rows
}
