package bvt

import (
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// Head returns the first n rows, or all if there are fewer.
func (t Table) Head(n int) Table { return t.Slice(0, n) }

// Tail returns the last n rows, or all if there are fewer.
func (t Table) Tail(n int) Table { return t.Slice(t.Len()-max(n, 0), t.Len()) }

// Slice returns the rows from one position, counted from 0, up to but not
// including another, as far as the table has them.
func (t Table) Slice(from, to int) Table {
	from = min(max(from, 0), t.Len())
	return t.take(column.Rows(from, min(max(to, from), t.Len())))
}

// Filter returns the rows for which keep is true.
func (t Table) Filter(keep func(Row) bool) (Table, error) {
	if keep == nil {
		return Table{}, t.errorf("Filter needs a function")
	}
	scan := &rowScan{table: t}
	kept := column.RowsWhere(t.Len(), func(i int) bool { return scan.err == nil && keep(Row{scan, i}) })
	if scan.err != nil {
		return Table{}, scan.err
	}
	return t.take(kept), nil
}

// DropMissing returns the rows that have a value in each named column or, with
// no names, in every column. The result shows how many rows it lost.
func (t Table) DropMissing(names ...string) (Table, error) {
	checked, err := t.namedOrAll(names)
	if err != nil {
		return Table{}, err
	}
	complete := t.take(column.RowsWhere(t.Len(), func(i int) bool {
		return !slices.ContainsFunc(checked, func(c tableColumn) bool { return c.missing(i) })
	}))
	if complete.Len() == 0 && t.Len() > 0 {
		for _, c := range checked {
			if len(indexesWhere(t.Len(), c.missing)) == t.Len() {
				return Table{}, t.errorf("column %s is empty, so no row would be left; "+
					"leave it out with Without, or name the columns to check", csvread.Quote(c.Name))
			}
		}
	}
	complete.dropped += t.Len() - complete.Len()
	return complete, nil
}

// Dropped returns the number of rows that [Table.DropMissing] has left out.
func (t Table) Dropped() int { return t.dropped }

func (t Table) namedOrAll(names []string) ([]tableColumn, error) {
	if len(names) == 0 {
		return t.columns, nil
	}
	named, err := t.Select(names...)
	return named.columns, err
}
