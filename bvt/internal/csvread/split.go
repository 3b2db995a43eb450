package csvread

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
)

// A cellGrid says where in a text the cells of some rows are.
type cellGrid struct {
	text string
	// bounds holds for each row the place before its first cell, and then the end of each cell.
	// A row starts every stride places, so its first may be the last of the row above.
	bounds []int32
	stride int
}

// column returns the grid that starts at a cell.
func (g *cellGrid) column(row, j int) cellGrid {
	return cellGrid{g.text, g.bounds[row*g.stride+j:], g.stride}
}

// span returns where the first cell of a row is.
func (g *cellGrid) span(row int) (start, end int) {
	k := row * g.stride
	return int(g.bounds[k]) + 1, int(g.bounds[k+1])
}

// split finds the rows that a scanner has left, and notes the line of each. It skips empty ones.
func (g *cellGrid) split(s scanner, names []string, lines []int32, lineEnds int) (rows int, err error) {
	g.text = s.text
	if g.splitPlain(s, len(names), lineEnds) {
		for row := range lineEnds {
			lines[row] = int32(s.line + row)
		}
		return lineEnds, nil
	}
	g.bounds, g.stride = g.bounds[:0], len(names)+1
	for s.pos < len(s.text) {
		if s.skipEmptyRow() {
			continue
		}
		line := s.line
		if err := g.splitRow(&s, names); err != nil {
			return 0, err
		}
		lines[rows] = int32(line)
		rows++
	}
	return rows, nil
}

func (g *cellGrid) splitRow(s *scanner, names []string) error {
	g.bounds = append(g.bounds, int32(s.pos-1))
	line, j := s.line, 0
	for more := true; more; more, j = s.advance(), j+1 {
		start := s.pos
		switch err := s.skipCell(); {
		case err != nil:
			return err
		case j < len(names):
			g.bounds = append(g.bounds, int32(s.pos))
		case content(s.text[start:s.pos]) != "":
			return fmt.Errorf("line %d has %s after the last of %d columns; a cell that contains %q needs quotes",
				line, colname.Quote(content(s.text[start:s.pos])), len(names), s.separator)
		}
	}
	if j < len(names) {
		return fmt.Errorf("line %d ends after %d of %d columns, with no cell for %s; complete the line or remove it",
			line, j, len(names), colname.Quote(names[j]))
	}
	return nil
}

// splitPlain splits a text that has no quotes and a whole row on each line, or reports that it is not such.
// It need not follow the cells, only list their ends.
func (g *cellGrid) splitPlain(s scanner, columns, lineEnds int) bool {
	if strings.Contains(s.text, `"`) || !strings.HasSuffix(s.text, "\n") ||
		strings.Count(s.text, string(s.separator)) != lineEnds*(columns-1) {
		return false
	}
	ending := "\n"
	if strings.HasSuffix(s.text, "\r\n") {
		ending = "\r\n"
	}
	g.stride = columns + len(ending) - 1
	g.bounds = appendEnds(append(g.bounds[:0], -1), s.text, s.separator, lineEnds*g.stride)
	if len(g.bounds) != 1+lineEnds*g.stride {
		return false
	}
	for k := 0; k+1 < len(g.bounds); k += g.stride {
		s.pos = int(g.bounds[k]) + 1
		end := s.text[g.bounds[k+columns] : g.bounds[k+g.stride]+1]
		if len(end) != len(ending) || end[0] != ending[0] || end[len(end)-1] != '\n' ||
			!s.startsWithContent() && s.skipEmptyRow() {
			return false
		}
	}
	return true
}

// appendEnds appends the place of each separator, and of each control character up to the carriage return.
// It stops early once it has found more than expected.
func appendEnds(ends []int32, text string, separator byte, expected int) []int32 {
	n := len(ends)
	ends = slices.Grow(ends, expected+64)[:n+expected+64]
	for at := 0; at < len(text) && n+64 <= len(ends); at += 64 {
		part := text[at:]
		if len(part) < 64 {
			part += strings.Repeat(" ", 64)
		}
		for found := endsIn(part, separator); found != 0; found &= found - 1 {
			ends[n] = int32(at + bits.TrailingZeros64(found))
			n++
		}
	}
	return ends[:n]
}
