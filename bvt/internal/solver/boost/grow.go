package boost

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
)

// A leaf is one of a growing tree's.
type leaf struct {
	search
	node, depth int
	rows        [][]int32 // by shard
	histogram   histogram // may be nil if it will not be split
	cut         cut
}

func (l *leaf) size() (rows int) {
	for _, some := range l.rows {
		rows += len(some)
	}
	return rows
}

// A shard is the memory for one crew member's share of the rows.
type shard struct {
	rows, spare []int32
	histogram   histogram
}

// A grower grows trees one after another, always splitting the leaf that gains most.
type grower struct {
	*binned
	Settings
	crew    *parallel.Crew
	shards  []shard
	tallies []tally     // by row
	cuts    [][2]cut    // by feature, for each of two new leaves
	free    []histogram // from leaves that are done with them
	// leastWeight is that of a leaf, however many rows it has.
	leastWeight float64
	// carries says that every leaf must have a histogram, for carry.
	carries bool
}

// crewSize returns how many members the rows can keep busy. Each must pay for adding up
// one more histogram at every split.
func crewSize(rows int) int { return min(max(rows/10_000, 1), 8) }

func newGrower(b *binned, settings Settings, crew *parallel.Crew) *grower {
	g := &grower{binned: b, Settings: settings, crew: crew, shards: make([]shard, crew.Size())}
	g.tallies, g.cuts = make([]tally, len(b.groups[0])), make([][2]cut, len(b.features))
	for s := range g.shards {
		g.shards[s].histogram = g.newHistogram()
	}
	return g
}

func (g *grower) newHistogram() histogram {
	if last := len(g.free) - 1; last >= 0 {
		h := g.free[last]
		g.free = g.free[:last]
		return h
	}
	return make(histogram, len(g.groups)*groupSize)
}

func (g *grower) release(leaves ...*leaf) {
	for _, l := range leaves {
		if l.histogram != nil {
			g.free = append(g.free, l.histogram)
		}
	}
}

// grow fits a tree to the tallies of the rows in bag, which add up to total. Their histogram is
// made if it is nil. It returns the leaves too, whose values are left to set, and which must be
// released.
func (g *grower) grow(ctx context.Context, bag []int32, total tally, h histogram) (*tree.Tree, []*leaf) {
	t := &tree.Tree{Nodes: make([]tree.Node, 1, 2*min(g.Leaves, len(bag)))}
	root := &leaf{rows: make([][]int32, len(g.shards)), histogram: h}
	g.crew.Spans(len(bag), len(g.shards), func(s, from, to int) {
		shard := &g.shards[s]
		shard.rows, shard.spare = append(shard.rows[:0], bag[from:to]...), linalg.Sized(shard.spare, to-from)
		root.rows[s] = shard.rows
	})
	g.open(root, total)
	g.findCuts(root, nil)

	leaves := []*leaf{root}
	for len(leaves) < g.Leaves && ctx.Err() == nil {
		// A cut's gain is per unit of weight.
		parent := slices.MaxFunc(leaves, func(a, b *leaf) int {
			return cmp.Compare(a.cut.gain*a.total.weight(), b.cut.gain*b.total.weight())
		})
		if parent.cut.gain == 0 {
			break
		}
		left, right := g.split(t, parent)
		leaves[slices.Index(leaves, parent)] = left
		leaves = append(leaves, right)
		if g.carries || len(leaves) < g.Leaves && (g.canSplit(left) || g.canSplit(right)) {
			g.findCutsOfPair(parent, left, right)
		} else {
			g.release(parent)
		}
	}
	return t, leaves
}

// open readies the search of a leaf that has its rows.
func (g *grower) open(l *leaf, total tally) {
	rowWeight := total.weight() / float64(l.size())
	ofMinLeaf := (float64(g.MinLeaf) - 0.5) * rowWeight
	l.search = search{total, rowWeight, int64(math.Ceil(min(max(ofMinLeaf, g.leastWeight), 2*weightTotal)))}
}

func (g *grower) canSplit(l *leaf) bool {
	return l != nil && l.depth < g.Depth && l.size()/2 >= g.MinLeaf
}

func (g *grower) split(t *tree.Tree, parent *leaf) (left, right *leaf) {
	j := parent.cut.feature
	d := parent.division(&g.features[j], parent.histogram[j][:g.features[j].bins], parent.cut)
	child := t.Split(parent.node, d.rule)
	left = &leaf{node: child, depth: parent.depth + 1, rows: make([][]int32, len(g.shards))}
	right = &leaf{node: child + 1, depth: parent.depth + 1, rows: parent.rows}
	g.crew.Do(len(g.shards), func(s int) {
		rows := parent.rows[s]
		n := partition(rows, g.shards[s].spare, g.groups[j/groupSize], shift(j), &d.goesLeft)
		left.rows[s], right.rows[s] = rows[:n], rows[n:]
	})
	g.open(left, d.left)
	g.open(right, parent.total-d.left)
	return left, right
}

// partition moves the rows that go left to the front, keeping each side's order, and
// returns their number. It writes each to both sides, so that there is no branch to guess.
//
//go:noinline
func partition(rows, spare []int32, words []uint32, shift uint, goesLeft *[MaxBins]uint8) (left int) {
	for i, row := range rows {
		rows[left], spare[i-left] = row, row
		left += int(goesLeft[uint8(words[row]>>(shift%32))])
	}
	copy(rows[left:], spare)
	return left
}

// findCutsOfPair counts the rows of the smaller leaf only. The histogram of the larger
// is what that leaves of their parent's.
func (g *grower) findCutsOfPair(parent, small, large *leaf) {
	if small.size() > large.size() {
		small, large = large, small
	}
	large.histogram = parent.histogram
	g.findCuts(small, large)
}

// findCuts makes the histogram of small, if it has none, and takes that from large's, if there
// is a large. Then it finds the best cut of each.
func (g *grower) findCuts(small, large *leaf) {
	var unmerged []shard
	if small.histogram == nil {
		g.crew.Do(len(g.shards), func(s int) { g.shards[s].histogram.fill(g.groups, small.rows[s], g.tallies) })
		small.histogram, g.shards[0].histogram, unmerged = g.shards[0].histogram, g.newHistogram(), g.shards[1:]
	}
	pair := [2]*leaf{small, large}
	g.crew.Spans(len(g.features), min(crewSize(len(g.tallies)), len(g.features)), func(_, from, to int) {
		var toBeat [2]float64
		for j := from; j < to; j++ {
			g.complete(small, large, unmerged, j)
			for k, l := range pair {
				g.cuts[j][k] = cut{}
				if g.canSplit(l) {
					g.cuts[j][k] = l.best(&g.features[j], l.histogram[j][:g.features[j].bins], toBeat[k])
					toBeat[k] = max(toBeat[k], g.cuts[j][k].gain)
				}
			}
		}
	})
	g.choose(small, 0)
	if large != nil {
		g.choose(large, 1)
	}
}

// complete adds the other shards to one feature of small's histogram, and takes that
// from large's.
func (g *grower) complete(small, large *leaf, unmerged []shard, feature int) {
	bins := small.histogram[feature][:g.features[feature].bins]
	for _, shard := range unmerged {
		for bin, t := range shard.histogram[feature][:len(bins)] {
			bins[bin] += t
		}
	}
	if large != nil {
		rest := large.histogram[feature][:len(bins)]
		for bin, t := range bins {
			rest[bin] -= t
		}
	}
}

// choose gives the kth leaf of a pair the best of its cuts.
func (g *grower) choose(l *leaf, k int) {
	for j := range g.cuts {
		if c := g.cuts[j][k]; c.gain > l.cut.gain {
			l.cut = c
			l.cut.feature = j
		}
	}
}
