package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Both ramps keep their order in grey and for colour-blind readers.
var (
	rising    = []color.NRGBA{rgb(0xf4f9fd), rgb(0x9ccbe8), Blue, rgb(0x06305a)}
	diverging = []color.NRGBA{rgb(0x8f4a00), rgb(0xf0b050), rgb(0xf7f7f7), rgb(0x74b3dc), rgb(0x064a80)}

	emptyCell = rgb(0xd9d9d9)
	white     = rgb(0xffffff)
)

// shades is the number of colours that cells can have, which keeps a picture of many cells small.
const shades = 48

// A colorScale gives each value of a Cells layer its colour.
type colorScale struct {
	low, high float64
	log       bool
}

// newColorScale spans the finite values. Zero is the middle if there are both
// signs, and errors of very different sizes get a logarithmic scale.
func newColorScale(values []float64) colorScale {
	e := span{}.extentOf(values, nil)
	switch {
	case e.empty():
		return colorScale{}
	case e.lo < 0 && e.hi > 0:
		reach := max(-e.lo, e.hi)
		return colorScale{low: -reach, high: reach}
	}
	return colorScale{low: e.lo, high: e.hi, log: e.lo > 0 && e.hi > wideRatio*e.lo && !isWhole(values)}
}

func (s colorScale) colorOf(v float64) color.NRGBA {
	axis := span{log: s.log}
	switch {
	case math.IsNaN(v):
		return emptyCell
	case s.low == s.high:
		return s.colorAt(0.5)
	}
	v = max(s.low, min(s.high, v))
	return s.colorAt((axis.flat(v) - axis.flat(s.low)) / (axis.flat(s.high) - axis.flat(s.low)))
}

// colorAt returns the colour a share of the way along the scale.
func (s colorScale) colorAt(share float64) color.NRGBA {
	ramp := rising
	if s.low < 0 && s.high > 0 {
		ramp = diverging
	}
	place := math.Round(share*shades) / shades * float64(len(ramp)-1)
	step := min(int(place), len(ramp)-2)
	return mixed(ramp[step], ramp[step+1], place-float64(step))
}

// Shade returns a colour from light to dark blue, for a share from 0 to 1.
func Shade(share float64) color.NRGBA { return colorScale{}.colorAt(0.15 + 0.85*share) }

// settleCells gives one scale to all layers of cells, so that panels can be
// compared, and turns the marks on them into outlines.
func settleCells(layers []*Layer) {
	var values []float64
	for _, l := range layers {
		values = append(values, slices.Concat(l.Grid...)...)
	}
	scale := newColorScale(values)
	for _, l := range layers {
		switch {
		case l.Kind == Cells:
			l.colors = scale
		case l.Kind == Mark && values != nil:
			l.Kind = MarkedCell
		}
	}
}

func (l *layerPlotter) drawCells(f frame) {
	for row, values := range l.Grid {
		for column, v := range values {
			fillBox(f.Canvas, l.colors.colorOf(v), f.cell(column, row))
		}
	}
	style := textStyle(9)
	style.XAlign, style.YAlign = text.XCenter, text.YCenter
	if !l.valuesFit(style, f.cell(0, 0).Size()) {
		return
	}
	for row, values := range l.Grid {
		for column, v := range values {
			style.Color = inkOn(l.colors.colorOf(v))
			f.FillText(style, f.place(float64(column), float64(row)).Add(vg.Point{Y: 1}), l.colors.written(v))
		}
	}
}

// cell returns the box around a position. Boxes overlap a little, or the page would show between them.
func (f frame) cell(column, row int) vg.Rectangle {
	const overlap = 0.25
	a := f.clamped(float64(column)-0.5, float64(row)-0.5)
	b := f.clamped(float64(column)+0.5, float64(row)+0.5)
	return vg.Rectangle{
		Min: vg.Point{X: min(a.X, b.X), Y: min(a.Y, b.Y) - overlap},
		Max: vg.Point{X: max(a.X, b.X) + overlap, Y: max(a.Y, b.Y)},
	}
}

// outlineCell stands in for a ring, which would hide the cell's value.
func (l *layerPlotter) outlineCell(f frame) {
	path := f.cell(int(l.X[0]), int(l.Y[0])).Path()
	f.SetLineStyle(draw.LineStyle{Color: white, Width: 4})
	f.Stroke(path)
	f.SetLineStyle(l.lineStyle())
	f.Stroke(path)
}

func (l *layerPlotter) valuesFit(style text.Style, room vg.Point) bool {
	tooWide := func(v float64) bool { return style.Width(l.colors.written(v)) > room.X-2 }
	return room.Y >= style.Font.Size+2 && !slices.ContainsFunc(slices.Concat(l.Grid...), tooWide)
}

// written returns the text in a cell: a count in full, and anything else to
// three digits of the largest value, or more if it takes more to tell the values apart.
func (s colorScale) written(v float64) string {
	size := max(-s.low, s.high)
	switch {
	case math.IsNaN(v):
		return ""
	case v == math.Trunc(v) && math.Abs(v) < 1e7:
		return tickLabel(v, 0, 1e4)
	case s.log || s.low == s.high || math.IsInf(v, 0):
		return shortNumber(v)
	}
	exponent := int(math.Floor(math.Log10(min(size/100, (s.high-s.low)/10))))
	unit := math.Pow10(exponent)
	return tickLabel(math.Round(v/unit)*unit, exponent, size)
}

// inkOn returns the colour of text that can be read on a background.
func inkOn(background color.NRGBA) color.NRGBA {
	if color.GrayModel.Convert(background).(color.Gray).Y < 135 {
		return white
	}
	return Black
}

const (
	rampWidth = 60
	rampGap   = 3
)

// keyWidth is the width of the scale in a legend: the colours between their least and greatest values.
func (s colorScale) keyWidth() vg.Length {
	style := legendStyle()
	return style.Width(s.written(s.low)) + rampWidth + 2*rampGap + style.Width(s.written(s.high))
}

func (s colorScale) drawKey(c draw.Canvas, left vg.Point) {
	const steps = 20
	style := legendStyle()
	c.FillText(style, left.Add(vg.Point{Y: 1.2}), s.written(s.low))
	left.X += style.Width(s.written(s.low)) + rampGap
	for step := range steps {
		from := left.Add(vg.Point{X: vg.Length(step) * rampWidth / steps, Y: -4})
		box := vg.Rectangle{Min: from, Max: vg.Point{X: left.X + rampWidth, Y: left.Y + 4}}
		fillBox(c, s.colorAt(float64(step)/(steps-1)), box)
	}
	c.FillText(style, left.Add(vg.Point{X: rampWidth + rampGap, Y: 1.2}), s.written(s.high))
}
