package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

const (
	// A path within these bounds may be a mark that is drawn many times.
	maxMarkSize     = 20
	maxMarkSegments = 16

	// maxInk bounds the length of all lines, in points, and so the time to paint them.
	maxInk = 5e6
)

// A scene is a finished drawing, in points from the bottom left of the page.
type scene struct {
	width, height vg.Length
	alt           string
	items         []item
	vertices      int     // a measure of the size as SVG
	ink           float64 // the length of all lines
}

// An item is one of *shape, *marks, *label and *bitmap.
type item any

// A pen fills, or strokes if it has a width.
type pen struct {
	color      color.NRGBA
	width      vg.Length
	dashes     []vg.Length
	dashOffset vg.Length
}

func (p pen) equal(q pen) bool {
	return p.color == q.color && p.width == q.width && p.dashOffset == q.dashOffset && slices.Equal(p.dashes, q.dashes)
}

type shape struct {
	pen
	outline outline
}

// marks is one small outline, drawn in many places.
type marks struct {
	pen
	outline *outline // starts at the origin, and is shared by all marks like it
	at      []vg.Point
}

type label struct {
	color color.NRGBA
	face  font.Face
	place affine // from the start of the baseline to the page
	text  string
}

type bitmap struct {
	place affine // from rect to the page
	rect  vg.Rectangle
	image image.Image
}

// A recorder is a vg.Canvas that builds a scene.
type recorder struct {
	scene
	state
	saved []state

	markOutlines map[string]*outline
	scratch      outline
	key          []byte
}

type state struct {
	pen   pen
	place affine
}

func newRecorder(width, height vg.Length, alt string) *recorder {
	r := &recorder{
		scene:        scene{width: width, height: height, alt: alt},
		state:        state{place: identity},
		markOutlines: map[string]*outline{},
	}
	vg.Initialize(r)
	return r
}

func (r *recorder) SetLineWidth(width vg.Length) { r.pen.width = width }

func (r *recorder) SetLineDash(dashes []vg.Length, offset vg.Length) {
	r.pen.dashes, r.pen.dashOffset = nil, 0
	var period vg.Length
	for _, dash := range dashes {
		period += dash
	}
	// Finer dashes look solid, and painting them would never end.
	if period >= 0.5 && slices.Min(dashes) >= 0 {
		r.pen.dashes, r.pen.dashOffset = slices.Clone(dashes), offset
	}
}

func (r *recorder) SetColor(c color.Color) {
	switch c := c.(type) {
	case nil:
		r.pen.color = color.NRGBA{A: 255}
	case color.NRGBA:
		r.pen.color = c
	case color.RGBA:
		// Channels above alpha are not premultiplied, whatever the type
		// says. People write translucent colours so all the time.
		r.pen.color = color.NRGBA(c)
		if c.A < 255 && max(c.R, c.G, c.B) <= c.A {
			r.pen.color = color.NRGBAModel.Convert(c).(color.NRGBA)
		}
	default:
		r.pen.color = color.NRGBAModel.Convert(c).(color.NRGBA)
	}
}

func (r *recorder) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	r.place = r.place.after(affine{a: cos, b: sin, c: -sin, d: cos})
}

func (r *recorder) Translate(by vg.Point) { r.place = r.place.after(translation(by)) }
func (r *recorder) Scale(x, y float64)    { r.place = r.place.after(affine{a: x, d: y}) }
func (r *recorder) Push()                 { r.saved = append(r.saved, r.state) }

func (r *recorder) Pop() {
	last := len(r.saved) - 1
	r.state, r.saved = r.saved[last], r.saved[:last]
}

func (r *recorder) Fill(path vg.Path) { r.add(pen{color: r.pen.color}, path) }

func (r *recorder) Stroke(path vg.Path) {
	p := r.pen
	p.width = min(p.width*vg.Length(r.place.magnification()), maxSide)
	if p.width > 0 {
		r.add(p, path)
	}
}

func (r *recorder) add(p pen, path vg.Path) {
	o := r.scratch[:0].appendPath(path, r.place, p.width > 0)
	r.scratch = o
	if len(o) < 2 || p.color.A == 0 {
		return
	}
	box := o.bounds()
	if box.Max.X < -p.width || box.Max.Y < -p.width || box.Min.X > r.width+p.width || box.Min.Y > r.height+p.width {
		return
	}
	if size := box.Size(); len(o) <= maxMarkSegments && max(size.X, size.Y, p.width) <= maxMarkSize {
		r.addMark(p, o)
		return
	}
	o = o.simplified()
	r.items = append(r.items, &shape{p, o})
	r.vertices += len(o) + vertexCostOfElement
	r.ink += o.length()
}

// vertexCostOfElement is the size of an SVG element's name and style, in vertices.
const vertexCostOfElement = 8

func (r *recorder) addMark(p pen, o outline) {
	at := o[0].to
	r.key = r.key[:0]
	for i := range o {
		s := &o[i]
		s.to = s.to.Sub(at)
		r.key = appendKey(append(r.key, byte(s.verb)), s.to)
		if s.verb == curveTo {
			s.c1, s.c2 = s.c1.Sub(at), s.c2.Sub(at)
			r.key = appendKey(appendKey(r.key, s.c1), s.c2)
		}
	}
	shared := r.markOutlines[string(r.key)]
	if shared == nil {
		shared = new(slices.Clone(o))
		r.markOutlines[string(r.key)] = shared
	}
	// Marks of one colour look the same in any order, so a glyph of several
	// strokes joins several runs.
	for i := len(r.items) - 1; i >= max(0, len(r.items)-4); i-- {
		run, ok := r.items[i].(*marks)
		if !ok || run.color != p.color {
			break
		}
		if run.outline == shared && run.equal(p) {
			run.at = append(run.at, at)
			r.vertices++
			return
		}
	}
	r.items = append(r.items, &marks{p, shared, []vg.Point{at}})
	r.vertices += len(o) + vertexCostOfElement
}

// appendKey identifies a point of a mark to within a 64th of a point.
func appendKey(key []byte, p vg.Point) []byte {
	const steps, bias = 64, 1<<15 + 0.4837 // no round size lies on the edge of a step
	key = binary.LittleEndian.AppendUint16(key, uint16(p.X*steps+bias))
	return binary.LittleEndian.AppendUint16(key, uint16(p.Y*steps+bias))
}

func (r *recorder) FillString(face font.Face, at vg.Point, text string) {
	place := r.place.after(translation(at))
	if text == "" || !(face.Font.Size > 0) || !(math.Abs(place.x) < reach && math.Abs(place.y) < reach) {
		return
	}
	r.items = append(r.items, &label{r.pen.color, face, place, text})
	r.vertices += vertexCostOfElement
}

func (r *recorder) DrawImage(rect vg.Rectangle, img image.Image) {
	size := img.Bounds().Size()
	if size.X <= 0 || size.Y <= 0 {
		return
	}
	r.items = append(r.items, &bitmap{r.place, rect, img})
	r.vertices += size.X * size.Y / 8
}
