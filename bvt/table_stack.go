package bvt

import (
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// Stack returns the rows of t and then those of the others. Columns are matched
// by name, and one that a table lacks is missing in its rows.
func (t Table) Stack(others ...Table) (Table, error) {
	tables := append([]Table{t}, others...)
	names, rows := []string{}, 0
	var parts [][]tableColumn // by name, then by table
	for k, table := range tables {
		rows += table.Len()
		for j, place := range colname.Match(names, table.Names()) {
			if place < 0 {
				place = len(names)
				names, parts = append(names, table.columns[j].Name), append(parts, make([]tableColumn, len(tables)))
			}
			parts[place][k] = table.columns[j]
		}
	}
	if rows > column.MaxRows {
		return Table{}, t.errorf("%w", column.ErrTooManyRows)
	}
	columns := make([]tableColumn, len(names))
	for j, name := range names {
		if err := completeParts(tables, parts[j]); err != nil {
			return Table{}, err
		}
		if symbols := symbolsOf(parts[j]); len(symbols) > 1 {
			return Table{}, t.errorf("column %s is in %s in one table and in %s in another; convert them with With first",
				colname.Quote(name), symbols[0], symbols[1])
		}
		stacked, err := concatColumns(name, parts[j])
		if err != nil {
			return Table{}, t.errorf("stacking column %s: %w", colname.Quote(name), err)
		}
		columns[j] = stacked
	}
	return t.reshaped(columns)
}

// symbolsOf returns the different currency and percent signs that columns of numbers were read with.
func symbolsOf(columns []tableColumn) (symbols []string) {
	for _, c := range columns {
		symbol := c.reading.Symbol
		if !c.IsText() && symbol != "" && !slices.Contains(symbols, symbol) {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

// completeParts fills in a column for the tables that lack it, and makes times of
// its text if another table has times.
func completeParts(tables []Table, parts []tableColumn) (err error) {
	hasTimes := slices.ContainsFunc(parts, func(c tableColumn) bool { return c.Column != nil && c.Kind == column.Times })
	for k := 0; k < len(parts) && err == nil; k++ {
		if parts[k].Column == nil {
			parts[k].Column = column.Empty(column.Numbers, tables[k].Len())
		} else if hasTimes && parts[k].IsText() {
			parts[k].Column, err = tables[k].asTimes(parts[k])
		}
	}
	return err
}

// concatColumns returns the cells of one column after those of another.
func concatColumns(name string, parts []tableColumn) (tableColumn, error) {
	cells, err := column.Concat(cellsIn(parts)...)
	if err != nil {
		return tableColumn{}, err
	}
	all := tableColumn{Column: cells, Name: name}
	var readings []csvread.Reading
	categorical := false
	for _, part := range parts {
		all.rounded, categorical = all.rounded || part.rounded, categorical || part.categorical
		if !part.IsEmpty() {
			readings = append(readings, part.reading)
		}
	}
	all.reading = csvread.Common(readings)
	all.reading.Amounts = all.IsText() && all.reading.Untyped && csvread.MeantAsNumbers(cells)
	if categorical {
		all = all.asCategories()
	}
	return all, nil
}
