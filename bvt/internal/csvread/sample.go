package csvread

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The sample, which settles the layout, ends at whichever of these comes first.
const (
	SampleRows  = 200
	sampleCells = 10 * MaxColumns
)

// separators are in order of precedence: commas also occur in numbers and prose.
const separators = "\t;|,"

// A record is a row of the sample. It has at least one cell with content.
type record struct {
	cells    []string
	unquoted int // cells with content but no quotes
	start    scanner
	next     scanner
	err      error // why it cannot be split, which does not matter in a title
}

// cell returns cell j, or "" if the record is shorter.
func (r record) cell(j int) string {
	if j < len(r.cells) {
		return r.cells[j]
	}
	return ""
}

// extent counts the cells up to the last with content.
func (r record) extent() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// named counts the cells with content. A column of row labels needs no name.
func (r record) named() int {
	n := 1
	for _, cell := range r.cells[1:] {
		if cell != "" {
			n++
		}
	}
	return n
}

func (r record) hasNumber() bool { return slices.ContainsFunc(r.cells, isNumber) }

// bestSample returns the first rows, under the separator that splits the largest share
// of them alike. It reports whether more text could have changed them.
func bestSample(start scanner, given rune) (best []record, ranOut bool) {
	start.separator = byte(cmp.Or(given, ','))
	best, ranOut = sample(start)
	if given != 0 {
		return best, ranOut
	}
	bestShare := 0.0
	for _, start.separator = range []byte(separators) {
		records, tooShort := sample(start)
		ranOut = ranOut || tooShort
		width, alike := mode(records, func(r record) int { return len(r.cells) })
		if share := float64(alike) / float64(len(records)); width > 1 && share > bestShare {
			best, bestShare = records, share
		}
	}
	return best, ranOut
}

func sample(s scanner) (records []record, ranOut bool) {
	for total := 0; s.pos < len(s.text) && len(records) < SampleRows && total < sampleCells; {
		if s.skipEmptyRow() {
			continue
		}
		r := s.record()
		records, total = append(records, r), total+len(r.cells)
		ranOut = ranOut || errors.Is(r.err, errOpenQuote)
	}
	return records, ranOut || s.pos == len(s.text)
}

// record reads a row or, if that cannot be split, takes its first line as one cell.
func (s *scanner) record() record {
	r := record{start: *s}
	for more := true; more && r.err == nil; more = s.advance() {
		from := s.pos
		cell, err := s.cell()
		r.cells, r.err = append(r.cells, cell), err
		if cell != "" && !strings.HasPrefix(strings.TrimSpace(s.text[from:s.pos]), `"`) {
			r.unquoted++
		}
		if len(r.cells) > MaxColumns {
			r.err = fmt.Errorf("line %d has more than the limit of %d columns", r.start.line, MaxColumns)
		}
	}
	if r.err != nil {
		*s = r.start
		s.skipLine()
		r.cells, r.unquoted = []string{s.text[r.start.pos:s.pos]}, 1
	}
	r.next = *s
	return r
}

// mode returns the most frequent size, of equals the first, and its count.
func mode(records []record, size func(record) int) (best, count int) {
	counts := map[int]int{}
	for _, r := range records {
		counts[size(r)]++
	}
	for _, r := range records {
		if n := size(r); counts[n] > count {
			best, count = n, counts[n]
		}
	}
	return best, count
}
