// Package csvwrite writes columns as CSV that package csvread reads back with the
// same values, and in which a spreadsheet finds no formula.
package csvwrite

import (
	"bufio"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// Write writes a header and a line for each row, in UTF-8 with commas and decimal points.
func Write(w io.Writer, names []string, columns []*column.Column) error {
	fields := make([]field, len(columns))
	for j, c := range columns {
		fields[j] = fieldOf(c)
	}
	rows := columns[0].Len()
	header := headerLine(names, quotedIfNeeded)
	// The reader judges by the first rows what is a header. Quotes leave it no doubt.
	s, err := readBack(header, fields, min(rows, csvread.SampleRows), csvread.Options{KeepTotal: true})
	if err != nil || !hasHeader(s, names) {
		header = headerLine(names, quoted)
	}
	// Other programs show a guard, so a label such as "Total" gets one only if its row would be lost.
	if slices.ContainsFunc(columns, mayHaveTotal) {
		s, err := readBack(header, fields, rows, csvread.Options{})
		if err != nil || len(s.Lines) < rows {
			for j, c := range columns {
				fields[j] = guardingTotals(c, fields[j])
			}
		}
	}
	return writeLines(w, header, fields, rows)
}

func isTotalLabel(c *column.Column, row int) bool {
	return c.IsText() && csvread.MayHoldTotal(row, c.Len()) && csvread.MayLabelTotal(c.Text(row))
}

func mayHaveTotal(c *column.Column) bool {
	return len(column.RowsWhere(c.Len(), func(row int) bool { return isTotalLabel(c, row) })) > 0
}

func guardingTotals(c *column.Column, f field) field {
	return func(row int) string {
		if isTotalLabel(c, row) && !csvread.NeedsGuard(c.Text(row)) {
			return quoted(csvread.Guard + c.Text(row))
		}
		return f(row)
	}
}

// A field returns a column's cell as it stands in the file.
type field func(row int) string

func writeLines(w io.Writer, header string, fields []field, rows int) error {
	out := bufio.NewWriterSize(w, 1<<16)
	line := []byte(header)
	for row := 0; ; row++ {
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
		if row == rows {
			return out.Flush()
		}
		line = line[:0]
		for _, f := range fields {
			line = append(append(line, f(row)...), ',')
		}
		if len(line) == len(fields) {
			line = append([]byte("NA"), line...) // or the row would be skipped as empty
		}
		line = line[:len(line)-1]
	}
}

func readBack(header string, fields []field, rows int, o csvread.Options) (csvread.Sheet, error) {
	var file strings.Builder
	if err := writeLines(&file, header, fields, rows); err != nil {
		return csvread.Sheet{}, err
	}
	return csvread.Read(strings.NewReader(file.String()), o)
}

func hasHeader(s csvread.Sheet, names []string) bool {
	return len(s.Remarks) == 0 &&
		slices.EqualFunc(s.Columns, names, func(c csvread.Column, name string) bool { return c.Name == name })
}

func headerLine(names []string, quote func(string) string) string {
	cells := make([]string, len(names))
	for j, name := range names {
		if csvread.NameNeedsGuard(name) {
			name = csvread.Guard + name
		}
		cells[j] = quote(name)
	}
	return strings.Join(cells, ",")
}

func fieldOf(c *column.Column) field {
	if c.Kind == column.Booleans {
		return c.Text
	}
	if c.Levels != nil {
		if typed := textField(c); c.IsText() || readsBackAs(c, typed) {
			return typed
		}
	}
	if c.Kind != column.Times {
		return c.Plain
	}
	layout := column.TimeLayout(c.Times...)
	return func(row int) string {
		if c.Missing(row) {
			return ""
		}
		return c.Times[row].Format(layout)
	}
}

func textField(c *column.Column) field {
	c = c.Compact()
	cells := make([]string, len(c.Levels))
	column.InSpans(len(cells), func(from, to int) {
		for code := from; code < to; code++ {
			text := c.Levels[code]
			if csvread.NeedsGuard(text) {
				text = csvread.Guard + text
			}
			cells[code] = quotedIfNeeded(text)
		}
	})
	return func(row int) string { return cells[c.Codes[row]] }
}

// readsBackAs reports whether dates or amounts can be written as they were typed.
// They cannot if, say, the row that showed the day to come first has been left out.
func readsBackAs(c *column.Column, typed field) bool {
	s, err := readBack(`"cells"`, []field{typed}, c.Len(), csvread.Options{KeepTotal: true})
	if err != nil {
		return false
	}
	back := s.Columns[0]
	same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
	return back.Kind == c.Kind && back.Reading.Decimal != ',' &&
		slices.Equal(back.Times, c.Times) && slices.EqualFunc(back.Numbers, c.Numbers, same)
}

func quoted(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

func quotedIfNeeded(text string) string {
	if csvread.NeedsQuotes(text) {
		return quoted(text)
	}
	return text
}
