package bvt

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
)

// Tree is a decision tree. Each split is the threshold on one feature, or the set of
// levels of one category, that most reduces squared error or, for classes, Gini
// impurity. Gaps go to the side where they do best. The zero value grows until every
// leaf is pure. [Fitted.Tree] shows the result.
type Tree struct {
	Depth   int // the most splits from root to leaf; 0 means no limit
	MinLeaf int // the fewest rows in a leaf; 0 means 1
}

// Fit implements Learner.
func (t Tree) Fit(ctx context.Context, train Dataset) (Model, error) { return fitModel(ctx, t, train) }

func (t Tree) check(Loss) error   { return checkLimits(t.Depth, t.MinLeaf) }
func (t Tree) stiffness() float64 { return float64(t.MinLeaf) }
func (Tree) takesGaps() bool      { return true }

func checkLimits(depth, minLeaf int) error {
	return cmp.Or(notNegative("Depth", depth), notNegative("MinLeaf", minLeaf))
}

// depthLimit gives the setting Depth its default.
func depthLimit(depth int) int { return cmp.Or(depth, math.MaxInt) }

// batch answers for every depth from the deepest tree.
func (t Tree) batch(learners []Learner) batch {
	all, ok := allOf(learners, func(a, b Tree) bool { return a.MinLeaf == b.MinLeaf })
	if !ok {
		return nil
	}
	depths := collect(all, func(t Tree) int { return depthLimit(t.Depth) })
	limits := tree.Limits{Depth: slices.Max(depths), MinLeaf: max(t.MinLeaf, 1)}
	return onVariables(func(ctx context.Context, _ Dataset, data tree.Data) (fits, error) {
		grown, err := tree.Grow(ctx, data, limits)
		return &treeFits{tree: grown, depths: depths}, err
	})
}

// treeFits are one tree, cut off at each of some depths.
type treeFits struct {
	direct
	tree   *tree.Tree
	depths []int
}

var walks = sync.Pool{New: func() any { return new(tree.Walk) }}

func (f *treeFits) predict(out *linalg.Matrix, points [][]float64) error {
	walk := walks.Get().(*tree.Walk)
	defer walks.Put(walk)
	for l, depth := range f.depths {
		predictions := out.Row(l)
		for i, node := range walk.Descend(f.tree, points, depth) {
			predictions[i] = f.tree.Nodes[node].Value
		}
	}
	return nil
}

func (f *treeFits) probabilities(out *linalg.Matrix, points [][]float64) error {
	walk := walks.Get().(*tree.Walk)
	defer walks.Put(walk)
	clear(out.Data)
	classes := out.Rows / len(f.depths)
	for l, depth := range f.depths {
		for i, node := range walk.Descend(f.tree, points, depth) {
			for _, tally := range f.tree.Tallies(node) {
				out.Set(l*classes+int(tally.Class), i, float64(tally.Rows)/float64(f.tree.Nodes[node].Rows))
			}
		}
	}
	return nil
}
