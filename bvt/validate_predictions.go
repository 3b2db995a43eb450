package bvt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
)

// Predictions are a model's answers for some rows, beside the right ones. They come
// from [OutOfFold] and [Fitted.Predictions].
type Predictions struct {
	Name    string // of the learner
	Method  string // of the validation, such as "10-fold"; "" for one fit
	Target  string
	Classes []string // nil for a numeric target

	// Actual and Predicted are targets, or indexes into Classes.
	Actual, Predicted []float64
	// Probabilities[i][c] is that of class c in row i; nil for a numeric target.
	Probabilities [][]float64
	// Rows says which row of the data each prediction is for, and Folds which fold
	// held it out. Both count from 0. Folds is nil for one fit.
	Rows, Folds []int

	// second is the later class if only two occur, and else 0.
	second int
}

// OutOfFold predicts each held-out row by the fit that did not see it. The result
// is in the order of the rows. It has a row as often as the splitter holds it out.
func OutOfFold(ctx context.Context, l Learner, data Dataset, splitter Splitter) (*Predictions, error) {
	v, err := newValidator(Describe(l), []Learner{l}, data, splitter, Metric{})
	if err != nil {
		return nil, err
	}
	if err := v.keepPredictions(true); err != nil {
		return nil, err
	}
	if err := v.run(ctx); err != nil {
		return nil, err
	}
	p := v.held[0]
	order := rowNumbers(0, p.Len())
	slices.SortStableFunc(order, func(a, b int) int { return p.Rows[a] - p.Rows[b] })
	return p.subset(order), nil
}

// newPredictions returns room for a learner's predictions of targets like those of data.
func newPredictions(name string, data Dataset, actual []float64, probabilities bool) *Predictions {
	p := &Predictions{
		Name: name, Target: data.TargetName(), Classes: data.Classes,
		Actual: actual, Predicted: make([]float64, len(actual)),
	}
	if probabilities && data.Classes != nil {
		p.Probabilities = newRows(len(actual), len(data.Classes))
	}
	return p
}

// fillPredictions writes what each learner of f predicts at points into its entry of all.
// The fits know so many classes, which may be fewer than the predictions list.
func fillPredictions(ctx context.Context, f fits, points [][]float64, all []*Predictions, classes int) error {
	parts := parallel.Parts(len(points), 4*chunk)
	return parallel.Spans(ctx, len(points), parts, func(ctx context.Context, _, from, to int) error {
		err := predictChunks(ctx, f, len(all), points[from:to], func(first int, predictions *linalg.Matrix) {
			for l, p := range all {
				copy(p.Predicted[from+first:], predictions.Row(l))
			}
		})
		for first := from; first < to && err == nil && all[0].Probabilities != nil; first += chunk {
			err = cmp.Or(ctx.Err(), fillProbabilities(f, points[first:min(first+chunk, to)], all, classes, first))
		}
		return err
	})
}

func fillProbabilities(f fits, points [][]float64, all []*Predictions, classes, first int) error {
	out := matrices.Get().(*linalg.Matrix)
	defer matrices.Put(out)
	out.Resize(len(all)*classes, len(points))
	if err := predictProbabilities(f, out, points); err != nil {
		return err
	}
	for row := range out.Rows {
		for i, probability := range out.Row(row) {
			all[row/classes].Probabilities[first+i][row%classes] = probability
		}
	}
	return nil
}

// Len returns the number of predictions.
func (p *Predictions) Len() int { return len(p.Actual) }

// Score scores all the predictions together.
func (p *Predictions) Score(m Metric) (float64, error) {
	if err := p.check(); err != nil {
		return 0, fmt.Errorf("bvt: %w", err)
	}
	m, err := m.forClasses(p.Classes)
	if err != nil {
		return 0, fmt.Errorf("bvt: %w", err)
	}
	if m.target == ZeroOneLoss && m.readsProbabilities() && p.Probabilities == nil {
		return 0, fmt.Errorf("bvt: %s needs Probabilities", m)
	}
	return guarded(func() (float64, error) {
		score := m.score(p)
		if math.IsNaN(score) {
			return 0, fmt.Errorf("bvt: %w", m.undefinedError(p))
		}
		return score, nil
	})
}

// check serves predictions that a user has filled in or changed.
func (p *Predictions) check() error {
	switch {
	case p == nil || p.Len() == 0:
		return errors.New("there are no predictions")
	case len(p.Predicted) != p.Len(), p.Probabilities != nil && len(p.Probabilities) != p.Len(),
		p.Rows != nil && len(p.Rows) != p.Len(), p.Folds != nil && len(p.Folds) != p.Len():
		return fmt.Errorf("the predictions have %d Actual values, but another number of something else", p.Len())
	}
	for i, actual := range p.Actual {
		for _, v := range [...]float64{actual, p.Predicted[i]} {
			if !finite(v) || p.Classes != nil && !isClass(v, len(p.Classes)) {
				return fmt.Errorf("prediction %d holds %v, which the target cannot be", i, v)
			}
		}
		if p.Probabilities == nil {
			continue
		}
		if chances := p.Probabilities[i]; len(chances) != len(p.Classes) || firstNonFinite(chances) >= 0 {
			return fmt.Errorf("prediction %d has the probabilities %s, for %d classes", i, brief(chances), len(p.Classes))
		}
	}
	return nil
}

// positiveClass returns the later of two classes, or 0 if there are not two.
func (p *Predictions) positiveClass() int {
	if len(p.Classes) == 2 {
		return 1
	}
	return p.second
}

func (p *Predictions) eachRow(score func(p *Predictions, i int) float64) []float64 {
	scores := make([]float64, p.Len())
	for i := range scores {
		scores[i] = score(p, i)
	}
	return scores
}

// span returns some of the predictions, in the same memory.
func (p *Predictions) span(from, to int) *Predictions {
	some := *p
	some.Actual, some.Predicted = p.Actual[from:to], p.Predicted[from:to]
	some.Rows, some.Folds = p.Rows[from:to], p.Folds[from:to]
	if p.Probabilities != nil {
		some.Probabilities = p.Probabilities[from:to]
	}
	return &some
}

// subset returns a copy of some of the predictions.
func (p *Predictions) subset(indexes []int) *Predictions {
	some := *p
	some.Actual, some.Predicted = pick(p.Actual, indexes), pick(p.Predicted, indexes)
	if p.Rows != nil {
		some.Rows = pick(p.Rows, indexes)
	}
	if p.Folds != nil {
		some.Folds = pick(p.Folds, indexes)
	}
	if p.Probabilities != nil {
		some.Probabilities = newRows(len(indexes), len(p.Classes))
		for k, i := range indexes {
			copy(some.Probabilities[k], p.Probabilities[i])
		}
	}
	return &some
}

// A Confusion counts rows by their actual and their predicted class.
type Confusion struct {
	Name    string // of the learner
	Classes []string
	Counts  [][]int // Counts[actual][predicted]
}

// Confusion returns the confusion matrix.
func (p *Predictions) Confusion() (*Confusion, error) {
	if err := p.check(); err != nil {
		return nil, fmt.Errorf("bvt: %w", err)
	}
	if p.Classes == nil {
		return nil, errors.New("bvt: a confusion matrix is for classes, but the target is numeric")
	}
	if err := checkCells(len(p.Classes), len(p.Classes)); err != nil {
		return nil, fmt.Errorf("bvt: too many classes for a confusion matrix: %w", err)
	}
	c := &Confusion{Name: p.title(), Classes: p.Classes, Counts: make([][]int, len(p.Classes))}
	for class := range c.Counts {
		c.Counts[class] = make([]int, len(p.Classes))
	}
	for i, actual := range p.Actual {
		c.Counts[int(actual)][int(p.Predicted[i])]++
	}
	return c, nil
}

func (p *Predictions) title() string {
	if p.Method == "" {
		return p.Name
	}
	return p.Name + ", " + p.Method
}
