package grid

import (
	"math"
	"strings"
	"unicode"
)

// String returns the grid as aligned text.
func (g Grid) String() string {
	var lines []string
	if g.Caption != "" {
		lines = append(lines, OneLine(g.Caption, math.MaxInt))
	}
	for _, line := range g.Lines() {
		lines = append(lines, strings.TrimRight(line, " "))
	}
	for _, note := range g.Notes {
		lines = append(lines, OneLine(note, math.MaxInt))
	}
	return strings.Join(lines, "\n")
}

// Lines returns the headings and then the visible rows, as lines of one width.
func (g Grid) Lines() []string {
	columns := g.layout()
	if len(columns) == 0 {
		return nil
	}
	lines := make([]string, len(columns[0].texts))
	for j, c := range columns {
		widest := 0
		for _, text := range c.texts {
			widest = max(widest, terminalWidth(text))
		}
		for i, text := range c.texts {
			if j > 0 {
				lines[i] += "  "
			}
			padding := strings.Repeat(" ", widest-terminalWidth(text))
			if c.left {
				lines[i] += text + padding
			} else {
				lines[i] += padding + text
			}
		}
	}
	return lines
}

// OneLine makes text safe for a terminal, and cuts it to a number of runes.
func OneLine(text string, most int) string {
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

// doubleWidth holds the main blocks that a terminal draws two columns wide.
var doubleWidth = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x1100, Hi: 0x115F, Stride: 1}, // Hangul letters
		{Lo: 0x2E80, Hi: 0xA4CF, Stride: 1}, // Chinese and Japanese
		{Lo: 0xAC00, Hi: 0xD7A3, Stride: 1}, // Hangul syllables
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1}, // more ideographs
		{Lo: 0xFF01, Hi: 0xFF60, Stride: 1}, // full-width forms
		{Lo: 0xFFE0, Hi: 0xFFE6, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x1F300, Hi: 0x1FAFF, Stride: 1}, // emoji
		{Lo: 0x20000, Hi: 0x3FFFD, Stride: 1}, // rare ideographs
	},
}

func terminalWidth(text string) (columns int) {
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case unicode.Is(doubleWidth, r):
			columns += 2
		default:
			columns++
		}
	}
	return columns
}
