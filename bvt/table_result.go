package bvt

import (
	"fmt"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// resultTable starts a table of computed numbers, which are shown rounded.
func resultTable(caption string, rows int) Table {
	return Table{caption: caption, computed: true, length: rows}
}

// add appends a column, and leaves alone the tables that t was copied from.
func (t *Table) add(c tableColumn) { t.columns = append(slices.Clip(t.columns), c) }

// addNumbers adds computed values, which it keeps without a copy.
func (t *Table) addNumbers(name string, values []float64) { t.addErrors(name, 0, values) }

// addErrors adds a column to be shown to the digits that matter beside scale.
func (t *Table) addErrors(name string, scale float64, values []float64) {
	if values == nil {
		values = []float64{} // to a column, nil means that it has no numbers
	}
	t.add(tableColumn{Name: name, Column: &column.Column{Numbers: values}, rounded: true, scale: scale})
}

func (t *Table) addTexts(name string, texts []string) {
	t.add(tableColumn{Name: name, Column: column.OfTexts(len(texts), func(i int) string { return texts[i] })})
}

func (t *Table) note(format string, args ...any) {
	t.notes = append(slices.Clip(t.notes), fmt.Sprintf(format, args...))
}
