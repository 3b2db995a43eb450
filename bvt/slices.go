package bvt

import "github.com/bvtlab/bvtlab/bvt/internal/column"

// collect returns the value of each item.
func collect[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// pick returns the values at the given indexes.
func pick[T any](values []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for k, i := range indexes {
		picked[k] = values[i]
	}
	return picked
}

func indexesWhere(n int, holds func(int) bool) (indexes []int) {
	for i := range n {
		if holds(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// rowNumbers counts from one number up to another. Unlike [Range] it has no limit.
func rowNumbers(from, to int) []int {
	numbers := make([]int, to-from)
	for k := range numbers {
		numbers[k] = from + k
	}
	return numbers
}

func newRows(n, width int) [][]float64 { return asRows(make([]float64, n*width), n, width) }

// asRows views flat as n rows.
func asRows(flat []float64, n, width int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = flat[i*width : (i+1)*width : (i+1)*width]
	}
	return rows
}

// ascending returns the indexes of values, from the least value up. Equal values keep their order.
func ascending(values []float64) []int {
	order := column.Order(len(values), column.Ascending, &column.Column{Numbers: values})
	return collect(order, func(i int32) int { return int(i) })
}
