package bvt

import (
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// missingName stands for missing values on an axis of names and in a legend.
const missingName = "(missing)"

// A placedColumn gives each row of a table a place on an axis.
type placedColumn struct {
	axis   chart.Axis
	places []float64 // NaN for none
}

func (c tableColumn) isAmounts() bool { return c.meantAsNumbers() && !c.categorical }

// onAxis places a column as its kind suggests: by amount, by time or by name.
func (t Table) onAxis(name string) (placedColumn, error) {
	c, err := t.column(name)
	switch {
	case err != nil:
		return placedColumn{}, err
	case c.isAmounts():
		return t.amounts(name)
	case c.Kind != column.Times:
		return t.named(name)
	}
	times, err := t.Times(name)
	seconds, zone := onCalendar(times)
	return placedColumn{chart.Axis{Label: c.Name, Zone: zone}, seconds}, err
}

// amounts places a column of numbers.
func (t Table) amounts(name string) (placedColumn, error) {
	c, err := t.column(name)
	if err != nil {
		return placedColumn{}, err
	}
	numbers, err := t.numbers(c)
	return placedColumn{chart.Axis{Label: c.Name}, numbers}, err
}

// named places the values that occur in a column at 0, 1, ... in ascending
// order, and missing values after them.
func (t Table) named(name string) (placedColumn, error) {
	c, err := t.column(name)
	if err != nil {
		return placedColumn{}, err
	}
	codes, names := c.categories()
	every := placedColumn{chart.Axis{Label: c.Name, Names: append(slices.Clip(names), missingName)}, asFloats(codes)}
	for i, code := range codes {
		if code < 0 {
			every.places[i] = float64(len(names))
		}
	}
	groups := every.rowsAtEach(t.everyRow())
	return every.reordered(indexesWhere(len(groups), func(i int) bool { return len(groups[i]) > 0 })), nil
}

// inOrderOfRows orders the names by their first rows.
func (c placedColumn) inOrderOfRows() placedColumn {
	var order []int
	seen := make([]bool, len(c.axis.Names))
	for _, place := range c.places {
		if !seen[int(place)] {
			seen[int(place)] = true
			order = append(order, int(place))
		}
	}
	return c.reordered(order)
}

// reordered moves the name at order[i] to i.
func (c placedColumn) reordered(order []int) placedColumn {
	moved := slices.Repeat([]float64{math.NaN()}, len(c.axis.Names))
	for to, from := range order {
		moved[from] = float64(to)
	}
	c.axis.Names = pick(c.axis.Names, order)
	c.places = collect(c.places, func(place float64) float64 { return moved[int(place)] })
	return c
}

// rowsAtEach deals rows out to the names on the axis.
func (c placedColumn) rowsAtEach(rows []int) [][]int {
	groups := make([][]int, len(c.axis.Names))
	for _, row := range rows {
		place := int(c.places[row])
		groups[place] = append(groups[place], row)
	}
	return groups
}
