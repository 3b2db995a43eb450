package csvread

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
)

// A Reading says how to take the cells of a text column if they are wanted as
// numbers or times. The zero value is for text that is meant as text.
type Reading struct {
	// Untyped is set for text from a file, which may be numbers or dates with a flaw.
	Untyped     bool
	Dates       bool // most cells are dates
	Amounts     bool // see MeantAsNumbers
	DateOrder   DateOrder
	Decimal     byte   // 0 means a point
	MarkUnknown bool   // the cells are numbers under both decimal marks
	Symbol      string // a currency or a percent sign that the numbers have
}

// Common returns a reading for the cells of several columns. It leaves open what they disagree on.
func Common(readings []Reading) Reading {
	if len(readings) == 0 {
		return Reading{}
	}
	common := readings[0]
	for _, r := range readings[1:] {
		common.Untyped, common.Dates = common.Untyped || r.Untyped, common.Dates || r.Dates
		common.MarkUnknown = common.MarkUnknown || r.MarkUnknown || cmp.Or(r.Decimal, '.') != cmp.Or(common.Decimal, '.')
		if r.DateOrder != common.DateOrder {
			common.DateOrder = 0
		}
	}
	return common
}

// Value converts a cell under the reading's decimal mark.
func (r Reading) Value(cell string) (float64, bool) {
	decimal := cmp.Or(r.Decimal, '.')
	if value, ok := Number(cell, decimal); ok {
		// Among percentages, 0.4 may as well mean 40%.
		return value, r.Symbol != "%" || value == 0
	}
	if number, symbol := splitAmount(cell); number != cell && (symbol == r.Symbol || symbol == "") {
		return Number(number, decimal)
	}
	return infinity(cell)
}

// Number converts a cell, or says why it cannot.
func (r Reading) Number(cell string) (float64, error) {
	if !r.Untyped {
		_, r.Symbol = splitAmount(cell)
	}
	value, ok := r.Value(cell)
	number, _ := splitAmount(cell)
	switch {
	case ok && r.MarkUnknown && strings.ContainsAny(cell, ".,"):
		return 0, fmt.Errorf("the mark in %s could be for decimals or for thousands; "+
			"read the file with bvt.DecimalMark('.') or bvt.DecimalMark(',')", colname.Quote(cell))
	case ok:
		return value, nil
	case r.Symbol != "" && isNumber(number):
		return 0, fmt.Errorf("%s is not a number in %s like those above it; correct it, "+
			"or convert the column with With", colname.Quote(cell), r.Symbol)
	}
	return 0, fmt.Errorf("%s is not a number; correct it, read it as missing with bvt.MissingAs, "+
		"or call Categorical if the column holds categories", colname.Quote(cell))
}

// ErrDateOrder reports a date such as 01/02/2024 in a column that does not settle its order.
var ErrDateOrder = errors.New("could have the day or the month first; " +
	"read the file with bvt.DayFirst() or bvt.MonthFirst()")

var (
	monthLayouts = []string{"2006-01", "2006/01", "01/2006", "Jan 2006", "Jan-2006", "January 2006"}
	// looseLayouts are times only on request, because most could as well be labels or numbers.
	looseLayouts = slices.Concat(monthLayouts, []string{
		"20060102", "20060102T150405Z0700", time.ANSIC, "15:04", time.TimeOnly,
	})
)

func parseAny(layouts []string, cell string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, cell); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// Time converts a cell, or says why it cannot.
func (r Reading) Time(cell string) (time.Time, error) {
	d, ok := parseDate(cell)
	if !ok {
		if t, ok := parseAny(looseLayouts, cell); ok {
			return t, nil
		}
		if isNumber(cell) {
			return time.Time{}, fmt.Errorf("%s is a number, not a date; if it is a spreadsheet's count of days, "+
				"format the cells as dates and save the file again", colname.Quote(cell))
		}
		return time.Time{}, fmt.Errorf("%s is not a date; write it like 2024-01-31, "+
			"or read it as missing with bvt.MissingAs", colname.Quote(cell))
	}
	t, ok := d.in(r.DateOrder)
	swapped, also := d.in(MonthFirst)
	if r.DateOrder == 0 && (d.doubt == yearMayLead || also && swapped != t) {
		return time.Time{}, fmt.Errorf("%s %w", colname.Quote(cell), ErrDateOrder)
	}
	switch {
	case !ok && d.doubt != certain && r.DateOrder != 0:
		first := map[DateOrder]string{DayFirst: "day", MonthFirst: "month"}[r.DateOrder]
		return time.Time{}, fmt.Errorf("%s is not a day of the calendar, with the %s first", colname.Quote(cell), first)
	case !ok:
		return time.Time{}, fmt.Errorf("%s is not a day of the calendar", colname.Quote(cell))
	}
	return t.Time(), nil
}
