package csvread

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

const manyLevels = 1 << 16

// seldomRepeat reports whether looking for repeats among the levels of so many rows
// is no longer worth its time: they are identifiers, or times, which will be converted.
func seldomRepeat(levels []string, rows int) bool {
	return len(levels) >= manyLevels && (isDate(strings.Trim(levels[len(levels)-1], `" `)) || 64*len(levels) > 63*rows)
}

// join makes one sheet of the rows of all blocks: where they are, if that has room and wastes little.
func (l *layout) join(blocks []*block) Sheet {
	whole, last := blocks[0].into, blocks[len(blocks)-1].into
	blocks = slices.DeleteFunc(blocks, func(b *block) bool { return b.rows == 0 })
	rows := 0
	for _, b := range blocks {
		b.finalRow = rows
		rows += b.rows
	}
	if whole != last || len(whole.Lines) > rows+rows/3+batchRows {
		whole = l.emptySheet(rows)
	}
	whole.Lines = gather(whole, blocks, func(s *Sheet) []int32 { return s.Lines })[:rows:rows]
	column.InParallel(len(whole.Columns), func(j int) {
		c := whole.Columns[j]
		if c.IsText() {
			c.Codes = gather(whole, blocks, func(s *Sheet) []int32 { return s.Columns[j].Codes })[:rows:rows]
			l.joinLevels(c.Column, j, blocks)
		} else {
			c.Numbers = gather(whole, blocks, func(s *Sheet) []float64 { return s.Columns[j].Numbers })[:rows:rows]
		}
	})
	return *whole
}

// gather moves the blocks' cells of one column to their final rows in whole.
func gather[T any](whole *Sheet, blocks []*block, cellsOf func(*Sheet) []T) []T {
	cells := cellsOf(whole)
	for _, b := range blocks {
		if b.into != whole || b.firstRow != b.finalRow {
			copy(cells[b.finalRow:], cellsOf(b.into)[b.firstRow:][:b.rows])
		}
	}
	return cells
}

// joinLevels gives column j one list of levels, in place of those of the lanes. They are
// in the order of the file, whichever lane read which block.
func (l *layout) joinLevels(c *column.Column, j int, blocks []*block) {
	// A lane's codes count up, so a block's greatest tells which levels were new in it.
	levelCounts := make([]int, len(blocks))
	codesOf := func(k int) []int32 { return c.Codes[blocks[k].finalRow:][:blocks[k].rows] }
	column.InParallel(len(blocks), func(k int) { levelCounts[k] = int(slices.Max(codesOf(k))) + 1 })

	all, recodings := column.NewDictionary(), map[*lane][]int32{}
	for k, b := range blocks {
		t, known := &b.lane.targets[j], len(recodings[b.lane])
		levels := t.texts.Levels[known:max(known, levelCounts[k])]
		for i, cell := range levels {
			levels[i] = l.level(cell, j)
		}
		recodings[b.lane] = append(recodings[b.lane], make([]int32, len(levels))...)
		c.Repeats = c.Repeats || t.repeats || seldomRepeat(all.Levels, b.finalRow)
		if c.Repeats {
			all.Levels = slices.Grow(all.Levels, len(c.Codes)-b.finalRow)
			all.Adopt(recodings[b.lane][known:], levels)
		} else {
			all.Codes(recodings[b.lane][known:], levels)
		}
	}
	c.Levels = all.Levels

	column.InParallel(len(blocks), func(k int) {
		codes, recoding := codesOf(k), recodings[blocks[k].lane]
		for i, code := range codes {
			codes[i] = recoding[code]
		}
	})
}

// level returns the text that a cell of column j stands for.
func (l *layout) level(cell string, j int) string {
	cell = content(cell)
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
