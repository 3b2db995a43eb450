package bvt

import (
	"cmp"
	"errors"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// Join returns a row for each pair of a row of t and a row of other that are equal
// in the named columns: SQL's inner join. A missing key equals nothing. The rows are in
// the order of t, and a column of other whose name is taken is numbered: "price 2".
func (t Table) Join(other Table, keys ...string) (Table, error) { return t.join(other, keys, false) }

// LeftJoin is [Table.Join], but keeps the rows of t that have no partner, with
// missing values in the columns of other.
func (t Table) LeftJoin(other Table, keys ...string) (Table, error) { return t.join(other, keys, true) }

func (t Table) join(other Table, keys []string, keepUnmatched bool) (Table, error) {
	if len(keys) == 0 {
		return Table{}, t.errorf("a join needs the name of a column that both tables have")
	}
	left, right := make([]*column.Column, len(keys)), make([]*column.Column, len(keys))
	for k, name := range keys {
		pair, err := t.joinKey(other, name)
		if err != nil {
			return Table{}, err
		}
		left[k], right[k] = pair[0], pair[1]
	}
	pairs, err := column.Join(left, right, keepUnmatched)
	if err != nil {
		return Table{}, t.errorf("joining on %s: %w", quotedList(keys), err)
	}
	added, err := other.Without(keys...)
	if err != nil {
		return Table{}, err
	}
	if pairs.Left != nil {
		t = t.take(pairs.Left)
	}
	t.columns = slices.Concat(t.columns, takeAll(added.columns, pairs.Right))
	for j, name := range colname.Distinct(t.Names()) {
		t.columns[j].Name = name
	}
	return t, nil
}

// joinKey returns the named column of each table, in one kind.
func (t Table) joinKey(other Table, name string) ([]*column.Column, error) {
	left, err := t.column(name)
	if err != nil {
		return nil, err
	}
	right, err := other.column(name)
	if err != nil {
		return nil, err
	}
	leftCells, leftErr := t.comparable(left, right)
	rightCells, rightErr := other.comparable(right, left)
	if leftErr != nil || rightErr != nil {
		return nil, cmp.Or(leftErr, rightErr)
	}
	pair, err := column.OfOneKind(leftCells, rightCells)
	if err != nil {
		return nil, t.errorf("joining on %s: %w", colname.Quote(name), err)
	}
	return pair, nil
}

// comparable returns a key's cells, fit to be compared with those of another kind.
// It refuses text that would silently fail to match: 007 where the other has the number 7,
// or 01/02/2024 where it may have 1/2/2024.
func (t Table) comparable(text, other tableColumn) (*column.Column, error) {
	if text.reading.Dates {
		_, err := t.ordered(text)
		if errors.Is(err, csvread.ErrDateOrder) {
			return nil, err
		}
	}
	switch {
	case !text.IsText() || other.IsText():
		return text.Column, nil
	case other.Kind == column.Times:
		return t.asTimes(text)
	}
	numbers := map[float64]bool{}
	for _, v := range other.Numbers {
		numbers[v] = true
	}
	for i := range t.Len() {
		cell := text.Text(i)
		if v, ok := text.reading.Value(cell); ok && numbers[v] && cell != column.FormatNumber(v) {
			return nil, t.cellErrorf(text, i, "%s may or may not mean the other table's number %s; "+
				"read both with bvt.AsText, or make numbers of both with With", colname.Quote(cell), column.FormatNumber(v))
		}
	}
	return text.Column, nil
}
