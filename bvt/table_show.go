package bvt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/internal/grid"
)

// String returns the table as aligned text, without the middle of a long one.
func (t Table) String() string { return t.grid().String() }

// HTML returns the same as an HTML table.
func (t Table) HTML() string { return t.grid().HTML() }

func (t Table) grid() grid.Grid {
	g := grid.Grid{
		Caption: t.caption, Rows: t.Len(), Columns: len(t.columns), Notes: t.notes,
		Heading: func(j int) string { return t.columns[j].Name },
		Cell:    func(i, j int) grid.Cell { return t.shownCell(t.columns[j], i) },
	}
	// The size of a few rows that a cell made is plain to see.
	if !t.computed && (t.lines != nil || t.Len() > 10 || t.Len() == 0 || t.dropped > 0) || g.Notes == nil && g.IsCut() {
		g.Notes = t.sizeAndWarnings()
	}
	return g
}

func (t Table) shownCell(c tableColumn, i int) grid.Cell {
	text := c.Text(i)
	if !t.computed {
		text = cmp.Or(text, "NA")
	}
	switch {
	case c.IsText():
		return grid.Text(text)
	case !c.rounded || c.Kind != column.Numbers || c.Missing(i):
		return grid.Figures(text)
	case c.scale == 0:
		return grid.Number(c.Numbers[i])
	}
	return grid.Figures(grid.RoundBeside(c.Numbers[i], c.scale))
}

// sizeAndWarnings returns the lines below a table or its summary.
func (t Table) sizeAndWarnings() []string {
	size := []string{counted(t.Len(), "row") + ", " + counted(len(t.columns), "column")}
	if t.dropped > 0 {
		size = append(size, "dropped "+counted(t.dropped, "row")+" with missing values")
	}
	notes := []string{strings.Join(append(size, t.remarks...), "; ")}
	if t.hasDoubtfulTotal() {
		notes = append(notes,
			fmt.Sprintf("Line %d is labelled as a total, but does not add up, so it counts as data.", t.totalLine))
	}
	return notes
}

func (t Table) hasDoubtfulTotal() bool {
	return t.totalLine != 0 && slices.Contains(t.lines, t.totalLine)
}
