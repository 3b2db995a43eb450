package tree

import (
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// Margin is the ratio by which a cut must beat an earlier one, so that rounding
// breaks no ties.
const Margin = 1 + 1e-12

// A criterion measures the cuts of one node at a time.
type criterion struct {
	y       []float64
	rows    []row
	minLeaf int
	drawn   bool // whether repeats of a row come from sampling, and so do not fill a leaf

	size   int   // the rows in the node
	counts []int // by class, in the node; empty for numbers
	left   []int // by class, left of the cut
}

// A row is all that a scan reads of one.
type row struct {
	residual float64 // count·(y less its node's mean), in a safe unit
	count    int32
	class    int32
}

func (c *criterion) start(data Data, sample Sample, minLeaf int) {
	c.minLeaf, c.drawn = minLeaf, sample.Rand != nil
	c.y, c.rows = data.Y, linalg.Sized(c.rows, len(data.Y))
	c.counts, c.left = linalg.Sized(c.counts, data.Classes), linalg.Sized(c.left, data.Classes)
	for i, y := range data.Y {
		c.rows[i] = row{count: sample.Counts[i], class: int32(y)}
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
		d := (y[e.Row()] - first) * float64(count)
		sum, spread, size = sum+d, spread+math.Abs(d), size+int(count)
	}
	value, c.size = first+sum/float64(size), size
	if spread < 1e-307 {
		return value, true
	}
	unit := 1 / spread
	for _, e := range entries {
		r := &rows[e.Row()]
		r.residual = (y[e.Row()] - value) * unit * float64(r.count)
	}
	return value, false
}

func (c *criterion) majority(entries []Entry) (class float64, pure bool) {
	clear(c.counts)
	c.size = 0
	for _, e := range entries {
		r := c.rows[e.Row()]
		c.counts[r.class] += int(r.count)
		c.size += int(r.count)
	}
	most := slices.Max(c.counts)
	return float64(slices.Index(c.counts, most)), most == c.size
}

// mean returns the mean residual of some of the node's rows, or their share of a class.
func (c *criterion) mean(entries []Entry, class int) float64 {
	sum := 0.0
	for _, e := range entries {
		r := c.rows[e.Row()]
		if len(c.counts) == 0 {
			sum += r.residual
		} else if int(r.class) == class {
			sum += float64(r.count)
		}
	}
	return sum / float64(c.rowsIn(entries))
}

// scan returns how many entries come before the best cut, and the gain that another
// must exceed. It returns 0 entries if no cut exceeds best.
func (c *criterion) scan(entries []Entry, best float64) (before int, gain float64) {
	if len(c.counts) > 0 {
		return c.scanGini(entries, best)
	}
	rows, size, sum, left := c.rows, c.size, 0.0, 0
	for k, e := range entries[:len(entries)-1] {
		r := &rows[e.Row()]
		sum, left = sum+r.residual, left+int(r.count)
		if pairs := float64(left * (size - left)); sum*sum > best*pairs && c.allows(entries, k+1, left) {
			before, best = k+1, sum*sum/pairs*Margin
		}
	}
	return before, best
}

// scanGini is scan for classes. Impurity falls as Σ count²/size over both sides rises.
func (c *criterion) scanGini(entries []Entry, best float64) (before int, gain float64) {
	clear(c.left)
	var left, leftSquares, rightSquares int
	for _, count := range c.counts {
		rightSquares += count * count
	}
	rows, size, all, onLeft := c.rows, c.size, c.counts, c.left
	for k, e := range entries[:len(entries)-1] {
		r := &rows[e.Row()]
		count, had := int(r.count), onLeft[r.class]
		leftSquares += count * (2*had + count)
		rightSquares -= count * (2*(all[r.class]-had) - count)
		onLeft[r.class], left = had+count, left+count
		l, rest := float64(left), float64(size-left)
		purity := float64(leftSquares)*rest + float64(rightSquares)*l
		if purity > best*l*rest && c.allows(entries, k+1, left) {
			before, best = k+1, purity/(l*rest)*Margin
		}
	}
	return before, best
}

// allows reports whether a cut may come after so many entries, which hold so many rows.
func (c *criterion) allows(entries []Entry, before, rows int) bool {
	return entries[before-1].rank() != entries[before].rank() &&
		min(c.fill(before, rows), c.fill(len(entries)-before, c.size-rows)) >= c.minLeaf
}

// fill returns what so many entries, which hold so many rows, count for against MinLeaf.
func (c *criterion) fill(entries, rows int) int {
	if c.drawn {
		return entries
	}
	return rows
}
