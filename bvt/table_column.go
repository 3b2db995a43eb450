package bvt

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// A tableColumn is what one table knows about cells that it may share with others.
type tableColumn struct {
	*column.Column
	Name        string
	reading     csvread.Reading // of text that is wanted as numbers or times
	categorical bool            // by request
	rounded     bool            // on display, because it was computed
	scale       float64         // of computed errors; see grid.RoundBeside
}

func (c tableColumn) take(rows []int32) tableColumn {
	c.Column = c.Take(rows)
	return c
}

func takeAll(columns []tableColumn, rows []int32) []tableColumn {
	return collect(columns, func(c tableColumn) tableColumn { return c.take(rows) })
}

func cellsIn(columns []tableColumn) []*column.Column {
	return collect(columns, func(c tableColumn) *column.Column { return c.Column })
}

// asCategories codes the column's values now, so that derived tables share the coding.
func (c tableColumn) asCategories() tableColumn {
	if !c.categorical && !c.IsText() {
		c.Column = c.Coded()
	}
	c.categorical = true
	return c
}

// categories returns the column's different values in ascending order, and for
// each row the index of its value, or -1 if it is missing. For text and for a
// categorical column, these are the values of the table that it was derived from.
func (c tableColumn) categories() (codes []int32, names []string) {
	coded := c.Column
	if c.IsText() || !c.categorical {
		coded = c.Coded()
	}
	return collect(coded.Codes, func(code int32) int32 { return code - 1 }), coded.Levels[1:]
}

// distinct counts the different values.
func (c tableColumn) distinct() int {
	first := column.GroupsOf(c.Len(), c.Column).FirstRows()
	return len(slices.DeleteFunc(first, func(row int32) bool { return row == column.None || c.Missing(int(row)) }))
}

// meantAsNumbers reports whether the column holds numbers, or text from a file that is
// unfit for categories. That is judged on the whole file, so that derived tables agree,
// but a filter that leaves only numbers among the text makes it numbers.
func (c tableColumn) meantAsNumbers() bool {
	switch {
	case !c.IsText():
		return c.Kind == column.Numbers
	case c.Numbers != nil || c.reading.Dates || c.reading.Amounts:
		return true
	case !c.reading.Untyped:
		return false
	}
	for i := range c.Len() {
		if _, ok := c.reading.Value(c.Text(i)); !ok && !c.Missing(i) {
			return false
		}
	}
	return true
}

// ordered returns cells that sort as the column is meant to. Flawed numbers and
// dates are an error, because as text they would silently come in the wrong order.
func (t Table) ordered(c tableColumn) (*column.Column, error) {
	switch {
	case !c.IsText() || c.Numbers != nil || c.categorical || !c.meantAsNumbers():
		return c.Column, nil
	case c.reading.Dates:
		return t.asTimes(c)
	}
	numbers, err := t.sharedNumbers(c)
	return &column.Column{Numbers: numbers}, err
}

func (t Table) asTimes(c tableColumn) (*column.Column, error) {
	times, err := allCells(c, t.time)
	if err != nil {
		return nil, err
	}
	return column.Of(reflect.ValueOf(times))
}

// numbers returns a copy of a column as numbers.
func (t Table) numbers(c tableColumn) ([]float64, error) {
	numbers, err := t.sharedNumbers(c)
	return slices.Clone(numbers), err
}

// sharedNumbers returns a column as numbers, which must not be changed.
func (t Table) sharedNumbers(c tableColumn) ([]float64, error) {
	if c.Numbers != nil {
		return c.Numbers, nil
	}
	if c.IsText() && c.reading.Dates {
		if _, err := allCells(c, t.time); err != nil {
			return nil, err
		}
	}
	return allCells(c, t.number)
}

func (t Table) number(c tableColumn, i int) (float64, error) {
	switch {
	case c.Numbers != nil:
		return c.Numbers[i], nil
	case c.Missing(i):
		return math.NaN(), nil
	case c.Kind == column.Times || c.reading.Dates:
		return 0, t.cellErrorf(c, i, "%s is not a number but a time; derive numbers from it with With and Row.Time",
			colname.Quote(c.Text(i)))
	}
	value, err := c.reading.Number(c.Text(i))
	if err != nil {
		return 0, t.cellErrorf(c, i, "%v%s", err, t.headerHint(i))
	}
	return value, nil
}

func (t Table) time(c tableColumn, i int) (time.Time, error) {
	switch {
	case c.Kind == column.Times:
		return c.Times[i].Time(), nil
	case c.Missing(i):
		return time.Time{}, nil
	}
	value, err := c.reading.Time(c.Text(i))
	if err != nil {
		return value, t.cellErrorf(c, i, "%w", err)
	}
	return value, nil
}

// headerHint suggests another cause of a word among numbers, if it is in the first row of a file.
func (t Table) headerHint(i int) string {
	if t.lines == nil || t.lines[i] != 2 {
		return ""
	}
	return "; if the line is part of the header, read the file with bvt.HeaderRows(2)"
}

func (t Table) boolean(c tableColumn, i int) (bool, error) {
	switch text := c.Text(i); strings.ToLower(text) {
	case "true", "yes", "1":
		return true, nil
	case "false", "no", "0", "":
		return false, nil
	default:
		return false, t.cellErrorf(c, i, "%s is neither true nor false", colname.Quote(text))
	}
}
