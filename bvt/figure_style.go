package bvt

import (
	"image/color"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// A Style changes how a layer of a figure looks. Later styles override earlier
// ones. Points, lines and bars with no colour each take [Blue], [Orange],
// [Green], [Purple], [Sky] and [Brown] in turn.
type Style struct{ apply func(*chart.Look) }

// The colours of the theme, which colour-blind readers can tell apart. Points
// take a shape from their colour. Results keep to these meanings.
var (
	Blue   = Color(chart.Blue)   // circles; training data and error, a fit
	Orange = Color(chart.Orange) // triangles; held-out data and error
	Green  = Color(chart.Green)  // squares; variance
	Purple = Color(chart.Purple) // diamonds; bias²
	Sky    = Color(chart.Sky)    // wedges
	Brown  = Color(chart.Brown)  // squares
	Red    = Color(chart.Red)    // circles; the truth
	Grey   = Color(chart.Grey)   // circles; data in the background, noise
	Black  = Color(chart.Black)  // circles; means and totals
)

// The shapes of points. On a [Line], a shape marks each of its points.
var (
	Circles   = shapeStyle(chart.Circle)
	Triangles = shapeStyle(chart.Triangle)
	Squares   = shapeStyle(chart.Square)
	Diamonds  = shapeStyle(chart.Diamond)
	Hollow    = Style{func(l *chart.Look) { l.Hollow = true }}
)

// The patterns of lines.
var (
	Solid  = dashStyle(chart.Solid)
	Dashed = dashStyle(chart.Dashed)
	Dotted = dashStyle(chart.Dotted)
)

// The weights of lines and points.
var (
	Thin  = Style{func(l *chart.Look) { l.Weight = 0.6 }}
	Thick = Style{func(l *chart.Look) { l.Weight = 1.5 }}
	// Faint suits one of many lines, or points in the background.
	Faint = Style{func(l *chart.Look) { l.Weight, l.Opacity = 0.65, 0.3 }}
)

func shapeStyle(shape chart.Shape) Style { return Style{func(l *chart.Look) { l.Shape = shape }} }
func dashStyle(dash chart.Dash) Style    { return Style{func(l *chart.Look) { l.Dash = dash }} }

// Color is a colour from outside the theme.
func Color(c color.Color) Style {
	if c == nil {
		return Style{}
	}
	return Style{func(l *chart.Look) { l.Color = color.NRGBAModel.Convert(c).(color.NRGBA) }}
}

// Label names a layer in the legend. Layers with the same label and look share
// an entry, and a layer with an empty label has none.
func Label(label string) Style { return Style{func(l *chart.Look) { l.Label = label }} }

// Bins sets the number of bins of a [Histogram], up to 1,000.
func Bins(n int) Style { return Style{func(l *chart.Look) { l.Bins = max(0, min(n, 1000)) }} }

func styled(l chart.Layer, styles []Style) chart.Layer {
	for _, s := range styles {
		if s.apply != nil {
			s.apply(&l.Look)
		}
	}
	return l
}

// namedLayer gives a layer of a result its name, which is also its label.
func namedLayer(name string, l chart.Layer, styles ...Style) chart.Layer {
	l.Key, l.Label = name, name
	return styled(l, styles)
}
