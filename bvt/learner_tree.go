package bvt

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
)

// Tree is a decision tree. Each split is the threshold on one feature that most
// reduces squared error or, for classes, Gini impurity. The zero value grows until
// every leaf is pure.
type Tree struct {
	Depth   int // the most splits from root to leaf; 0 means no limit
	MinLeaf int // the fewest rows in a leaf; 0 means 1
}

// Fit implements Learner.
func (t Tree) Fit(ctx context.Context, train Dataset) (Model, error) { return fitModel(ctx, t, train) }

// treeFits answer for every depth from the deepest tree.
type treeFits struct {
	direct
	tree   tree.Tree
	depths []int
}

func (t Tree) check(Loss) error {
	return cmp.Or(notNegative("Depth", t.Depth), notNegative("MinLeaf", t.MinLeaf))
}

func (t Tree) stiffness() float64 { return float64(t.MinLeaf) }

func (Tree) batch(learners []Learner) batch {
	all, ok := allOf(learners, func(a, b Tree) bool { return a.MinLeaf == b.MinLeaf })
	if !ok {
		return nil
	}
	return treeFitter(all)
}

func treeFitter(learners []Tree) fitter {
	depths := settings(learners, func(t Tree) int { return cmp.Or(t.Depth, math.MaxInt) })
	limits := tree.Limits{Depth: slices.Max(depths), MinLeaf: max(learners[0].MinLeaf, 1)}
	return func(ctx context.Context, train Dataset) (fits, error) {
		grown, err := tree.Grow(ctx, train.X, train.Y, len(train.Classes), limits)
		return &treeFits{tree: grown, depths: depths}, err
	}
}

func (f *treeFits) predict(out *linalg.Matrix, points [][]float64) error {
	for l, depth := range f.depths {
		predictions := out.Row(l)
		for i, x := range points {
			predictions[i] = f.tree.Predict(x, depth)
		}
	}
	return nil
}

func (f *treeFits) probabilities(out *linalg.Matrix, points [][]float64) error {
	clear(out.Data)
	for l, depth := range f.depths {
		for i, x := range points {
			f.tree.Shares(x, depth, func(class int, share float64) { out.Set(l*out.Rows/len(f.depths)+class, i, share) })
		}
	}
	return nil
}
