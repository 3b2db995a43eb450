package picture

import (
	"bytes"
	"image"
	"image/color"
	imagedraw "image/draw"
	"image/png"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	dpi = 2 * 96
	dot = vg.Inch / dpi

	// A stamp is cut for each of phases² positions within a pixel.
	phases = 2
)

func (s *scene) png() ([]byte, error) {
	var encoded bytes.Buffer
	err := png.Encode(&encoded, s.raster())
	return encoded.Bytes(), err
}

// flattened returns the scene as one image, with its text still text.
func (s *scene) flattened() *scene {
	drawing := *s
	drawing.items = nil
	var labels []item
	for _, it := range s.items {
		if _, ok := it.(*label); ok {
			labels = append(labels, it)
		} else {
			drawing.items = append(drawing.items, it)
		}
	}
	page := vg.Rectangle{Max: vg.Point{X: s.width, Y: s.height}}
	drawing.items = append([]item{&bitmap{identity, page, drawing.raster()}}, labels...)
	return &drawing
}

// raster paints the scene on a white page.
func (s *scene) raster() image.Image {
	c := vgimg.NewWith(vgimg.UseWH(s.width, s.height), vgimg.UseDPI(dpi))
	stamps := stamps{}
	for _, it := range s.items {
		if m, ok := it.(*marks); ok && len(m.dashes) == 0 {
			stamps.print(c.Image(), m)
		} else {
			replay(c, it)
		}
	}
	if page, ok := c.Image().(*image.RGBA); ok && s.vertices > maxShownVertices {
		return withPalette(page)
	}
	return c.Image()
}

func replay(c vg.Canvas, it item) {
	c.Push()
	defer c.Pop()
	switch it := it.(type) {
	case *shape:
		it.draw(c, it.outline, vg.Point{})
	case *marks:
		for _, at := range it.at {
			it.draw(c, *it.outline, at)
		}
	case *label:
		it.place.applyTo(c)
		c.SetColor(it.color)
		c.FillString(it.face, vg.Point{}, it.text)
	case *bitmap:
		it.place.applyTo(c)
		c.DrawImage(it.rect, it.image)
	}
}

func (p pen) draw(c vg.Canvas, o outline, offset vg.Point) {
	c.SetColor(p.color)
	if p.width == 0 {
		c.Fill(o.path(offset))
		return
	}
	c.SetLineWidth(p.width)
	c.SetLineDash(p.dashes, p.dashOffset)
	if slices.ContainsFunc(o, func(s segment) bool { return s.verb == closePath }) {
		c.Stroke(o.path(offset))
		return
	}
	// The rasteriser's time is quadratic in the ink of one path.
	const pieceLength = 1000
	start, length := 0, 0.0
	for end := 1; end < len(o); end++ {
		length += o[end-1 : end+1].length()
		if length > pieceLength || end == len(o)-1 {
			c.Stroke(o[start : end+1].path(offset))
			start, length = end, 0
		}
	}
}

// applyTo gives c the shift, turn and scale of m. Plots do not shear.
func (m affine) applyTo(c vg.Canvas) {
	c.Translate(m.apply(vg.Point{}))
	c.Rotate(math.Atan2(m.b, m.a))
	stretch := math.Hypot(m.a, m.b)
	c.Scale(stretch, (m.a*m.d-m.b*m.c)/stretch)
}

// stamps rasterises each kind of mark once, so that a million cost little
// more than copying their pixels.
type stamps map[stampKind]*image.Alpha

type stampKind struct {
	outline        *outline
	width          vg.Length
	phaseX, phaseY int
}

func (s stamps) print(page imagedraw.Image, m *marks) {
	ink := image.NewUniform(m.color)
	var masks [phases][phases]*image.Alpha
	for _, at := range m.at {
		x, y := int(math.Round(float64(at.X/dot*phases))), int(math.Round(float64(at.Y/dot*phases)))
		phaseX, phaseY := x&(phases-1), y&(phases-1)
		mask := masks[phaseX][phaseY]
		if mask == nil {
			mask = s.mask(stampKind{m.outline, m.width, phaseX, phaseY})
			masks[phaseX][phaseY] = mask
		}
		origin := image.Pt((x-phaseX)/phases, page.Bounds().Dy()-(y-phaseY)/phases)
		imagedraw.DrawMask(page, mask.Rect.Add(origin), ink, image.Point{}, mask, mask.Rect.Min, imagedraw.Over)
	}
}

// mask returns the coverage of a mark whose origin is in the pixel above (0, 0).
func (s stamps) mask(kind stampKind) *image.Alpha {
	if mask := s[kind]; mask != nil {
		return mask
	}
	phase := vg.Point{X: vg.Length(kind.phaseX), Y: vg.Length(kind.phaseY)}.Scale(dot / phases)
	box := kind.outline.bounds().Add(phase)
	floor := func(l vg.Length) int { return int(math.Floor(float64((l - kind.width/2) / dot))) }
	mask := image.NewAlpha(image.Rect(floor(box.Min.X), floor(-box.Max.Y), -floor(-box.Max.X), -floor(box.Min.Y)))
	s[kind] = mask
	if mask.Rect.Empty() {
		return mask
	}
	c := vgimg.NewWith(vgimg.UseWH(vg.Length(mask.Rect.Dx())*dot, vg.Length(mask.Rect.Dy())*dot),
		vgimg.UseDPI(dpi), vgimg.UseBackgroundColor(color.Transparent))
	corner := vg.Point{X: vg.Length(mask.Rect.Min.X), Y: vg.Length(-mask.Rect.Max.Y)}.Scale(dot)
	pen{color: color.NRGBA{A: 255}, width: kind.width}.draw(c, *kind.outline, phase.Sub(corner))
	imagedraw.Draw(mask, mask.Rect, c.Image(), image.Point{}, imagedraw.Src)
	return mask
}
