package bvt

import (
	"cmp"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// maxWideCells limits what [Table.Wider] may make to 4 GiB of numbers.
const maxWideCells = 1 << 29

// Longer turns the named columns into rows. Each row of t becomes one for each of
// them, with its name in a column namesTo and its cell in a column valuesTo.
//
//	t.Longer("year", "people", "2021", "2022")
func (t Table) Longer(namesTo, valuesTo string, names ...string) (Table, error) {
	if len(names) == 0 {
		return Table{}, t.errorf("Longer needs the names of the columns that become rows")
	}
	if t.Len()*len(names) > column.MaxRows {
		return Table{}, t.errorf("%w", column.ErrTooManyRows)
	}
	indexes, err := t.indexes(names)
	if err != nil {
		return Table{}, err
	}
	turned := pick(t.columns, indexes)
	values, err := concatColumns(valuesTo, turned)
	if err != nil {
		return Table{}, t.errorf("putting %s in one column: %w", quotedList(names), err)
	}
	n := values.Len()
	rows, which, cells := make([]int32, n), make([]int32, n), make([]int32, n)
	for k := range n {
		row, j := k/len(turned), k%len(turned)
		rows[k], which[k], cells[k] = int32(row), int32(j), int32(j*t.Len()+row)
	}
	labels := column.OfTexts(len(turned), func(j int) string { return turned[j].Name })
	long, err := t.reshaped(append(takeAll(t.columnsBut(indexes), rows),
		tableColumn{Name: namesTo, Column: labels.Take(which)}, values.take(cells)))
	long.source, long.lines = t.source, column.Gather(t.lines, rows, 0)
	return long, err
}

// Wider is the inverse of [Table.Longer]. Each value of the column namesFrom names
// a new column, in ascending order, whose cells come from valuesFrom. Rows that are
// equal in all other columns become one. Two values for one cell are an error.
func (t Table) Wider(namesFrom, valuesFrom string) (Table, error) {
	indexes, err := t.indexes([]string{namesFrom, valuesFrom})
	if err != nil {
		return Table{}, err
	}
	labels, values, others := t.columns[indexes[0]], t.columns[indexes[1]], t.columnsBut(indexes)
	groups := column.GroupsOf(t.Len(), cellsIn(others)...)
	first, byLabel := groups.DistinctRows(), t.GroupBy(namesFrom)
	if width := len(byLabel.order); width > csvread.MaxColumns || width*len(first) > maxWideCells {
		return Table{}, t.errorf("%s would make %s of %s, past the limit of 100,000 columns or 4 GiB",
			colname.Quote(labels.Name), counted(width, "column"), counted(len(first), "row"))
	}
	wideRow := make([]int32, groups.Size)
	for k, row := range first {
		wideRow[groups.IDs[row]] = int32(k)
	}
	columns, members := takeAll(others, first), byLabel.groups.Members()
	for _, label := range byLabel.order {
		rows := slices.Repeat([]int32{column.None}, len(first))
		for _, row := range members[label] {
			cell := &rows[wideRow[groups.IDs[row]]]
			if *cell != column.None {
				return Table{}, t.cellErrorf(labels, int(row), "%s already has a value, from %s; "+
					"make one of them with GroupBy and Summarise", colname.Quote(labels.Text(int(row))), t.place(int(*cell)))
			}
			*cell = row
		}
		c := values.take(rows)
		c.Name = cmp.Or(labels.Text(int(members[label][0])), "NA")
		columns = append(columns, c)
	}
	return t.reshaped(columns)
}
