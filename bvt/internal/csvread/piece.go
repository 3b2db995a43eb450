package csvread

import (
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// batchRows rows have their texts coded together, which is quicker than one by one.
const batchRows = 256

// A target is where a piece puts the cells of one column.
type target struct {
	ender byte // the separator, or a line feed for the last column

	numbers   []float64
	foundText bool // among what was taken for numbers
	foundLong bool // a number too long for shortNumber, as the others then tend to be

	texts   *column.Dictionary // of this piece alone; nil for numbers
	repeats bool               // texts may have some
	uncoded []string
	codes   []int32 // from the row of the first of those on
}

// codeTexts codes the texts that have gathered, after so many rows.
func (t *target) codeTexts(rows int) {
	if len(t.uncoded) == 0 {
		return
	}
	t.repeats = t.repeats || seldomRepeat(t.texts.Levels, rows)
	if t.repeats {
		t.texts.Levels = slices.Grow(t.texts.Levels, len(t.codes))
		for k, cell := range t.uncoded {
			t.codes[k] = t.texts.Append(cell)
		}
	} else {
		t.texts.Codes(t.codes, t.uncoded)
	}
	t.codes, t.uncoded = t.codes[len(t.uncoded):], t.uncoded[:0]
}

func (l *layout) readPiece(p *piece, into Sheet) error {
	p.targets = make([]target, len(into.Columns))
	for j, c := range into.Columns {
		p.targets[j].numbers, p.targets[j].ender = c.Numbers, p.start.separator
		if c.IsText() {
			p.targets[j].texts, p.targets[j].codes = column.NewDictionary(), c.Codes[p.firstRow:][:p.capacity]
		}
	}
	p.targets[len(p.targets)-1].ender = '\n'
	r := rowReader{layout: l, scanner: p.start, targets: p.targets, decimal: l.plainDecimal()}
	r.direct = r.decimal != r.separator && !slices.ContainsFunc(l.Missing, isNumber)
	row := p.firstRow
	for r.pos < p.end {
		for last := row + batchRows; row < last && r.pos < p.end; {
			if r.skipEmptyRow() {
				continue
			}
			line := r.line
			if err := r.read(row); err != nil {
				return err
			}
			into.Lines[row] = int32(line)
			row++
		}
		for j := range p.targets {
			p.targets[j].codeTexts(row - p.firstRow)
		}
	}
	p.rows, p.stop = row-p.firstRow, r.pos
	return nil
}

type rowReader struct {
	*layout
	scanner
	targets []target
	decimal byte
	// direct is set if a number can be converted with no look at the whole cell first.
	direct bool
}

func (r *rowReader) read(row int) error {
	line, j := r.line, 0
	for more := true; more; more, j = r.advance(), j+1 {
		j = r.readPlainCells(row, j)
		if j < 0 {
			return nil
		}
		cell, err := r.cell()
		switch {
		case err != nil:
			return err
		case j < len(r.targets):
			r.store(&r.targets[j], row, cell)
		case cell != "":
			return fmt.Errorf("line %d has %s after the last of %d columns; a cell that contains %q needs quotes",
				line, colname.Quote(cell), len(r.targets), r.separator)
		}
	}
	if j < len(r.targets) {
		return fmt.Errorf("line %d ends after %d of %d columns, with no cell for %s; complete the line or remove it",
			line, j, len(r.targets), colname.Quote(r.names[j]))
	}
	return nil
}

// readPlainCells reads, from column j on, the cells that have no quotes, spaces or other
// peculiarity. It returns the column at which it stopped, or -1 if it finished the row.
func (r *rowReader) readPlainCells(row, j int) int {
	text, pos, targets := r.text, r.pos, r.targets
	for ; j < len(targets) && pos+shortNumberRoom < len(text); j++ {
		t := &targets[j]
		var end int
		if t.texts != nil {
			end = cellEnd(text, pos, r.separator)
			if end == len(text) || !t.endsAt(text[end]) || !isPlainText(text[pos:end]) {
				break
			}
			t.uncoded = append(t.uncoded, text[pos:end])
		} else {
			value, n := 0.0, 0
			if !t.foundLong {
				value, n = shortNumber(text[pos:], r.decimal)
			}
			if n == 0 || !t.endsAt(text[pos+n]) {
				value, n = t.longCell(text[pos:], r.decimal)
			}
			if n == 0 || !r.direct {
				break
			}
			end = pos + n
			t.numbers[row] = value
		}
		if t.ender == '\n' {
			r.pos = end
			r.advance()
			return -1
		}
		pos = end + 1
	}
	r.pos = pos
	return j
}

// longCell converts the cell at the start of text. Its length is 0 unless it is a number and no more.
func (t *target) longCell(text string, decimal byte) (value float64, length int) {
	value, length = leadingNumber(text, decimal)
	if length == 0 || length == len(text) || !t.endsAt(text[length]) || mayLoseDigits(text[:length], value) {
		return 0, 0
	}
	t.foundLong = true
	return value, length
}

func (t *target) endsAt(c byte) bool { return c == t.ender || c == '\r' && t.ender == '\n' }

func isPlainText(cell string) bool {
	return cell != "" && cell[0] != '"' && isVisible(cell[0]) && isVisible(cell[len(cell)-1])
}

func (r *rowReader) store(t *target, row int, cell string) {
	if t.texts != nil {
		t.uncoded = append(t.uncoded, cell)
		return
	}
	value, ok := r.plainCell(cell, r.decimal)
	t.numbers[row], t.foundText = value, t.foundText || !ok
}

// plainCell converts a cell that is missing, or is a number with nothing to keep of its spelling.
func (l *layout) plainCell(cell string, decimal byte) (value float64, ok bool) {
	if l.isMissing(cell) {
		return math.NaN(), true
	}
	value, n := leadingNumber(cell, decimal)
	return value, n == len(cell) && !losesDigits(cell, value)
}
