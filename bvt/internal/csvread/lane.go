package csvread

import (
	"bytes"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// batchRows rows are converted together, a column at a time. No cell then waits for
// the one before it, and each loop meets cells of one kind.
const batchRows = 256

// A lane reads one block after another, on one core.
type lane struct {
	*layout
	decimal byte
	// noNumberIsMissing is set unless one such as -999 is a spelling of a missing value.
	noNumberIsMissing bool
	targets           []target
	rows              int // in all its blocks

	// These serve each block in turn, and refer to its text.
	grid  cellGrid
	cells [batchRows]string
}

// A target is what a lane knows of one column.
type target struct {
	foundText bool               // among what was taken for numbers
	texts     *column.Dictionary // of this lane alone; nil for numbers
	repeats   bool               // set once repeats are no longer looked for, so a text may have several codes
}

func (l *layout) newLane() *lane {
	r := &lane{layout: l, targets: make([]target, len(l.names)), decimal: l.plainDecimal()}
	r.noNumberIsMissing = !slices.ContainsFunc(l.Missing, isNumber)
	for j := range r.targets {
		if l.isText[j] {
			r.targets[j].texts = column.NewDictionary()
		}
	}
	return r
}

// readAll reads blocks until none is left, or one fails.
func (r *lane) readAll(c *cutter) {
	var buffer bytes.Buffer
	for b, s := c.next(&buffer); b != nil; b, s = c.next(&buffer) {
		b.lane = r
		b.rows, b.err = r.grid.split(s, r.names, b.into.Lines[b.firstRow:], b.lineEnds)
		if b.err != nil {
			c.stop()
			return
		}
		for row := 0; row < b.rows; row += batchRows {
			r.convert(b, row, min(batchRows, b.rows-row))
		}
	}
}

// convert reads so many rows of a block that has been split, from one of them on.
func (r *lane) convert(b *block, row, count int) {
	r.rows += count
	for j, c := range b.into.Columns {
		t, cells := &r.targets[j], r.grid.column(row, j)
		if c.IsText() {
			r.readTexts(t, cells, c.Codes[b.firstRow+row:][:count])
		} else {
			r.readNumbers(t, cells, c.Numbers[b.firstRow+row:][:count])
		}
	}
}

// readTexts codes cells as they stand, quotes and all. Their content is found later, once for each level.
func (r *lane) readTexts(t *target, cells cellGrid, codes []int32) {
	texts := r.cells[:len(codes)]
	for i := range texts {
		start, end := cells.span(i)
		texts[i] = cells.text[start:end]
	}
	t.repeats = t.repeats || seldomRepeat(t.texts.Levels, r.rows)
	if !t.repeats {
		t.texts.Codes(codes, texts)
		return
	}
	for i, text := range texts {
		codes[i] = t.texts.Append(text)
	}
}

func (r *lane) readNumbers(t *target, cells cellGrid, numbers []float64) {
	for row := 0; row < len(numbers); {
		from := row
		if r.noNumberIsMissing {
			row = readShortNumbers(cells, row, numbers, r.decimal)
			row = readLongNumbers(cells, row, numbers, r.decimal)
		}
		if row == from {
			start, end := cells.span(row)
			value, ok := r.plainCell(content(cells.text[start:end]), r.decimal)
			numbers[row], t.foundText = value, t.foundText || !ok
			row++
		}
	}
}
