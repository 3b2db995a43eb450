package bvt

import (
	"math/rand/v2"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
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
	scan := newRowScan(t)
	kept := column.RowsWhere(t.Len(), func(i int) bool {
		wanted := scan.err == nil && keep(Row{scan, i})
		return scan.endRow() && wanted
	})
	if scan.err != nil {
		return Table{}, scan.err
	}
	return t.take(kept), nil
}

// Sort returns the rows in ascending order of the first named column, its ties
// in order of the second, and so on. Equal rows keep their order, and missing
// values come last. Text is in the order of its bytes, so capitals come first.
func (t Table) Sort(names ...string) (Table, error) { return t.sorted(column.Ascending, names) }

// SortDescending is [Table.Sort] from the greatest value down. Missing values still
// come last. To mix directions, sort by the least important column first.
func (t Table) SortDescending(names ...string) (Table, error) {
	return t.sorted(column.Descending, names)
}

func (t Table) sorted(direction column.Direction, names []string) (Table, error) {
	if len(names) == 0 {
		return Table{}, t.errorf("sorting needs the name of a column")
	}
	named, err := t.Select(names...)
	if err != nil {
		return Table{}, err
	}
	keys := make([]*column.Column, len(names))
	for k, c := range named.columns {
		keys[k], err = t.ordered(c)
		if err != nil {
			return Table{}, err
		}
	}
	return t.take(column.Order(t.Len(), direction, keys...)), nil
}

// Sample returns n different rows in a random order, which the seed fixes.
// Sample(t.Len(), seed) shuffles the table.
func (t Table) Sample(n, seed int) (Table, error) {
	if n < 0 || n > t.Len() {
		return Table{}, t.errorf("cannot sample %d of %s", n, counted(t.Len(), "row"))
	}
	random := rand.New(rand.NewPCG(scramble(uint64(seed)), 0))
	rows := column.Rows(0, t.Len())
	for k := range n {
		other := k + random.IntN(len(rows)-k)
		rows[k], rows[other] = rows[other], rows[k]
	}
	return t.take(rows[:n]), nil
}

// Distinct returns the first of each set of rows that are equal in the named
// columns or, with no names, in every column.
func (t Table) Distinct(names ...string) (Table, error) {
	compared, err := t.namedOrAll(names)
	if err != nil {
		return Table{}, err
	}
	return t.take(column.GroupsOf(t.Len(), cellsIn(compared)...).DistinctRows()), nil
}

// DropMissing returns the rows that have a value in each named column or, with
// no names, in every column. The result shows how many rows it lost.
func (t Table) DropMissing(names ...string) (Table, error) {
	checked, err := t.namedOrAll(names)
	if err != nil {
		return Table{}, err
	}
	complete := t.take(column.RowsWhere(t.Len(), func(i int) bool {
		return !slices.ContainsFunc(checked, func(c tableColumn) bool { return c.Missing(i) })
	}))
	if complete.Len() == 0 && t.Len() > 0 {
		complete.remarks = append(slices.Clip(t.remarks), "name the columns for DropMissing to check, or use KeepMissing")
		if j := slices.IndexFunc(checked, tableColumn.IsEmpty); j >= 0 {
			return Table{}, t.errorf("column %s is empty, so no row would be left; "+
				"leave it out with Without, or name the columns to check", colname.Quote(checked[j].Name))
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
