package bvt

import (
	"errors"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// Grouped is a table whose rows are in groups; see [Table.GroupBy].
type Grouped struct {
	table  Table
	keys   []tableColumn
	groups column.Groups
	order  []int32 // the groups that have rows, by their keys
	first  []int32 // a row of each of those
	err    error
}

// GroupBy puts rows together that are equal in the named columns. The groups are
// in ascending order of those, and missing values form a group, which is last.
// With no names, all rows are one group. An error waits for the next call.
//
//	t.GroupBy("hour").Summarise(bvt.Count(), bvt.Mean("tip"))
func (t Table) GroupBy(names ...string) Grouped {
	keys, err := t.Select(names...)
	if err != nil {
		return Grouped{err: err}
	}
	g := Grouped{table: t, keys: keys.columns, groups: column.GroupsOf(t.Len(), cellsIn(keys.columns)...)}
	first := g.groups.FirstRows()
	used := column.RowsWhere(len(first), func(id int) bool { return first[id] != column.None || len(names) == 0 })
	first = column.Gather(first, used, 0)
	keys = keys.take(first)
	sortable := cellsIn(keys.columns)
	for k, c := range keys.columns {
		// Other flaws leave the groups in the order of their text, for counting is how flaws are found.
		if cells, err := keys.ordered(c); err == nil {
			sortable[k] = cells
		} else if errors.Is(err, csvread.ErrDateOrder) {
			return Grouped{err: err}
		}
	}
	order := column.Order(len(used), column.Ascending, sortable...)
	g.order, g.first = column.Gather(used, order, 0), column.Gather(first, order, 0)
	return g
}

// Summarise returns a row for each group, with its keys and the aggregates.
func (g Grouped) Summarise(aggregates ...Aggregate) (Table, error) {
	results, err := g.compute(aggregates)
	if err != nil {
		return Table{}, err
	}
	return g.table.reshaped(slices.Concat(takeAll(g.keys, g.first), takeAll(results, g.order)))
}

// With returns the whole table, with the aggregates of its group added to each row.
func (g Grouped) With(aggregates ...Aggregate) (Table, error) {
	results, err := g.compute(aggregates)
	if err != nil {
		return Table{}, err
	}
	t := g.table
	for _, c := range takeAll(results, g.groups.IDs) {
		t = t.withColumn(c)
	}
	return t, nil
}

// Tables returns the rows of each group as a table. [Table.Stack] puts them together again.
func (g Grouped) Tables() ([]Table, error) {
	if g.err != nil {
		return nil, g.err
	}
	members := g.groups.Members()
	tables := make([]Table, len(g.order))
	for k, id := range g.order {
		tables[k] = g.table.take(members[id])
	}
	return tables, nil
}

// compute returns a column for each aggregate, with a cell for each group's ID.
func (g Grouped) compute(aggregates []Aggregate) ([]tableColumn, error) {
	if g.err != nil {
		return nil, g.err
	}
	results := make([]tableColumn, len(aggregates))
	for k, a := range aggregates {
		result, err := a.of(g.table, g.groups)
		if err != nil {
			return nil, err
		}
		results[k] = result
	}
	return results, nil
}

// String returns the number of rows in each group, as aligned text.
func (g Grouped) String() string {
	counts, err := g.Summarise(Count().As(unusedName("rows", g.table.Names())))
	if err != nil {
		return err.Error()
	}
	return counts.String()
}

// Counts returns the different values of the named columns, the most frequent
// first, with their number of rows in a column "count".
func (t Table) Counts(names ...string) (Table, error) {
	if len(names) == 0 {
		names = t.Names()
	}
	name := unusedName("count", names)
	counts, err := t.GroupBy(names...).Summarise(Count().As(name))
	if err != nil {
		return Table{}, err
	}
	return counts.SortDescending(name)
}
