package bvt

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
	"github.com/bvtlab/bvtlab/internal/grid"
)

// A TableStyle changes a figure of a table. It is a [Style], [ColorBy] or [PanelBy].
type TableStyle interface{ addTo(*tableLook) }

type tableLook struct {
	styles           []Style
	colorBy, panelBy string
}

func newTableLook(styles []TableStyle) (look tableLook) {
	for _, style := range styles {
		if style != nil {
			style.addTo(&look)
		}
	}
	return look
}

func (s Style) addTo(look *tableLook) { look.styles = append(look.styles, s) }

type grouping func(*tableLook)

func (g grouping) addTo(look *tableLook) { g(look) }

// ColorBy gives each value of a column a colour, up to 12. More numbers than
// that are cut into five bands of about as many rows, from light to dark.
func ColorBy(column string) TableStyle { return grouping(func(l *tableLook) { l.colorBy = column }) }

// PanelBy gives each value of a column a panel, up to 36. More numbers than
// that are cut into five bands.
func PanelBy(column string) TableStyle { return grouping(func(l *tableLook) { l.panelBy = column }) }

const (
	maxColors = 12
	bands     = 5
)

// figure draws a layer for the rows of each colour in each panel.
func (t Table) figure(x, y placedColumn, styles []TableStyle, layer func(rows []int) (chart.Layer, error)) Figure {
	look := newTableLook(styles)
	colors, errColors := t.groups(look.colorBy, "ColorBy", maxColors)
	panels, errPanels := t.groups(look.panelBy, "PanelBy", maxPanels)
	if err := cmp.Or(errColors, errPanels); err != nil {
		return Figure{err: err}
	}
	complete := t.rowsWithoutGaps(x, y)
	if len(complete) == 0 {
		return failedFigure("the table has no rows without gaps")
	}
	var f Figure
	for panel, panelRows := range panels.rowsAtEach(complete) {
		c := chart.Chart{Title: panels.title(panel), X: x.axis, Y: y.axis, Note: gapNote(t.length - len(complete))}
		for color, rows := range colors.rowsAtEach(panelRows) {
			if len(rows) == 0 {
				continue
			}
			l, err := layer(rows)
			if err != nil {
				return Figure{err: err}
			}
			if look.colorBy != "" {
				l.Look = colors.look(color, l.Kind)
			}
			c.Layers = append(c.Layers, styled(l, look.styles))
		}
		f.charts = append(f.charts, c)
	}
	return f
}

func (t Table) rowsWithoutGaps(columns ...placedColumn) []int {
	return indexesWhere(t.length, func(row int) bool {
		lacks := func(c placedColumn) bool { return c.places != nil && math.IsNaN(c.places[row]) }
		return !slices.ContainsFunc(columns, lacks)
	})
}

func gapNote(rows int) string {
	if rows == 0 {
		return ""
	}
	return "gaps in " + counted(rows, "row")
}

// rowGroups are the rows of each colour, or of each panel.
type rowGroups struct {
	placedColumn
	banded bool
	// terse names, such as numbers, say little without that of the column.
	terse bool
}

// groups sorts the rows by the column that an option names. With no name, all are in one group.
func (t Table) groups(name, option string, most int) (rowGroups, error) {
	if name == "" {
		return rowGroups{placedColumn: placedColumn{chart.Axis{Names: []string{""}}, make([]float64, t.length)}}, nil
	}
	c, err := t.column(name)
	if err != nil {
		return rowGroups{}, err
	}
	var groups rowGroups
	switch values := c.distinct(); {
	case values <= most:
		groups.placedColumn, err = t.named(name)
	case c.isAmounts():
		groups.placedColumn, err = t.amounts(name)
		groups = rowGroups{placedColumn: groups.inBands(), banded: true}
	default:
		err = figureErrorf("%s takes up to %d values, and %q has %d", option, most, c.Name, values)
	}
	groups.terse = !c.IsText()
	return groups, err
}

func (g rowGroups) title(i int) string {
	if g.terse {
		return g.axis.Label + " " + g.axis.Names[i]
	}
	return g.axis.Names[i]
}

// inBands cuts amounts into bands, each named by its least and greatest.
func (c placedColumn) inBands() placedColumn {
	sorted := slices.DeleteFunc(slices.Clone(c.places), math.IsNaN)
	slices.Sort(sorted)
	var tops []float64
	for band, first := 1, 0; first < len(sorted); band++ {
		top := sorted[max(first, band*len(sorted)/bands-1)]
		ends := grid.Round(sorted[first], top)
		tops = append(tops, top)
		c.axis.Names = append(c.axis.Names, ends[0]+" to "+ends[1])
		first = sort.Search(len(sorted), func(i int) bool { return sorted[i] > top })
	}
	if len(sorted) < len(c.places) {
		c.axis.Names = append(c.axis.Names, missingName)
	}
	// The search puts NaN after every band.
	c.places = collect(c.places, func(v float64) float64 { return float64(sort.SearchFloat64s(tops, v)) })
	return c
}

// look returns that of group i, which is the same in every panel.
func (g rowGroups) look(i int, kind chart.Kind) chart.Look {
	look := chart.Look{Label: g.axis.Names[i], Color: chart.Cycle[i%len(chart.Cycle)]}
	if i == 0 {
		look.Label = g.title(i)
	}
	switch {
	case g.axis.Names[i] == missingName:
		look.Color = chart.Grey
	case g.banded:
		look.Color = chart.Shade(float64(i+1) / bands)
	case i < len(chart.Cycle):
	case kind == chart.Points:
		look.Hollow = true
	case kind == chart.Line:
		look.Dash = chart.Dashed
	default:
		look.Color = chart.Paler(look.Color)
	}
	return look
}
