package csvread

import (
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

const (
	minPieceBytes = 1 << 18
	manyLevels    = 1 << 16
)

// seldomRepeat reports whether looking for repeats among the levels of so many rows
// is no longer worth its time: they are identifiers, or times, which will be converted.
func seldomRepeat(levels []string, rows int) bool {
	return len(levels) >= manyLevels && (isDate(levels[len(levels)-1]) || 64*len(levels) > 63*rows)
}

// A piece is a run of lines that one goroutine reads into its own rows.
type piece struct {
	start    scanner
	end      int // in the text
	lines    int
	capacity int // in rows
	firstRow int

	targets []target
	rows    int
	stop    int // where the last row ended
	err     error
}

func (l *layout) readRows() (Sheet, error) {
	count := min(runtime.GOMAXPROCS(0), 1+(len(l.body.text)-l.body.pos)/minPieceBytes)
	for {
		pieces, capacity := l.split(count)
		s := l.emptySheet(capacity)
		column.InParallel(len(pieces), func(k int) { pieces[k].err = l.readPiece(pieces[k], s) })

		// If a piece does not stop at its end, the next one began inside a quoted cell.
		failed := slices.IndexFunc(pieces, func(p *piece) bool { return p.err != nil || p.stop != p.end })
		switch {
		case failed >= 0 && pieces[failed].err != nil:
			return Sheet{}, pieces[failed].err
		case failed >= 0:
			count = 1
		case !l.noteText(pieces):
			l.joinPieces(&s, pieces)
			return s, nil
		}
	}
}

func (l *layout) emptySheet(capacity int) Sheet {
	s := Sheet{Columns: make([]Column, len(l.names)), Lines: column.Make[int32](capacity), Remarks: l.remarks}
	column.InParallel(len(l.names), func(j int) { // clearing the memory takes a while
		s.Columns[j] = Column{Name: l.names[j], Column: &column.Column{}}
		if c := s.Columns[j]; l.isText[j] {
			c.Kind, c.Codes = column.Texts, column.Make[int32](capacity)
		} else {
			c.Numbers = column.Make[float64](capacity)
		}
	})
	return s
}

// noteText reports whether any column must be read again, as text.
func (l *layout) noteText(pieces []*piece) (found bool) {
	for _, p := range pieces {
		for j, t := range p.targets {
			if t.foundText {
				l.isText[j], found = true, true
			}
		}
	}
	return found
}

// split cuts the body at line ends, and bounds the number of rows.
func (l *layout) split(count int) (pieces []*piece, capacity int) {
	for s := l.body; s.pos < len(s.text); count-- {
		p := &piece{start: s}
		s.pos += (len(s.text) - s.pos) / count
		s.skipLine()
		p.end = s.pos
		pieces = append(pieces, p)
	}
	column.InParallel(len(pieces), func(k int) {
		p := pieces[k]
		p.lines = lineEnds(l.body.text[p.start.pos:p.end])
	})
	line := l.body.line
	for _, p := range pieces {
		p.start.line, p.firstRow = line, capacity
		line += p.lines
		if last := l.body.text[p.end-1]; last != '\n' && last != '\r' {
			p.lines++
		}
		// A row has a byte for each column. The one to spare may run past the cut.
		p.capacity = min(p.lines, (p.end-p.start.pos)/len(l.names)+1)
		capacity += p.capacity
	}
	return pieces, capacity
}

func (l *layout) joinPieces(s *Sheet, pieces []*piece) {
	s.Lines = closeGaps(s.Lines, pieces)
	column.InParallel(len(s.Columns), func(j int) {
		c := s.Columns[j]
		if c.IsText() {
			l.joinLevels(c.Column, j, pieces)
		}
		c.Numbers, c.Codes = closeGaps(c.Numbers, pieces), closeGaps(c.Codes, pieces)
	})
}

// joinLevels gives column j one list of levels, in place of those of the pieces.
func (l *layout) joinLevels(c *column.Column, j int, pieces []*piece) {
	all, rows := column.NewDictionary(), 0
	for _, p := range pieces {
		levels := p.targets[j].texts.Levels
		c.Repeats = c.Repeats || p.targets[j].repeats || seldomRepeat(all.Levels, rows)
		rows += p.rows
		for code, cell := range levels {
			levels[code] = l.level(cell, j)
		}
		recoded := make([]int32, len(levels))
		if c.Repeats {
			all.Levels = slices.Grow(all.Levels, len(c.Codes)-p.firstRow)
			all.Adopt(recoded, levels)
		} else {
			all.Codes(recoded, levels)
		}
		codes := c.Codes[p.firstRow:][:p.rows]
		for i, code := range codes {
			codes[i] = recoded[code]
		}
	}
	c.Levels = all.Levels
}

// level returns the text that a cell of column j stands for.
func (l *layout) level(cell string, j int) string {
	switch {
	case l.asTyped[j] || isGuarded(cell):
		return cell
	case l.isMissing(cell):
		return ""
	}
	return uniform(cell)
}

// uniform gives one spelling to text that looks the same. macOS writes accents as
// separate characters, and text from a web page has no-break spaces.
func uniform(cell string) string {
	if !strings.ContainsFunc(cell, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return cell
	}
	return strings.ReplaceAll(norm.NFC.String(cell), "\u00a0", " ")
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
