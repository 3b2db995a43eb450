package csvread

import (
	"bytes"
	"errors"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// A block is a run of lines that one lane reads, while its text is still in the cache.
type block struct {
	isLast   bool
	lineEnds int
	// into has room for the block's rows, from firstRow on. Neighbours mostly share it.
	into     *Sheet
	firstRow int

	lane *lane
	rows int
	err  error
	// finalRow is where its rows start once the gaps between blocks are closed.
	finalRow int
}

// A cutter hands out the body of a file in blocks, to one lane at a time.
type cutter struct {
	*layout
	blockBytes int
	lastRowEnd func(text string) int // or 0 if no row ends in text

	sync.Mutex
	stream *stream
	rest   []byte // that was read beyond the last block
	line   int    // at which rest starts
	ended  bool
	blocks []*block

	reserved int    // rows, for all blocks so far
	into     *Sheet // that has room for the next block
	nextRow  int    // the first that is free in it
}

// next reads a block into a buffer, and returns a scanner of it. The block is nil after the last.
func (c *cutter) next(buffer *bytes.Buffer) (*block, scanner) {
	c.Lock()
	defer c.Unlock()
	if c.ended {
		return nil, scanner{}
	}
	text, err := c.cut(buffer)
	b := &block{isLast: c.ended, err: err}
	c.blocks = append(c.blocks, b)
	if err != nil {
		return nil, scanner{}
	}
	s := scanner{text: text, separator: c.body.separator, line: c.line}
	b.lineEnds = lineEnds(text)
	c.line += b.lineEnds
	lines := b.lineEnds + oneIf(b.isLast)              // the last may have no end
	c.reserve(b, min(lines, len(text)/len(c.names)+1)) // a row has a byte for each column
	return b, s
}

// stop ends the blocks early.
func (c *cutter) stop() {
	c.Lock()
	defer c.Unlock()
	c.ended = true
}

// cut returns the next lines, which last until the buffer is written again.
func (c *cutter) cut(buffer *bytes.Buffer) (text string, err error) {
	buffer.Reset()
	buffer.Write(c.rest)
	end := 0
	for end == 0 && !c.ended {
		c.ended, err = c.stream.copyTo(buffer, max(c.blockBytes, buffer.Len()))
		text = textOf(buffer)
		end = len(text)
		if !c.ended {
			end = c.lastRowEnd(text)
		}
	}
	c.rest = append(c.rest[:0], text[end:]...)
	return text[:end], err
}

// likelyRowEnd returns the end of the last line that has an even number of quotes before it,
// and so is unlikely to be within a cell. Failing that it takes any line, or else returns 0.
func likelyRowEnd(text string) int {
	lineStart := func(at int) int { return strings.LastIndexAny(text[:at], "\r\n") + 1 }
	last := lineStart(len(strings.TrimSuffix(text, "\r"))) // a line feed may follow
	end := last
	for quotes := strings.Count(text[:end], `"`); quotes%2 == 1; {
		earlier := lineStart(strings.LastIndexByte(text[:end], '"'))
		quotes -= strings.Count(text[earlier:end], `"`)
		end = earlier
	}
	if end == 0 {
		return last
	}
	return end
}

// certainRowEnd returns the end of the last whole row, or 0. It follows every cell, while other lanes wait.
func (l *layout) certainRowEnd(text string) (end int) {
	s := scanner{text: text, separator: l.body.separator}
	for {
		err := s.skipCell()
		if err != nil && !errors.Is(err, errOpenQuote) {
			return len(text) // the lane will meet the same flaw, and report it
		}
		rowGoesOn := s.advance()
		if s.pos == len(text) {
			return end
		}
		if !rowGoesOn {
			end = s.pos
		}
	}
}

// reserve gives a block room for some rows. A new sheet has room for later blocks too.
func (c *cutter) reserve(b *block, rows int) {
	c.reserved += rows
	if c.into == nil || c.nextRow+rows > len(c.into.Lines) {
		c.into, c.nextRow = c.emptySheet(rows+c.laterRows()), 0
	}
	b.into, b.firstRow = c.into, c.nextRow
	c.nextRow += rows
}

// laterRows returns how many more rows to make room for: if that can be told, all that are to come.
func (c *cutter) laterRows() int {
	const margin = 1.1
	switch {
	case c.ended:
		return 0
	case c.stream.isPacked: // one part may be packed a hundred times tighter than the next
		return c.reserved / 2
	}
	return int(float64(c.reserved) * (margin/c.stream.shareRead() - 1))
}

func (l *layout) emptySheet(rows int) *Sheet {
	s := &Sheet{Columns: make([]Column, len(l.names)), Lines: column.Make[int32](rows), Remarks: l.remarks}
	column.InParallel(len(l.names), func(j int) { // clearing the memory takes a while
		s.Columns[j] = Column{Name: l.names[j], Column: &column.Column{}}
		if c := s.Columns[j]; l.isText[j] {
			c.Kind, c.Codes = column.Texts, column.Make[int32](rows)
		} else {
			c.Numbers = column.Make[float64](rows)
		}
	})
	return s
}
