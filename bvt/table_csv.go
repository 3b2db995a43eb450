package bvt

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
	"github.com/bvtlab/bvtlab/bvt/internal/csvwrite"
)

// ReadCSV reads a file whose columns are separated by commas, semicolons, tabs
// or bars, and which may be compressed with gzip. It finds the header below any
// title, skips empty rows and a last row of totals, and reads dates, decimal commas,
// marks between thousands, and currency and percent signs. Empty, NA, N/A, NaN, null
// and ? cells are missing. The file is taken as UTF-8 unless a byte-order mark or
// [Encoding] says otherwise, and may hold up to 1 GiB and 100,000 columns.
//
// A missing, mistyped or ambiguous cell is not an error until its column is used.
func ReadCSV(path string, options ...CSVOption) (Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return Table{}, fmt.Errorf("bvt: %w", err)
	}
	defer func() { _ = file.Close() }()
	return readTable(path, file, options)
}

// ParseCSV is [ReadCSV] for text from any reader.
func ParseCSV(r io.Reader, options ...CSVOption) (Table, error) {
	if r == nil {
		return Table{}, errors.New("bvt: the reader is nil")
	}
	return readTable("", r, options)
}

func readTable(source string, r io.Reader, options []CSVOption) (Table, error) {
	var settings csvread.Options
	for _, option := range options {
		if option.apply != nil {
			option.apply(&settings)
		}
	}
	s, err := csvread.Read(r, settings)
	t := Table{source: source, length: len(s.Lines), lines: s.Lines, remarks: s.Remarks, totalLine: s.TotalLine}
	if err != nil {
		return Table{}, t.errorf("%w", err)
	}
	for _, c := range s.Columns {
		t.columns = append(t.columns, tableColumn{Name: c.Name, Column: c.Column, reading: c.Reading})
	}
	return t, nil
}

// WriteCSV saves the table so that [ReadCSV] gives the same names and values back.
// The file is replaced whole or not at all, and is compressed if its name ends in
// .gz. Text that a spreadsheet would run as a formula, or that would not read back as
// itself, gets an apostrophe before it, which ReadCSV takes off.
func (t Table) WriteCSV(path string) error {
	var content bytes.Buffer
	var err error
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		packed := gzip.NewWriter(&content)
		err = cmp.Or(t.FormatCSV(packed), packed.Close())
	} else {
		err = t.FormatCSV(&content)
	}
	if err != nil {
		return err
	}
	// Replacing is by renaming, which would put a file in the place of a link or a device.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("bvt: %s is not a regular file; use FormatCSV to write to a stream", path)
	}
	if err := maybe.WriteFile(path, content.Bytes(), 0o666); err != nil {
		return fmt.Errorf("bvt: writing %s: %w", path, err)
	}
	return nil
}

// FormatCSV writes to w what [Table.WriteCSV] saves.
func (t Table) FormatCSV(w io.Writer) error {
	if len(t.columns) == 0 {
		return errors.New("bvt: the table has no columns to write")
	}
	return csvwrite.Write(w, t.Names(), cellsIn(t.columns))
}
