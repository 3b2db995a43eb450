package bvt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

// Impute is a step that fills each gap: a number with the median of the training
// rows, and a category with its most frequent level. A feature with no value in any
// training row becomes 0.
type Impute struct {
	MostFrequent bool // fill numbers too with the most frequent value; of equals, the least
	// Marker adds a feature "NAME missing", of 0 and 1, for each column with a gap in
	// the training rows, so that a learner can use the fact that a value is missing.
	Marker bool
}

// Learn implements Step.
func (m Impute) Learn(_ context.Context, train Dataset) (Transform, error) {
	fill, names := make([]float64, train.Width()), slices.Clone(train.withNames().Features)
	var marked []int
	for _, v := range train.variables() {
		known := train.known(v.first)
		if m.Marker && len(known) < train.Len() {
			marked, names = append(marked, v.first), append(names, v.name+" missing")
		}
		switch {
		case v.category != nil:
			v.category.SetLevel(fill, mostFrequent(v.category.counts(train.X)))
		case len(known) > 0:
			fill[v.first] = m.typical(known)
		}
	}
	return Transform{Features: names, Row: func(x []float64) []float64 {
		row := make([]float64, len(names))
		for j, v := range x {
			row[j] = v
			if math.IsNaN(v) {
				row[j] = fill[j]
			}
		}
		for k, j := range marked {
			if math.IsNaN(x[j]) {
				row[len(x)+k] = 1
			}
		}
		return row
	}}, nil
}

func (m Impute) typical(values []float64) float64 {
	slices.Sort(values)
	n := len(values)
	if !m.MostFrequent {
		return values[(n-1)/2]/2 + values[n/2]/2
	}
	mode, longest := values[0], 0
	for start, end := 0, 0; start < n; start = end {
		for end < n && values[end] == values[start] {
			end++
		}
		if end-start > longest {
			mode, longest = values[start], end-start
		}
	}
	return mode
}

func mostFrequent(counts []int) int { return slices.Index(counts, slices.Max(counts)) }

// PoolRare is a step that merges the rare levels of each category into one, "other".
// A level that no training row has goes there too or, if none was rare, counts as the
// most frequent.
type PoolRare struct {
	// MinRows is the fewest training rows with which a level stays its own. 0 means 10.
	MinRows int
}

// TakesUnseen returns true.
func (PoolRare) TakesUnseen() bool { return true }

// Learn implements Step.
func (p PoolRare) Learn(_ context.Context, train Dataset) (Transform, error) {
	return pooling(train, cmp.Or(p.MinRows, 10)), notNegative("MinRows", p.MinRows)
}

// pooling keeps the levels that have so many rows, and merges the others that have any.
func pooling(train Dataset, minRows int) Transform {
	train = train.withNames()
	var t Transform
	var moves []func(to, from []float64)
	for _, v := range train.variables() {
		first := len(t.Features)
		if v.category == nil {
			t.Features = append(t.Features, v.name)
			moves = append(moves, func(to, from []float64) { to[first] = from[v.first] })
			continue
		}
		pooled, levelOf := v.category.pooled(train.X, minRows)
		pooled.First = first
		t.Features, t.categories = append(t.Features, pooled.featureNames()...), append(t.categories, pooled)
		moves = append(moves, func(to, from []float64) { pooled.SetLevel(to, levelOf(v.category.Level(from))) })
	}
	width := len(t.Features)
	t.Row = func(x []float64) []float64 {
		row := make([]float64, width)
		for _, move := range moves {
			move(row, x)
		}
		return row
	}
	return t
}

// pooled returns the category with its rare levels merged, and the new index of each old level.
func (c Category) pooled(rows [][]float64, minRows int) (Category, func(level int) int) {
	counts := c.counts(rows)
	kept := indexesWhere(len(counts), func(level int) bool { return counts[level] >= minRows })
	pooled := Category{Name: c.Name, Levels: pick(c.Levels, kept)}
	rest := slices.Index(kept, mostFrequent(counts))
	if rest < 0 || slices.ContainsFunc(counts, func(count int) bool { return count > 0 && count < minRows }) {
		rest = slices.Index(pooled.Levels, "other")
	}
	if rest < 0 {
		rest, pooled.Levels = len(pooled.Levels), append(pooled.Levels, "other")
	}
	return pooled, func(level int) int {
		place, found := slices.BinarySearch(kept, level)
		switch {
		case level == MissingLevel:
			return level
		case found:
			return place
		}
		return rest
	}
}

// Scale is a step that standardises each numeric feature to mean 0 and standard
// deviation 1 (divisor n) on the training rows. It leaves categories and gaps as they
// are. Penalised learners and KNN scale by themselves, unless they are Unscaled.
type Scale struct{}

// Learn implements Step.
func (Scale) Learn(_ context.Context, train Dataset) (Transform, error) {
	shift, factor := make([]float64, train.Width()), slices.Repeat([]float64{1}, train.Width())
	for _, v := range train.variables() {
		known := train.known(v.first)
		if v.category != nil || len(known) == 0 {
			continue
		}
		scaler, err := linalg.Standardize(asRows(known, len(known), 1))
		if err != nil {
			return Transform{}, fmt.Errorf("%s: %w", v.name, err)
		}
		shift[v.first], factor[v.first] = scaler.Shift[0], scaler.Factor[0]
	}
	return Transform{Row: func(x []float64) []float64 {
		floats.Sub(x, shift)
		floats.Mul(x, factor)
		return x
	}}, nil
}

// LogTarget is a step that has the learner predict ln(y + Offset), and turns its
// predictions back. Errors then count as ratios, which suits prices and counts. What
// comes back is a geometric mean, and so a little below the mean.
type LogTarget struct {
	Offset float64 // 1 suits a target that can be 0
}

// Learn implements Step.
func (l LogTarget) Learn(_ context.Context, train Dataset) (Transform, error) {
	if least := floats.Min(train.Y); train.Classes == nil && !(least+l.Offset > 0) {
		return Transform{}, fmt.Errorf("%s goes down to %v, which has no logarithm; set an Offset above %v",
			train.TargetName(), least, math.Abs(least))
	}
	return Transform{
		Target:     func(y float64) float64 { return math.Log(y + l.Offset) },
		Restore:    func(y float64) float64 { return math.Exp(y) - l.Offset },
		targetName: "log " + train.TargetName(),
	}, nil
}

// Learn makes Powers a [Step].
func (p Powers) Learn(_ context.Context, train Dataset) (Transform, error) { return asStep(p, train) }

// Learn makes Splines a [Step].
func (s Splines) Learn(_ context.Context, train Dataset) (Transform, error) { return asStep(s, train) }

// Learn makes FirstFeatures a [Step].
func (f FirstFeatures) Learn(_ context.Context, train Dataset) (Transform, error) {
	train.AllowMissing = false // choosing by place reads no values
	return asStep(f, train)
}

// Learn makes Strongest a [Step].
func (s Strongest) Learn(_ context.Context, train Dataset) (Transform, error) {
	return asStep(s, train)
}

// Learn makes a FeatureFunc a [Step].
func (f FeatureFunc) Learn(_ context.Context, train Dataset) (Transform, error) {
	if f == nil {
		return Transform{}, errors.New("the FeatureFunc is nil")
	}
	return Transform{Row: f, Features: numberedTerms(len(f(train.X[0])))}, nil
}

// asStep serves Features whose expansion cannot fail once it is learnt.
func asStep(features Features, train Dataset) (Transform, error) {
	if _, j := train.firstGap(); j >= 0 {
		return Transform{}, fmt.Errorf("%s has gaps; put the step bvt.Impute{} before this one", train.variableAt(j))
	}
	e, err := features.learn(train, false)
	if err != nil {
		return Transform{}, err
	}
	return Transform{Features: e.names(train.withNames().Features), Row: func(x []float64) []float64 {
		terms := newRows(1, e.width)
		if e.apply(terms, [][]float64{x}) != nil {
			return nil
		}
		return terms[0]
	}}, nil
}
