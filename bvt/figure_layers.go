package bvt

import (
	"math"
	"slices"
	"time"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// A Number is a value that can be drawn.
type Number interface {
	~float64 | ~float32 | ~int | ~int64 | ~int32
}

func asFloats[N Number](values []N) []float64 {
	return collect(values, func(v N) float64 { return float64(v) })
}

func oneLayer(l chart.Layer, styles []Style) Figure { return newFigure("", "", styled(l, styles)) }

func pairs[X, Y Number](kind chart.Kind, x []X, y []Y, styles []Style) Figure {
	if len(x) != len(y) {
		return failedFigure("there are %d x values but %d y values", len(x), len(y))
	}
	return oneLayer(chart.Layer{Kind: kind, X: asFloats(x), Y: asFloats(y)}, styles)
}

// Points draws a point at each x[i], y[i].
func Points[X, Y Number](x []X, y []Y, styles ...Style) Figure {
	return pairs(chart.Points, x, y, styles)
}

// Line joins the points x[i], y[i] in the order given. NaN leaves a gap.
func Line[X, Y Number](x []X, y []Y, styles ...Style) Figure {
	return pairs(chart.Line, x, y, styles)
}

// Series is a [Line] with x = 1, 2, 3 and so on.
func Series[Y Number](y []Y, styles ...Style) Figure { return Line(countingTo(len(y)), y, styles...) }

// TimeLine is a [Line] along an axis of dates and times, in the time zone of
// the first. A zero time leaves a gap.
func TimeLine[Y Number](times []time.Time, y []Y, styles ...Style) Figure {
	seconds, zone := onCalendar(times)
	return Line(seconds, y, styles...).each(func(c *chart.Chart) { c.X.Zone = zone })
}

// onCalendar returns the places of times on an axis, and the axis's time zone.
func onCalendar(times []time.Time) (seconds []float64, zone *time.Location) {
	zone = time.UTC
	if first := slices.IndexFunc(times, func(t time.Time) bool { return !t.IsZero() }); first >= 0 {
		zone = times[first].Location()
	}
	return collect(times, func(t time.Time) float64 {
		if t.IsZero() {
			return math.NaN()
		}
		return chart.Seconds(t)
	}), zone
}

func countingTo(n int) []int32 {
	counts := make([]int32, n)
	for i := range counts {
		counts[i] = int32(i + 1)
	}
	return counts
}

// Func draws f along the x axis, whose range comes from the other layers or
// from [Figure.XRange]. It calls f when the figure is drawn.
func Func(f func(x float64) float64, styles ...Style) Figure {
	if f == nil {
		return failedFigure("the function is nil")
	}
	return oneLayer(chart.Layer{Kind: chart.Line, Func: atEach(f)}, styles)
}

func atEach(f func(float64) float64) func([]float64) []float64 {
	return func(x []float64) []float64 { return collect(x, f) }
}

// Band shades the area from low[i] to high[i] at each x[i].
func Band[X Number](x []X, low, high []float64, styles ...Style) Figure {
	if len(low) != len(x) || len(high) != len(x) {
		return failedFigure("the band has %d x values, %d low and %d high", len(x), len(low), len(high))
	}
	band := chart.Layer{Kind: chart.Band, X: asFloats(x), Low: slices.Clone(low), High: slices.Clone(high)}
	return oneLayer(band, styles)
}

// Bars draws a bar for each name. [Plot] groups bars that have the same names.
func Bars[Y Number](names []string, heights []Y, styles ...Style) Figure {
	if len(names) != len(heights) {
		return failedFigure("there are %d names but %d heights", len(names), len(heights))
	}
	return barFigure(slices.Clone(names), styled(chart.Layer{Kind: chart.Bars, Y: asFloats(heights)}, styles))
}

func barFigure(names []string, layers ...chart.Layer) Figure {
	return newFigure("", "", layers...).each(func(c *chart.Chart) { c.X.Names = names })
}

// BoxPlot draws a box for each group of values, from the lower to the upper
// quartile with a line at the median. Whiskers reach the furthest values within
// 1.5 box lengths, and values beyond are points. [Plot] groups boxes that have
// the same names.
func BoxPlot[Y Number](names []string, groups [][]Y, styles ...Style) Figure {
	if len(names) != len(groups) {
		return failedFigure("there are %d names but %d groups", len(names), len(groups))
	}
	boxes := make([]chart.Box, len(groups))
	for i, group := range groups {
		boxes[i] = chart.NewBox(asFloats(group))
	}
	return barFigure(slices.Clone(names), styled(chart.BoxLayer(boxes), styles))
}

// maxHeatCells is about one cell for each pixel of a usual figure.
const maxHeatCells = 250_000

func checkHeatMapSize(rows, columns int) error {
	switch {
	case rows*columns == 0:
		return figureErrorf("the heat map has no cells")
	case rows*columns > maxHeatCells:
		return figureErrorf("the heat map has %d by %d cells, and the limit is %d", rows, columns, maxHeatCells)
	}
	return nil
}

// HeatMap colours a cell for each values[row][column], and writes the values in
// the cells if they fit. NaN is grey. Row 0 is at the top, and [Mark] at
// (column, row) rings a cell. A [Label] names the scale of colours.
func HeatMap[V Number](columns, rows []string, values [][]V, styles ...Style) Figure {
	if len(values) != len(rows) {
		return failedFigure("there are %d names of rows but %s", len(rows), counted(len(values), "row"))
	}
	if err := checkHeatMapSize(len(rows), len(columns)); err != nil {
		return Figure{err: err}
	}
	cells := chart.Layer{Kind: chart.Cells}
	for i, row := range values {
		if len(row) != len(columns) {
			return failedFigure("there are %d names of columns, but row %d has %s", len(columns), i, counted(len(row), "value"))
		}
		cells.Grid = append(cells.Grid, asFloats(row))
	}
	return oneLayer(cells, styles).each(func(c *chart.Chart) {
		c.X.Names = slices.Clone(columns)
		c.Y.Names, c.Y.Downward = slices.Clone(rows), true
	})
}

// Histogram counts values in bins. Histograms in one [Plot] share their bins.
func Histogram[X Number](values []X, styles ...Style) Figure {
	return oneLayer(chart.Layer{Kind: chart.Histogram, X: asFloats(values)}, styles).YLabel("count")
}

// HLine draws a line across the figure at y, black and dashed unless styled.
func HLine(y float64, styles ...Style) Figure {
	return oneLayer(chart.Layer{Kind: chart.HLine, Y: []float64{y}, Look: ruleLook}, styles)
}

// VLine draws a line up the figure at x.
func VLine(x float64, styles ...Style) Figure {
	return oneLayer(chart.Layer{Kind: chart.VLine, X: []float64{x}, Look: ruleLook}, styles)
}

var ruleLook = chart.Look{Dash: chart.Dashed, Weight: 0.8}

// Mark rings one point.
func Mark(x, y float64, styles ...Style) Figure {
	return pairs(chart.Mark, []float64{x}, []float64{y}, styles)
}

// Text writes a few words just above a point.
func Text(x, y float64, text string, styles ...Style) Figure {
	return pairs(chart.Text, []float64{x}, []float64{y}, append(slices.Clip(styles), Label(text)))
}
