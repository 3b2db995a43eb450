package chart

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	legendRow     = 14
	legendGap     = 13 // between entries
	swatchGap     = 4
	maxLegendRows = 5
)

// An entry shows the look of a layer beside its label. A Text entry is a remark.
type entry struct {
	kind   Kind
	look   Look
	colors colorScale // of Cells
}

type legend []entry

func newLegend(c Chart, x, y span) (entries legend) {
	omitted := 0
	for _, l := range c.Layers {
		e := entry{l.Kind, l.Look, l.colors}
		listed := l.Kind == Cells || l.Label != "" && l.Kind != Text
		if listed && !slices.Contains(entries, e) {
			entries = append(entries, e)
		}
		omitted += l.omitted + l.unplaced(x, y)
	}
	if c.Note != "" {
		entries = append(entries, remark(c.Note))
	}
	if omitted == 1 {
		return append(entries, remark("1 value does not fit the axes"))
	} else if omitted > 1 {
		return append(entries, remark(fmt.Sprintf("%d values do not fit the axes", omitted)))
	}
	return entries
}

// unplaced counts the layer's data for which the axes have no place.
func (l Layer) unplaced(x, y span) (count int) {
	isData := l.Kind == Points || l.Kind == Sticks || l.Kind == Line && l.Func == nil && !l.Minor
	if !isData {
		return 0
	}
	mayRunOff := l.Kind == Line && !x.fixed && !y.fixed
	for i := range l.X {
		if l.Gaps && math.IsNaN(l.Y[i]) {
			continue
		}
		if !x.shows(l.X[i]) || !y.shows(l.Y[i]) || mayRunOff && l.Y[i] > y.max {
			count++
		}
	}
	return count
}

func remark(s string) entry { return entry{kind: Text, look: Look{Label: "(" + s + ")"}} }

// shared takes from the legends of several charts the entries that can be
// given once: all of them unless that would mislead, and otherwise those that
// every chart has.
func shared(charts []*built) (common legend) {
	common, ok := merged(charts)
	has := func(l legend, e entry) bool {
		return slices.ContainsFunc(l, func(k entry) bool { return k.look.Label == e.look.Label && k.resembles(e) })
	}
	if !ok {
		common = slices.DeleteFunc(slices.Clone(charts[0].legend), func(e entry) bool {
			return e.kind == Text || slices.ContainsFunc(charts, func(b *built) bool { return !has(b.legend, e) })
		})
	}
	for _, b := range charts {
		b.legend = slices.DeleteFunc(b.legend, func(e entry) bool { return has(common, e) })
	}
	return common
}

func merged(charts []*built) (all legend, ok bool) {
	for _, b := range charts {
		if len(b.legend) == 0 && !b.Y.Bare { // a bare panel only repeats the others' data
			return nil, false
		}
		known := all
		for _, e := range b.legend {
			sameLabel := slices.IndexFunc(known, func(k entry) bool { return k.look.Label == e.look.Label })
			switch {
			case e.kind == Text && e != remark(b.Note): // about this panel alone
			case sameLabel >= 0 && known[sameLabel].resembles(e):
			case sameLabel >= 0 || slices.ContainsFunc(known, e.resembles):
				return nil, false
			default:
				all = append(all, e)
			}
		}
	}
	// The note comes last, also after the entries of later panels.
	if note := slices.IndexFunc(all, func(e entry) bool { return e.kind == Text }); note >= 0 {
		all = slices.Concat(all[:note], all[note+1:], all[note:note+1])
	}
	return all, true
}

func (e entry) resembles(f entry) bool {
	return e.kind == f.kind && e.colors == f.colors &&
		e.look.Color == f.look.Color && e.look.Dash == f.look.Dash && e.look.Hollow == f.look.Hollow &&
		(e.kind == Line || e.look.Shape == f.look.Shape)
}

func (e entry) swatchWidth() vg.Length {
	switch e.kind {
	case Text:
		return 0
	case Points, Sticks:
		return 8
	case Mark, MarkedCell, Bars, Boxes, Histogram, Band:
		return 12
	case Cells:
		return e.colors.keyWidth()
	}
	return 21
}

func legendStyle() text.Style {
	style := textStyle(9.5)
	style.YAlign = text.YCenter
	return style
}

// legendRows is a plotter that reserves room above the data and draws there.
type legendRows []legendLine

type legendLine struct {
	entries []entry
	width   vg.Length
}

func (l legend) rows(width vg.Length) (rows legendRows) {
	style := legendStyle()
	for i, e := range l {
		e.look.Label = shorten(e.look.Label, style, width-e.swatchWidth()-swatchGap)
		w := e.swatchWidth() + swatchGap + style.Width(e.look.Label)
		if n := len(rows); n > 0 && rows[n-1].width+legendGap+w <= width {
			rows[n-1] = legendLine{append(rows[n-1].entries, e), rows[n-1].width + legendGap + w}
		} else if n < maxLegendRows {
			rows = append(rows, legendLine{[]entry{e}, w})
		} else {
			more := remark(fmt.Sprintf("and %d more", len(l)-i))
			return append(rows, legendLine{[]entry{more}, style.Width(more.look.Label)})
		}
	}
	return rows
}

func (r legendRows) height() vg.Length {
	if len(r) == 0 {
		return 0
	}
	return vg.Length(len(r))*legendRow + 5
}

func (r legendRows) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	// The least height leaves room for a tick label at the very top.
	return []plot.GlyphBox{{Y: 1, Rectangle: vg.Rectangle{Max: vg.Point{Y: max(5, r.height())}}}}
}

func (r legendRows) Plot(c draw.Canvas, _ *plot.Plot) {
	r.draw(c, vg.Point{X: c.Center().X, Y: c.Max.Y + r.height()})
}

func (r legendRows) draw(c draw.Canvas, topCenter vg.Point) {
	style := legendStyle()
	for n, row := range r {
		at := topCenter.Sub(vg.Point{X: row.width / 2, Y: (vg.Length(n) + 0.5) * legendRow})
		for _, e := range row.entries {
			e.drawSwatch(c, at)
			at.X += e.swatchWidth() + swatchGap
			c.FillText(style, at.Add(vg.Point{Y: 1.2}), e.look.Label)
			at.X += style.Width(e.look.Label) + legendGap
		}
	}
}

func (e entry) drawSwatch(c draw.Canvas, left vg.Point) {
	look, right := e.look, left.Add(vg.Point{X: e.swatchWidth()})
	middle := left.Add(right).Scale(0.5)
	box := vg.Rectangle{Min: left.Sub(vg.Point{Y: 4}), Max: right.Add(vg.Point{Y: 4})}
	switch e.kind {
	case Text:
	case Points, Sticks:
		look.Weight, look.Opacity = max(look.Weight, 0.8), max(look.Opacity, 0.6)
		newStamp(c, look).at(middle)
	case Mark:
		drawRing(c, look, middle, 4.5)
	case MarkedCell:
		c.SetLineStyle(look.lineStyle())
		c.Stroke(box.Path())
	case Band:
		fillBox(c, faded(look.ink(), bandOpacity), box)
	case Cells:
		e.colors.drawKey(c, left)
	case Bars, Boxes:
		fillBox(c, faded(look.ink(), barOpacity), box)
	case Histogram:
		fillBox(c, look.ink(), box)
	default:
		look.Opacity = max(look.Opacity, 0.45)
		c.StrokeLines(look.lineStyle(), []vg.Point{left, right})
		if look.Shape != 0 {
			newStamp(c, look.onLine()).at(middle)
		}
	}
}
