package csvread

import (
	"fmt"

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
