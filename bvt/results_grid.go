package bvt

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const (
	shownRows    = 24 // more are cut to the first and last few
	shownColumns = 30
	shownRunes   = 60
	ellipsis     = "…"

	// literalDiv keeps MathJax from reading dollar signs as formulas.
	literalDiv = `<div class="tex2jax_ignore mathjax_ignore">`
)

// A textGrid is a result laid out in cells, for both plain text and HTML.
type textGrid struct {
	caption string
	header  []string
	isText  func(column int) bool // aligned left; by default only column 0
	rows    [][]string
	notes   []string
}

func (g *textGrid) add(cells ...string) { g.rows = append(g.rows, cells) }

// addRows adds n rows, leaving out the middle if there are more than most.
func (g *textGrid) addRows(n, most int, row func(i int) []string) {
	for i := 0; i < n; i++ {
		if ends := most / 5; n > most && i == ends {
			g.add(strings.Split(strings.Repeat(ellipsis, len(g.header)), "")...)
			i = n - ends
		}
		g.add(row(i)...)
	}
}

func (g *textGrid) note(format string, args ...any) {
	g.notes = append(g.notes, fmt.Sprintf(format, args...))
}

func (g *textGrid) left(column int) bool {
	if g.isText == nil {
		return column == 0
	}
	return g.isText(column)
}

// cells returns the header and the rows, cut to size.
func (g *textGrid) cells() (rows [][]string) {
	if len(g.header) == 0 {
		return nil
	}
	for _, row := range append([][]string{g.header}, g.rows...) {
		var cells []string
		for _, cell := range row[:min(len(row), shownColumns)] {
			cells = append(cells, oneLine(cell, shownRunes))
		}
		if len(row) > shownColumns {
			cells = append(cells, ellipsis)
		}
		rows = append(rows, cells)
	}
	return rows
}

func (g *textGrid) String() string {
	rows := g.cells()
	var widths [shownColumns + 1]int
	for _, row := range rows {
		for j, cell := range row {
			widths[j] = max(widths[j], terminalWidth(cell))
		}
	}
	var lines []string
	if g.caption != "" {
		lines = append(lines, oneLine(g.caption, math.MaxInt))
	}
	for _, row := range rows {
		for j, cell := range row {
			if padding := strings.Repeat(" ", widths[j]-terminalWidth(cell)); g.left(j) {
				row[j] = cell + padding
			} else {
				row[j] = padding + cell
			}
		}
		lines = append(lines, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	return strings.Join(append(lines, g.notes...), "\n")
}

func (g *textGrid) HTML() string {
	var b strings.Builder
	b.WriteString(literalDiv)
	if g.caption != "" {
		b.WriteString("<p><strong>" + html.EscapeString(g.caption) + "</strong></p>")
	}
	rows := g.cells()
	for i, row := range rows {
		tag := "td"
		if i == 0 {
			tag = "th"
			b.WriteString("<table><thead>")
		}
		b.WriteString("<tr>")
		for j, cell := range row {
			side := "right"
			if g.left(j) {
				side = "left"
			}
			b.WriteString("<" + tag + ` style="text-align:` + side + `">` + html.EscapeString(cell) + "</" + tag + ">")
		}
		b.WriteString("</tr>")
		if i == 0 {
			b.WriteString("</thead><tbody>")
		}
	}
	if rows != nil {
		b.WriteString("</tbody></table>")
	}
	for _, note := range g.notes {
		b.WriteString("<p>" + html.EscapeString(note) + "</p>")
	}
	return b.String() + "</div>"
}

// oneLine makes text safe for a terminal, and cuts it to a number of runes.
func oneLine(text string, most int) string {
	var runes []rune
	for _, r := range text {
		if len(runes) == most {
			return string(runes[:most-1]) + ellipsis
		}
		if unicode.IsControl(r) {
			r = ' '
		}
		runes = append(runes, r)
	}
	return string(runes)
}

func terminalWidth(text string) (columns int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		case !unicode.Is(unicode.Mn, r):
			columns++
		}
	}
	return columns
}

// rounded writes v to four significant digits, or to the unit if it has more.
func rounded(v float64) string {
	if size := math.Abs(v); size >= 1000 && size < 1e7 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	if v == 0 {
		return "0" // never -0
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// roundedBeside writes v with the decimals that give scale four digits. Errors
// so written line up, and hide the rounding noise that differs between machines.
func roundedBeside(v, scale float64) string {
	if !(scale >= 1e-6 && scale < 1e7) || math.Abs(v) >= 1000*scale {
		return rounded(v)
	}
	text := strconv.FormatFloat(v, 'f', max(0, 3-int(math.Floor(math.Log10(scale*1.00005)))), 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// counted writes a count with its noun, as in "1 row" and "1,000 rows".
func counted(n int, noun string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && n > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}
