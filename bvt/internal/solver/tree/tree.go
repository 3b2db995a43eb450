// Package tree grows regression and classification trees by CART's greedy rule.
//
// Each feature is sorted once, and a split divides every sorted list in order,
// so a level of the tree costs one pass over the data. Repeated rows count as one
// row of more weight. Inner nodes keep their predictions, so a deep tree also
// answers for every lesser depth.
package tree

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/distinct"
	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// A Tree is its nodes, the root first.
type Tree []node

type node struct {
	threshold, value float64
	feature          int32
	left             int32 // the right child follows it; 0 in a leaf
}

// Predict returns the prediction of the tree cut off at depth.
func (t Tree) Predict(x []float64, depth int) float64 {
	n := &t[0]
	for ; n.left != 0 && depth > 0; depth-- {
		next := n.left
		if x[n.feature] > n.threshold {
			next++
		}
		n = &t[next]
	}
	return n.value
}

// Shares passes to visit the class that Predict gives, with a share of 1.
func (t Tree) Shares(x []float64, depth int, visit func(class int, share float64)) {
	visit(int(t.Predict(x, depth)), 1)
}

// Limits stop the growth of a tree.
type Limits struct {
	Depth   int // the most splits from root to leaf
	MinLeaf int // the fewest rows in a leaf, at least 1
}

// An entry is a row's rank in one feature, in the high half, and its index.
type entry uint64

func (e entry) row() uint32  { return uint32(e) }
func (e entry) rank() uint32 { return uint32(e >> 32) }

// A span is a node still to be split, and its rows' place in the sorted lists.
type span struct{ node, from, to, depth int }

// A sample is a distinct row.
type sample struct {
	residual float64 // count·(y less its node's mean), in a safe unit
	count    int32   // of rows
	class    int32
}

type grower struct {
	Limits
	x       [][]float64 // these three are by distinct row
	y       []float64
	samples []sample

	distinct distinct.Rows
	sorted   []entry // len(y) entries for each feature
	spare    []entry
	column   []float64
	weight   []float64 // by rows on the left: 1/(left·right), or NaN if too few
	goesLeft []uint8   // by row
	counts   []int     // by class, in the node
	left     []int     // by class, left of the split
	nodes    Tree
	pending  []span
}

var growers = sync.Pool{New: func() any { return new(grower) }}

// Grow fits a tree. If classes is not 0, y holds class indexes below it and
// splits minimise Gini impurity; otherwise they minimise squared error.
func Grow(ctx context.Context, x [][]float64, y []float64, classes int, limits Limits) (Tree, error) {
	g := growers.Get().(*grower)
	defer growers.Put(g)
	g.Limits, g.weight = limits, linalg.Sized(g.weight, len(y))
	g.merge(x, y)
	n := len(g.y)
	g.sorted, g.spare, g.column = linalg.Sized(g.sorted, n*len(x[0])), linalg.Sized(g.spare, n), linalg.Sized(g.column, n)
	g.goesLeft, g.counts, g.left = linalg.Sized(g.goesLeft, n), linalg.Sized(g.counts, classes), linalg.Sized(g.left, classes)
	for j := range x[0] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		g.sort(j)
	}
	g.nodes, g.pending = append(g.nodes[:0], node{}), append(g.pending[:0], span{to: n})
	for len(g.pending) > 0 {
		s := g.pending[len(g.pending)-1]
		g.pending = g.pending[:len(g.pending)-1]
		if s.to-s.from > 256 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		g.split(s)
	}
	return slices.Clone(g.nodes), nil
}

func (g *grower) entries(feature int, s span) []entry {
	return g.sorted[feature*len(g.y):][s.from:s.to]
}

func (g *grower) split(s span) {
	features := len(g.x[0])
	summarise, scan := (*grower).mean, (*grower).scanSquares
	if len(g.counts) > 0 {
		summarise, scan = (*grower).majority, (*grower).scanGini
	}
	value, size, pure := summarise(g, g.entries(0, s))
	g.nodes[s.node].value = value
	if pure || s.depth >= g.Depth || size/2 < g.MinLeaf {
		return
	}
	for k := 1; k < size; k++ {
		g.weight[k] = 1 / (float64(k) * float64(size-k))
	}
	for k := 1; k < g.MinLeaf; k++ {
		g.weight[k], g.weight[size-k] = math.NaN(), math.NaN()
	}

	// Small nodes split equally well on many features. Starting the search at
	// a varying one keeps the first feature from winning every such tie.
	feature, cut, gain := 0, 0, -1.0
	j := int(uint32(s.from+s.to*31) * 2654435761 >> 8 % uint32(features))
	for range features {
		if k, better := scan(g, g.entries(j, s), size, gain); k > 0 {
			feature, cut, gain = j, k, better*(1+1e-12)
		}
		if cut > 0 && s.to-s.from == 2 {
			break // there is only one way to split
		}
		if j++; j == features {
			j = 0
		}
	}
	if cut == 0 {
		return
	}

	chosen := g.entries(feature, s)
	low, high := g.x[chosen[cut-1].row()][feature], g.x[chosen[cut].row()][feature]
	threshold := low/2 + high/2
	if threshold >= high || threshold < low {
		threshold = low
	}
	left := len(g.nodes)
	g.nodes[s.node] = node{threshold, value, int32(feature), int32(left)}
	g.nodes = append(g.nodes, node{}, node{})
	g.pending = append(g.pending, span{left + 1, s.from + cut, s.to, s.depth + 1}, span{left, s.from, s.from + cut, s.depth + 1})

	for _, e := range chosen[:cut] {
		g.goesLeft[e.row()] = 1
	}
	for _, e := range chosen[cut:] {
		g.goesLeft[e.row()] = 0
	}
	if s.depth+1 == g.Depth || s.to-s.from == 2 {
		features = 1 // leaves read only the first list
	}
	for j := range features {
		if j != feature {
			partition(g.entries(j, s), g.spare, g.goesLeft)
		}
	}
}

// partition moves the entries that go left to the front, keeping each side's
// order. It has no branch to mispredict, and reads four entries before it writes
// any, since a read can be made to wait for the address of an earlier write.
//
//go:noinline
func partition(entries, spare []entry, goesLeft []uint8) {
	i, left := 0, 0
	for ; i+4 <= len(entries); i += 4 {
		four := (*[4]entry)(entries[i:])
		a, b, c, d := four[0], four[1], four[2], four[3]
		afterA := left + int(goesLeft[a.row()])
		afterB := afterA + int(goesLeft[b.row()])
		afterC := afterB + int(goesLeft[c.row()])
		afterD := afterC + int(goesLeft[d.row()])
		entries[left], spare[i-left] = a, a
		entries[afterA], spare[i+1-afterA] = b, b
		entries[afterB], spare[i+2-afterB] = c, c
		entries[afterC], spare[i+3-afterC] = d, d
		left = afterD
	}
	for ; i < len(entries); i++ {
		e := entries[i]
		entries[left], spare[i-left] = e, e
		left += int(goesLeft[e.row()])
	}
	copy(entries[left:], spare)
}

// mean returns a node's prediction and number of rows, and readies scanSquares.
func (g *grower) mean(entries []entry) (value float64, size int, pure bool) {
	first := g.y[entries[0].row()]
	var sum, spread float64
	for _, e := range entries {
		count := g.samples[e.row()].count
		d := (g.y[e.row()] - first) * float64(count)
		sum, spread, size = sum+d, spread+math.Abs(d), size+int(count)
	}
	value = first + sum/float64(size)
	if spread < 1e-307 {
		return value, size, true
	}
	unit := 1 / spread
	for _, e := range entries {
		s := &g.samples[e.row()]
		s.residual = (g.y[e.row()] - value) * unit * float64(s.count)
	}
	return value, size, false
}

// scanSquares returns how many entries go left in the best split whose gain is
// above best, or 0 if there is none.
func (g *grower) scanSquares(entries []entry, _ int, best float64) (cut int, gain float64) {
	samples, weight, sum, left := g.samples, g.weight, 0.0, 0
	for k, e := range entries[:len(entries)-1] {
		s := &samples[e.row()]
		sum, left = sum+s.residual, left+int(s.count)
		if gain := sum * sum * weight[left]; gain > best && e.rank() != entries[k+1].rank() {
			cut, best = k+1, gain
		}
	}
	return cut, best
}

// majority is mean for classes, and readies scanGini.
func (g *grower) majority(entries []entry) (value float64, size int, pure bool) {
	clear(g.counts)
	for _, e := range entries {
		s := g.samples[e.row()]
		g.counts[s.class] += int(s.count)
		size += int(s.count)
	}
	most := slices.Max(g.counts)
	return float64(slices.Index(g.counts, most)), size, most == size
}

// scanGini is scanSquares for classes. Impurity falls as Σ count²/size over both
// sides rises.
func (g *grower) scanGini(entries []entry, size int, best float64) (cut int, gain float64) {
	clear(g.left)
	var left, leftSquares, rightSquares int
	for _, count := range g.counts {
		rightSquares += count * count
	}
	for k, e := range entries[:len(entries)-1] {
		s := &g.samples[e.row()]
		count, before := int(s.count), g.left[s.class]
		leftSquares += count * (2*before + count)
		rightSquares -= count * (2*(g.counts[s.class]-before) - count)
		g.left[s.class], left = before+count, left+count
		gain := (float64(leftSquares)*float64(size-left) + float64(rightSquares)*float64(left)) * g.weight[left]
		if gain > best && e.rank() != entries[k+1].rank() {
			cut, best = k+1, gain
		}
	}
	return cut, best
}
