package csvread

import (
	"bytes"
	"strings"
	"sync"
	"unsafe"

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

	sync.Mutex
	stream *stream
	rest   []byte // that was read beyond the last block
	line   int    // at which rest starts
	ended  bool
	blocks []*block
	// The blocks so far have been given room for reserved rows. The last took into up to nextRow.
	reserved, nextRow int
	into              *Sheet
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
		text = unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len())
		end = len(text)
		if !c.ended {
			end = lastRowEnd(text)
		}
	}
	c.rest = append(c.rest[:0], text[end:]...)
	return text[:end], err
}

// lastRowEnd returns the end of the last line that has an even number of quotes before it,
// and so is unlikely to be within a cell. Failing that it takes any line, or else returns 0.
func lastRowEnd(text string) int {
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

// reserve gives a block room for some rows. A new sheet is meant to take the rest of the file too.
func (c *cutter) reserve(b *block, rows int) {
	c.reserved += rows
	if c.into == nil || c.nextRow+rows > len(c.into.Lines) {
		const margin = 1.1
		later := 0
		if !b.isLast {
			later = int(float64(c.reserved) * (margin/c.stream.shareRead() - 1))
		}
		c.into, c.nextRow = c.emptySheet(rows+min(later, int(c.stream.text.N)/len(c.names))), 0
	}
	b.into, b.firstRow = c.into, c.nextRow
	c.nextRow += rows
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
