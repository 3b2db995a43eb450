package bvt

import "github.com/bvtlab/bvtlab/bvt/internal/csvread"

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

// AsText keeps the named columns as they were typed. Only an empty cell is missing,
// so NA can be a region, and 1.10 a version.
func AsText(names ...string) CSVOption {
	return CSVOption{func(o *csvread.Options) { o.AsText = append(o.AsText, names...) }}
}

// DayFirst reads 01/02/2024 as the first of February.
func DayFirst() CSVOption {
	return CSVOption{func(o *csvread.Options) { o.DateOrder = csvread.DayFirst }}
}

// MonthFirst reads 01/02/2024 as January the second.
func MonthFirst() CSVOption {
	return CSVOption{func(o *csvread.Options) { o.DateOrder = csvread.MonthFirst }}
}

// NoHeader says that the first row is data. The columns are named v1, v2 and so on.
func NoHeader() CSVOption { return CSVOption{func(o *csvread.Options) { o.NoHeader = true }} }

// HeaderRows gives the number of rows in the header, whose cells are joined into
// names. HeaderRows(1) makes the row below the names data, whatever it looks like.
func HeaderRows(n int) CSVOption { return CSVOption{func(o *csvread.Options) { o.HeaderRows = n }} }

// KeepTotal keeps a row that is labelled as a total as data.
func KeepTotal() CSVOption { return CSVOption{func(o *csvread.Options) { o.KeepTotal = true }} }
