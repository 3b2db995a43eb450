package bvt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// PredictTable returns t with a column "predicted NAME" and, for classes, a column
// "probability CLASS" for each. It finds the features by their names, codes categories
// as the training data did, and needs no target.
func (f *Fitted) PredictTable(t Table) (Table, error) {
	rows, err := f.rowsOf(t)
	if err != nil {
		return Table{}, err
	}
	p, err := f.predictions(context.Background(), rows)
	if err != nil {
		return Table{}, err
	}
	var added Table
	p.addPredicted(&added)
	// Only the very name is replaced: loosely, "probability -1" is "probability 1".
	t.columns = slices.DeleteFunc(slices.Clone(t.columns), func(c tableColumn) bool {
		return slices.Contains(added.Names(), c.Name)
	})
	t.columns = append(t.columns, added.columns...)
	return t, nil
}

// rowsOf returns the features of t, coded as those of the training data are.
func (f *Fitted) rowsOf(t Table) ([][]float64, error) {
	if err := checkCells(t.Len(), f.Data.Width()); err != nil {
		return nil, t.errorf("too many rows to predict at once: %w", err)
	}
	rows := newRows(t.Len(), f.Data.Width())
	for _, v := range f.Data.variables() {
		if err := f.fillVariable(rows, v, t); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (f *Fitted) fillVariable(rows [][]float64, v variable, t Table) error {
	c, err := t.featureColumn(v.name)
	if err != nil {
		return fmt.Errorf("%w; the model needs %s", err, f.Data.variableList())
	}
	gaps := indexesWhere(t.Len(), c.Missing)
	switch {
	case gaps != nil && !takesGaps(f.learner):
		return t.cellErrorf(c, gaps[0], "the value is missing, which %s cannot take; %s", f.Name, imputeAdvice)
	case v.category != nil:
		if i, err := v.category.code(rows, c.Label, f.Data.X, takesUnseen(f.learner)); err != nil {
			return t.errorf("%s: %w", t.place(i), err)
		}
		return nil
	case f.Data.fromTable && len(gaps) < t.Len() && f.Data.isTimeFeature(v.name) != (c.Kind == column.Times):
		_, unreadable := t.ordered(c) // a few dates may not settle whether day or month comes first
		return cmp.Or(unreadable, t.errorf("column %q holds %s, unlike that of the training data", c.Name, c.Kind))
	}
	values, err := t.featureValues(c)
	for i, value := range values {
		rows[i][v.first] = value
	}
	return err
}

// featureColumn also makes a feature like "origin=Japan", which [Dataset.Select] may
// have parted from the rest of its category.
func (t Table) featureColumn(name string) (tableColumn, error) {
	c, err := t.column(name)
	category, level, isLevel := strings.Cut(name, "=")
	if err == nil || !isLevel {
		return c, err
	}
	whole, err := t.column(category)
	if err != nil {
		return c, err
	}
	values := make([]float64, t.Len())
	for i := range values {
		switch whole.Label(i) {
		case level:
			values[i] = 1
		case "":
			values[i] = math.NaN()
		}
	}
	return tableColumn{Name: category, Column: &column.Column{Numbers: values}}, nil
}
