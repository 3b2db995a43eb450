package boost

import (
	"cmp"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
)

// A tally is a sum of gradients, in its high bits, and of weights, in its low ones.
// Both are whole numbers, so one addition serves for the two, and sums are exact: they
// depend neither on the order of the rows nor on how the work is divided.
type tally int64

const (
	weightBits = 28
	// Gradients and weights are scaled so that their sizes add up to these.
	gradientTotal = 1 << (62 - weightBits)
	weightTotal   = 1 << (weightBits - 1)
)

func newTally(gradient, weight float64) tally { return tally(gradient)<<weightBits + tally(weight) }

func (t tally) gradient() float64 { return float64(t >> weightBits) }
func (t tally) weight() float64   { return float64(t.rawWeight()) }
func (t tally) rawWeight() int64  { return int64(t & (1<<weightBits - 1)) }

// A histogram is a tally for each feature and bin.
type histogram [][MaxBins]tally

// fill sets the histogram to that of some rows.
func (h histogram) fill(groups [][]uint32, rows []int32, tallies []tally) {
	clear(h)
	for group, words := range groups {
		fillGroup((*[groupSize][MaxBins]tally)(h[group*groupSize:]), words, rows, tallies)
	}
}

func fillGroup(h *[groupSize][MaxBins]tally, words []uint32, rows []int32, tallies []tally) {
	tallies = tallies[:len(words)]
	for _, row := range rows {
		word, t := words[row], tallies[row]
		h[0][uint8(word)] += t
		h[1][uint8(word>>8)] += t
		h[2][uint8(word>>16)] += t
		h[3][uint8(word>>24)] += t
	}
}

// A cut divides the bins of a feature in two.
type cut struct {
	feature   int
	gain      float64 // 0 for no cut
	last      int     // the place of the last bin on the left, in the order of the scan
	left      tally
	gapsRight bool
}

// A search looks for the best cut of one leaf.
type search struct {
	total     tally
	rowWeight float64 // the mean
	minWeight int64   // of each side
}

// best returns the best cut of a feature that gains more than toBeat.
func (s search) best(f *feature, bins []tally, toBeat float64) cut {
	if f.levels != nil {
		return s.bestOfLevels(bins, toBeat)
	}
	best := s.scan(bins, 0, toBeat)
	if bins[0] == 0 {
		best.gapsRight = 2*best.left.weight() < s.total.weight()
	} else if other := s.scan(bins[1:], bins[0], max(best.gain, toBeat)); other.gain > 0 {
		best = other
		best.last, best.gapsRight = other.last+1, true
	}
	return best
}

// scan finds the best cut of bins in their order. gaps are rows that go right whatever the cut.
func (s search) scan(bins []tally, gaps tally, toBeat float64) (best cut) {
	// A cut may come after any bin from first and up to end.
	left, first := tally(0), 0
	for ; first < len(bins) && (left+bins[first]).rawWeight() < s.minWeight; first++ {
		left += bins[first]
	}
	end := len(bins)
	for right := gaps; end > first && right.rawWeight() < s.minWeight; end-- {
		right += bins[end-1]
	}
	total := s.total.weight()
	mean := s.total.gradient() / total
	best.gain = toBeat
	for k, t := range bins[first:end] {
		left += t
		weight := left.weight()
		excess, pairs := left.gradient()-weight*mean, (total-weight)*weight
		if excess*excess > pairs*best.gain {
			best.gain, best.last, best.left = excess*excess/pairs*tree.Margin, first+k, left
		}
	}
	if best.left == 0 {
		return cut{}
	}
	return best
}

// doubtRows is how many rows at the leaf's mean each level is taken to have besides its own.
const doubtRows = 15

// bestOfLevels is best for a category. Levels are put in order by the very rows that the cut
// is then measured on, so many small levels would gain much from noise alone. The gain is
// therefore that of means drawn to the leaf's, as in levelOrder.
func (s search) bestOfLevels(bins []tally, toBeat float64) cut {
	var ordered [MaxBins]tally
	order := s.levelOrder(bins)
	for k, bin := range order {
		ordered[k] = bins[bin]
	}
	trust := 1.0
	if len(order) > 2 {
		rowsEach := s.total.weight() / s.rowWeight / float64(len(order))
		trust = rowsEach / (rowsEach + doubtRows)
	}
	best := s.scan(ordered[:len(order)], 0, toBeat/(trust*trust))
	best.gain *= trust * trust
	return best
}

// levelOrder returns the bins that have rows, by their mean gradient. Each mean is
// drawn to the leaf's, so that rare levels do not lead.
func (s search) levelOrder(bins []tally) (order []int) {
	var means [MaxBins]float64
	mean := s.total.gradient() / s.total.weight()
	for bin, t := range bins {
		if t != 0 {
			order = append(order, bin)
			means[bin] = (t.gradient() - mean*t.weight()) / (t.weight() + doubtRows*s.rowWeight)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(means[a], means[b]) })
	return order
}

// A division is a cut as it applies to values and to bins.
type division struct {
	rule     tree.Rule
	goesLeft [MaxBins]uint8
	left     tally
}

func (s search) division(f *feature, bins []tally, c cut) (d division) {
	d.rule, d.left = tree.Rule{Feature: c.feature, GapsRight: c.gapsRight}, c.left
	if f.levels == nil {
		d.rule.Threshold = f.edges[c.last]
		for bin := range c.last + 1 {
			d.goesLeft[bin] = 1
		}
		if c.gapsRight {
			d.goesLeft[0] = 0
		}
		return d
	}
	order := s.levelOrder(bins)
	left, right := order[:c.last+1], order[c.last+1:]
	if 2*c.left.weight() < s.total.weight() {
		left, right, d.left = right, left, s.total-c.left
	}
	for _, bin := range left {
		d.goesLeft[bin] = 1
	}
	for _, bin := range right {
		d.rule.Levels = append(d.rule.Levels, f.levels[bin]...)
	}
	slices.Sort(d.rule.Levels)
	return d
}
