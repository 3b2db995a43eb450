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
	rows := 0
	for _, b := range blocks {
		rows += b.rows
	}
	whole := blocks[0].into
	if whole != blocks[len(blocks)-1].into || len(whole.Lines) > rows+rows/3+batchRows {
		whole = l.emptySheet(rows)
	}
	whole.Lines = gather(whole, blocks, func(s *Sheet) []int32 { return s.Lines })
	column.InParallel(len(whole.Columns), func(j int) {
		c := whole.Columns[j]
		if c.IsText() {
			c.Codes = gather(whole, blocks, func(s *Sheet) []int32 { return s.Columns[j].Codes })
			l.joinLevels(c.Column, j, blocks)
		} else {
			c.Numbers = gather(whole, blocks, func(s *Sheet) []float64 { return s.Columns[j].Numbers })
		}
	})
	return *whole
}

// gather puts the blocks' cells of one column in whole, with no gaps.
func gather[T any](whole *Sheet, blocks []*block, cellsOf func(*Sheet) []T) []T {
	cells, n := cellsOf(whole), 0
	for _, b := range blocks {
		if b.into != whole || b.firstRow != n {
			copy(cells[n:], cellsOf(b.into)[b.firstRow:][:b.rows])
		}
		n += b.rows
	}
	return cells[:n:n]
}

// joinLevels gives column j one list of levels, in place of those of the lanes. They are
// in the order of the file, whichever lane read which block.
func (l *layout) joinLevels(c *column.Column, j int, blocks []*block) {
	all, rows := column.NewDictionary(), 0
	recodings := map[*lane][]int32{}
	for _, b := range blocks {
		if b.rows == 0 {
			continue
		}
		t, recoding, codes := &b.lane.targets[j], recodings[b.lane], c.Codes[rows:][:b.rows]
		known := len(recoding)
		levels := t.texts.Levels[known:max(known, int(slices.Max(codes))+1)]
		for k, cell := range levels {
			levels[k] = l.level(cell, j)
		}
		recoding = append(recoding, make([]int32, len(levels))...)
		c.Repeats = c.Repeats || t.repeats || seldomRepeat(all.Levels, rows)
		if c.Repeats {
			all.Levels = slices.Grow(all.Levels, len(c.Codes)-rows)
			all.Adopt(recoding[known:], levels)
		} else {
			all.Codes(recoding[known:], levels)
		}
		for i, code := range codes {
			codes[i] = recoding[code]
		}
		recodings[b.lane] = recoding
		rows += b.rows
	}
	c.Levels = all.Levels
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
