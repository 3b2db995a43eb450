// Package csvread reads delimited text, as people and spreadsheets save it, into
// columns of numbers, text, times or booleans.
//
// A sample of the first rows settles the separator, the header and the decimal
// mark. The rows are then read in blocks, one lane for each core, with plain
// numbers converted on the way. A column with anything else in it is kept as text and
// judged as a whole: it may be numbers in another spelling, dates, true text, or
// one of those with a flaw. Nothing is guessed: a flawed or ambiguous column stays
// text, and its [Reading] reports the cause if the column is used.
package csvread

import (
	"fmt"
	"io"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// The limits of size.
const (
	MaxBytes   = 1 << 30
	MaxColumns = 100_000
)

// Options settle what a file leaves open. The zero value detects everything.
type Options struct {
	Encoding   string
	Separator  rune
	Decimal    rune
	DateOrder  DateOrder
	HeaderLine int      // counted from 1
	HeaderRows int      // whose cells are joined into the names
	NoHeader   bool     // implied by Names
	Names      []string // of the columns
	Missing    []string // further spellings of a missing value
	KeepTotal  bool
	AsText     []string // the names of columns to keep as typed

	blockBytes int // for tests
}

// A Sheet is the content of a file.
type Sheet struct {
	Columns []Column
	Lines   []int32 // where each row starts
	// Remarks say what was not taken as data, such as "skipped 2 lines above the header".
	Remarks []string
	// TotalLine is the line of a last row that is labelled as a total but is not one, or 0.
	TotalLine int32
}

// A Column is a column of a file.
type Column struct {
	*column.Column
	Name    string
	Reading Reading
}

// Read reads all of r, which may be compressed with gzip.
func Read(r io.Reader, o Options) (Sheet, error) {
	switch {
	case o.Separator != 0 && !strings.ContainsRune(separators+":", o.Separator):
		return Sheet{}, fmt.Errorf("the separator must be a comma, semicolon, tab, bar or colon, not %q", o.Separator)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return Sheet{}, fmt.Errorf("the decimal mark must be '.' or ',', not %q", o.Decimal)
	case o.HeaderRows < 0 || o.HeaderRows >= SampleRows:
		return Sheet{}, fmt.Errorf("a header cannot have %d rows", o.HeaderRows)
	}
	in, err := newInput(r, o.Encoding)
	if err != nil {
		return Sheet{}, err
	}
	l, err := findLayout(in, o)
	if err != nil {
		return Sheet{}, err
	}
	s, err := l.readRows(in)
	if err != nil {
		return Sheet{}, err
	}
	l.settle(s.Columns)
	if !o.KeepTotal && s.setTotalsAside() {
		l.settle(s.Columns) // the label may have stood among numbers or dates
	}
	for _, c := range s.Columns {
		c.unguard()
	}
	return s, nil
}
