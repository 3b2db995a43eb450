package bvt

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// With returns the table with a column added or, if it has one of that name,
// replaced. The values are a function of a [Row], a slice with an element for each
// row, or one value for all. They may be numbers, strings, booleans or times, or
// pointers to them; NaN, "", the zero time and nil are missing.
//
//	t.With("hour", func(r bvt.Row) int { return r.Time("start").Hour() })
//
// The function may return an error as well, which ends the call.
func (t Table) With(name string, values any) (Table, error) {
	c, err := t.newColumn(name, values)
	if err != nil {
		return Table{}, err
	}
	t.length = c.Len()
	return t.withColumn(c), nil
}

// FillMissing returns the table with the gaps of a column filled by values, which
// are given as to [Table.With]. To fill them inside each fold of a validation, use a step instead.
func (t Table) FillMissing(name string, values any) (Table, error) {
	c, err := t.column(name)
	if err != nil {
		return Table{}, err
	}
	filling, err := t.newColumn(name, values)
	if err != nil {
		return Table{}, err
	}
	gaps := column.RowsWhere(t.Len(), c.Missing)
	if len(gaps) == 0 {
		return t, nil
	}
	filling = filling.take(gaps)
	if filling.IsText() {
		filling.Column = column.OfTexts(len(gaps), filling.Text) // the other rows' texts are no categories
		filling.reading = c.reading
	}
	if filling.IsText() && c.Kind == column.Numbers && !c.categorical && !c.IsEmpty() {
		return Table{}, t.errorf("column %s holds numbers, so text cannot fill it", colname.Quote(c.Name))
	}
	both, err := concatColumns(c.Name, []tableColumn{c, filling})
	if err != nil {
		return Table{}, t.errorf("filling column %s: %w", colname.Quote(c.Name), err)
	}
	rows := column.Rows(0, t.Len())
	for k, row := range gaps {
		rows[row] = int32(t.Len() + k)
	}
	return t.withColumn(both.take(rows)), nil
}

func (t Table) newColumn(name string, values any) (tableColumn, error) {
	scan := newRowScan(t)
	cells, err := scan.cells(values)
	switch {
	case scan.err != nil:
		return tableColumn{}, scan.err
	case err != nil:
		return tableColumn{}, t.errorf("column %s: %w", colname.Quote(name), err)
	case cells.Len() != t.Len() && len(t.columns)+t.Len() > 0:
		return tableColumn{}, t.errorf("column %s has %s, but the table has %s",
			colname.Quote(name), counted(cells.Len(), "value"), counted(t.Len(), "row"))
	}
	return tableColumn{Name: name, Column: cells, rounded: true}, nil
}

// withColumn adds c, or puts it in the place of the column that its name finds.
func (t Table) withColumn(c tableColumn) Table {
	found, err := t.indexes([]string{c.Name})
	if err != nil {
		t.add(c)
		return t
	}
	t.columns = slices.Clone(t.columns)
	c.Name = t.columns[found[0]].Name
	t.columns[found[0]] = c
	return t
}

// cells makes a column of what [Table.With] is given.
func (s *rowScan) cells(values any) (*column.Column, error) {
	v := reflect.ValueOf(values)
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		return column.Of(v)
	case reflect.Func:
		return s.computed(v)
	}
	var one column.Builder
	if err := one.Add(values); err != nil {
		return nil, fmt.Errorf("the value %w", err)
	}
	return one.Column().Take(make([]int32, s.table.Len())), nil
}

// computed calls a function for each row.
func (s *rowScan) computed(function reflect.Value) (*column.Column, error) {
	call, err := rowFunction(function)
	if err != nil {
		return nil, err
	}
	if number, ok := function.Interface().(func(Row) float64); ok {
		numbers := column.Make[float64](s.table.Len())
		for i := 0; i < len(numbers) && s.err == nil; i++ {
			numbers[i] = number(Row{s, i})
			if !s.endRow() {
				numbers[i] = math.NaN()
			}
		}
		return &column.Column{Numbers: numbers}, nil
	}
	result := reflect.Zero(function.Type().Out(0))
	s.losesNaN = result.CanInt() || result.CanUint() || result.Type() == reflect.TypeFor[time.Time]()
	var cells column.Builder
	cells.Expect(result.Type())
	for i := 0; i < s.table.Len() && s.err == nil; i++ {
		value, err := call(Row{s, i})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.table.place(i), err)
		}
		if !s.endRow() {
			value = nil
		}
		if err := cells.Add(value); err != nil {
			return nil, fmt.Errorf("%s %w", s.table.place(i), err)
		}
	}
	return cells.Column(), nil
}

// rowFunction gives one form to every function of a row. The usual ones avoid
// reflection, which would take ten times as long as they do.
func rowFunction(function reflect.Value) (func(Row) (any, error), error) {
	if function.IsNil() {
		return nil, errors.New("the function is nil")
	}
	switch f := function.Interface().(type) {
	case func(Row) int:
		return func(r Row) (any, error) { return f(r), nil }, nil
	case func(Row) string:
		return func(r Row) (any, error) { return f(r), nil }, nil
	case func(Row) bool:
		return func(r Row) (any, error) { return f(r), nil }, nil
	}
	signature := function.Type()
	takesRow := signature.NumIn() == 1 && signature.In(0) == reflect.TypeFor[Row]()
	mayFail := signature.NumOut() == 2 && signature.Out(1) == reflect.TypeFor[error]()
	if !takesRow || signature.NumOut() != 1 && !mayFail {
		return nil, fmt.Errorf("the function must take a bvt.Row and return a value, not be a %s", signature)
	}
	return func(r Row) (any, error) {
		results := function.Call([]reflect.Value{reflect.ValueOf(r)})
		var err error
		if mayFail {
			err, _ = results[1].Interface().(error)
		}
		return results[0].Interface(), err
	}, nil
}
