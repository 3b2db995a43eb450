package tree

import (
	"math"
	"slices"
)

// A cut divides one ordering of a node's rows in two.
type cut struct {
	feature, way int
	before       int // entries; 0 for no cut
	gain         float64
}

// bestCut tries the sample's number of features, and more until one can be cut.
func (g *grower) bestCut(s span) cut {
	best := cut{gain: -1}
	for k := range g.features {
		if best.before > 0 && (k >= g.Features || s.to-s.from == 2) {
			break
		}
		j := g.feature(k, s)
		entries := g.entries(j, s)
		for way := range g.ways(j, entries) {
			before, gain := g.scan(g.ordering(j, entries, way), best.gain)
			if before > 0 && g.drawn && g.IsCategory(j) {
				gain -= (gain - g.uncut()) * (1 - g.trust(way))
			}
			if before > 0 && gain > best.gain {
				best = cut{j, way, before, gain}
			}
		}
	}
	return best
}

// feature returns the kth feature to try at a node.
func (g *grower) feature(k int, s span) int {
	all := g.features
	if g.Rand == nil {
		// Small nodes split equally well on many features. Starting at a varying
		// one keeps the first feature from winning every such tie.
		return (k + int(uint32(s.from+s.to*31)*2654435761>>8)) % len(all)
	}
	other := k + g.Rand.IntN(len(all)-k)
	all[k], all[other] = all[other], all[k]
	return all[k]
}

// ways returns how many orderings of a feature's entries are worth cutting.
func (g *grower) ways(feature int, entries []Entry) int {
	first, last := entries[0], entries[len(entries)-1]
	switch {
	case first.rank() == last.rank():
		return 0
	case g.IsCategory(feature) && g.Classes > 2:
		return g.Classes
	case last.IsGap():
		return 2
	}
	return 1
}

// ordering returns the entries with their gaps last or first or, for a category, with
// its levels in order. The result may be in g.spare.
func (g *grower) ordering(feature int, entries []Entry, way int) []Entry {
	switch {
	case g.IsCategory(feature):
		return g.byLevel(entries, way)
	case way == 1:
		numbers := Numbers(entries)
		return append(append(g.spare[:0], entries[len(numbers):]...), numbers...)
	}
	return entries
}

// An interval is the two rows between which a node's threshold lies.
type interval struct {
	node      int
	low, high uint32
}

// setThresholds looks up the intervals. Done all at once, their reads from memory overlap.
func (g *grower) setThresholds() {
	for _, in := range g.intervals {
		n := &g.tree.Nodes[in.node]
		n.threshold = Between(g.X[in.low][n.feature], g.X[in.high][n.feature])
	}
}

// rule returns the rule that tells the two sides of a node's cut apart, but for a threshold
// that it leaves to setThresholds.
func (g *grower) rule(node, feature int, left, right []Entry, moreRight bool) Rule {
	r := Rule{Feature: feature}
	if g.IsCategory(feature) {
		for run := range Runs(right) {
			r.Levels = append(r.Levels, int32(g.X[run[0].Row()][feature]))
		}
		slices.Sort(r.Levels)
		return r
	}
	r.GapsRight = right[len(right)-1].IsGap() || moreRight && !left[0].IsGap()
	switch low, high := left[len(left)-1], right[0]; {
	case low.IsGap():
		r.Threshold = math.Inf(-1)
	case high.IsGap():
		r.Threshold = math.Inf(1)
	default:
		g.intervals = append(g.intervals, interval{node, low.Row(), high.Row()})
	}
	return r
}
