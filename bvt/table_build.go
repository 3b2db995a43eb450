package bvt

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// A TableColumn is a name and its values, for [NewTable].
type TableColumn struct {
	name   string
	values any
}

// Col names a slice of the values that [Table.With] takes.
func Col[T any](name string, values []T) TableColumn { return TableColumn{name, values} }

// NewTable returns a table with a copy of each column.
//
//	bvt.NewTable(bvt.Col("degree", degrees), bvt.Col("error", errors))
func NewTable(columns ...TableColumn) (Table, error) {
	var t Table
	for _, c := range columns {
		values := reflect.ValueOf(c.values)
		if values.Kind() != reflect.Slice {
			return Table{}, t.errorf("column %s must be a slice, not %T", colname.Quote(c.name), c.values)
		}
		cells, err := column.Of(values)
		if err != nil {
			return Table{}, t.errorf("column %s: %w", colname.Quote(c.name), err)
		}
		t.columns = append(t.columns, tableColumn{Name: c.name, Column: cells, rounded: true})
	}
	return tableOf(t.columns)
}

// tableOf checks that columns have one length and different names.
func tableOf(columns []tableColumn) (Table, error) {
	t := Table{columns: columns}
	taken := map[string]bool{}
	for _, c := range columns {
		first := columns[0]
		t.length = first.Len()
		if c.Len() != t.length {
			return Table{}, t.errorf("column %s has %s, but column %s has %d",
				colname.Quote(c.Name), counted(c.Len(), "value"), colname.Quote(first.Name), t.length)
		}
		if taken[c.Name] {
			return Table{}, t.errorf("two columns would be named %s", colname.Quote(c.Name))
		}
		taken[c.Name] = true
	}
	return t, nil
}

// FromColumns returns a table of the slices in a map, in the order of their names.
func FromColumns[S any](columns map[string]S) (Table, error) {
	var named []TableColumn
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		named = append(named, TableColumn{name, columns[name]})
	}
	return NewTable(named...)
}

// FromRows returns a table of rows, each with a value for every name.
//
//	bvt.FromRows([]string{"model", "error"}, [][]any{{"line", 0.31}, {"cubic", 0.12}})
func FromRows[T any](names []string, rows [][]T) (Table, error) {
	b := newTableBuilder(names)
	for j := range names {
		b.columns[j].Expect(reflect.TypeFor[T]())
	}
	for i, row := range rows {
		if len(row) != len(names) {
			return Table{}, fmt.Errorf("bvt: row %d has %s for %s", i+1, counted(len(row), "value"), counted(len(names), "name"))
		}
		if err := b.addRow(func(j int) any { return row[j] }); err != nil {
			return Table{}, err
		}
	}
	return b.table()
}

// FromMaps returns a table with a row for each map, such as decoded JSON, and a
// column for each key, in sorted order. A key that a map lacks is missing.
func FromMaps[M ~map[string]V, V any](rows []M) (Table, error) {
	keys := M{}
	for _, row := range rows {
		maps.Copy(keys, row)
	}
	b := newTableBuilder(slices.Sorted(maps.Keys(keys)))
	for _, row := range rows {
		err := b.addRow(func(j int) any {
			if value, ok := row[b.names[j]]; ok {
				return value
			}
			return nil
		})
		if err != nil {
			return Table{}, err
		}
	}
	return b.table()
}

// A tableBuilder makes a table row by row.
type tableBuilder struct {
	names   []string
	columns []column.Builder
	rows    int
}

func newTableBuilder(names []string) *tableBuilder {
	return &tableBuilder{names: names, columns: make([]column.Builder, len(names))}
}

func (b *tableBuilder) addRow(value func(j int) any) error {
	b.rows++
	for j := range b.columns {
		if err := b.columns[j].Add(value(j)); err != nil {
			return fmt.Errorf("bvt: column %s: row %d %w", colname.Quote(b.names[j]), b.rows, err)
		}
	}
	return nil
}

func (b *tableBuilder) table() (Table, error) {
	columns := make([]tableColumn, len(b.names))
	for j, name := range b.names {
		columns[j] = tableColumn{Name: name, Column: b.columns[j].Column(), rounded: true}
	}
	return tableOf(columns)
}
