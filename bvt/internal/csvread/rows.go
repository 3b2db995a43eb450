package csvread

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

const minPieceBytes = 1 << 18

// A piece is a run of lines that one goroutine reads into its own rows.
type piece struct {
	start    scanner
	end      int // in the text
	firstRow int

	rows      int
	stop      int   // where the last row ended
	foundText []int // columns that were taken for numbers
	err       error
}

func (l *layout) readRows() (Sheet, error) {
	count := min(runtime.GOMAXPROCS(0), 1+(len(l.body.text)-l.body.pos)/minPieceBytes)
	for {
		pieces, capacity := l.split(count)
		s := Sheet{Columns: make([]Column, len(l.names)), Lines: make([]int32, capacity), Skipped: l.skipped}
		for j, name := range l.names {
			if s.Columns[j].Name = name; l.isText[j] {
				s.Columns[j].Texts = make([]string, capacity)
			} else {
				s.Columns[j].Numbers = make([]float64, capacity)
			}
		}
		var group sync.WaitGroup
		for _, p := range pieces {
			group.Go(func() { p.err = l.readPiece(p, s) })
		}
		group.Wait()

		again := false
		for _, p := range pieces {
			if p.err != nil {
				return Sheet{}, p.err
			}
			for _, j := range p.foundText {
				l.isText[j], again = true, true
			}
			if p.stop != p.end {
				// The next piece began inside a quoted cell.
				count, again = 1, true
				break
			}
		}
		if !again {
			s.Lines = closeGaps(s.Lines, pieces)
			for j := range s.Columns {
				c := &s.Columns[j]
				c.Numbers, c.Texts = closeGaps(c.Numbers, pieces), closeGaps(c.Texts, pieces)
			}
			return s, nil
		}
	}
}

// split cuts the body at line ends, and bounds the number of rows.
func (l *layout) split(count int) (pieces []*piece, capacity int) {
	s := l.body
	for ; s.pos < len(s.text); count-- {
		cut := s
		cut.pos += (len(s.text) - s.pos) / count
		cut.skipLine()
		pieces = append(pieces, &piece{start: s, end: cut.pos, firstRow: capacity})
		lines := lineEnds(s.text[s.pos:cut.pos])
		if last := s.text[cut.pos-1]; last != '\n' && last != '\r' {
			lines++
		}
		// A row has a byte for each column. The one to spare may run past the cut.
		capacity += min(lines, (cut.pos-s.pos)/len(l.names)+1)
		s.pos, s.line = cut.pos, s.line+lines
	}
	return pieces, capacity
}

func closeGaps[T any](values []T, pieces []*piece) []T {
	if values == nil {
		return nil
	}
	n := 0
	for _, p := range pieces {
		if n != p.firstRow {
			copy(values[n:], values[p.firstRow:p.firstRow+p.rows])
		}
		n += p.rows
	}
	return values[:n]
}

func (l *layout) readPiece(p *piece, into Sheet) error {
	s, columns, decimal := p.start, into.Columns, l.plainDecimal()
	// Numbers are converted straight from the text, unless only the whole cell can tell.
	direct := decimal != s.separator && !slices.ContainsFunc(l.Missing, isNumber)
	reported := make([]bool, len(columns))
	row := p.firstRow
	for s.pos < p.end {
		if s.skipEmptyRow() {
			continue
		}
		line, j := s.line, 0
		for more := true; more; more, j = s.advance(), j+1 {
			if direct && j < len(columns) && !columns[j].IsText() {
				if value, n := leadingNumber(s.text[s.pos:], decimal); n > 0 && s.pos+n < len(s.text) && s.endsCell(s.text[s.pos+n]) {
					columns[j].Numbers[row] = value
					s.pos += n
					continue
				}
			}
			cell, err := s.cell()
			switch {
			case err != nil:
				return err
			case j >= len(columns) && cell != "":
				return fmt.Errorf("line %d has %s after the last of %d columns; a cell that contains %q needs quotes", line, Quote(cell), len(columns), s.separator)
			case j < len(columns) && !l.store(&columns[j], row, cell, decimal) && !reported[j]:
				p.foundText, reported[j] = append(p.foundText, j), true
			}
		}
		if j < len(columns) {
			return fmt.Errorf("line %d ends after %d of %d columns, with no cell for %s; complete the line or remove it", line, j, len(columns), Quote(columns[j].Name))
		}
		into.Lines[row] = int32(line)
		row++
	}
	p.rows, p.stop = row-p.firstRow, s.pos
	return nil
}

// skipEmptyRow steps over the next row if none of its cells has content.
func (s *scanner) skipEmptyRow() bool {
	if c := s.text[s.pos]; c >= '-' && c <= 'z' && c != s.separator {
		return false
	}
	ahead := *s
	for more := true; more; more = ahead.advance() {
		if cell, err := ahead.cell(); cell != "" || err != nil {
			return false
		}
	}
	*s = ahead
	return true
}

// store reports whether the cell suits its column.
func (l *layout) store(c *Column, row int, cell string, decimal byte) bool {
	missing := l.isMissing(cell)
	switch {
	case c.IsText() && !missing:
		if strings.IndexFunc(cell, func(r rune) bool { return r >= 0x300 }) >= 0 {
			cell = norm.NFC.String(cell) // macOS writes accents as separate characters
		}
		c.Texts[row] = cell
	case !c.IsText() && missing:
		c.Numbers[row] = math.NaN()
	case !c.IsText():
		value, n := leadingNumber(cell, decimal)
		c.Numbers[row] = value
		return n == len(cell)
	}
	return true
}
