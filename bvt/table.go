package bvt

import (
	"fmt"
	"slices"
	"time"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// A Table is named columns of numbers, text, times or booleans, as read by
// [ReadCSV], built by [NewTable], or returned by the Table method of a result.
// It is immutable: its methods return new tables, which share the columns that
// they do not change.
//
// A column may be named in any letter case, and with spaces, underscores,
// hyphens or points between its words.
type Table struct {
	columns     []tableColumn
	length      int
	dropped     int
	keepMissing bool

	// These describe the file from which the rows come, if there is one.
	source    string
	lines     []int32  // of each row
	remarks   []string // on what was not taken as data
	totalLine int32    // of a row that is labelled as a total but does not add up, or 0

	// The table of a result has a caption and notes.
	computed bool
	caption  string
	notes    []string
}

// Len returns the number of rows.
func (t Table) Len() int { return t.length }

// Names returns the names of the columns.
func (t Table) Names() []string {
	return collect(t.columns, func(c tableColumn) string { return c.Name })
}

// Numbers returns a copy of a column of numbers, with NaN where one is missing.
// Booleans give 0 and 1.
func (t Table) Numbers(name string) ([]float64, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	return t.numbers(c)
}

// Texts returns a column as text, with "" where a cell is missing.
func (t Table) Texts(name string) ([]string, error) {
	return cellsOf(t, name, func(c tableColumn, i int) (string, error) { return c.Text(i), nil })
}

// Times returns a column of times, with the zero time where one is missing.
func (t Table) Times(name string) ([]time.Time, error) { return cellsOf(t, name, t.time) }

// Bools returns a column of booleans, with false where one is missing.
func (t Table) Bools(name string) ([]bool, error) { return cellsOf(t, name, t.boolean) }

// Records returns a map for each row, from the names of the columns to float64,
// string, time.Time and bool values, with nil where one is missing.
func (t Table) Records() []map[string]any {
	records := make([]map[string]any, t.Len())
	for i := range records {
		records[i] = make(map[string]any, len(t.columns))
		for _, c := range t.columns {
			records[i][c.Name] = c.Value(i)
		}
	}
	return records
}

func cellsOf[T any](t Table, name string, cell func(c tableColumn, i int) (T, error)) ([]T, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	return allCells(c, cell)
}

func allCells[T any](c tableColumn, cell func(c tableColumn, i int) (T, error)) ([]T, error) {
	cells := make([]T, c.Len())
	for i := range cells {
		value, err := cell(c, i)
		if err != nil {
			return nil, err
		}
		cells[i] = value
	}
	return cells, nil
}

// Select returns the named columns, in the order given.
func (t Table) Select(names ...string) (Table, error) {
	indexes, err := t.indexes(names)
	if err != nil {
		return Table{}, err
	}
	t.columns = pick(t.columns, indexes)
	if _, err := tableOf(t.columns); err != nil {
		return Table{}, err
	}
	return t, nil
}

// Without returns all but the named columns.
func (t Table) Without(names ...string) (Table, error) {
	indexes, err := t.indexes(names)
	if err != nil {
		return Table{}, err
	}
	t.columns = t.columnsBut(indexes)
	return t, nil
}

func (t Table) columnsBut(indexes []int) []tableColumn {
	kept := slices.Clone(t.columns)
	for _, j := range indexes {
		kept[j].Column = nil
	}
	return slices.DeleteFunc(kept, func(c tableColumn) bool { return c.Column == nil })
}

// Rename gives a column another name.
func (t Table) Rename(name, newName string) (Table, error) {
	found, err := t.indexes([]string{name})
	if err != nil {
		return Table{}, err
	}
	if j := slices.Index(t.Names(), newName); j >= 0 && j != found[0] {
		return Table{}, t.errorf("there is already a column %s", colname.Quote(newName))
	}
	t.columns = slices.Clone(t.columns)
	t.columns[found[0]].Name = newName
	return t, nil
}

// Categorical marks columns as categories, each spelling one, even if they hold
// numbers. As the target of [Table.Dataset], such a column gives classes.
func (t Table) Categorical(names ...string) (Table, error) {
	indexes, err := t.indexes(names)
	if err != nil {
		return Table{}, err
	}
	t.columns = slices.Clone(t.columns)
	for _, j := range indexes {
		t.columns[j] = t.columns[j].asCategories()
	}
	return t, nil
}

// take returns the given rows, in their order.
func (t Table) take(rows []int32) Table {
	if column.IsEveryRow(rows, t.Len()) {
		return t
	}
	t.length, t.lines, t.columns = len(rows), column.Gather(t.lines, rows, 0), takeAll(t.columns, rows)
	return t
}

// reshaped returns a table of columns that were made from t, but whose rows are not its rows.
func (t Table) reshaped(columns []tableColumn) (Table, error) {
	result, err := tableOf(columns)
	result.keepMissing = t.keepMissing
	return result, err
}

func (t Table) errorf(format string, args ...any) error {
	if t.source == "" {
		return fmt.Errorf("bvt: %w", fmt.Errorf(format, args...))
	}
	return fmt.Errorf("bvt: %s: %w", t.source, fmt.Errorf(format, args...))
}

// place names row i for a message: by its line, if it comes from a file.
func (t Table) place(i int) string {
	if t.lines == nil {
		return fmt.Sprintf("row %d", i+1)
	}
	return fmt.Sprintf("line %d", t.lines[i])
}

func (t Table) cellErrorf(c tableColumn, i int, format string, args ...any) error {
	return t.errorf("%s, column %s: %w", t.place(i), colname.Quote(c.Name), fmt.Errorf(format, args...))
}
