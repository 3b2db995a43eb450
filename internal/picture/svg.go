package picture

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"hash/crc32"
	"image/color"
	"image/png"
	"math"
	"strconv"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// svgUnits is the number of SVG units in a point. Whole numbers of them are
// short to write and finer than any screen.
const svgUnits = 10

// Each list has fonts with the widths of the one that the text was measured in.
var fontFamilies = map[font.Variant]string{
	"Serif": "Liberation Serif,Times New Roman,Times,serif",
	"Sans":  "Liberation Sans,Arial,Helvetica,sans-serif",
	"Mono":  "Liberation Mono,Courier New,Courier,monospace",
}

type svgWriter struct {
	bytes.Buffer
	height  vg.Length
	style   string // the attributes of the open group
	markers map[string]bool
}

func (s *scene) svg() ([]byte, error) {
	w := &svgWriter{height: s.height, markers: map[string]bool{}}
	w.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d" role="img" aria-label="`,
		pixels(s.width), pixels(s.height), units(s.width), units(s.height))
	w.escape(s.alt)
	// The white page keeps black text readable on a dark theme.
	w.WriteString(`" stroke-linejoin="round"><rect width="100%" height="100%" fill="#fff"/><g>`)
	for _, it := range s.items {
		switch it := it.(type) {
		case *shape:
			w.group(it.attributes())
			w.path(it.outline, vg.Point{})
		case *marks:
			w.marks(it)
		case *label:
			w.label(it)
		case *bitmap:
			if err := w.bitmap(it); err != nil {
				return nil, err
			}
		}
	}
	w.WriteString("</g></svg>")
	return w.Bytes(), nil
}

func units(l vg.Length) int { return int(math.Round(float64(l) * svgUnits)) }

func (w *svgWriter) printf(format string, args ...any) {
	w.Write(fmt.Appendf(w.AvailableBuffer(), format, args...))
}

func (w *svgWriter) escape(text string) {
	_ = xml.EscapeText(w, []byte(text)) // a buffer accepts every write
}

// group lets successive elements share their style.
func (w *svgWriter) group(style string) {
	if style != w.style {
		w.printf("</g><g%s>", style)
		w.style = style
	}
}

func paint(property string, c color.NRGBA) string {
	attributes := fmt.Sprintf(` %s="#%02x%02x%02x"`, property, c.R, c.G, c.B)
	if c.A < 255 {
		attributes += fmt.Sprintf(` %s-opacity="%.2g"`, property, float64(c.A)/255)
	}
	return attributes
}

func (p pen) attributes() string {
	if p.width == 0 {
		return paint("fill", p.color)
	}
	attributes := fmt.Sprintf(` fill="none"%s stroke-width="%.4g"`, paint("stroke", p.color), p.width*svgUnits)
	if len(p.dashes) > 0 {
		var dashes []byte
		for _, dash := range p.dashes {
			dashes = appendNumber(dashes, units(dash))
		}
		attributes += fmt.Sprintf(` stroke-dasharray="%s" stroke-dashoffset="%d"`, dashes, units(p.dashOffset))
	}
	return attributes
}

// appendNumber appends n to a list, with a space only where one is needed.
func appendNumber(list []byte, n int) []byte {
	if last := len(list) - 1; n >= 0 && last >= 0 && list[last] <= '9' {
		list = append(list, ' ')
	}
	return strconv.AppendInt(list, int64(n), 10)
}

// pathData writes an outline in relative steps between rounded positions, so
// that rounding errors do not add up.
func pathData(o outline, position func(vg.Point) (x, y int)) []byte {
	var data []byte
	var x, y int
	previous := closePath
	step := func(p vg.Point) {
		toX, toY := position(p)
		data = appendNumber(appendNumber(data, toX-x), toY-y)
	}
	for _, s := range o {
		if implied := s.verb == lineTo && previous <= lineTo; !implied {
			data = append(data, "mlcz"[s.verb])
		}
		if s.verb == curveTo {
			step(s.c1)
			step(s.c2)
		}
		if s.verb != closePath {
			step(s.to)
		}
		x, y = position(s.to)
		previous = s.verb
	}
	return data
}

func (w *svgWriter) position(p vg.Point) (x, y int) { return units(p.X), units(w.height - p.Y) }

func (w *svgWriter) path(o outline, offset vg.Point) {
	w.printf(`<path d="%s"/>`, pathData(o, func(p vg.Point) (x, y int) { return w.position(p.Add(offset)) }))
}

// marks writes a long run as the markers of an invisible line, at a few bytes each.
func (w *svgWriter) marks(m *marks) {
	if len(m.at) < 8 {
		w.group(m.attributes())
		for _, at := range m.at {
			w.path(*m.outline, at)
		}
		return
	}
	w.group(` fill="none"`)
	mark := fmt.Appendf(nil, `<path%s d="%s"/>`, m.attributes(),
		pathData(*m.outline, func(p vg.Point) (x, y int) { return units(p.X), units(-p.Y) }))
	// Named by content, markers cannot clash when a page has several pictures inline.
	id := fmt.Sprintf("m%x", crc32.ChecksumIEEE(mark))
	if !w.markers[id] {
		w.markers[id] = true
		w.printf(`<marker id="%s" markerUnits="userSpaceOnUse" overflow="visible">%s</marker>`, id, mark)
	}
	line := make(outline, len(m.at))
	for i, at := range m.at {
		line[i] = segment{verb: lineTo, to: at}
	}
	line[0].verb = moveTo
	w.printf(`<path marker-start="url(#%[1]s)" marker-mid="url(#%[1]s)" marker-end="url(#%[1]s)" d="%s"/>`,
		id, pathData(line, w.position))
}

// transform writes m for content whose y axis points down, as SVG's does.
func (w *svgWriter) transform(m affine) {
	x, y := w.position(m.apply(vg.Point{}))
	short := func(v float64) float64 { return math.Round(v*1e4)/1e4 + 0 }
	w.printf(` transform="matrix(%g %g %g %g %d %d)"`, short(m.a), short(-m.b), short(-m.c), short(m.d), x, y)
}

func (w *svgWriter) label(l *label) {
	f := l.face.Font
	family, ok := fontFamilies[f.Variant]
	if !ok {
		family = fontFamilies["Serif"]
	}
	style := fmt.Sprintf(`%s font-family="%s" font-size="%d"`, paint("fill", l.color), family, units(f.Size))
	if f.Weight >= xfont.WeightSemiBold {
		style += ` font-weight="bold"`
	}
	if f.Style != xfont.StyleNormal {
		style += ` font-style="italic"`
	}
	w.group(style)
	w.WriteString("<text")
	if origin := l.place.apply(vg.Point{}); l.place == translation(origin) {
		x, y := w.position(origin)
		w.printf(` x="%d" y="%d"`, x, y)
	} else {
		w.transform(l.place)
	}
	// A viewer without these fonts would otherwise set the text wider than the room that it was given.
	w.printf(` textLength="%d" lengthAdjust="spacingAndGlyphs"`, units(l.face.Width(l.text)))
	if strings.Contains(" "+l.text+" ", "  ") {
		w.WriteString(` xml:space="preserve"`)
	}
	w.WriteByte('>')
	w.escape(l.text)
	w.WriteString("</text>")
}

func (w *svgWriter) bitmap(b *bitmap) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, b.image); err != nil {
		return err
	}
	size := b.rect.Size()
	w.WriteString("<image")
	w.transform(b.place.after(translation(vg.Point{X: b.rect.Min.X, Y: b.rect.Max.Y})).after(affine{
		a: math.Copysign(1, float64(size.X)), d: math.Copysign(1, float64(size.Y)),
	}))
	w.printf(` width="%d" height="%d"`, units(max(size.X, -size.X)), units(max(size.Y, -size.Y)))
	w.printf(` preserveAspectRatio="none" image-rendering="pixelated" href="data:image/png;base64,%s"/>`,
		base64.StdEncoding.EncodeToString(encoded.Bytes()))
	return nil
}
