// Package tree holds decision trees, and grows them by CART's greedy rule.
//
// Each feature is sorted once, for a whole forest, and a split divides every
// sorted list in order, so a level of a tree costs one pass over the data.
// Repeated rows count as one row of more weight. Inner nodes keep their
// predictions, so a deep tree also answers for every lesser depth.
//
// A number that is NaN is a gap. A category is a feature whose values are the whole
// numbers that name its levels; its gaps are one more level.
package tree

import (
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// A Tree sends a row from the root to a leaf.
type Tree struct {
	Nodes []Node // the root first

	levels  [][]int32 // the Levels of each rule that has them
	tallies []Tally
}

// A Node is a leaf, or a rule and two children.
type Node struct {
	Value float64 // the prediction
	Rows  int32   // that reached it in training
	Left  int32   // the right child follows it; 0 in a leaf

	threshold float64
	feature   int32
	levels    int32 // 1 + an index into Tree.levels, or 0 for a number
	tallies   int32 // where its own start in Tree.tallies
	gapsRight bool
}

// A Rule says which rows go right. What a node did not see in training, whether a gap
// or a level, goes with the greater part of what it did.
type Rule struct {
	Feature   int
	Threshold float64 // greater numbers go right
	GapsRight bool
	Levels    []int32 // if not nil, the sorted levels of a category that go right
}

// SendsRight applies the rule to a value of its feature.
func (r Rule) SendsRight(v float64) bool {
	if r.Levels == nil {
		return v > r.Threshold || r.GapsRight && math.IsNaN(v)
	}
	_, found := slices.BinarySearch(r.Levels, int32(v))
	return found
}

// A Tally is the number of a node's rows in one class.
type Tally struct{ Class, Rows int32 }

// Split gives a leaf a rule and two children, and returns the left one.
func (t *Tree) Split(leaf int, r Rule) (left int) {
	left = len(t.Nodes)
	n := &t.Nodes[leaf]
	n.Left, n.feature, n.threshold, n.gapsRight = int32(left), int32(r.Feature), r.Threshold, r.GapsRight
	if r.Levels != nil {
		t.levels = append(t.levels, r.Levels)
		n.levels = int32(len(t.levels))
	}
	t.Nodes = append(t.Nodes, Node{}, Node{})
	return left
}

// Rule returns the rule of a node that is not a leaf.
func (t *Tree) Rule(node int32) Rule {
	n := t.Nodes[node]
	r := Rule{Feature: int(n.feature), Threshold: n.threshold, GapsRight: n.gapsRight}
	if n.levels != 0 {
		r.Levels = t.levels[n.levels-1]
	}
	return r
}

// Tallies returns the classes that occur in a node of a tree grown on classes.
func (t *Tree) Tallies(node int32) []Tally {
	tallies, n := t.tallies[t.Nodes[node].tallies:], 0
	for rows := t.Nodes[node].Rows; rows > 0; n++ {
		rows -= tallies[n].Rows
	}
	return tallies[:n]
}

// Between returns a threshold that has low on its left and high on its right.
func Between(low, high float64) float64 {
	if middle := low/2 + high/2; middle >= low && middle < high {
		return middle
	}
	return low
}

// A Walk holds the memory for sending rows down trees. The zero value is ready.
type Walk struct{ nodes, moving []int32 }

// Descend returns the node that each row reaches in at most depth steps. The result
// is valid until the next call.
//
// All rows take one step before any takes the next, so that the processor can wait
// for many nodes at once, and has no branch to guess.
func (w *Walk) Descend(t *Tree, rows [][]float64, depth int) []int32 {
	w.nodes, w.moving = linalg.Sized(w.nodes, len(rows)), linalg.Sized(w.moving, len(rows))
	nodes, at, moving := t.Nodes, w.nodes, w.moving
	for i := range rows {
		at[i], moving[i] = 0, int32(i)
	}
	for ; depth > 0 && len(moving) > 0 && len(nodes) > 1; depth-- {
		kept := int32(0)
		for _, i := range moving {
			n := &nodes[at[i]]
			v := rows[i][n.feature]
			next := n.Left + bit(v > n.threshold)
			if n.levels != 0 || math.IsNaN(v) {
				next = n.Left + bit(t.Rule(at[i]).SendsRight(v))
			}
			at[i], moving[kept] = next, i
			kept += bit(nodes[next].Left != 0)
		}
		moving = moving[:kept]
	}
	return at
}

func bit(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
