package bvt

import (
	"cmp"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// Scatter draws a point for each row. Either column may hold numbers, times or text.
func (t Table) Scatter(x, y string, styles ...TableStyle) Figure {
	across, errX := t.onAxis(x)
	up, errY := t.onAxis(y)
	if err := cmp.Or(errX, errY); err != nil {
		return Figure{err: err}
	}
	return t.figure(across, up, styles, func(rows []int) (chart.Layer, error) {
		return chart.Layer{Kind: chart.Points, X: pick(across.places, rows), Y: pick(up.places, rows)}, nil
	})
}

// Line joins the rows in order of x; text, such as the names of months, comes in the
// table's order. A missing y leaves a gap.
func (t Table) Line(x, y string, styles ...TableStyle) Figure {
	across, errX := t.onAxis(x)
	heights, errY := t.amounts(y)
	if err := cmp.Or(errX, errY); err != nil {
		return Figure{err: err}
	}
	if across.axis.Names != nil {
		across = across.inOrderOfRows()
	}
	// Without places of its own, y keeps the rows that have a gap.
	line := t.figure(across, placedColumn{axis: heights.axis}, styles, func(rows []int) (chart.Layer, error) {
		rows = pick(rows, ascending(pick(across.places, rows)))
		return chart.Layer{Kind: chart.Line, X: pick(across.places, rows), Y: pick(heights.places, rows), Gaps: true}, nil
	})
	gaps := gapNote(t.length - len(t.rowsWithoutGaps(across, heights)))
	return line.each(func(c *chart.Chart) { c.Note = gaps })
}

// Histogram counts the rows: in bins of numbers or times, or for each value of text.
func (t Table) Histogram(x string, styles ...TableStyle) Figure {
	across, err := t.onAxis(x)
	if err != nil {
		return Figure{err: err}
	}
	return t.figure(across, placedColumn{axis: chart.Axis{Label: "count"}}, styles, func(rows []int) (chart.Layer, error) {
		if across.axis.Names == nil {
			return chart.Layer{Kind: chart.Histogram, X: pick(across.places, rows)}, nil
		}
		counts := collect(across.rowsAtEach(rows), func(rows []int) float64 { return float64(len(rows)) })
		return chart.Layer{Kind: chart.Bars, Y: counts}, nil
	})
}

// BoxPlot draws, for each value of x, a box of the numbers in y. See [BoxPlot].
func (t Table) BoxPlot(x, y string, styles ...TableStyle) Figure {
	across, errX := t.named(x)
	heights, errY := t.amounts(y)
	if err := cmp.Or(errX, errY); err != nil {
		return Figure{err: err}
	}
	return t.figure(across, heights, styles, func(rows []int) (chart.Layer, error) {
		var boxes []chart.Box
		for _, group := range across.rowsAtEach(rows) {
			boxes = append(boxes, chart.NewBox(pick(heights.places, group)))
		}
		return chart.BoxLayer(boxes), nil
	})
}

// Bars draws a bar for each row, in the table's order, named by x and as high as y.
func (t Table) Bars(x, y string, styles ...TableStyle) Figure {
	across, errX := t.named(x)
	heights, errY := t.amounts(y)
	if err := cmp.Or(errX, errY); err != nil {
		return Figure{err: err}
	}
	across = across.inOrderOfRows()
	return t.figure(across, heights, styles, func(rows []int) (chart.Layer, error) {
		values, err := across.onlyValues(rows, heights.places)
		return chart.Layer{Kind: chart.Bars, Y: values}, err
	})
}

// HeatMap colours the cells of the table, as that of [Table.Correlations]. The
// first column names the rows, and the others hold numbers.
func (t Table) HeatMap(styles ...Style) Figure {
	if len(t.columns) < 2 {
		return failedFigure("a heat map needs a column that names the rows, and columns of numbers")
	}
	values := newRows(t.length, len(t.columns)-1)
	for j, c := range t.columns[1:] {
		numbers, err := t.numbers(c)
		if err != nil {
			return Figure{err: err}
		}
		for i, v := range numbers {
			values[i][j] = v
		}
	}
	rows, err := t.Texts(t.columns[0].Name)
	if err != nil {
		return Figure{err: err}
	}
	return HeatMap(t.Names()[1:], rows, values, styles...)
}

// HeatMapBy colours a cell for each row, placed by x and y, by the number in value.
func (t Table) HeatMapBy(x, y, value string, styles ...Style) Figure {
	across, errX := t.named(x)
	down, errY := t.named(y)
	amounts, errValue := t.amounts(value)
	if err := cmp.Or(errX, errY, errValue); err != nil {
		return Figure{err: err}
	}
	if err := checkHeatMapSize(len(down.axis.Names), len(across.axis.Names)); err != nil {
		return Figure{err: err}
	}
	var values [][]float64
	for _, rows := range down.rowsAtEach(t.everyRow()) {
		row, err := across.onlyValues(rows, amounts.places)
		if err != nil {
			return Figure{err: err}
		}
		values = append(values, row)
	}
	styles = append([]Style{Label(amounts.axis.Label)}, styles...)
	return HeatMap(across.axis.Names, down.axis.Names, values, styles...).XLabel(across.axis.Label).YLabel(down.axis.Label)
}

const (
	maxPairs = 6   // columns, whose pairs fill maxPanels
	pairSide = 205 // CSS pixels
)

// Pairs draws each column of numbers against each other one, with its histogram
// on the diagonal. Choose up to six with [Table.Select].
func (t Table) Pairs(styles ...TableStyle) Figure {
	look := newTableLook(styles)
	if look.panelBy != "" {
		return failedFigure("Pairs has panels of its own, and takes no PanelBy")
	}
	colors, _ := t.column(look.colorBy) // Scatter reports a wrong name
	var names []string
	var placed []placedColumn
	for _, c := range t.columns {
		if !c.isAmounts() || c.Name == colors.Name {
			continue
		}
		amounts, err := t.amounts(c.Name)
		if err != nil {
			return Figure{err: err}
		}
		names = append(names, c.Name)
		placed = append(placed, amounts)
	}
	n := len(names)
	if n < 2 || n > maxPairs {
		return failedFigure("Pairs takes 2 to %d columns of numbers, and the table has %d; choose with Select", maxPairs, n)
	}
	gaps := gapNote(t.length - len(t.rowsWithoutGaps(placed...)))
	var panels []Drawable
	for row, y := range names {
		for column, x := range names {
			panels = append(panels, t.pair(x, y, styles).each(func(c *chart.Chart) {
				c.X.Label, c.Y.Label = labelIf(row == n-1, x), labelIf(column == 0, y)
				c.Note = gaps
			}))
		}
	}
	return Panels(panels...).Columns(n).FreeAxes().Size(max(n, 3)*pairSide, max(n, 3)*pairSide).
		Alt("Figure of each pair of " + quotedList(names) + ".")
}

// pair returns a panel of Pairs. The legend is that of the points.
func (t Table) pair(x, y string, styles []TableStyle) Figure {
	if x != y {
		return t.Scatter(x, y, append([]TableStyle{Thin}, styles...)...)
	}
	return t.Histogram(x, styles...).Style(Label("")).each(func(c *chart.Chart) { c.Y.Bare = true })
}

func labelIf(wanted bool, label string) string {
	if wanted {
		return label
	}
	return ""
}

func (t Table) everyRow() []int { return rowNumbers(0, t.length) }

// onlyValues returns, for each name on the axis, the value of the one row that has it, or NaN.
func (c placedColumn) onlyValues(rows []int, values []float64) ([]float64, error) {
	found := slices.Repeat([]float64{math.NaN()}, len(c.axis.Names))
	for i, group := range c.rowsAtEach(rows) {
		if len(group) > 1 {
			return nil, figureErrorf("%d rows have %s %q and would hide each other; use GroupBy and Summarise first",
				len(group), c.axis.Label, c.axis.Names[i])
		}
		if len(group) == 1 {
			found[i] = values[group[0]]
		}
	}
	return found, nil
}
