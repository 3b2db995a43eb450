package bvt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/boost"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
)

// Boosting is gradient-boosted trees. It starts from a constant, and adds one small tree
// after another, each fitted to what is still wrong: to the residuals or, for classes, to
// the gradient of the log loss. Thresholds come from at most 255 bins of each feature. It
// takes gaps and categories as they are.
type Boosting struct {
	// Trees is the number of rounds; 0 means 100. With three or more classes, a round grows
	// a tree for each.
	Trees  int
	Rate   float64 // the share of each tree's correction that is made; 0 means 0.1
	Leaves int     // the most in a tree; 0 means 31
	Depth  int     // the most splits from root to leaf; 0 means no limit
	// MinLeaf is the fewest rows in a leaf; 0 means 20, or a tenth of the rows if that is
	// fewer. For classes, rows count for more the less sure the model is of them.
	MinLeaf   int
	Subsample float64 // the share of the rows, drawn anew, that each round sees; 0 means all
	// Patience turns on early stopping. A tenth of the rows is held out, the fit ends once
	// so many rounds have not lowered their loss, and the best round is kept; see
	// [Fitted.TreeCount]. They are whole groups, or the latest rows, if the data has those.
	Patience int
	Seed     int // as in Bagging, for Subsample and Patience
}

const maxLeaves = 4096

// Fit implements Learner.
func (b Boosting) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, b, train)
}

func (b Boosting) check(Loss) error {
	return cmp.Or(within("Trees", b.Trees, 0, maxMembers), within("Rate", b.Rate, 0, 1),
		within("Leaves", cmp.Or(b.Leaves, 2), 2, maxLeaves), checkLimits(b.Depth, b.MinLeaf),
		within("Subsample", b.Subsample, 0, 1), notNegative("Patience", b.Patience))
}

func (b Boosting) stiffness() float64 { return float64(b.MinLeaf) }
func (Boosting) nonlinear() bool      { return true }
func (Boosting) takesGaps() bool      { return true }

func (b Boosting) withMembers(n int) Learner {
	b.Trees = n
	return b
}

func (b Boosting) batch(learners []Learner) batch {
	all, ok := allOf(learners, func(a, b Boosting) bool { return a.withMembers(0) == b.withMembers(0) })
	if !ok {
		return nil
	}
	counts := collect(all, func(b Boosting) int { return cmp.Or(b.Trees, 100) })
	return onVariables(func(ctx context.Context, train Dataset, data tree.Data) (fits, error) {
		plan := b.plan(slices.Max(counts), train)
		if err := checkCells(min(plan.Leaves, train.Len()/plan.MinLeaf), boost.MaxBins*len(data.X[0])); err != nil {
			return nil, fmt.Errorf("there are too many features for so many leaves: %w", err)
		}
		f := &boostedFits{}
		if train.Classes != nil {
			var y []int
			f.classes, y = newClassScores(train)
			data.Y, data.Classes = asFloats(y), len(f.classes.present)
		}
		var err error
		f.model, err = boost.Fit(ctx, data, plan)
		if err != nil {
			return nil, err
		}
		f.rounds = collect(counts, f.model.Kept)
		return f, nil
	})
}

func (b Boosting) plan(rounds int, train Dataset) boost.Settings {
	minLeaf := cmp.Or(b.MinLeaf, min(max(train.Len()/10, 1), 20))
	return boost.Settings{
		Rounds: rounds, Rate: cmp.Or(b.Rate, 0.1), Leaves: cmp.Or(b.Leaves, 31),
		Limits:    tree.Limits{Depth: depthLimit(b.Depth), MinLeaf: minLeaf},
		Subsample: cmp.Or(b.Subsample, 1), Patience: b.Patience, Held: b.heldRows(train),
		Rand: newDraw(seedFor(b.Seed, train), streamBags, 0).Rand,
	}
}

// heldRows returns the rows for Patience to watch, or nil if any will do. Near copies of the
// training rows would go on improving long after new rows have stopped.
func (b Boosting) heldRows(train Dataset) []int {
	var splitter Splitter
	switch {
	case b.Patience == 0:
		return nil
	case train.Groups != nil:
		splitter = ByGroup{Seed: seedFor(b.Seed, train)}
	case train.inTimeOrder():
		splitter = Forward{K: 1, TestRows: max(train.Len()/10, 1)}
	default:
		return nil
	}
	p, err := splitter.plan(train)
	if err != nil { // the rows are all of one group, or nearly all of one time
		return nil
	}
	return p.tests[len(p.tests)-1]
}

// boostedFits are one model, stopped after each of some numbers of rounds.
type boostedFits struct {
	direct
	model   *boost.Model
	rounds  []int
	classes classScores // zero for numbers
}

// eachLearner passes each learner's scores to visit.
func (f *boostedFits) eachLearner(points [][]float64, visit func(l int, scores *linalg.Matrix)) {
	f.model.Predict(points, slices.Max(f.rounds), func(round int, scores *linalg.Matrix) {
		for l, rounds := range f.rounds {
			if rounds == round {
				visit(l, scores)
			}
		}
	})
}

func (f *boostedFits) predict(out *linalg.Matrix, points [][]float64) error {
	f.eachLearner(points, func(l int, scores *linalg.Matrix) {
		if f.classes.present == nil {
			copy(out.Row(l), scores.Row(0))
		} else {
			f.classes.pick(out.Row(l), scores)
		}
	})
	return nil
}

func (f *boostedFits) probabilities(out *linalg.Matrix, points [][]float64) error {
	f.eachLearner(points, func(l int, scores *linalg.Matrix) { f.classes.softmax(out, l, scores) })
	return nil
}

// TreeCount returns the number of trees in a Forest, or of rounds that Boosting kept, which
// early stopping makes fewer than its Trees.
func (f *Fitted) TreeCount() (int, error) {
	if boosted, _, ok := treesOf[*boostedFits](f); ok {
		return boosted.rounds[0], nil
	}
	if forest, _, ok := treesOf[*ensemble](f); ok {
		return forest.counts[0], nil
	}
	return 0, fmt.Errorf("bvt: %s has no number of trees; Forest and Boosting have", f.Name)
}
