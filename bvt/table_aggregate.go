package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// An Aggregate makes one value of the rows of a group, for [Grouped.Summarise].
// As in SQL it skips missing cells, and is missing if there are no others; a
// count is then 0. Its column has a name such as "mean tip".
type Aggregate struct {
	verb    string
	input   string // the name of a column
	name    string
	compute func(aggregateInput) (tableColumn, error)
}

type aggregateInput struct {
	table  Table
	column tableColumn
	groups column.Groups
}

// As returns the aggregate under another name.
func (a Aggregate) As(name string) Aggregate {
	a.name = name
	return a
}

func (a Aggregate) of(t Table, groups column.Groups) (result tableColumn, err error) {
	if a.compute == nil {
		return result, errors.New("bvt: an Aggregate must come from a function such as Count or Mean")
	}
	in := aggregateInput{table: t, groups: groups}
	if a.verb != "" {
		in.column, err = t.column(a.input)
		if err != nil {
			return result, err
		}
	}
	result, err = a.compute(in)
	result.Name = cmp.Or(a.name, a.verb+" "+in.column.Name)
	return result, err
}

// numbersFrom returns a computed column, with a number for each of the results.
func numbersFrom[T any](results []T, number func(T) float64) tableColumn {
	return tableColumn{Column: &column.Column{Numbers: collect(results, number)}, rounded: true}
}

// Count is the number of rows. Its column is named "count".
func Count() Aggregate {
	return Aggregate{name: "count", compute: func(in aggregateInput) (tableColumn, error) {
		return numbersFrom(in.groups.Counts(), func(n int) float64 { return float64(n) }), nil
	}}
}

// CountOf is the number of rows that have a value in a column. Its verb is "count".
func CountOf(name string) Aggregate {
	return Aggregate{verb: "count", input: name, compute: func(in aggregateInput) (tableColumn, error) {
		return in.countValues(column.Rows(0, in.table.Len())), nil
	}}
}

// CountDistinct is the number of different values in a column. Its verb is "distinct".
func CountDistinct(name string) Aggregate {
	return Aggregate{verb: "distinct", input: name, compute: func(in aggregateInput) (tableColumn, error) {
		return in.countValues(in.groups.Within(in.column.Column).FirstRows()), nil
	}}
}

// countValues counts, for each group, those of the rows that have a value.
func (in aggregateInput) countValues(rows []int32) tableColumn {
	counts := make([]float64, in.groups.Size)
	for _, row := range rows {
		if row != column.None && !in.column.Missing(int(row)) {
			counts[in.groups.IDs[row]]++
		}
	}
	return tableColumn{Column: &column.Column{Numbers: counts}}
}

// Sum adds up a column. Of booleans, it counts the true ones.
func Sum(name string) Aggregate {
	return ofTotals("sum", name, func(t column.Total) float64 { return t.Sum })
}

// Mean is the mean of a column. Of booleans, it is the share that is true.
func Mean(name string) Aggregate {
	return ofTotals("mean", name, func(t column.Total) float64 { return t.Sum / float64(t.Count) })
}

func ofTotals(verb, name string, result func(column.Total) float64) Aggregate {
	return Aggregate{verb: verb, input: name, compute: func(in aggregateInput) (tableColumn, error) {
		numbers, err := in.table.sharedNumbers(in.column)
		if err != nil {
			return tableColumn{}, err
		}
		return numbersFrom(in.groups.Totals(numbers), func(t column.Total) float64 {
			if t.Count == 0 {
				return math.NaN()
			}
			return result(t)
		}), nil
	}}
}

// SD is the sample standard deviation of a column. It is missing for one value.
func SD(name string) Aggregate {
	return ofValues("sd", name, func(values []float64) float64 { return stat.StdDev(values, nil) })
}

// Median is the middle value of a column, or the mean of the two in the middle.
func Median(name string) Aggregate {
	median := Quantile(name, 0.5)
	median.verb = "median"
	return median
}

// Quantile is the value below which a share p of a column lies, interpolated as
// R, NumPy and SQL's percentile_cont do. Its verb is a percentage, such as "90%".
func Quantile(name string, p float64) Aggregate {
	a := ofValues(fmt.Sprintf("%.10g%%", 100*p), name, func(values []float64) float64 {
		slices.Sort(values)
		return linalg.Quantile(values, p)
	})
	if !(p >= 0 && p <= 1) {
		a.compute = failedAggregate(fmt.Errorf("bvt: a quantile must be from 0 to 1, not %v", p))
	}
	return a
}

// Reduce is a function of your own. It gets the numbers of a group in the order
// of their rows, at least one, and may change them. Its verb is "reduced".
func Reduce(name string, reduce func(values []float64) float64) Aggregate {
	a := ofValues("reduced", name, reduce)
	if reduce == nil {
		a.compute = failedAggregate(errors.New("bvt: Reduce needs a function"))
	}
	return a
}

func failedAggregate(err error) func(aggregateInput) (tableColumn, error) {
	return func(aggregateInput) (tableColumn, error) { return tableColumn{}, err }
}

func ofValues(verb, name string, reduce func(values []float64) float64) Aggregate {
	return Aggregate{verb: verb, input: name, compute: func(in aggregateInput) (tableColumn, error) {
		numbers, err := in.table.sharedNumbers(in.column)
		if err != nil {
			return tableColumn{}, err
		}
		return numbersFrom(in.groups.Values(numbers), func(values []float64) float64 {
			if len(values) == 0 {
				return math.NaN()
			}
			return reduce(values)
		}), nil
	}}
}

// Min is the least value of a column of any kind, in the order of [Table.Sort].
func Min(name string) Aggregate { return extremeCell("min", name, -1) }

// Max is the greatest value of a column of any kind, in the order of [Table.Sort].
func Max(name string) Aggregate { return extremeCell("max", name, 1) }

func extremeCell(verb, name string, sign int) Aggregate {
	return Aggregate{verb: verb, input: name, compute: func(in aggregateInput) (tableColumn, error) {
		c, err := in.table.ordered(in.column)
		if err != nil {
			return tableColumn{}, err
		}
		return in.chosen(func(row, best int) bool { return c.Compare(row, best) == sign }), nil
	}}
}

// First is the first value of a column of any kind.
func First(name string) Aggregate { return endCell("first", name, false) }

// Last is the last value of a column of any kind.
func Last(name string) Aggregate { return endCell("last", name, true) }

func endCell(verb, name string, later bool) Aggregate {
	return Aggregate{verb: verb, input: name, compute: func(in aggregateInput) (tableColumn, error) {
		return in.chosen(func(int, int) bool { return later }), nil
	}}
}

func (in aggregateInput) chosen(better func(row, best int) bool) tableColumn {
	return in.column.take(in.groups.Choose(in.column.Column, better))
}
