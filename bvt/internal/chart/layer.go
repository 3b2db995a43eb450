package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bvtlab/bvtlab/internal/picture"
)

// A layerPlotter draws a layer. It holds nothing about the axes, so the plot's
// owner may still change them.
type layerPlotter struct {
	Layer
}

// A frame places values on the data area of a plot.
type frame struct {
	draw.Canvas
	x, y       *plot.Axis
	logX, logY bool
}

func newFrame(c draw.Canvas, p *plot.Plot) frame {
	return frame{c, &p.X, &p.Y, picture.IsLog(p.X.Scale), picture.IsLog(p.Y.Scale)}
}

// place returns NaN for a value that has no place on its axis.
func (f frame) place(x, y float64) vg.Point {
	return vg.Point{X: f.X(normalize(f.x, f.logX, x)), Y: f.Y(normalize(f.y, f.logY, y))}
}

func normalize(a *plot.Axis, log bool, v float64) float64 {
	if !(span{log: log}).shows(v) {
		return math.NaN()
	}
	const far = 1e6 // gonum clips wrongly what is much farther away
	return max(-far, min(far, a.Scale.Normalize(a.Min, a.Max, v)))
}

// clamped is place for the corner of an area, which stops at the frame.
func (f frame) clamped(x, y float64) vg.Point {
	return f.place(max(f.x.Min, min(f.x.Max, x)), max(f.y.Min, min(f.y.Max, y)))
}

func missing(p vg.Point) bool { return math.IsNaN(float64(p.X + p.Y)) }

func (l *layerPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	f := newFrame(c, p)
	switch l.Kind {
	case Regions, Boundary:
		l.drawClasses(f)
	case Cells:
		l.drawCells(f)
	case Histogram:
		l.drawHistogram(f)
	case Band:
		l.drawBand(f)
	case HLine:
		f.stroke(l.lineStyle(), []vg.Point{f.place(p.X.Min, l.Y[0]), f.place(p.X.Max, l.Y[0])})
	case VLine:
		f.stroke(l.lineStyle(), []vg.Point{f.place(l.X[0], p.Y.Min), f.place(l.X[0], p.Y.Max)})
	case Sticks:
		l.drawSticks(f)
		l.drawPoints(f, l.Look)
	case Line:
		l.drawBand(f)
		l.drawLine(f)
	case Points:
		l.drawPoints(f, l.Look)
	case Mark:
		if at := f.place(l.X[0], l.Y[0]); c.Contains(at) {
			drawRing(c, l.Look, at, 6.5)
		}
	case MarkedCell:
		l.outlineCell(f)
	case Text:
		f.writeAbove(f.place(l.X[0], l.Y[0]), l.Label, l.Color)
	}
}

// stroke draws a line, clipped to the frame and broken at missing points.
func (f frame) stroke(style draw.LineStyle, points []vg.Point) {
	for len(points) > 1 {
		end := slices.IndexFunc(points, missing)
		if end < 0 {
			end = len(points)
		}
		if run := points[:end]; slices.ContainsFunc(run, func(p vg.Point) bool { return !f.Contains(p) }) {
			f.StrokeLines(style, f.ClipLinesXY(run)...)
		} else {
			f.StrokeLines(style, run)
		}
		points = points[min(end+1, len(points)):]
	}
}

func (l *layerPlotter) drawLine(f frame) {
	points := make([]vg.Point, len(l.X))
	for i := range points {
		points[i] = f.place(l.X[i], l.Y[i])
	}
	f.stroke(l.lineStyle(), points)
	if l.Shape != 0 {
		l.drawPoints(f, l.onLine())
		return
	}
	// A point between two gaps has no line to show it.
	isGap := func(i int) bool { return i < 0 || i == len(points) || missing(points[i]) }
	dot := newStamp(f.Canvas, l.onLine())
	for i, at := range points {
		if isGap(i-1) && isGap(i+1) && f.Contains(at) {
			dot.at(at)
		}
	}
}

func (l *layerPlotter) drawBand(f frame) {
	var upper, lower []vg.Point
	for i := 0; i <= len(l.Low); i++ {
		if i < len(l.Low) {
			low := l.Low[i]
			if f.logY && !l.Minor {
				low = max(low, f.y.Min/1000)
			}
			if a, b := f.place(l.X[i], l.High[i]), f.place(l.X[i], low); !missing(a) && !missing(b) {
				upper, lower = append(upper, a), append(lower, b)
				continue
			}
		}
		slices.Reverse(lower)
		f.FillPolygon(faded(l.ink(), bandOpacity), f.ClipPolygonXY(slices.Concat(upper, lower)))
		upper, lower = nil, nil
	}
}

func (l *layerPlotter) drawPoints(f frame, look Look) {
	// More points than this on one spot make it no darker.
	const opaque = 12
	var piled map[[2]int16]uint8
	if len(l.X) > 20_000 {
		piled = map[[2]int16]uint8{}
	}
	s := newStamp(f.Canvas, look)
	for i := range l.X {
		at := f.place(l.X[i], l.Y[i])
		if !f.Contains(at) {
			continue
		}
		if piled != nil {
			spot := [2]int16{int16(at.X), int16(at.Y)}
			if piled[spot] == opaque {
				continue
			}
			piled[spot]++
		}
		s.at(at)
	}
}

func (l *layerPlotter) drawSticks(f frame) {
	style := l.lineStyle()
	style.Width *= 0.7
	// Beyond a few to a pixel, more sticks show nothing more.
	for i := 0; i < len(l.X); i += 1 + len(l.X)/5000 {
		f.stroke(style, []vg.Point{f.place(l.X[i], l.Y[i]), f.place(l.X[i], l.Low[i])})
	}
}

func fillBox(c draw.Canvas, ink color.Color, box vg.Rectangle) {
	if size := box.Size(); math.Abs(float64(size.X*size.Y)) > 0 {
		c.SetColor(ink)
		c.Fill(box.Path())
	}
}

func (l *layerPlotter) drawHistogram(f frame) {
	for i, count := range l.Y {
		box := vg.Rectangle{Min: f.clamped(l.X[i], 0), Max: f.clamped(l.X[i+1], count)}
		gap := min(0.4, box.Size().X/10)
		box.Min.X, box.Max.X = box.Min.X+gap, box.Max.X-gap
		fillBox(f.Canvas, l.ink(), box)
	}
}

// writeAbove centres text over a point, as far as the frame allows.
func (f frame) writeAbove(at vg.Point, s string, ink color.Color) {
	if !f.Contains(at) {
		return
	}
	style := textStyle(9.5)
	style.Color, style.XAlign = ink, text.XCenter
	half := style.Width(s) / 2
	at.X, at.Y = max(f.Min.X+half+2, min(f.Max.X-half, at.X)), min(at.Y+4, f.Max.Y-style.Height(s)+2)
	f.FillText(style, at, s)
}

func drawRing(c draw.Canvas, look Look, at vg.Point, radius vg.Length) {
	var ring vg.Path
	ring.Move(at.Add(vg.Point{X: radius}))
	ring.Arc(at, radius, 0, 2*math.Pi)
	ring.Close()
	style := look.lineStyle()
	style.Width *= 0.85
	if look.Dash != Solid {
		style.Dashes = []vg.Length{2.4, 1.7}
	}
	c.SetLineStyle(style)
	c.Stroke(ring)
}

// onLine returns the look of the points on a line.
func (l Look) onLine() Look {
	l.Weight = 0.8
	return l
}

// The corners of shapes that seem as large as a circle of radius 1.
var corners = map[Shape][]vg.Point{
	Triangle: {{X: 0, Y: 1.35}, {X: -1.2, Y: -0.8}, {X: 1.2, Y: -0.8}},
	Wedge:    {{X: 0, Y: -1.35}, {X: 1.2, Y: 0.8}, {X: -1.2, Y: 0.8}},
	Square:   {{X: -0.88, Y: -0.88}, {X: 0.88, Y: -0.88}, {X: 0.88, Y: 0.88}, {X: -0.88, Y: 0.88}},
	Diamond:  {{X: 0, Y: 1.3}, {X: -1.15, Y: 0}, {X: 0, Y: -1.3}, {X: 1.15, Y: 0}},
}

// A stamp draws points of one look.
type stamp struct {
	vg.Canvas
	corners []vg.Point
	radius  vg.Length
	hollow  bool
}

func newStamp(c draw.Canvas, look Look) stamp {
	c.SetLineStyle(draw.LineStyle{Color: look.ink(), Width: 1})
	return stamp{c.Canvas, corners[look.Shape], vg.Length(pointRadius * look.Weight), look.Hollow}
}

func (s stamp) at(center vg.Point) {
	path := make(vg.Path, 0, max(2, len(s.corners))+1)
	if s.corners == nil {
		path.Move(center.Add(vg.Point{X: s.radius}))
		path.Arc(center, s.radius, 0, 2*math.Pi)
	}
	for _, corner := range s.corners {
		path.Line(center.Add(corner.Scale(s.radius)))
	}
	path[0].Type = vg.MoveComp
	path.Close()
	if s.hollow {
		s.Stroke(path)
	} else {
		s.Fill(path)
	}
}
