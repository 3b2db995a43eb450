package bvt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// Correlations returns Pearson's correlation of each pair of the named columns or,
// with no names, of all columns of numbers. The first column names the rows. Each
// pair uses the rows that have both values, and is missing if one does not vary.
func (t Table) Correlations(names ...string) (Table, error) {
	columns, err := t.namedOrAll(names)
	if err != nil {
		return Table{}, err
	}
	if len(names) == 0 {
		columns = slices.DeleteFunc(slices.Clone(columns), func(c tableColumn) bool {
			return c.categorical || c.Kind != column.Numbers
		})
	}
	if len(columns) == 0 {
		return Table{}, t.errorf("there is no column of numbers to correlate")
	}
	numbers, matrix := make([][]float64, len(columns)), make([][]float64, len(columns))
	for j, c := range columns {
		numbers[j], err = t.sharedNumbers(c)
		if err != nil {
			return Table{}, err
		}
		matrix[j] = make([]float64, len(columns))
	}
	column.InParallel(len(columns), func(j int) {
		x, y := make([]float64, t.Len()), make([]float64, t.Len())
		for k := range j + 1 {
			r := pairwiseCorrelation(numbers[j], numbers[k], x[:0], y[:0])
			matrix[j][k], matrix[k][j] = r, r
		}
	})
	names = Table{columns: columns}.Names()
	result := resultTable("", len(names))
	result.addTexts(unusedName("column", names), names)
	for j, name := range names {
		result.addErrors(name, 1, matrix[j])
	}
	return result, nil
}

// pairwiseCorrelation collects in x and y the rows where a and b both have a value.
func pairwiseCorrelation(a, b, x, y []float64) float64 {
	for i := range a {
		if !math.IsNaN(a[i]) && !math.IsNaN(b[i]) {
			x, y = append(x, a[i]), append(y, b[i])
		}
	}
	varies := func(values []float64) bool {
		return slices.ContainsFunc(values, func(v float64) bool { return v != values[0] })
	}
	if !varies(x) || !varies(y) {
		return math.NaN()
	}
	return max(-1, min(stat.Correlation(x, y, nil), 1))
}
