// Package csvread reads delimited text, as people and spreadsheets save it, into
// columns of numbers or text.
//
// A sample of the first rows settles the separator, the header and the decimal
// mark. The rows are then scanned in parallel pieces, with plain numbers
// converted on the way. A column with anything else in it is kept as text and
// judged as a whole: it may be numbers in another spelling, true text, or
// numbers with a flaw. Nothing is guessed: a flaw is kept with its column, to
// be reported if the column is used.
package csvread

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	HeaderLine int      // counted from 1
	Names      []string // of the columns, for a file with no header
	Missing    []string // further spellings of a missing value
}

// A Sheet is the content of a file.
type Sheet struct {
	Columns []Column
	Lines   []int32 // where each row starts
	Skipped int     // lines with content above the header
	// TotalLine is the line of a last row that is labelled as a total, or 0.
	TotalLine int32
}

// A Column has Numbers, in which NaN is missing, or Texts, in which "" is.
type Column struct {
	Name    string
	Numbers []float64
	Texts   []string
	// Decimal is the mark under which most Texts are numbers. It is 0 if they
	// are all numbers under both marks, with nothing to choose between them.
	Decimal byte
}

// IsText reports whether the column has Texts.
func (c Column) IsText() bool { return c.Texts != nil }

// Read reads all of r.
func Read(r io.Reader, o Options) (Sheet, error) {
	switch {
	case o.Separator != 0 && !strings.ContainsRune(",;\t|:", o.Separator):
		return Sheet{}, fmt.Errorf("the separator must be a comma, semicolon, tab, bar or colon, not %q", o.Separator)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return Sheet{}, fmt.Errorf("the decimal mark must be '.' or ',', not %q", o.Decimal)
	}
	data, err := readAll(r)
	if err != nil {
		return Sheet{}, err
	}
	text, err := decode(data, o.Encoding)
	if err != nil {
		return Sheet{}, err
	}
	l, err := findLayout(text, o)
	if err != nil {
		return Sheet{}, err
	}
	s, err := l.readRows()
	if err != nil {
		return Sheet{}, err
	}
	l.settle(s.Columns)
	s.TotalLine = s.findTotal()
	return s, nil
}

func readAll(r io.Reader) ([]byte, error) {
	tooLarge := errors.New("the file is larger than the limit of 1 GiB")
	var size int64
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
	}
	if size > MaxBytes {
		return nil, tooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(r, MaxBytes+1))
	if n > MaxBytes {
		return nil, tooLarge
	}
	return data.Bytes(), err
}

// decode takes over data, which must not change afterwards.
func decode(data []byte, name string) (string, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) || bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return "", errors.New("the file is a workbook or an archive, not text; save or unpack it as CSV")
	}
	source := encoding.Nop
	if name != "" {
		var err error
		if source, err = htmlindex.Get(name); err != nil {
			return "", fmt.Errorf(`unknown encoding %q; use a name such as "windows-1252", "shift_jis" or "utf-16le"`, name)
		}
	}
	bad := -1
	if name != "" || !utf8.Valid(data) {
		var err error
		if data, _, err = transform.Bytes(unicode.BOMOverride(source.NewDecoder()), data); err != nil {
			return "", err
		}
		bad = bytes.IndexRune(data, utf8.RuneError)
	}
	text := unsafe.String(unsafe.SliceData(data), len(data))
	if strings.Contains(text[:min(len(text), 4)], "\x00") {
		bad = 0 // UTF-16 with no mark
	}
	switch {
	case bad >= 0 && name != "":
		return "", fmt.Errorf("line %d is not valid %s; name another encoding", 1+lineEnds(text[:bad]), name)
	case bad >= 0:
		return "", fmt.Errorf(`line %d is not UTF-8, and the file is not marked as UTF-16; save it as UTF-8, or name its encoding, as in bvt.Encoding("windows-1252") or bvt.Encoding("utf-16le")`, 1+lineEnds(text[:bad]))
	}
	return strings.TrimLeft(text, "\ufeff"), nil
}
