package bvt

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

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
	if !t.computed || g.Notes == nil && g.IsCut() {
		g.Notes = []string{t.size()}
	}
	return g
}

func (t Table) shownCell(c tableColumn, i int) grid.Cell {
	text := c.text(i)
	if !t.computed {
		text = cmp.Or(text, "NA")
	}
	switch {
	case c.IsText():
		return grid.Text(text)
	case !c.rounded || c.Kind != column.Numbers || c.missing(i):
		return grid.Figures(text)
	case c.scale == 0:
		return grid.Number(c.Numbers[i])
	}
	return grid.Figures(grid.RoundBeside(c.Numbers[i], c.scale))
}

func (t Table) size() string {
	size := counted(t.Len(), "row") + ", " + counted(len(t.columns), "column")
	if t.dropped > 0 {
		size += "; dropped " + counted(t.dropped, "row") + " with missing values"
	}
	if t.skipped > 0 {
		size += "; skipped " + counted(t.skipped, "line") + " above the header"
	}
	return size
}

// A Summary describes each column of a table.
type Summary struct {
	Columns []ColumnSummary
	size    string
}

// A ColumnSummary describes the cells of one column.
type ColumnSummary struct {
	Name    string
	Missing int
	// These are NaN for categories. SD is the sample standard deviation.
	Mean, SD, Min, Median, Max float64
	// Categories counts the different values of text or of a categorical column.
	Categories int
	// Problem says why a column that seems meant as numbers is not.
	Problem error
}

// Summary returns the statistics of each column, over the cells that it has.
func (t Table) Summary() Summary {
	s := Summary{size: t.size()}
	for _, c := range t.columns {
		s.Columns = append(s.Columns, t.summarise(c))
	}
	return s
}

func (t Table) summarise(c tableColumn) ColumnSummary {
	nan := math.NaN()
	s := ColumnSummary{Name: c.Name, Missing: len(indexesWhere(t.Len(), c.missing)), Mean: nan, SD: nan, Min: nan, Median: nan, Max: nan}
	if c.categorical || !c.meantAsNumbers() {
		s.Categories = c.distinct()
		return s
	}
	var values []float64
	values, s.Problem = t.numbers(c)
	if values = slices.DeleteFunc(values, math.IsNaN); len(values) > 0 {
		s.Mean, s.SD = stat.MeanStdDev(values, nil)
		slices.Sort(values)
		n := len(values)
		s.Min, s.Median, s.Max = values[0], values[(n-1)/2]/2+values[n/2]/2, values[n-1]
	}
	return s
}

// String returns the summary as aligned text.
func (s Summary) String() string { return s.grid().String() }

// HTML returns the summary as an HTML table.
func (s Summary) HTML() string { return s.grid().HTML() }

func (s Summary) grid() grid.Grid {
	headings := []string{"column", "missing", "categories", "mean", "sd", "min", "median", "max"}
	g := grid.Grid{
		Rows: len(s.Columns), Columns: len(headings), Notes: []string{s.size},
		Heading: func(j int) string { return headings[j] },
		Cell:    func(i, j int) grid.Cell { return s.Columns[i].cells()[j] },
	}
	for _, c := range s.Columns {
		if c.Problem != nil && len(g.Notes) <= grid.MaxRows {
			g.Notes = append(g.Notes, c.Problem.Error())
		}
	}
	return g
}

func (c ColumnSummary) cells() []grid.Cell {
	cells := []grid.Cell{grid.Text(c.Name), grid.Figures(strconv.Itoa(c.Missing)), {}}
	if c.Categories > 0 {
		cells[2] = grid.Figures(strconv.Itoa(c.Categories))
	}
	// A reader compares these along the row, so they are rounded together.
	for _, text := range grid.Round(c.Mean, c.SD, c.Min, c.Median, c.Max) {
		cells = append(cells, grid.Figures(strings.TrimPrefix(text, "NaN")))
	}
	return cells
}
