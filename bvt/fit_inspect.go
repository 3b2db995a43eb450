package bvt

import (
	"context"
	"fmt"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Importance says how much a model's score depends on each feature.
type Importance struct {
	Name   string // of the learner
	Metric Metric
	Score  float64 // with nothing shuffled

	// Features are in order, the most important first. A category counts as one.
	Features []string
	// Worsening is by how much the score gets worse when a feature is shuffled, and SE
	// its standard error over the rows.
	Worsening, SE []float64
}

// Importance shuffles one feature of test at a time, and measures how much worse the
// score gets. Give it held-out rows: on its own rows, an overfitted model relies on
// noise too. Features that can stand in for one another share their importance, so
// each may seem to have little. The options are a [Metric], [Rounds] and [Seed].
func (f *Fitted) Importance(ctx context.Context, test Dataset, opts ...Option) (*Importance, error) {
	o, err := newOptions("Importance", opts, metricOption, roundsOption, seedOption)
	if err != nil {
		return nil, err
	}
	if !o.has(roundsOption) {
		o.rounds = 10
	}
	s, err := f.newShuffler(ctx, test, o)
	if err != nil {
		return nil, err
	}
	variables := f.Data.variables()
	worsening, se := make([]float64, len(variables)), make([]float64, len(variables))
	bar := progress.Start(ctx, "shuffling", len(variables))
	defer bar.Done()
	if err := parallel.Run(ctx, len(variables), func(ctx context.Context, k int) (err error) {
		defer bar.Add(1)
		worsening[k], se[k], err = s.worsening(ctx, variables[k])
		return err
	}); err != nil {
		return nil, failed(ctx, f.Name, err)
	}
	order := ascending(collect(worsening, func(v float64) float64 { return -v }))
	return &Importance{
		Name: f.Name, Metric: s.metric, Score: s.score,
		Features:  collect(pick(variables, order), func(v variable) string { return v.name }),
		Worsening: pick(worsening, order), SE: pick(se, order),
	}, nil
}

// A shuffler scores a fit on rows with one variable shuffled.
type shuffler struct {
	options
	fit        *Fitted
	test       Dataset
	plain      *Predictions // with nothing shuffled
	score      float64
	replicates []float64
}

func (f *Fitted) newShuffler(ctx context.Context, test Dataset, o options) (s *shuffler, err error) {
	s = &shuffler{options: o, fit: f}
	s.test, s.plain, err = f.against(ctx, test, o.metric.readsProbabilities())
	if err != nil {
		return nil, err
	}
	s.score, err = s.plain.Score(o.metric)
	if err != nil {
		return nil, err
	}
	return guarded(func() (*shuffler, error) {
		s.metric, err = o.metric.forClasses(s.plain.Classes)
		s.replicates = s.metric.replicates(s.plain)
		return s, err
	})
}

func (s *shuffler) worsening(ctx context.Context, v variable) (mean, se float64, err error) {
	rows, p := s.test.clone().X, s.plain.subset(s.plain.Rows)
	// A jackknife is costly, so it is taken of one shuffle. That errs on the wide side.
	replicated := 1
	if s.metric.ofRow != nil {
		replicated = s.rounds
	}
	changes := make([]float64, len(s.replicates))
	for round := range s.rounds {
		for i, from := range newDraw(s.seed, streamImportance, round).Perm(len(rows)) {
			copy(rows[i][v.first:v.end()], s.test.X[from][v.first:])
		}
		if err := fillPredictions(ctx, s.fit.fits(), rows, []*Predictions{p}, len(s.fit.Data.Classes)); err != nil {
			return 0, 0, err
		}
		mean += s.metric.gain(s.score, s.metric.score(p)) / float64(s.rounds)
		if round < replicated {
			replicates := s.metric.replicates(p)
			floats.Sub(replicates, s.replicates)
			floats.AddScaled(changes, 1/float64(replicated), replicates)
		}
	}
	_, se = meanAndSE(changes)
	return mean, se, nil
}

// Dependence is a model's mean prediction as one feature is set to one value after
// another, and the others stay as they are.
type Dependence struct {
	Name            string // of the learner
	Feature, Target string
	Values          []float64 // of the feature; for a category, 0, 1, ...
	Levels          []string  // of a category; otherwise nil

	// Mean is the mean prediction at each value; nil for classes.
	Mean []float64
	// Probabilities[c] is the mean probability of Classes[c] at each value.
	Probabilities [][]float64
	Classes       []string
}

// The size of a partial dependence.
const (
	dependenceRows   = 2000
	dependenceValues = 40
)

// Dependence returns the partial dependence on a feature or a category, averaged over
// up to 2,000 of the training rows. Without values to set it to, it takes all that the
// feature has or, if those are over 40, even steps from its 5th to its 95th percentile.
// Where features are correlated, some of those rows are unlike any real one.
func (f *Fitted) Dependence(ctx context.Context, feature string, values ...float64) (*Dependence, error) {
	v, err := f.Data.variable(feature)
	if err != nil {
		return nil, err
	}
	d := &Dependence{Name: f.Name, Feature: v.name, Target: f.Data.TargetName(), Classes: f.Data.Classes}
	set, err := d.chooseValues(f.Data, v, values)
	if err != nil {
		return nil, fmt.Errorf("bvt: %w", err)
	}
	order := newDraw(0, streamTest, 0).Perm(f.Data.Len())
	rows := f.Data.subset(order[:min(len(order), dependenceRows)]).clone()
	if d.Classes != nil {
		d.Probabilities = newRows(len(d.Classes), len(d.Values))
	}
	for k := range d.Values {
		for _, x := range rows.X {
			set(x, k)
		}
		p, err := f.predictions(ctx, rows.X)
		if err != nil {
			return nil, err
		}
		if d.Classes == nil {
			d.Mean = append(d.Mean, stat.Mean(p.Predicted, nil))
		}
		for class := range d.Classes {
			d.Probabilities[class][k] = stat.Mean(p.chancesOf(class), nil)
		}
	}
	return d, nil
}

// chooseValues returns how to give a row the kth of them.
func (d *Dependence) chooseValues(train Dataset, v variable, given []float64) (func(x []float64, k int), error) {
	if v.category != nil {
		if len(given) > 0 {
			return nil, fmt.Errorf("%s is a category, so it takes its own levels and no values", v.name)
		}
		counts := v.category.counts(train.X)
		levels := indexesWhere(len(counts), func(level int) bool { return counts[level] > 0 })
		d.Values, d.Levels = asFloats(rowNumbers(0, len(levels))), pick(v.category.Levels, levels)
		return func(x []float64, k int) { v.category.SetLevel(x, levels[k]) }, nil
	}
	d.Values = slices.Clone(given)
	if len(given) == 0 {
		d.Values = spreadOver(train.known(v.first))
	}
	if len(d.Values) == 0 {
		return nil, fmt.Errorf("%s is missing in every training row", v.name)
	}
	return func(x []float64, k int) { x[v.first] = d.Values[k] }, nil
}

func spreadOver(values []float64) []float64 {
	slices.Sort(values)
	distinct := slices.Compact(slices.Clone(values))
	if len(distinct) <= dependenceValues {
		return distinct
	}
	low, high := stat.Quantile(0.05, stat.Empirical, values, nil), stat.Quantile(0.95, stat.Empirical, values, nil)
	if low == high { // nearly all rows have one value
		low, high = distinct[0], distinct[len(distinct)-1]
	}
	return LinSpace(low, high, dependenceValues)
}
