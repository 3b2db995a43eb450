// Package chart lays out layers of points, lines and bars as gonum plots in one
// theme.
//
// A [Chart] only describes. Building it settles, in order: the x axis, from the
// layers that have x values; the curves and histograms, which are worked out
// along that axis; the y axis, which data may stretch freely and a wild fit only
// so far; and the legend, which has its own room above the data.
package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bvtlab/bvtlab/internal/picture"
)

// A Chart is layers on one pair of axes.
type Chart struct {
	Title  string
	Note   string // ends the legend; panels with the same note share it
	X, Y   Axis
	Layers []Layer
	Edits  []func(*plot.Plot) // applied to the finished plot
}

// An Axis holds what is asked of an axis. The data settles the rest.
type Axis struct {
	Label    string
	Fixed    bool // to Min and Max
	Min, Max float64
	Scale    Scale
	Names    []string // of the positions 0, 1, ...
	Downward bool     // position 0 is at the top, as the first row of a table is
	Bare     bool     // without ticks
	// Zone, if set, says that the values are Seconds, to be shown as dates and times there.
	Zone *time.Location

	// Errors says that the minor layers are parts of the others, and that a
	// wide range of values calls for a logarithmic scale, if that is unset.
	Errors   bool
	FromZero bool // if the scale is linear
}

// A Scale is linear or logarithmic.
type Scale int

// The scales.
const (
	Unset Scale = iota
	Linear
	Log
)

// A Kind is a way to draw a layer.
type Kind int

// The kinds, in the order of painting.
const (
	Regions   Kind = iota // a Boundary, with each class shaded
	Cells                 // a Grid, with a colour for each value
	Histogram             // of X
	Bars                  // of Y at 0, 1, ..., with whiskers from Low to High
	Boxes                 // see BoxLayer
	Band                  // from Low to High
	HLine                 // at Y[0]
	VLine                 // at X[0]
	Sticks                // points, each with a line to Low
	Boundary              // between the classes of Classify
	Line                  // through X and Y, or of Func, in a band from Low to High
	Points
	Mark       // a ring
	MarkedCell // what a Mark on Cells becomes
	Text       // the label, at a point
)

// A Layer is one thing drawn. Its slices are never changed.
type Layer struct {
	Kind Kind
	Look
	// Key names the layer's part in a figure, such as "truth".
	Key string

	X, Y, Low, High []float64
	Grid            [][]float64 // by row and then column
	// Func and Classify cover the x axis; X and Y only say where it should lie.
	Func     func(x []float64) (y []float64)
	Classify func(x, y float64) float64

	// Minor layers, such as fits, stretch the y axis only a little. A minor
	// boundary may miss small islands.
	Minor bool
	// Gaps says that NaN in Y is meant, and is not to be counted as a value that does not fit.
	Gaps bool

	omitted int // values of a histogram that fell in no bin
	boxes   []Box
	colors  colorScale
}

// A Look is the style of a layer. Its zero value takes the theme's defaults.
type Look struct {
	Label   string
	Color   color.NRGBA
	Shape   Shape // on a line, marks each vertex
	Dash    Dash
	Weight  float64 // scales lines and points
	Opacity float64
	Hollow  bool
	Bins    int
}

// built is a chart with everything settled.
type built struct {
	Chart
	x, y   span
	legend legend
}

// Plot builds the chart, with its text wrapped to suit the given size.
func (c Chart) Plot(width, height vg.Length) (*plot.Plot, error) {
	b, err := build([]Chart{c})
	if err != nil {
		return nil, err
	}
	return b[0].plot(width, height)
}

// build settles charts that share their axes.
func build(charts []Chart) (all []*built, err error) {
	var layers []*Layer
	for _, c := range charts {
		b := &built{Chart: c}
		b.Layers = withDefaults(c.Layers)
		for i := range b.Layers {
			layers = append(layers, &b.Layers[i])
		}
		all = append(all, b)
	}
	x, err := xSpan(charts[0].X, layers)
	if err != nil {
		return nil, fmt.Errorf("the x axis %w", err)
	}
	sampleCurves(layers, x)
	settleCells(layers)
	x = countBins(layers, x)
	y, err := ySpan(charts[0].Y, layers, x)
	if err != nil {
		return nil, fmt.Errorf("the y axis %w", err)
	}
	for _, b := range all {
		b.x, b.y, b.legend = x, y, newLegend(b.Chart, x, y)
		slices.SortStableFunc(b.Layers, func(a, b Layer) int { return cmp.Compare(a.depth(), b.depth()) })
	}
	return all, nil
}

// depth puts a crowd of points or faint lines behind what would get lost in it.
func (l Layer) depth() float64 {
	switch {
	case l.Kind == Points && len(l.X) > crowd:
		return float64(Band) + 0.5
	case (l.Kind == Line || l.Kind == Boundary) && l.Opacity < 1:
		return float64(Band) + 0.6
	}
	return float64(l.Kind)
}

func (b *built) plot(width, height vg.Length) (*plot.Plot, error) {
	p := themedPlot()
	p.Title.Text = wrap(b.Title, p.Title.TextStyle, width-axisRoom)
	p.X.Label.Text = wrap(b.X.Label, textStyle(labelSize), width-axisRoom)
	p.Y.Label.Text = wrap(b.Y.Label, textStyle(labelSize), height-axisRoom)
	b.x.applyTo(&p.X, width-axisRoom, 55)
	if b.X.Names != nil {
		nameAlong(&p.X, b.X.Names, width-axisRoom)
	}
	b.y.applyTo(&p.Y, height-axisRoom, 30)
	if b.Y.Names != nil {
		nameAcross(&p.Y, b.Y.Names, height-axisRoom)
	}

	if b.Y.Bare {
		p.Y.Tick.Marker = plot.ConstantTicks{}
	}
	if b.Y.Downward {
		p.Y.Scale = plot.InvertedScale{Normalizer: p.Y.Scale}
	}

	p.Add(gridLines{vertical: b.X.Names == nil})
	bars := &barGroups{counts: make([]int, len(b.X.Names)), y: b.y}
	for _, l := range b.Layers {
		switch l.Kind {
		case Bars:
			p.Add(bars.add(l))
		case Boxes:
			p.Add(boxPlotter{bars.add(l)})
		default:
			p.Add(&layerPlotter{l})
		}
	}
	p.Add(b.legend.rows(width - axisRoom))

	// The title belongs over the data, not over the data and the y axis.
	page := draw.NewCanvas(nil, width, height)
	data, err := dataArea(p, page)
	if err != nil {
		return nil, err
	}
	p.Title.TextStyle.Handler = typesetter{Plain: plain.Plain, shift: vg.Point{X: data.Center().X - page.Center().X}}
	for _, edit := range b.Edits {
		edit(p)
	}
	return p, nil
}

func dataArea(p *plot.Plot, page draw.Canvas) (draw.Canvas, error) {
	safe, err := picture.Guard(p)
	if err != nil {
		return page, err
	}
	return safe.DataCanvas(page), nil
}
