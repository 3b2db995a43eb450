// Package boost fits gradient-boosted trees on histograms.
//
// Each feature is reduced to at most 256 bins, once. In each round a tree is fitted to
// the gradient of the loss, with each row weighed by its curvature, and its leaves take
// a share of a Newton step. The loss is squared error or, for classes, the deviance.
package boost

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
)

// maxRows is the most rows whose weights fit in a tally.
const maxRows = weightTotal / 2

// Settings say how to boost. None has a default.
type Settings struct {
	Rounds int
	Rate   float64
	Leaves int
	tree.Limits
	Subsample float64 // the share of the rows that a round sees
	// Patience, if not 0, ends the fit once so many rounds have not lowered the loss of the
	// rows in Held, which it does not learn from. They are in order; nil draws a tenth.
	Patience int
	Held     []int
	Rand     *rand.Rand
}

// A Model has one score for a numeric target. Classes have a score each, whose softmax
// gives their probabilities.
type Model struct {
	start []float64
	// rounds hold a tree for each score. Of two classes, the first has none.
	rounds [][]*tree.Tree
	// heldLoss is that of the held-out rows after no rounds, after one, and so on.
	heldLoss []float64
}

// Kept returns how many rounds a fit of at most so many would have kept.
func (m *Model) Kept(rounds int) int {
	if m.heldLoss == nil {
		return rounds
	}
	return floats.MinIdx(m.heldLoss[:min(rounds, len(m.rounds))+1])
}

// Predict passes to visit the scores of the points after no rounds, after one, and so on up
// to rounds. They have a row for each score.
func (m *Model) Predict(points [][]float64, rounds int, visit func(round int, scores *linalg.Matrix)) {
	scores := m.startingScores(len(points))
	visit(0, scores)
	var walk tree.Walk
	for round, trees := range m.rounds[:rounds] {
		for k, t := range trees {
			score := scores.Row(scores.Rows - len(trees) + k)
			for i, leaf := range walk.Descend(t, points, math.MaxInt) {
				score[i] += t.Nodes[leaf].Value
			}
		}
		visit(round+1, scores)
	}
}

func (m *Model) startingScores(points int) *linalg.Matrix {
	scores := linalg.New(len(m.start), points)
	for k, start := range m.start {
		floats.AddConst(start, scores.Row(k))
	}
	return scores
}

type trainer struct {
	*grower
	loss
	x [][]float64

	train, held []int32
	bag, rest   []int32 // the rows that this round sees, and all others
	root        root
}

// Fit boosts trees. Every class must occur in the data.
func Fit(ctx context.Context, data tree.Data, settings Settings) (*Model, error) {
	if len(data.Y) > maxRows {
		return nil, fmt.Errorf("%d rows are more than the limit of %d", len(data.Y), maxRows)
	}
	b, err := newBinned(ctx, data)
	if err != nil {
		return nil, err
	}
	crew := parallel.NewCrew(ctx, crewSize(len(data.Y)))
	defer crew.Dismiss()
	t := &trainer{grower: newGrower(b, settings, crew), x: data.X}
	t.holdOut()
	m := &Model{start: startingScores(data, t.train)}
	t.loss = newLoss(data, m.startingScores(len(data.Y)))
	t.carries = t.canCarry()
	t.watch(m)

	bar := progress.Start(ctx, "boosting", settings.Rounds)
	defer bar.Done()
	for round := 0; round < settings.Rounds && (t.held == nil || round-m.Kept(round) < settings.Patience); round++ {
		trees, err := t.round(ctx)
		if err != nil {
			return nil, err
		}
		m.rounds = append(m.rounds, trees)
		t.watch(m)
		bar.Add(1)
	}
	return m, nil
}

// holdOut divides the rows into train and held.
func (t *trainer) holdOut() {
	all := make([]int32, len(t.x))
	for i := range all {
		all[i] = int32(i)
	}
	t.train = all
	switch {
	case t.Held != nil:
		for _, row := range t.Held {
			t.held = append(t.held, int32(row))
		}
		t.train = slices.DeleteFunc(all, func(row int32) bool {
			_, held := slices.BinarySearch(t.held, row)
			return held
		})
	case t.Patience > 0:
		t.held, t.train = t.draw(all, len(all)/10, nil, nil)
	}
	t.bag, t.rest = slices.Clone(t.train), slices.Clone(t.held)
}

// draw appends n of the rows, at random but in order, to chosen, and the others to others.
func (t *trainer) draw(rows []int32, n int, chosen, others []int32) (_, _ []int32) {
	for k, row := range rows {
		if t.Rand.IntN(len(rows)-k) < n {
			chosen, n = append(chosen, row), n-1
		} else {
			others = append(others, row)
		}
	}
	return chosen, others
}

// watch records the loss of the held-out rows, if there are any.
func (t *trainer) watch(m *Model) {
	if t.held != nil {
		m.heldLoss = append(m.heldLoss, t.on(t.held))
	}
}

func (t *trainer) round(ctx context.Context) (trees []*tree.Tree, err error) {
	if t.Subsample < 1 {
		n := int(math.Ceil(t.Subsample * float64(len(t.train))))
		t.bag, t.rest = t.draw(t.train, n, t.bag[:0], t.rest[:len(t.held)])
	}
	t.inParts(t.bag, func(_ int, rows []int32) { t.update(rows) })
	for k := t.firstFree(); k < t.scores.Rows; k++ {
		if t.root.histogram == nil {
			t.root = t.tally(k)
		}
		if !linalg.Finite(t.root.unit) {
			return nil, linalg.ErrOverflow
		}
		grown, leaves := t.grow(ctx, t.bag, t.root.total, t.root.histogram)
		for _, l := range leaves {
			grown.Nodes[l.node].Value = t.Rate * t.limit(l.total.gradient()/l.total.weight()*t.root.unit)
		}
		t.carry(grown, leaves)
		t.add(t.scores.Row(k), grown, leaves)
		t.release(leaves...)
		trees = append(trees, grown)
	}
	return trees, ctx.Err()
}

// maxParts is the most parts that inParts makes.
const maxParts = 64

// inParts divides rows among the crew, in the same way whatever its size.
func (t *trainer) inParts(rows []int32, job func(part int, rows []int32)) {
	parts := min(1+len(rows)/4096, maxParts)
	t.crew.Spans(len(rows), parts, func(part, from, to int) { job(part, rows[from:to]) })
}

// A root is what the next tree starts from.
type root struct {
	total tally   // of the bag
	unit  float64 // the Newton step that a tally's gradient over its weight stands for
	// These two are set by carry.
	histogram histogram
	moved     float64
}

// leastCurvature is the least sum of p(1 − p) in a leaf. Below it the model is all but sure of
// every row, and more splits would only make it surer than the rows warrant.
const leastCurvature = 0.01

// tally sets the tallies of the bag for score k.
func (t *trainer) tally(k int) (r root) {
	var gradients, curvatures [maxParts]float64
	t.inParts(t.bag, func(part int, rows []int32) { gradients[part], curvatures[part] = t.sizes(k, rows) })
	gradientUnit := max(floats.Sum(gradients[:])/gradientTotal, 1e-300)
	weightUnit := 1.0
	if t.chances != nil {
		weightUnit = max(floats.Sum(curvatures[:])/weightTotal, 1e-300)
		t.leastWeight = leastCurvature / weightUnit
	}
	var totals [maxParts]tally
	t.inParts(t.bag, func(part int, rows []int32) {
		totals[part] = t.setTallies(t.tallies, k, rows, 1/gradientUnit, 1/weightUnit)
	})
	for _, part := range totals {
		r.total += part
	}
	r.unit = gradientUnit / weightUnit
	return r
}

// add adds a tree's prediction to the score of every row.
func (t *trainer) add(score []float64, grown *tree.Tree, leaves []*leaf) {
	t.crew.Do(len(t.shards), func(s int) {
		for _, l := range leaves {
			value := grown.Nodes[l.node].Value
			for _, row := range l.rows[s] {
				score[row] += value
			}
		}
	})
	t.inParts(t.rest, func(_ int, rows []int32) {
		var walk tree.Walk
		var points [][]float64
		for some := range slices.Chunk(rows, 256) {
			points = points[:0]
			for _, row := range some {
				points = append(points, t.x[row])
			}
			for i, leaf := range walk.Descend(grown, points, math.MaxInt) {
				score[some[i]] += grown.Nodes[leaf].Value
			}
		}
	})
}
