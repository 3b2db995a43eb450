package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The colours follow Okabe and Ito's palette for colour-blind readers, with a
// darker red and purple that stay apart from orange and grey as thin lines.
var (
	Blue   = rgb(0x0072b2)
	Orange = rgb(0xe69f00)
	Green  = rgb(0x009e73)
	Purple = rgb(0xaa4499)
	Sky    = rgb(0x56b4e9)
	Brown  = rgb(0x7a4a12)
	Red    = rgb(0xc1121f)
	Grey   = rgb(0x808080)
	Black  = rgb(0x1a1a1a)

	// Cycle colours the layers that have no colour. Red is kept for the truth.
	Cycle = []color.NRGBA{Blue, Orange, Green, Purple, Sky, Brown}

	axisColor = rgb(0x555555)
	gridColor = rgb(0xe8e8e8)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// A Shape is the form of a point.
type Shape int

// The shapes. By default a shape follows the colour.
const (
	Circle Shape = iota + 1
	Triangle
	Square
	Diamond
	Wedge
)

var shapeOfColor = map[color.NRGBA]Shape{Orange: Triangle, Green: Square, Purple: Diamond, Sky: Wedge, Brown: Square}

// ShapeOf returns the shape that goes with a colour.
func ShapeOf(c color.NRGBA) Shape { return cmp.Or(shapeOfColor[c], Circle) }

// A Dash is the pattern of a line.
type Dash int

// The patterns.
const (
	Solid Dash = iota
	Dashed
	Dotted
)

const (
	lineWidth   = 1.6
	pointRadius = 3.2
	labelSize   = 10.5
	bandOpacity = 0.18
	barOpacity  = 0.78 // lets a whisker show on black
	axisRoom    = 50   // about what an axis takes, in points
	crowd       = 150  // points, beyond which they shrink and fade
)

// withDefaults returns a copy of the layers with every look filled in. Points,
// lines and bars each go through the colours in turn, so that the nth fit
// matches the nth sample.
func withDefaults(layers []Layer) []Layer {
	layers = slices.Clone(layers)
	family := func(k Kind) Kind { return cmp.Or(map[Kind]Kind{Sticks: Points, Boundary: Line}[k], k) }
	type use struct {
		family Kind
		color  color.NRGBA
	}
	uses, histograms := map[use]int{}, 0
	for _, l := range layers {
		if l.Opacity == 0 {
			uses[use{family(l.Kind), l.Color}]++
		}
		if l.Kind == Histogram {
			histograms++
		}
	}
	for i := range layers {
		l := &layers[i]
		if l.Color.A == 0 {
			l.Color = Black
			if f := family(l.Kind); f != HLine && f != VLine && f != Mark && f != Text && f != Regions {
				l.Color = slices.MinFunc(Cycle, func(a, b color.NRGBA) int { return uses[use{f, a}] - uses[use{f, b}] })
				uses[use{f, l.Color}]++
			}
		}
		l.Weight = cmp.Or(l.Weight, 1)
		switch l.Kind {
		case Points, Sticks:
			l.Shape = cmp.Or(l.Shape, ShapeOf(l.Color))
			crowding := float64(max(len(l.X), crowd/3)) / (crowd / 3)
			l.Weight *= max(0.25, math.Pow(crowding, -0.2))
			l.Opacity = cmp.Or(l.Opacity, max(0.25, 0.92*math.Pow(crowding, -0.15)))
		case Histogram:
			l.Opacity = cmp.Or(l.Opacity, max(0.45, 1-0.22*float64(histograms)))
		}
		l.Opacity = cmp.Or(l.Opacity, 1)
	}
	return layers
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(math.Round(float64(c.A) * opacity))
	return c
}

// mixed returns the opaque colour a share of the way from one to another.
func mixed(from, to color.NRGBA, share float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

// Paler returns a colour that can be told from c.
func Paler(c color.NRGBA) color.NRGBA { return mixed(c, white, 0.55) }

func (l Look) ink() color.NRGBA { return faded(l.Color, l.Opacity) }

func (l Look) lineStyle() draw.LineStyle {
	return draw.LineStyle{
		Color: l.ink(), Width: vg.Length(lineWidth * l.Weight),
		Dashes: map[Dash][]vg.Length{Dashed: {6, 3}, Dotted: {1.5, 2.5}}[l.Dash],
	}
}

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plain}
}

func titleStyle(size vg.Length) text.Style {
	style := textStyle(size)
	style.Font.Weight, style.XAlign, style.YAlign = xfont.WeightBold, text.XCenter, text.YTop
	return style
}

func themedPlot() *plot.Plot {
	p := plot.New()
	p.TextHandler = plain
	p.Title.TextStyle, p.Title.Padding = titleStyle(11.5), 5
	p.Legend.TextStyle = textStyle(9.5)
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		label, tick := textStyle(labelSize), textStyle(9.5)
		label.XAlign, label.Handler = text.XCenter, axisLabeller{plain}
		tick.XAlign, tick.YAlign, tick.Color = a.Tick.Label.XAlign, a.Tick.Label.YAlign, axisColor
		a.Label.TextStyle, a.Label.Padding, a.Padding = label, 3, 0
		a.LineStyle = draw.LineStyle{Color: axisColor, Width: 0.75}
		a.Tick.Label, a.Tick.LineStyle, a.Tick.Length = tick, a.LineStyle, 3.5
	}
	p.X.Tick.Label.Handler, p.X.Label.Padding = typesetter{plain.Plain, vg.Point{Y: -1.5}}, 4.5
	return p
}

type gridLines struct{ vertical bool }

func (g gridLines) Plot(c draw.Canvas, p *plot.Plot) {
	var path vg.Path
	for _, t := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
		if y := c.Y(p.Y.Norm(t.Value)); !t.IsMinor() && y > c.Min.Y+1 && c.ContainsY(y) {
			path.Move(vg.Point{X: c.Min.X + p.Y.Width/2, Y: y})
			path.Line(vg.Point{X: c.Max.X, Y: y})
		}
	}
	for _, t := range p.X.Tick.Marker.Ticks(p.X.Min, p.X.Max) {
		if x := c.X(p.X.Norm(t.Value)); g.vertical && !t.IsMinor() && x > c.Min.X+1 && c.ContainsX(x) {
			path.Move(vg.Point{X: x, Y: c.Min.Y + p.X.Width/2})
			path.Line(vg.Point{X: x, Y: c.Max.Y})
		}
	}
	c.SetLineStyle(draw.LineStyle{Color: gridColor, Width: 0.75})
	c.Stroke(path)
}
