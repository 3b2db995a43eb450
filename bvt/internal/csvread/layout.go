package csvread

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
)

// A layout is what must be known of a file before its rows are read.
type layout struct {
	Options
	header
	body    scanner // at the first row of data
	isText  []bool
	asTyped []bool
	seen    marks
}

// readSample reads as much of the start of a file as its first rows take.
func readSample(in input, o Options) ([]record, error) {
	text, err := in.open()
	if err != nil {
		return nil, err
	}
	var head bytes.Buffer
	for {
		ended, err := text.copyTo(&head, 32<<10+4*head.Len())
		if err != nil {
			return nil, err
		}
		if bytes.Contains(head.Bytes()[:min(head.Len(), 4)], []byte{0}) {
			return nil, errors.New(`the file is not text; if it is UTF-16 with no byte-order mark, use bvt.Encoding("utf-16le")`)
		}
		records, ranOut := bestSample(o.sampleStart(textOf(&head)))
		if ended || !ranOut {
			return records, nil
		}
	}
}

// sampleStart returns where the sample starts, and the separator if that is given.
func (o Options) sampleStart(text string) (start scanner, separator rune) {
	start = scanner{text: text, line: 1, pos: len(text) - len(strings.TrimLeft(text, "\ufeff"))}
	for start.line < o.HeaderLine && start.pos < len(text) {
		start.skipLine()
	}
	rest := text[start.pos:]
	if len(rest) > 5 && strings.EqualFold(rest[:4], "sep=") && strings.Contains(separators, rest[4:5]) {
		start.skipLine()
		return start, cmp.Or(o.Separator, rune(rest[4])) // Excel's hint
	}
	return start, o.Separator
}

func findLayout(in input, o Options) (*layout, error) {
	records, err := readSample(in, o)
	switch {
	case err != nil:
		return nil, err
	case len(records) == 0 && o.HeaderLine > 1:
		return nil, fmt.Errorf("there is nothing on or below line %d", o.HeaderLine)
	case len(records) == 0:
		return nil, errors.New("the file is empty")
	}
	h, err := findHeader(records, o)
	if err != nil {
		return nil, err
	}
	l := &layout{Options: o, header: h, body: records[0].start}
	if h.records > 0 {
		l.body = records[h.records-1].next
	}
	return l, l.guessKinds(records[h.records:])
}

// guessKinds marks the columns that the sample shows not to be plain numbers.
func (l *layout) guessKinds(rows []record) error {
	l.asTyped = make([]bool, len(l.names))
	typed, err := colname.Indexes(l.names, l.AsText)
	if err != nil {
		return fmt.Errorf("AsText: %w", err)
	}
	for _, j := range typed {
		l.asTyped[j] = true
	}
	l.isText = slices.Clone(l.asTyped)
	for _, r := range rows {
		for j, cell := range r.cells[:min(len(r.cells), len(l.names))] {
			if !l.asTyped[j] {
				l.seen.note(cell)
			}
		}
	}
	decimal := l.plainDecimal()
	for _, r := range rows {
		for j, cell := range r.cells[:min(len(r.cells), len(l.names))] {
			if _, ok := l.plainCell(cell, decimal); !ok {
				l.isText[j] = true
			}
		}
	}
	return nil
}

// plainCell converts a cell that is missing, or is a number with nothing to keep of its spelling.
func (l *layout) plainCell(cell string, decimal byte) (value float64, ok bool) {
	if l.isMissing(cell) {
		return math.NaN(), true
	}
	value, ok = plainNumber(cell, decimal)
	return value, ok && !losesDigits(cell, value)
}

func (o Options) isMissing(cell string) bool {
	switch cell {
	case "", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL":
		return true
	}
	return slices.Contains(o.Missing, cell)
}
