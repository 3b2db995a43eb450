package boost

import (
	"math"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
)

// canCarry reports whether carry applies, and costs less than counting every row.
func (t *trainer) canCarry() bool {
	return t.chances == nil && t.Subsample == 1 && len(t.train) > 2*MaxBins*t.Leaves
}

// carry spares the next tree the largest of its histograms, that of all rows. Under squared
// error a leaf lowers the gradient of each of its rows by the same step, and its histogram says
// how many of those rows are in each bin. So the leaves' histograms give the next root's.
//
// Tallies then keep their unit, which suits gradients of about the size that they had. Once
// they may have changed by half, they are made afresh.
func (t *trainer) carry(grown *tree.Tree, leaves []*leaf) {
	r := &t.root
	r.histogram = nil
	if !t.carries {
		return
	}
	steps := make([]tally, len(leaves))
	for k, l := range leaves {
		value := &grown.Nodes[l.node].Value
		steps[k] = newTally(*value/r.unit, 0)
		*value = steps[k].gradient() * r.unit // rounded alike, so that scores and tallies stay in step
		r.total = r.total.lowered(steps[k], l.total)
		r.moved += math.Abs(steps[k].gradient()) * l.total.weight()
	}
	if r.moved > gradientTotal/2 {
		return
	}
	r.histogram = t.newHistogram()
	t.crew.Do(len(t.features), func(j int) {
		bins := &r.histogram[j]
		clear(bins[:])
		for k, l := range leaves {
			for bin, rows := range l.histogram[j][:t.features[j].bins] {
				bins[bin] += rows.lowered(steps[k], rows)
			}
		}
	})
	t.crew.Do(len(t.shards), func(s int) {
		for k, l := range leaves {
			for _, row := range l.rows[s] {
				t.tallies[row] -= steps[k]
			}
		}
	})
}

// lowered returns t less a step for each of some rows.
func (t tally) lowered(step, rows tally) tally { return t - step*tally(rows.rawWeight()) }
