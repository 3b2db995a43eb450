package csvread

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The sample ends at whichever of these comes first.
const (
	sampleRows  = 200
	sampleCells = 10 * MaxColumns
)

// A layout is what must be known of a file before its rows are read.
type layout struct {
	Options
	body    scanner // at the first row of data
	names   []string
	isText  []bool
	skipped int
	seen    marks
}

// A record is a row of the sample. It has at least one cell with content.
type record struct {
	cells []string
	start scanner
	next  scanner
	err   error // why it cannot be split, which does not matter in a title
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

func isNumber(cell string) bool {
	_, point := Number(cell, '.')
	_, comma := Number(cell, ',')
	return point || comma
}

func findLayout(text string, o Options) (*layout, error) {
	start := scanner{text: text, line: 1}
	for start.line < o.HeaderLine && start.pos < len(text) {
		start.skipLine()
	}
	if rest := text[start.pos:]; len(rest) > 5 && strings.EqualFold(rest[:4], "sep=") && strings.Contains(separators, rest[4:5]) {
		o.Separator = cmp.Or(o.Separator, rune(rest[4])) // Excel's hint
		start.skipLine()
	}
	records := bestSample(start, o.Separator)
	if len(records) == 0 {
		if o.HeaderLine > 1 {
			return nil, fmt.Errorf("there is nothing on or below line %d", o.HeaderLine)
		}
		return nil, errors.New("the file is empty")
	}
	l := &layout{Options: o, names: slices.Clone(o.Names), body: records[0].start}
	if len(o.Names) == 0 {
		if o.HeaderLine <= 0 {
			var err error
			if l.skipped, err = findHeader(records); err != nil {
				return nil, err
			}
		}
		header := records[l.skipped]
		if header.err != nil {
			return nil, header.err
		}
		records = records[l.skipped+1:]
		l.body, l.names = header.next, columnNames(header, records)
	}
	l.isText = make([]bool, len(l.names))
	for _, r := range records {
		for _, cell := range r.cells {
			l.seen.note(cell)
		}
	}
	decimal := l.plainDecimal()
	for _, r := range records {
		for j, cell := range r.cells[:min(len(r.cells), len(l.names))] {
			if _, n := leadingNumber(cell, decimal); n < len(cell) && !l.isMissing(cell) {
				l.isText[j] = true
			}
		}
	}
	return l, nil
}

func (s *scanner) skipLine() {
	for s.pos < len(s.text) && s.text[s.pos] != '\n' && s.text[s.pos] != '\r' {
		s.pos++
	}
	s.advance()
}

// separators are in order of precedence: commas also occur in numbers and prose.
const separators = "\t;|,"

// bestSample returns the first rows, under the separator that splits the
// largest share of them alike.
func bestSample(start scanner, given rune) []record {
	start.separator = byte(cmp.Or(given, ','))
	best, bestShare := sample(start), 0.0
	if given != 0 {
		return best
	}
	for _, start.separator = range []byte(separators) {
		records := sample(start)
		width, alike := mode(records, func(r record) int { return len(r.cells) })
		if share := float64(alike) / float64(len(records)); width > 1 && share > bestShare {
			best, bestShare = records, share
		}
	}
	return best
}

func sample(s scanner) (records []record) {
	var cells []string
	for total := 0; s.pos < len(s.text) && len(records) < sampleRows && total < sampleCells; {
		r := record{start: s}
		cells = cells[:0]
		for more := true; more && r.err == nil; more = s.advance() {
			var cell string
			cell, r.err = s.cell()
			if cells = append(cells, cell); len(cells) > MaxColumns {
				r.err = fmt.Errorf("line %d has more than the limit of %d columns", r.start.line, MaxColumns)
			}
		}
		if r.cells = cells; r.err != nil {
			s = r.start
			s.skipLine()
			r.cells = []string{s.text[r.start.pos:s.pos]}
		}
		if r.extent() > 0 {
			r.cells, r.next = slices.Clone(r.cells), s
			records, total = append(records, r), total+len(cells)
		}
	}
	return records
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

// findHeader returns the first record that names most of the columns in use.
// What lies above it is a title.
func findHeader(records []record) (int, error) {
	used, _ := mode(records[min(1, len(records)-1):], record.extent)
	i := max(0, slices.IndexFunc(records, func(r record) bool { return len(r.cells) >= used && 2*r.named() > used }))
	// Group names and export details leave gaps, which the names below them fill.
	full := slices.IndexFunc(records, func(r record) bool { return len(r.cells) >= used && r.named() >= used })
	if full > i && full+1 < len(records) && !records[full].hasNumber() && records[full+1].hasNumber() {
		i = full
	}
	header := records[i]
	j := slices.IndexFunc(header.cells, isNumber)
	switch {
	case j < 0:
		return i, nil
	case i > 0 && records[i-1].err != nil:
		return 0, records[i-1].err
	case i > 0 && len(records[i-1].cells) < len(header.cells) && !records[i-1].hasNumber():
		return 0, fmt.Errorf("line %d has %d cells, but line %d above it has names for %d; a number with a decimal comma needs quotes, or bvt.Separator(';')",
			header.start.line, len(header.cells), records[i-1].start.line, len(records[i-1].cells))
	}
	return 0, fmt.Errorf("line %d should name the columns but has the number %s; give the line of the names, as in bvt.HeaderLine(%[1]d), or, if there is none, bvt.ColumnNames(...)",
		header.start.line, Quote(header.cells[j]))
}

// columnNames leaves out the columns at the end that have neither name nor data.
func columnNames(header record, rows []record) []string {
	n := header.extent()
	for _, r := range rows {
		n = max(n, min(r.extent(), len(header.cells)))
	}
	names := make([]string, n)
	for j := range names {
		name := strings.Join(strings.Fields(norm.NFC.String(header.cells[j])), " ")
		names[j] = cmp.Or(strings.Clone(name), Unnamed(j))
	}
	return names
}

// Unnamed returns the name that column j gets if its header cell is empty.
func Unnamed(j int) string { return "column " + strconv.Itoa(j+1) }

func (l *layout) isMissing(cell string) bool {
	switch cell {
	case "", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL":
		return true
	}
	return slices.Contains(l.Missing, cell)
}

// Quote returns a cell in quotes for a message, cut short if it is long.
func Quote(cell string) string {
	if len(cell) > 200 {
		return fmt.Sprintf("%.40q…", cell)
	}
	return strconv.Quote(cell)
}
