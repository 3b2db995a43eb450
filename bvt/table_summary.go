package bvt

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/internal/grid"
)

// A Summary describes each column of a table.
type Summary struct {
	Columns []ColumnSummary
	notes   []string
}

// A ColumnSummary describes the cells of one column.
type ColumnSummary struct {
	Name    string
	Kind    string // "numbers", "text", "times" or "booleans"
	Missing int
	// These are NaN for categories and times. SD is the sample standard deviation.
	Mean, SD, Min, Median, Max float64
	// These are zero but for times.
	Earliest, Latest time.Time
	// Categories counts the different values of text, booleans or a categorical column.
	Categories int
	// Problem says why a column that seems meant as numbers or times is not.
	Problem error
}

// Summary returns the statistics of each column, over the cells that it has.
func (t Table) Summary() Summary {
	s := Summary{Columns: make([]ColumnSummary, len(t.columns)), notes: t.sizeAndWarnings()}
	column.InParallel(len(t.columns), func(j int) { s.Columns[j] = t.summarise(t.columns[j]) })
	return s
}

func (t Table) summarise(c tableColumn) ColumnSummary {
	nan := math.NaN()
	s := ColumnSummary{Name: c.Name, Kind: c.Kind.String(), Mean: nan, SD: nan, Min: nan, Median: nan, Max: nan}
	s.Missing = len(column.RowsWhere(t.Len(), c.Missing))
	// The mean of postcodes or of identifiers says nothing.
	if c.categorical || c.Kind == column.Booleans || c.IsText() && (c.Numbers != nil || !c.meantAsNumbers()) {
		s.Categories = c.distinct()
		return s
	}
	cells, err := t.ordered(c)
	switch {
	case err != nil || s.Missing == t.Len():
		s.Problem = err
	case cells.Kind == column.Times:
		times := slices.DeleteFunc(slices.Clone(cells.Times), func(t column.Time) bool { return t == column.NoTime })
		s.Earliest = slices.MinFunc(times, column.Time.Compare).Time()
		s.Latest = slices.MaxFunc(times, column.Time.Compare).Time()
	default:
		values := cells.Take(column.Order(t.Len(), column.Ascending, cells)[:t.Len()-s.Missing]).Numbers
		s.Mean, s.SD = stat.MeanStdDev(values, nil)
		s.Min, s.Median, s.Max = values[0], linalg.Quantile(values, 0.5), values[len(values)-1]
	}
	return s
}

// Table returns the summary with a row for each column, to be filtered or sorted.
func (s Summary) Table() Table {
	type row struct {
		Name       string  `bvt:"column"`
		Kind       string  `bvt:"kind"`
		Missing    int     `bvt:"missing"`
		Categories int     `bvt:"categories"`
		Mean       float64 `bvt:"mean"`
		SD         float64 `bvt:"sd"`
		Min        float64 `bvt:"min"`
		Median     float64 `bvt:"median"`
		Max        float64 `bvt:"max"`
	}
	rows := make([]row, len(s.Columns))
	for j, c := range s.Columns {
		rows[j] = row{c.Name, c.Kind, c.Missing, c.Categories, c.Mean, c.SD, c.Min, c.Median, c.Max}
	}
	return Must(FromStructs(rows))
}

// String returns the summary as aligned text.
func (s Summary) String() string { return s.grid().String() }

// HTML returns the summary as an HTML table.
func (s Summary) HTML() string { return s.grid().HTML() }

func (s Summary) grid() grid.Grid {
	headings := []string{"column", "missing", "categories", "mean", "sd", "min", "median", "max"}
	g := grid.Grid{
		Rows: len(s.Columns), Columns: len(headings), RowLimit: 200, Notes: slices.Clone(s.notes),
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
	if !c.Earliest.IsZero() {
		cells[5], cells[7] = grid.Figures(column.TimeOf(c.Earliest).String()), grid.Figures(column.TimeOf(c.Latest).String())
	}
	return cells
}
