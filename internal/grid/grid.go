// Package grid lays out a table as aligned text and as HTML. Package display and
// package bvt both show their tables through it, so all tables have the same
// limits and the same rounding.
//
// Every worker links this package, so it imports the standard library only.
package grid

import (
	"cmp"
	"slices"
	"strconv"
)

// Limits past which a grid is cut short.
const (
	MaxRows    = 60
	MaxColumns = 30
	maxRunes   = 100 // of one cell

	endRows    = 5 // shown at each end of too many rows
	endColumns = 10
)

const ellipsis = "…"

// A Grid is a table whose cells are read only if they are shown, so its size
// costs nothing.
type Grid struct {
	Caption       string
	Rows, Columns int
	Heading       func(column int) string
	Cell          func(row, column int) Cell
	// Numbered puts each row's index before it.
	Numbered bool
	// RowLimit, if set, stands for MaxRows, for a table that is of use only whole.
	RowLimit int
	// Notes are lines below the table.
	Notes []string
}

// A Cell is text or a number. The zero Cell is blank.
type Cell struct {
	kind   cellKind
	text   string
	number float64
}

type cellKind int

const (
	figures cellKind = iota
	words
	number
)

// Text returns a cell of words. A column that has any is aligned left.
func Text(text string) Cell { return Cell{kind: words, text: text} }

// Figures returns a cell that is aligned like a number and shown as it is given.
func Figures(text string) Cell { return Cell{kind: figures, text: text} }

// Number returns a cell that is rounded together with the other numbers of its
// column, as [Round] does, and lined up with them at the point.
func Number(v float64) Cell { return Cell{kind: number, number: v} }

// IsCut reports whether rows or columns are left out.
func (g Grid) IsCut() bool { return g.Rows > g.rowLimit() || g.Columns > MaxColumns }

func (g Grid) rowLimit() int { return cmp.Or(g.RowLimit, MaxRows) }

// Size counts the rows and columns in words.
func (g Grid) Size() string { return Count(g.Rows, "row") + ", " + Count(g.Columns, "column") }

// ShownRows lists the rows whose cells will be read.
func (g Grid) ShownRows() []int {
	return slices.DeleteFunc(shown(g.Rows, g.rowLimit(), endRows), func(i int) bool { return i == gap })
}

// gap stands for the rows or columns that are left out.
const gap = -1

// shown lists the indexes below n if there are at most limit, and otherwise a
// few from each end, around a gap.
func shown(n, limit, ends int) []int {
	var indexes []int
	for i := 0; i < n; i++ {
		if n > limit && i == ends {
			indexes = append(indexes, gap)
			i = n - ends
		}
		indexes = append(indexes, i)
	}
	return indexes
}

// A column holds its heading and then its visible cells, ready to be written.
type column struct {
	texts []string
	left  bool
}

func (g Grid) layout() []column {
	rows := shown(g.Rows, g.rowLimit(), endRows)
	var columns []column
	if g.Numbered && g.Columns > 0 {
		columns = append(columns, newColumn("", rows, func(i int) Cell { return Figures(strconv.Itoa(i)) }))
	}
	for _, j := range shown(g.Columns, MaxColumns, endColumns) {
		if j == gap {
			columns = append(columns, column{texts: slices.Repeat([]string{ellipsis}, 1+len(rows))})
			continue
		}
		columns = append(columns, newColumn(g.Heading(j), rows, func(i int) Cell { return g.Cell(i, j) }))
	}
	return columns
}

func newColumn(heading string, rows []int, cellAt func(row int) Cell) column {
	c := column{texts: []string{OneLine(heading, maxRunes)}}
	var numbers []float64
	var places []int // of the numbers in c.texts
	for _, i := range rows {
		cell := Figures(ellipsis)
		if i != gap {
			cell = cellAt(i)
		}
		if cell.kind == number {
			numbers = append(numbers, cell.number)
			places = append(places, len(c.texts))
		}
		c.left = c.left || cell.kind == words
		c.texts = append(c.texts, OneLine(cell.text, maxRunes))
	}
	for k, text := range round(numbers, true) {
		c.texts[places[k]] = text
	}
	return c
}
