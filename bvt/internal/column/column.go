// Package column stores the columns of a table, and does the work on them that
// grows with the number of rows: picking, grouping, sorting and joining.
//
// A column never changes once it is made, so tables share columns freely. Text
// is stored as codes: a code is an index into the column's levels, which are its
// different texts. A column picked from another shares that one's levels.
package column

import (
	"math"
	"strconv"
)

// A Kind says what a column holds.
type Kind uint8

// The kinds of column.
const (
	Numbers Kind = iota
	Texts
	Times
	Booleans
)

func (k Kind) String() string { return [...]string{"numbers", "text", "times", "booleans"}[k] }

// A Column holds cells of one kind, any of which may be missing.
type Column struct {
	Kind Kind
	// Numbers holds the cells of Numbers and, as 0 and 1, of Booleans. NaN is missing.
	// Texts that are all numbers, such as 01067, have their values here.
	Numbers []float64
	// Times holds the cells of Times.
	Times []Time
	// Codes holds the cells of Texts. Levels[0], and no other, is "", which is
	// missing. The other kinds may have codes too, for their spelling.
	Codes  []int32
	Levels []string
	// Repeats is set if a text may be more than one level. Looking for repeats
	// among texts that nearly all differ is put off until it matters.
	Repeats bool
}

// IsText reports whether the column holds text.
func (c *Column) IsText() bool { return c.Kind == Texts }

// Len returns the number of cells.
func (c *Column) Len() int { return max(len(c.Numbers), len(c.Times), len(c.Codes)) }

// Missing reports whether cell i has no value.
func (c *Column) Missing(i int) bool {
	switch c.Kind {
	case Texts:
		return c.Codes[i] == 0
	case Times:
		return c.Times[i] == NoTime
	}
	return math.IsNaN(c.Numbers[i])
}

// Text returns cell i as it was spelled, if that is known, or else as [Column.Plain] does.
func (c *Column) Text(i int) string {
	if c.Levels != nil {
		return c.Levels[c.Codes[i]]
	}
	return c.Plain(i)
}

// Label returns cell i as a category. That is its text, but True and TRUE are both true.
func (c *Column) Label(i int) string {
	if c.Kind == Booleans {
		return c.Plain(i)
	}
	return c.Text(i)
}

// Plain returns the standard spelling of cell i, with every digit, or "" if it is missing.
func (c *Column) Plain(i int) string {
	switch {
	case c.Missing(i):
		return ""
	case c.Kind == Texts:
		return c.Levels[c.Codes[i]]
	case c.Kind == Times:
		return c.Times[i].String()
	case c.Kind == Booleans:
		return strconv.FormatBool(c.Numbers[i] != 0)
	}
	return FormatNumber(c.Numbers[i])
}

// FormatNumber returns the shortest text that reads back as v.
func FormatNumber(v float64) string {
	switch size := math.Abs(v); {
	case size == 0:
		return "0" // never -0
	case size >= 1e-6 && size < 1e21:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// None is the row of a cell that does not exist, such as an unmatched row's partner.
const None = -1

// Take returns the cells in the given rows. [None] gives a missing cell.
func (c *Column) Take(rows []int32) *Column {
	return &Column{
		Kind:    c.Kind,
		Numbers: Gather(c.Numbers, rows, math.NaN()),
		Times:   Gather(c.Times, rows, NoTime),
		Codes:   Gather(c.Codes, rows, 0),
		Levels:  c.Levels,
		Repeats: c.Repeats,
	}
}

// Gather returns values[row] for each row, and none for [None]. It returns nil for nil.
func Gather[T any](values []T, rows []int32, none T) []T {
	if values == nil {
		return nil
	}
	gathered := Make[T](len(rows))
	InSpans(len(rows), func(from, to int) {
		out := gathered[from:to]
		for k, row := range rows[from:to] {
			if uint(row) < uint(len(values)) {
				out[k] = values[row]
			} else {
				out[k] = none
			}
		}
	})
	return gathered
}

// Rows returns the rows from one up to, but not including, another.
func Rows(from, to int) []int32 {
	rows := Make[int32](to - from)
	for k := range rows {
		rows[k] = int32(from + k)
	}
	return rows
}

// RowsWhere returns those of n rows for which holds is true.
func RowsWhere(n int, holds func(row int) bool) []int32 {
	rows := []int32{}
	for row := range n {
		if holds(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// IsEveryRow reports whether rows lists n rows in their own order.
func IsEveryRow(rows []int32, n int) bool {
	if len(rows) != n {
		return false
	}
	for k, row := range rows {
		if int(row) != k {
			return false
		}
	}
	return true
}
