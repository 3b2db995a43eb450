package picture

import (
	"bytes"
	"image"
	imagedraw "image/draw"
	"image/png"
	"strconv"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
)

// pdfWriter uses fpdf directly: gonum's PDF canvas garbles all text beyond
// ASCII, σ² and λ included.
type pdfWriter struct {
	*fpdf.Fpdf
	height vg.Length
	fonts  map[string]bool
	images int
}

func (s *scene) pdf() ([]byte, error) {
	w := &pdfWriter{height: s.height, fonts: map[string]bool{}, Fpdf: fpdf.NewCustom(&fpdf.InitType{
		UnitStr: "pt", Size: fpdf.SizeType{Wd: s.width.Points(), Ht: s.height.Points()},
	})}
	w.SetTitle(s.alt, true)
	w.AddPage()
	w.SetLineJoinStyle("round")
	for _, it := range s.items {
		switch it := it.(type) {
		case *shape:
			w.draw(it.pen, it.outline, vg.Point{})
		case *marks:
			w.draw(it.pen, *it.outline, it.at...)
		case *label:
			w.label(it)
		case *bitmap:
			w.bitmap(it)
		}
	}
	var encoded bytes.Buffer
	err := w.Output(&encoded)
	return encoded.Bytes(), err
}

func (w *pdfWriter) use(p pen) {
	red, green, blue := int(p.color.R), int(p.color.G), int(p.color.B)
	w.SetFillColor(red, green, blue)
	w.SetDrawColor(red, green, blue)
	w.SetTextColor(red, green, blue)
	w.SetAlpha(float64(p.color.A)/255, "Normal")
	w.SetLineWidth(p.width.Points())
	dashes := make([]float64, len(p.dashes))
	for i, dash := range p.dashes {
		dashes[i] = dash.Points()
	}
	w.SetDashPattern(dashes, p.dashOffset.Points())
}

func (w *pdfWriter) draw(p pen, o outline, offsets ...vg.Point) {
	w.use(p)
	operator := "F"
	if p.width > 0 {
		operator = "D"
	}
	for _, offset := range offsets {
		xy := func(p vg.Point) (x, y float64) {
			return (p.X + offset.X).Points(), (w.height - p.Y - offset.Y).Points()
		}
		for _, s := range o {
			switch x, y := xy(s.to); s.verb {
			case moveTo:
				w.MoveTo(x, y)
			case lineTo:
				w.LineTo(x, y)
			case curveTo:
				x1, y1 := xy(s.c1)
				x2, y2 := xy(s.c2)
				w.CurveBezierCubicTo(x1, y1, x2, y2, x, y)
			case closePath:
				w.ClosePath()
			}
		}
		w.DrawPath(operator)
	}
}

// placed runs draw with m applied. The origin of m is at (0, w.height) to fpdf.
func (w *pdfWriter) placed(m affine, draw func()) {
	w.TransformBegin()
	w.Transform(fpdf.TransformMatrix{A: m.a, B: m.b, C: m.c, D: m.d, E: m.x, F: m.y})
	draw()
	w.TransformEnd()
}

func (w *pdfWriter) label(l *label) {
	name := l.face.Name()
	if !w.fonts[name] {
		w.fonts[name] = true
		var source bytes.Buffer
		_, err := l.face.Face.WriteSourceTo(nil, &source)
		w.SetError(err)
		w.AddUTF8FontFromBytes(name, "", source.Bytes())
	}
	w.use(pen{color: l.color})
	w.SetFont(name, "", l.face.Font.Size.Points())
	// fpdf knows only the Basic Multilingual Plane.
	text := []rune(l.text)
	for i, r := range text {
		if r > 0xffff {
			text[i] = '?'
		}
	}
	w.placed(l.place, func() { w.Text(0, w.height.Points(), string(text)) })
}

func (w *pdfWriter) bitmap(b *bitmap) {
	eightBit := image.NewNRGBA(b.image.Bounds())
	imagedraw.Draw(eightBit, eightBit.Rect, b.image, eightBit.Rect.Min, imagedraw.Src)
	var encoded bytes.Buffer
	w.SetError(png.Encode(&encoded, eightBit))
	w.images++
	name, options := strconv.Itoa(w.images), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	w.RegisterImageOptionsReader(name, options, &encoded)
	w.SetAlpha(1, "Normal")
	size := b.rect.Size()
	unitSquare := affine{a: size.X.Points(), d: size.Y.Points(), x: b.rect.Min.X.Points(), y: b.rect.Min.Y.Points()}
	w.placed(b.place.after(unitSquare), func() {
		w.ImageOptions(name, 0, w.height.Points()-1, 1, 1, false, options, 0, "")
	})
}
