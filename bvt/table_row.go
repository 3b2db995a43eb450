package bvt

import (
	"math"
	"slices"
	"time"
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
	table Table
	asked []*askedColumn // few, so a search beats a map
	err   error
}

type askedColumn struct {
	tableColumn
	askedAs string
	// These are the last rows at which Row.Time found a gap, and at which Row.Missing was called.
	gapAt, checkedAt int
}

func (s *rowScan) column(name string) *askedColumn {
	if s == nil || s.err != nil {
		return nil
	}
	for _, c := range s.asked {
		if c.askedAs == name {
			return c
		}
	}
	c, err := s.table.column(name)
	if err != nil {
		s.err = err
		return nil
	}
	s.asked = append(s.asked, &askedColumn{tableColumn: c, askedAs: name, gapAt: -1, checkedAt: -1})
	return s.asked[len(s.asked)-1]
}

// isUnknown reports whether the function's result for a row rests on a missing time.
// Unlike NaN, the zero time does not carry through: it has an hour, and is before all else.
func (s *rowScan) isUnknown(row int) bool {
	return slices.ContainsFunc(s.asked, func(c *askedColumn) bool {
		return c.gapAt == row && !slices.ContainsFunc(s.asked, func(same *askedColumn) bool {
			return same.Column == c.Column && same.checkedAt == row
		})
	})
}

// Index returns the row's position in the table, counted from 0.
func (r Row) Index() int { return r.index }

// Missing reports whether the named column has no value.
func (r Row) Missing(name string) bool {
	c := r.scan.column(name)
	if c == nil {
		return true
	}
	c.checkedAt = r.index
	return c.Missing(r.index)
}

// Number returns the number in the named column, or NaN if it is missing.
func (r Row) Number(name string) (value float64) {
	c := r.scan.column(name)
	switch {
	case c == nil:
		return math.NaN()
	case c.Numbers != nil:
		return c.Numbers[r.index]
	}
	value, r.scan.err = r.scan.table.number(c.tableColumn, r.index)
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
		c.gapAt = r.index
	default:
		value, r.scan.err = r.scan.table.time(c.tableColumn, r.index)
	}
	return value
}

// Bool returns the boolean in the named column, or false if it is missing.
func (r Row) Bool(name string) (value bool) {
	c := r.scan.column(name)
	if c != nil {
		value, r.scan.err = r.scan.table.boolean(c.tableColumn, r.index)
	}
	return value
}
