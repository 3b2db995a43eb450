package bvt

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"gonum.org/v1/plot"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

const maxPanels = 36

// A Figure is a picture that shows itself in a notebook. It is immutable: its
// methods return changed copies, so they can be chained.
//
// Functions such as [Scatter] and [Line] make a figure of one layer, each
// result has a Figure method, [Plot] lays figures over one another and [Panels]
// puts them side by side. A mistake is kept in the figure, and is shown or
// returned in place of the picture.
type Figure struct {
	charts        []chart.Chart
	heading       string // over panels
	columns       int
	freeAxes      bool
	width, height int // in CSS pixels; 0 for the usual size
	alt           string
	err           error
}

// A Drawable has a figure. Figures, datasets, worlds and results all do.
type Drawable interface {
	Figure() Figure
}

// Figure returns f.
func (f Figure) Figure() Figure { return f }

func newFigure(xLabel, yLabel string, layers ...chart.Layer) Figure {
	return Figure{charts: []chart.Chart{{X: chart.Axis{Label: xLabel}, Y: chart.Axis{Label: yLabel}, Layers: layers}}}
}

func failedFigure(format string, args ...any) Figure {
	return Figure{err: figureErrorf(format, args...)}
}

func figureErrorf(format string, args ...any) error {
	return fmt.Errorf("bvt: cannot draw the figure: "+format, args...)
}

func figureOf(d Drawable) Figure {
	if v := reflect.ValueOf(d); d == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return failedFigure("one of its parts is nil")
	}
	return d.Figure()
}

// Plot lays figures over one another on one pair of axes. The first to have a
// setting, such as an axis label, decides it. Where the parts have different
// titles, the titles move into the legend.
func Plot(parts ...Drawable) Figure {
	var all Figure
	var charts []chart.Chart
	var titles []string
	for _, part := range parts {
		f := figureOf(part)
		switch {
		case f.err != nil:
			return f
		case len(f.charts) > 1:
			return failedFigure("Plot cannot lay panels over one another; call Plot for each panel, and then Panels")
		}
		all.width, all.height, all.alt = cmp.Or(all.width, f.width), cmp.Or(all.height, f.height), cmp.Or(all.alt, f.alt)
		for _, c := range f.charts {
			charts = append(charts, c)
			if c.Title != "" && !slices.Contains(titles, c.Title) {
				titles = append(titles, c.Title)
			}
		}
	}
	var overlay chart.Chart
	for _, c := range charts {
		if namesClash(c.X, overlay.X) || namesClash(c.Y, overlay.Y) {
			return failedFigure("its parts have different names along an axis")
		}
		overlay.X, overlay.Y = mergeAxes(overlay.X, c.X), mergeAxes(overlay.Y, c.Y)
		overlay.Note = cmp.Or(overlay.Note, c.Note)
		overlay.Edits = append(overlay.Edits, c.Edits...)
		for _, l := range c.Layers {
			if len(titles) > 1 && c.Title != "" {
				l = distinguished(l, c.Title, slices.Index(titles, c.Title))
			}
			overlay.Layers = append(overlay.Layers, l)
		}
	}
	if len(titles) == 1 {
		overlay.Title = titles[0]
	}
	all.charts = []chart.Chart{overlay}
	return all
}

func namesClash(a, b chart.Axis) bool {
	return a.Names != nil && b.Names != nil && !slices.Equal(a.Names, b.Names)
}

func mergeAxes(a, b chart.Axis) chart.Axis {
	a.Label, a.Scale = cmp.Or(a.Label, b.Label), cmp.Or(a.Scale, b.Scale)
	a.Errors, a.FromZero = a.Errors || b.Errors, a.FromZero || b.FromZero
	if !a.Fixed {
		a.Fixed, a.Min, a.Max = b.Fixed, b.Min, b.Max
	}
	if a.Names == nil {
		a.Names, a.Downward = b.Names, b.Downward
	}
	a.Zone = cmp.Or(a.Zone, b.Zone)
	return a
}

// distinguished tells a layer of the nth titled part from its like in the others.
func distinguished(l chart.Layer, title string, n int) chart.Layer {
	switch {
	case l.Label == "" && l.Kind == chart.Bars, l.Label == "fit":
		l.Label = title
	case l.Label != "" && l.Label == l.Key && l.Kind == chart.Line && l.Key != "truth":
		l.Label, l.Dash = title+": "+l.Label, chart.Dash(n%3)
	}
	return l
}

// Panels puts figures side by side, up to three in a row. Panels whose axes
// have the same labels get the same ranges, and panels that agree on their
// colours share one legend.
func Panels(panels ...Drawable) Figure {
	var all Figure
	for _, panel := range panels {
		f := figureOf(panel)
		if f.err != nil {
			return f
		}
		all.charts = append(all.charts, f.charts...)
	}
	if len(all.charts) > maxPanels {
		return failedFigure("it has %d panels, and the limit is %d", len(all.charts), maxPanels)
	}
	return all
}

// each changes every panel of a copy of f.
func (f Figure) each(change func(*chart.Chart)) Figure {
	f.charts = slices.Clone(f.charts)
	for i := range f.charts {
		f.charts[i].Layers = slices.Clone(f.charts[i].Layers)
		change(&f.charts[i])
	}
	return f
}

// Title sets the title; for panels, the one above them all.
func (f Figure) Title(title string) Figure {
	if len(f.charts) > 1 {
		f.heading = title
		return f
	}
	return f.each(func(c *chart.Chart) { c.Title = title })
}

// XLabel names the x axis.
func (f Figure) XLabel(label string) Figure {
	return f.each(func(c *chart.Chart) { c.X.Label = label })
}

// YLabel names the y axis.
func (f Figure) YLabel(label string) Figure {
	return f.each(func(c *chart.Chart) { c.Y.Label = label })
}

// XRange fixes the ends of the x axis, as the frames of a slider need.
func (f Figure) XRange(lo, hi float64) Figure {
	return f.each(func(c *chart.Chart) { c.X.Fixed, c.X.Min, c.X.Max = true, lo, hi })
}

// YRange fixes the ends of the y axis.
func (f Figure) YRange(lo, hi float64) Figure {
	return f.each(func(c *chart.Chart) { c.Y.Fixed, c.Y.Min, c.Y.Max = true, lo, hi })
}

// LogX makes the x axis logarithmic. Values that are not positive are left
// out, and the legend counts them.
func (f Figure) LogX() Figure { return f.each(func(c *chart.Chart) { c.X.Scale = chart.Log }) }

// LogY makes the y axis logarithmic.
func (f Figure) LogY() Figure { return f.each(func(c *chart.Chart) { c.Y.Scale = chart.Log }) }

// LinearX makes the x axis linear, where a result would choose otherwise.
func (f Figure) LinearX() Figure { return f.each(func(c *chart.Chart) { c.X.Scale = chart.Linear }) }

// LinearY makes the y axis linear.
func (f Figure) LinearY() Figure { return f.each(func(c *chart.Chart) { c.Y.Scale = chart.Linear }) }

// Columns sets the number of panels in a row.
func (f Figure) Columns(n int) Figure {
	f.columns = n
	return f
}

// FreeAxes gives each panel the ranges that suit its own data.
func (f Figure) FreeAxes() Figure {
	f.freeAxes = true
	return f
}

// Size sets the size in CSS pixels. One panel is usually 640 by 400.
func (f Figure) Size(width, height int) Figure {
	f.width, f.height = width, height
	return f
}

// Alt describes the figure for readers who cannot see it, in place of the
// description made from its title, axes and legend.
func (f Figure) Alt(description string) Figure {
	f.alt = description
	return f
}

// Style applies styles to every layer.
func (f Figure) Style(styles ...Style) Figure {
	return f.each(func(c *chart.Chart) {
		for i := range c.Layers {
			c.Layers[i] = styled(c.Layers[i], styles)
		}
	})
}

// Only keeps the named layers. A layer answers to its label in the legend, and
// to the name that its result's Figure method gives for it.
func (f Figure) Only(layers ...string) Figure { return f.keep(layers, true) }

// Without removes the named layers.
func (f Figure) Without(layers ...string) Figure { return f.keep(layers, false) }

func (f Figure) keep(names []string, named bool) Figure {
	var known []string
	f = f.each(func(c *chart.Chart) {
		c.Layers = slices.DeleteFunc(c.Layers, func(l chart.Layer) bool {
			known = append(known, l.Key, l.Label)
			return (slices.Contains(names, l.Key) || slices.Contains(names, l.Label)) != named
		})
	})
	for _, name := range names {
		if f.err == nil && !slices.Contains(known, name) {
			slices.Sort(known)
			known = slices.DeleteFunc(slices.Compact(known), func(s string) bool { return s == "" })
			return failedFigure("it has no layer %q; the layers are %s", name, quotedList(known))
		}
	}
	return f
}

// Edit has change called on the gonum plot of each panel, just before it is drawn.
func (f Figure) Edit(change func(*plot.Plot)) Figure {
	if change == nil {
		return f
	}
	return f.each(func(c *chart.Chart) { c.Edits = append(slices.Clip(c.Edits), change) })
}
