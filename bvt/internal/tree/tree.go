// Package tree grows regression and classification trees by CART's greedy rule.
//
// Each feature is sorted once, and a split divides every sorted list in order,
// so a level of the tree costs one pass over the data. Inner nodes keep their
// predictions, so a deep tree also answers for every lesser depth.
package tree

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/dense"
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

type grower struct {
	Limits
	x [][]float64
	y []float64

	sorted   []entry // len(y) entries for each feature
	spare    []entry
	column   []float64
	residual []float64 // by row: y less its node's mean, in a safe unit
	weight   []float64 // by place in a node: 1/(left·right)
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
	n := len(y)
	g.Limits, g.x, g.y = limits, x, y
	g.sorted, g.spare = dense.Sized(g.sorted, n*len(x[0])), dense.Sized(g.spare, n)
	g.column, g.residual, g.weight = dense.Sized(g.column, n), dense.Sized(g.residual, n), dense.Sized(g.weight, n)
	g.goesLeft, g.counts, g.left = dense.Sized(g.goesLeft, n), dense.Sized(g.counts, classes), dense.Sized(g.left, classes)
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
	size, features := s.to-s.from, len(g.x[0])
	summarise, scan := (*grower).mean, (*grower).scanSquares
	if len(g.counts) > 0 {
		summarise, scan = (*grower).majority, (*grower).scanGini
	}
	value, pure := summarise(g, g.entries(0, s))
	g.nodes[s.node].value = value
	if pure || s.depth >= g.Depth || size/2 < g.MinLeaf {
		return
	}
	for k := 1; k < size; k++ {
		g.weight[k-1] = 1 / (float64(k) * float64(size-k))
	}

	// Small nodes split equally well on many features. Starting the search at
	// a varying one keeps the first feature from winning every such tie.
	feature, cut, gain := 0, 0, -1.0
	j := int(uint32(s.from+s.to*31) * 2654435761 >> 8 % uint32(features))
	for range features {
		if k, better := scan(g, g.entries(j, s), gain); k > 0 {
			feature, cut, gain = j, k, better*(1+1e-12)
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
	if s.depth+1 == g.Depth || size == 2 {
		features = 1 // leaves read only the first list
	}
	for j := range features {
		if j != feature {
			partition(g.entries(j, s), g.spare, g.goesLeft)
		}
	}
}

// partition moves the entries that go left to the front, keeping each side's
// order. It has no branch to mispredict.
func partition(entries, spare []entry, goesLeft []uint8) {
	left := 0
	for i, e := range entries {
		entries[left], spare[i-left] = e, e
		left += int(goesLeft[e.row()])
	}
	copy(entries[left:], spare)
}

// mean returns a node's prediction, and readies scanSquares.
func (g *grower) mean(entries []entry) (value float64, pure bool) {
	first := g.y[entries[0].row()]
	var sum, size float64
	for _, e := range entries {
		d := g.y[e.row()] - first
		sum += d
		size += math.Abs(d)
	}
	value = first + sum/float64(len(entries))
	if size < 1e-307 {
		return value, true
	}
	unit := 1 / size
	for _, e := range entries {
		g.residual[e.row()] = (g.y[e.row()] - value) * unit
	}
	return value, false
}

// scanSquares returns the size of the left side of the best split whose gain is
// above best, or 0 if there is none.
func (g *grower) scanSquares(entries []entry, best float64) (cut int, gain float64) {
	residual, sum := g.residual, 0.0
	for _, e := range entries[:g.MinLeaf-1] {
		sum += residual[e.row()]
	}
	weight := g.weight[:len(entries)-g.MinLeaf]
	for k := g.MinLeaf - 1; k < len(weight); k++ {
		e := entries[k]
		sum += residual[e.row()]
		if gain := sum * sum * weight[k]; gain > best && e.rank() != entries[k+1].rank() {
			cut, best = k+1, gain
		}
	}
	return cut, best
}

// majority returns a node's prediction, and readies scanGini.
func (g *grower) majority(entries []entry) (value float64, pure bool) {
	clear(g.counts)
	for _, e := range entries {
		g.counts[int(g.y[e.row()])]++
	}
	most := slices.Max(g.counts)
	return float64(slices.Index(g.counts, most)), most == len(entries)
}

// scanGini is scanSquares for classes. Impurity falls as Σ count²/size over both
// sides rises.
func (g *grower) scanGini(entries []entry, best float64) (cut int, gain float64) {
	clear(g.left)
	var leftSquares, rightSquares int
	for _, count := range g.counts {
		rightSquares += count * count
	}
	for k, weight := range g.weight[:len(entries)-g.MinLeaf] {
		e := entries[k]
		class := int(g.y[e.row()])
		leftSquares += 2*g.left[class] + 1
		rightSquares -= 2*(g.counts[class]-g.left[class]) - 1
		g.left[class]++
		gain := (float64(leftSquares)*float64(len(entries)-k-1) + float64(rightSquares)*float64(k+1)) * weight
		if gain > best && k+1 >= g.MinLeaf && e.rank() != entries[k+1].rank() {
			cut, best = k+1, gain
		}
	}
	return cut, best
}
