package bvt

import (
	"math"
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
	asked []askedColumn // few, so a search beats a map
	err   error
}

type askedColumn struct {
	name   string
	column tableColumn
}

func (s *rowScan) column(name string) *tableColumn {
	if s == nil || s.err != nil {
		return nil
	}
	for k := range s.asked {
		if s.asked[k].name == name {
			return &s.asked[k].column
		}
	}
	c, err := s.table.column(name)
	if err != nil {
		s.err = err
		return nil
	}
	s.asked = append(s.asked, askedColumn{name, c})
	return &c
}

// Index returns the row's position in the table, counted from 0.
func (r Row) Index() int { return r.index }

// Missing reports whether the named column has no value.
func (r Row) Missing(name string) bool {
	c := r.scan.column(name)
	return c == nil || c.Missing(r.index)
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

// Time returns the time in the named column, or the zero time if it is missing.
func (r Row) Time(name string) (value time.Time) {
	c := r.scan.column(name)
	if c != nil {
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
