package bvt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// A preparation is the steps of one fit, as learnt. The first changes nothing, and
// holds the names that the data came with.
type preparation []learntStep

// A learntStep is a transform, with the names of what comes out of it.
type learntStep struct {
	Transform
	features   []string
	categories []Category
	target     string
}

// learnStep returns what a step learns from train, and train transformed.
func learnStep(ctx context.Context, step Step, train Dataset) (learntStep, Dataset, error) {
	t, err := step.Learn(ctx, train.clone())
	if err != nil {
		return learntStep{}, Dataset{}, unprefixed(err)
	}
	s := learntStep{Transform: t, features: t.Features, target: train.Target}
	if s.features == nil {
		s.features = t.usualNames(train)
	}
	if t.Target != nil || t.Restore != nil {
		if train.Classes != nil {
			return s, Dataset{}, errors.New("it transforms the target, which holds classes")
		}
		s.target = cmp.Or(t.targetName, "transformed "+train.Target)
	}
	prepared, err := s.apply(train)
	if err != nil {
		return s, Dataset{}, err
	}
	s.categories = t.categories
	if s.categories == nil {
		s.categories = survivingCategories(train.Categories, prepared)
	}
	prepared.Categories = s.categories
	if err := prepared.Check(); err != nil {
		return s, Dataset{}, unprefixed(err)
	}
	return s, prepared, nil
}

// usualNames are the old names while their number stays, and else f1, f2, ...
func (t Transform) usualNames(train Dataset) []string {
	if t.Row == nil {
		return train.Features
	}
	width := len(t.Row(slices.Clone(train.X[0])))
	if width == train.Width() {
		return train.Features
	}
	return numberedTerms(width)
}

// survivingCategories returns those whose features still stand side by side in
// data, under their names, and still code one level in every row.
func survivingCategories(categories []Category, data Dataset) []Category {
	var kept []Category
	for _, c := range categories {
		names := c.featureNames()
		c.First = slices.Index(data.Features, names[0])
		if c.First < 0 || c.First+c.Width() > data.Width() || !slices.Equal(data.Features[c.First:][:c.Width()], names) {
			continue
		}
		if !slices.ContainsFunc(data.X, func(x []float64) bool { return !c.codes(x) }) {
			kept = append(kept, c)
		}
	}
	slices.SortFunc(kept, func(a, b Category) int { return a.First - b.First })
	return kept
}

func (s learntStep) apply(data Dataset) (Dataset, error) {
	x, err := s.rows(data.X)
	if err != nil {
		return Dataset{}, err
	}
	if s.Target != nil {
		data.Y = collect(data.Y, s.Target)
	}
	data.X, data.Features, data.Categories, data.Target = x, s.features, s.categories, s.target
	data.AllowMissing, data.Truth = true, nil
	return data, nil
}

func (s learntStep) rows(points [][]float64) ([][]float64, error) {
	if s.Row == nil {
		return points, nil
	}
	if err := checkCells(len(points), len(s.features)); err != nil {
		return nil, err
	}
	rows, x := newRows(len(points), len(s.features)), make([]float64, len(points[0]))
	for i, point := range points {
		copy(x, point)
		row := s.Row(x)
		if len(row) != len(s.features) {
			return nil, fmt.Errorf("a step returned %s at x = %s, but there should be %d",
				counted(len(row), "feature"), brief(point), len(s.features))
		}
		if j := firstInvalid(row, true); j >= 0 {
			return nil, fmt.Errorf("a step made %s %v at x = %s", s.features[j], row[j], brief(point))
		}
		copy(rows[i], row)
	}
	return rows, nil
}

// preparedFits are fits to rows that have been through some steps.
type preparedFits struct {
	fits
	steps       preparation
	refusesGaps Learner // nil if every learner takes them
}

// A wrapper is fits that stand for others.
type wrapper interface {
	// unwrap returns those, and what happens to a row before they see it.
	unwrap() (fits, preparation)
}

func (f *preparedFits) unwrap() (fits, preparation) { return f.fits, f.steps }

func (f *preparedFits) only(l int) fits {
	return &preparedFits{only(f.fits, l), f.steps, f.refusesGaps}
}

func (f *preparedFits) checkGaps(rows [][]float64) error {
	if f.refusesGaps == nil {
		return nil
	}
	last := f.steps[len(f.steps)-1]
	data := Dataset{X: rows, Features: last.features, Categories: last.categories, AllowMissing: true}
	if _, j := data.firstGap(); j >= 0 {
		return fmt.Errorf("%s is missing after the steps, which %s cannot take; add the step bvt.Impute{}",
			data.variableAt(j), Describe(f.refusesGaps))
	}
	return nil
}

func (f *preparedFits) prepare(points [][]float64) (_ [][]float64, err error) {
	for _, s := range f.steps {
		points, err = s.rows(points)
		if err != nil {
			return nil, err
		}
	}
	return points, f.checkGaps(points)
}

func (f *preparedFits) predict(out *linalg.Matrix, points [][]float64) error {
	points, err := f.prepare(points)
	if err != nil {
		return err
	}
	if err := f.fits.predict(out, points); err != nil {
		return err
	}
	for _, s := range slices.Backward(f.steps) {
		for l := 0; s.Restore != nil && l < out.Rows; l++ {
			copy(out.Row(l), collect(out.Row(l), s.Restore))
		}
	}
	return nil
}

func (f *preparedFits) probabilities(out *linalg.Matrix, points [][]float64) error {
	points, err := f.prepare(points)
	if err != nil {
		return err
	}
	return predictProbabilities(f.fits, out, points)
}

// innermost returns the fits inside every wrapper, and the training rows as they saw them.
func (f *Fitted) innermost() (fits, Dataset) {
	inner, data := f.fits(), f.Data
	for {
		outer, ok := inner.(wrapper)
		if !ok {
			return inner, data
		}
		var steps preparation
		inner, steps = outer.unwrap()
		for _, s := range steps {
			// These very rows have been through the step before.
			if prepared, err := s.apply(data); err == nil {
				data = prepared
			}
		}
	}
}
