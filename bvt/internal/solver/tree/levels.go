package tree

import (
	"cmp"
	"slices"
)

// A level is the rows of a node that have one value of a category.
type level struct {
	entries []Entry
	mean    float64
}

// byLevel orders levels by their mean target, or by their share of a class. For
// numbers and for two classes, the best of all subsets is a cut of that order.
func (g *grower) byLevel(entries []Entry, class int) []Entry {
	g.levels = g.levels[:0]
	for run := range Runs(entries) {
		g.levels = append(g.levels, level{run, g.mean(run, class)})
	}
	slices.SortStableFunc(g.levels, func(a, b level) int { return cmp.Compare(a.mean, b.mean) })
	ordered := g.spare[:0]
	for _, l := range g.levels {
		ordered = append(ordered, l.entries...)
	}
	return ordered
}

// A category with up to fairLevels gains no more by chance than the best threshold of a number does.
const fairLevels = 5

// trust returns the share of the differences between the levels last ordered that chance
// does not account for. The levels are ordered by the very rows that their cut is measured
// on, so a category with many small ones would otherwise beat better features by noise alone.
func (g *grower) trust(class int) float64 {
	if len(g.levels) <= fairLevels {
		return 1
	}
	var found, byChance float64
	for _, l := range g.levels {
		var sum, squares, rows float64
		for _, e := range l.entries {
			residual := g.residual(e, class)
			sum, squares, rows = sum+residual, squares+residual*residual, rows+g.rows[e.Row()].count
		}
		// If residuals are independent, their sum squared is expected to equal their sum of squares.
		found, byChance = found+sum*sum/rows, byChance+squares/rows
	}
	byChance *= 1 - fairLevels/float64(len(g.levels))
	if found <= byChance {
		return 0
	}
	return 1 - byChance/found
}
