package bvt

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// ReadCSV reads a file whose columns are separated by commas, semicolons, tabs
// or bars. It finds the header below any title, skips empty rows, and reads
// decimal commas and marks between thousands. Empty, NA, N/A, NaN, null and ?
// cells are missing. The file must be UTF-8 or marked as UTF-16, unless
// [Encoding] says otherwise, and may have up to 1 GiB and 100,000 columns.
//
// A missing or mistyped cell is not an error until its column is used.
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
	t := Table{source: source, length: len(s.Lines), lines: s.Lines, skipped: s.Skipped, totalLine: s.TotalLine}
	if err != nil {
		return Table{}, t.errorf("%w", err)
	}
	for _, c := range s.Columns {
		cells := &column.Column{Numbers: c.Numbers}
		if c.IsText() {
			cells = column.OfTexts(t.length, func(i int) string { return c.Texts[i] })
		}
		reading := csvread.Reading{Decimal: c.Decimal, MarkUnknown: c.Decimal == 0}
		t.columns = append(t.columns, tableColumn{Name: c.Name, Column: cells, reading: reading})
	}
	return t, nil
}

// A CSVOption settles something that a file leaves open.
type CSVOption struct{ apply func(*csvread.Options) }

// Encoding names the file's encoding as a web page would: "windows-1252",
// "iso-8859-2", "shift_jis", "gbk", "utf-16le" and so on.
func Encoding(name string) CSVOption {
	return CSVOption{func(o *csvread.Options) { o.Encoding = name }}
}

// Separator gives the character between cells: ',', ';', '\t', '|' or ':'.
func Separator(r rune) CSVOption {
	return CSVOption{func(o *csvread.Options) { o.Separator = r }}
}

// DecimalMark gives the character before the fraction, '.' or ',', for a file
// in which a number such as 1,234 could be read both ways.
func DecimalMark(r rune) CSVOption {
	return CSVOption{func(o *csvread.Options) { o.Decimal = r }}
}

// HeaderLine gives the line, counted from 1, that names the columns.
func HeaderLine(line int) CSVOption {
	return CSVOption{func(o *csvread.Options) { o.HeaderLine = line }}
}

// ColumnNames names the columns of a file that has no header.
func ColumnNames(names ...string) CSVOption {
	return CSVOption{func(o *csvread.Options) { o.Names = names }}
}

// MissingAs gives further spellings of a missing value, such as "-" or "-999".
func MissingAs(cells ...string) CSVOption {
	return CSVOption{func(o *csvread.Options) { o.Missing = append(o.Missing, cells...) }}
}

var (
	//go:embed data/cars.csv
	carsCSV string
	//go:embed data/penguins.csv
	penguinsCSV string
)

// Cars returns 392 cars of 1970 to 1982, with the columns mpg, cylinders,
// displacement, horsepower, weight, acceleration, year, origin and name. They
// are the complete rows of StatLib's 1983 cars data, also known as Auto MPG.
func Cars() Table { return Must(readTable("cars.csv", strings.NewReader(carsCSV), nil)) }

// Penguins returns 344 penguins of the Palmer Archipelago, with the columns
// species, island, bill_length_mm, bill_depth_mm, flipper_length_mm,
// body_mass_g and sex. Some cells are missing; see [Table.DropMissing].
//
// Kristen Gorman and the Palmer Station LTER collected the data, and Horst,
// Hill and Gorman published it under CC0.
func Penguins() Table {
	return Must(readTable("penguins.csv", strings.NewReader(penguinsCSV), nil))
}
