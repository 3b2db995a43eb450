package bvt

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
)

// String returns the table as aligned text, without the middle of a long one.
func (t Table) String() string { return t.grid().String() }

// HTML returns the same as an HTML table.
func (t Table) HTML() string { return t.grid().HTML() }

func (t Table) grid() *textGrid {
	g := &textGrid{caption: t.caption, header: t.Names(), isText: func(j int) bool { return t.columns[j].IsText() }}
	g.addRows(t.Len(), shownRows, func(i int) (cells []string) {
		for _, c := range t.columns[:min(len(t.columns), shownColumns+1)] {
			cells = append(cells, t.shownCell(c, i))
		}
		return cells
	})
	if g.notes = t.notes; !t.computed || g.notes == nil && (t.Len() > shownRows || len(t.columns) > shownColumns) {
		g.notes = []string{t.size()}
	}
	return g
}

func (t Table) shownCell(c tableColumn, i int) string {
	switch {
	case !t.computed:
		return cmp.Or(c.text(i), "NA")
	case c.IsText() || c.missing(i):
		return c.text(i)
	}
	return roundedBeside(c.Numbers[i], c.scale)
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
		s.Categories = len(c.firstRows(t.Len()))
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

func (s Summary) grid() *textGrid {
	g := &textGrid{
		header: []string{"column", "missing", "categories", "mean", "sd", "min", "median", "max"},
		notes:  []string{s.size},
	}
	g.addRows(len(s.Columns), 5*shownRows, func(j int) []string {
		c := s.Columns[j]
		cells := []string{c.Name, strconv.Itoa(c.Missing), ""}
		if c.Categories > 0 {
			cells[2] = strconv.Itoa(c.Categories)
		}
		for _, v := range []float64{c.Mean, c.SD, c.Min, c.Median, c.Max} {
			if cells = append(cells, ""); !math.IsNaN(v) {
				cells[len(cells)-1] = rounded(v)
			}
		}
		if c.Problem != nil {
			g.note("%v", c.Problem)
		}
		return cells
	})
	return g
}
