package chart

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// A typesetter is plain text that can also set the superscripts that the font
// lacks, as in 10⁻⁴.
type typesetter struct {
	text.Plain
	shift vg.Point
}

var plain = typesetter{Plain: text.Plain{Fonts: font.DefaultCache}}

var raised, level = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻"), []rune("0123456789−")

const raisedSize, raisedBy = 0.72, 0.38 // of the font size

func translate(s string, from, to []rune) string {
	return strings.Map(func(r rune) rune {
		if i := slices.Index(from, r); i >= 0 {
			return to[i]
		}
		return r
	}, s)
}

// runs splits a line into level and raised text, in turn. A lone ² stays level:
// the font has it, and it is mostly part of a word.
func runs(line string) []string {
	if !strings.ContainsAny(line, "⁰⁴⁵⁶⁷⁸⁹⁻¹³") && !strings.Contains(line, "10²") {
		return []string{line}
	}
	parts := []string{""}
	for _, r := range line {
		if slices.Contains(raised, r) == (len(parts)%2 == 1) {
			parts = append(parts, "")
		}
		parts[len(parts)-1] += translate(string(r), raised, level)
	}
	return parts
}

func runFont(f font.Font, run int) font.Font {
	if run%2 == 1 {
		f.Size *= raisedSize
	}
	return f
}

func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for i, run := range runs(line) {
		w, h, d := t.Plain.Box(run, runFont(f, i))
		width, height, depth = width+w, max(height, h), max(depth, d)
	}
	return width, height, depth
}

func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	c.Push()
	defer c.Pop()
	c.Translate(at.Add(t.shift))
	c.Rotate(style.Rotation)
	c.SetColor(style.Color)
	lines, extents := t.Lines(s), t.Extents(style.Font)
	// The last baseline is where text.Plain puts it.
	bottom := style.Height(s)*vg.Length(style.YAlign) - extents.Ascent + style.Font.Size
	for n, line := range lines {
		width, _, _ := t.Box(line, style.Font)
		pen := vg.Point{X: vg.Length(style.XAlign) * width, Y: bottom + vg.Length(len(lines)-1-n)*extents.Height}
		for i, run := range runs(line) {
			f := runFont(style.Font, i)
			face := t.Fonts.Lookup(f, f.Size)
			c.FillString(face, pen.Add(vg.Point{Y: vg.Length(i%2) * raisedBy * style.Font.Size}), run)
			pen.X += face.Width(run)
		}
	}
}

// An axisLabeller reports no width for a label. gonum would make room for it
// around the arithmetic mean of the limits, near the end of a logarithmic axis.
type axisLabeller struct{ typesetter }

func (a axisLabeller) Box(line string, f font.Font) (width, height, depth vg.Length) {
	width, height, depth = a.typesetter.Box(line, f)
	if line != " " { // which gonum measures for a gap
		width = 0
	}
	return width, height, depth
}

// wrap breaks text into at most three lines that fit a width.
func wrap(s string, style text.Style, width vg.Length) string {
	const maxLines = 3
	var lines []string
	for paragraph := range strings.Lines(s) {
		line := ""
		for _, word := range strings.Fields(paragraph) {
			if line != "" && style.Width(line+" "+word) > width {
				if len(lines) == maxLines-1 {
					line += " " + word
					break
				}
				lines, line = append(lines, shorten(line, style, width)), ""
			}
			line = strings.TrimPrefix(line+" "+word, " ")
		}
		lines = append(lines, shorten(line, style, width))
		if len(lines) == maxLines {
			break
		}
	}
	return strings.Join(lines, "\n")
}

// shorten makes one line of text, cut to fit a width. It keeps a little of the end, where long
// names such as "temperature at noon, day 12" tend to differ.
func shorten(line string, style text.Style, width vg.Length) string {
	line = strings.Join(strings.Fields(line), " ")
	runes := []rune(line)
	for kept := len(runes); kept > 1; {
		have := style.Width(line)
		if have <= width {
			break
		}
		kept = max(1, min(kept-1, int(vg.Length(kept)*width/have)))
		tail := kept / 3
		line = string(runes[:kept-tail]) + "…" + string(runes[len(runes)-tail:])
	}
	return line
}
