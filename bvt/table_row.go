package bvt

import (
	"math"
	"slices"
	"time"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
)

// A Row is the row that a function given to [Table.Filter] or [Table.With] is
// asked about. Asking it for a column that is not there, or for a kind of value
// that a cell does not hold, makes that call fail.
type Row struct {
	scan  *rowScan
	index int
}

// A rowScan is one pass of a user's function over the rows.
type rowScan struct {
	table  Table
	finder *colname.Finder
	recent []askedName // the first few names, which a search finds sooner than the finder
	err    error

	// losesNaN is set for a function whose result, such as an int, cannot carry a missing number.
	losesNaN bool
	// These are the columns in which, for this row, a gap was lost, and of which Row.Missing was asked.
	lostGaps, checked []*tableColumn
}

type askedName struct {
	name   string
	column *tableColumn
}

func newRowScan(t Table) *rowScan { return &rowScan{table: t, finder: colname.NewFinder(t.Names())} }

func (s *rowScan) column(name string) *tableColumn {
	if s == nil || s.err != nil {
		return nil
	}
	for _, asked := range s.recent {
		if asked.name == name {
			return asked.column
		}
	}
	j, err := s.finder.Index(name)
	if err != nil {
		s.err = s.table.errorf("%w", err)
		return nil
	}
	if len(s.recent) < 32 {
		s.recent = append(s.recent, askedName{name, &s.table.columns[j]})
	}
	return &s.table.columns[j]
}

// endRow reports whether the function's result for the row stands. It does not if it rests
// on a gap that Go has turned into a value: the zero time has an hour, and int(NaN) is a number.
func (s *rowScan) endRow() (isKnown bool) {
	isKnown = !slices.ContainsFunc(s.lostGaps, func(c *tableColumn) bool { return !slices.Contains(s.checked, c) })
	s.lostGaps, s.checked = s.lostGaps[:0], s.checked[:0]
	return isKnown
}

// Index returns the row's position in the table, counted from 0.
func (r Row) Index() int { return r.index }

// Missing reports whether the named column has no value.
func (r Row) Missing(name string) bool {
	c := r.scan.column(name)
	if c == nil {
		return true
	}
	r.scan.checked = append(r.scan.checked, c)
	return c.Missing(r.index)
}

// Number returns the number in the named column, or NaN if it is missing. A function
// that returns an integer or a time then has a missing result, as for [Row.Time].
func (r Row) Number(name string) (value float64) {
	c := r.scan.column(name)
	switch {
	case c == nil:
		return math.NaN()
	case r.scan.losesNaN && c.Missing(r.index):
		r.scan.lostGaps = append(r.scan.lostGaps, c)
		return math.NaN()
	case c.Numbers != nil:
		return c.Numbers[r.index]
	}
	value, r.scan.err = r.scan.table.number(*c, r.index)
	return value
}

// Text returns the cell in the named column, or "" if it is missing.
func (r Row) Text(name string) string {
	c := r.scan.column(name)
	if c == nil {
		return ""
	}
	return c.Text(r.index)
}

// Time returns the time in the named column. If that is missing, so is the function's
// result, as in SQL: With leaves a gap, and Filter leaves the row out. A function
// that deals with the gap itself says so by calling [Row.Missing], and gets the zero time.
func (r Row) Time(name string) (value time.Time) {
	c := r.scan.column(name)
	switch {
	case c == nil:
	case c.Missing(r.index):
		r.scan.lostGaps = append(r.scan.lostGaps, c)
	default:
		value, r.scan.err = r.scan.table.time(*c, r.index)
	}
	return value
}

// Bool returns the boolean in the named column, or false if it is missing.
func (r Row) Bool(name string) (value bool) {
	c := r.scan.column(name)
	if c != nil {
		value, r.scan.err = r.scan.table.boolean(*c, r.index)
	}
	return value
}
