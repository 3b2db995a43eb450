package tree

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/distinct"
	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// Limits stop the growth of a tree.
type Limits struct {
	Depth   int // the most splits from root to leaf
	MinLeaf int // the fewest rows in a leaf, at least 1
}

// A Sample is what one tree of a forest draws at random.
type Sample struct {
	Counts   []int32 // how many times each row was drawn; towards MinLeaf it counts once
	Features int     // how many features each split chooses among
	Rand     *rand.Rand
}

// A span is a node still to be split, and its rows' place in the sorted lists.
type span struct{ node, from, to, depth int }

type grower struct {
	Data
	Limits
	Sample
	criterion

	// lists has the listed rows that count, in the order of each of the first kept features.
	// That is all, unless so few are tried that it is quicker to sort them at each node.
	lists        []Entry
	listed, kept int
	ranks        []uint32
	sortedNow    []Entry

	features  []int   // in the order in which they are tried
	isListed  []uint8 // by row; bytes stay in the cache where Counts would not
	goesLeft  []uint8 // by row
	spare     []Entry
	levels    []level
	tree      Tree
	pending   []span
	intervals []interval

	distinct distinct.Rows // these two serve Grow
	merged   Sorted
}

var growers = sync.Pool{New: func() any { return new(grower) }}

// Grow fits a tree to all of the data. Splits minimise squared error or, for
// classes, Gini impurity.
func Grow(ctx context.Context, data Data, limits Limits) (*Tree, error) {
	g := growers.Get().(*grower)
	defer growers.Put(g)
	g.distinct.Find(data.X, data.Y)
	merged := &g.merged
	merged.Data = Data{merged.X[:0], merged.Y[:0], data.Classes, data.Categorical}
	for _, i := range g.distinct.First {
		merged.X, merged.Y = append(merged.X, data.X[i]), append(merged.Y, data.Y[i])
	}
	counts := make([]int32, len(merged.Y))
	for _, k := range g.distinct.Of {
		counts[k]++
	}
	if err := merged.sort(ctx); err != nil {
		return nil, err
	}
	return g.grow(ctx, merged, limits, Sample{Counts: counts, Features: len(data.X[0])})
}

// Grow fits one tree of a forest. It may be called from several goroutines at once.
func (s *Sorted) Grow(ctx context.Context, limits Limits, sample Sample) (*Tree, error) {
	g := growers.Get().(*grower)
	defer growers.Put(g)
	return g.grow(ctx, s, limits, sample)
}

func (g *grower) grow(ctx context.Context, sorted *Sorted, limits Limits, sample Sample) (*Tree, error) {
	g.Data, g.Limits, g.Sample = sorted.Data, limits, sample
	g.start(g.Data, sample, limits.MinLeaf)
	g.list(sorted)
	g.tree = Tree{Nodes: append(g.tree.Nodes[:0], Node{}), tallies: g.tree.tallies[:0]}
	g.pending, g.intervals = append(g.pending[:0], span{to: g.listed}), g.intervals[:0]
	for len(g.pending) > 0 {
		s := g.pending[len(g.pending)-1]
		g.pending = g.pending[:len(g.pending)-1]
		if s.to-s.from > 256 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		g.split(s)
	}
	g.setThresholds()
	return &Tree{slices.Clone(g.tree.Nodes), g.tree.levels, slices.Clone(g.tree.tallies)}, nil
}

// list copies the sorted lists, without the rows that do not count.
func (g *grower) list(sorted *Sorted) {
	n, width := len(g.X), len(g.X[0])
	g.features = linalg.Sized(g.features, width)
	for j := range g.features {
		g.features[j] = j
	}
	g.kept = width
	if width > dearSort*g.Features {
		g.kept, g.ranks = 1, sorted.ranks()
	}
	g.goesLeft, g.spare, g.sortedNow = linalg.Sized(g.goesLeft, n), linalg.Sized(g.spare, n), linalg.Sized(g.sortedNow, n)
	g.lists, g.isListed = linalg.Sized(g.lists, n*g.kept), linalg.Sized(g.isListed, n)
	lists, isListed, end := g.lists, g.isListed, 0
	for row, count := range g.Counts {
		isListed[row] = uint8(bit(count != 0))
	}
	for _, e := range sorted.entries[:len(lists)] {
		lists[end] = e
		end += int(isListed[e.Row()])
	}
	g.listed = end / g.kept
}

// dearSort is about how many times as much it costs to sort a list as to keep it in order.
const dearSort = 12

// entries returns a node's rows in the order of a feature. If that has no list, the result is
// valid until the next call.
func (g *grower) entries(feature int, s span) []Entry {
	if feature < g.kept {
		return g.lists[feature*g.listed:][s.from:s.to]
	}
	ranks, entries := g.ranks[feature*len(g.X):], g.sortedNow[:s.to-s.from]
	for k, e := range g.lists[s.from:s.to] {
		entries[k] = Entry(ranks[e.Row()])<<32 | Entry(e.Row())
	}
	sortByRank(entries, g.spare)
	return entries
}

func (g *grower) canSplit(rows, depth int) bool { return depth < g.Depth && rows/2 >= g.MinLeaf }

// split gives a node its prediction and, if it can, its children.
func (g *grower) split(s span) {
	value, pure := g.summarise(g.entries(0, s))
	g.tree.Nodes[s.node] = Node{Value: value, Rows: int32(g.size), tallies: int32(len(g.tree.tallies))}
	for class, rows := range g.counts {
		if rows > 0 {
			g.tree.tallies = append(g.tree.tallies, Tally{int32(class), int32(rows)})
		}
	}
	if pure || !g.canSplit(g.fill(s.to-s.from, g.size), s.depth) {
		return
	}
	best := g.bestCut(s)
	if best.before == 0 {
		return
	}
	ordered := g.ordering(best.feature, g.entries(best.feature, s), best.way)
	left, right := ordered[:best.before], ordered[best.before:]
	leftRows := g.rowsIn(left)
	if g.IsCategory(best.feature) && 2*leftRows < g.size {
		left, right, leftRows = right, left, g.size-leftRows
	}
	child := g.tree.Split(s.node, g.rule(s.node, best.feature, left, right, 2*leftRows < g.size))
	middle := s.from + len(left)
	g.pending = append(g.pending, span{child + 1, middle, s.to, s.depth + 1}, span{child, s.from, middle, s.depth + 1})

	larger := max(g.fill(len(left), leftRows), g.fill(len(right), g.size-leftRows))
	g.divide(s, best, left, right, len(ordered) > 2 && g.canSplit(larger, s.depth+1))
}

// divide moves the rows on the left of a cut to the front of a node's lists. Children that
// will not be split read only the first.
func (g *grower) divide(s span, c cut, left, right []Entry, willSplit bool) {
	for _, e := range left {
		g.goesLeft[e.Row()] = 1
	}
	for _, e := range right {
		g.goesLeft[e.Row()] = 0
	}
	for j := 0; j == 0 || willSplit && j < g.kept; j++ {
		if inOrder := j == c.feature && c.way == 0 && !g.IsCategory(j); !inOrder {
			partition(g.entries(j, s), g.spare, g.goesLeft)
		}
	}
}

// partition moves the entries that go left to the front, keeping each side's order.
// It writes each to both sides, so that there is no branch to guess.
//
//go:noinline
func partition(entries, spare []Entry, goesLeft []uint8) {
	left := 0
	for i, e := range entries {
		entries[left], spare[i-left] = e, e
		left += int(goesLeft[e.Row()])
	}
	copy(entries[left:], spare)
}
