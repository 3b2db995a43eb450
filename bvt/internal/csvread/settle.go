package csvread

import (
	"math"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// marks records which decimal marks a file is known to use.
type marks struct{ point, comma bool }

// note looks for a number that can be read in only one way.
func (m *marks) note(cell string) {
	if !strings.ContainsAny(cell, ".,") {
		return
	}
	_, point := Number(cell, '.')
	_, comma := Number(cell, ',')
	m.point, m.comma = m.point || point && !comma, m.comma || comma && !point
}

// plainDecimal returns the mark that the file is known to use, or 0.
func (l *layout) plainDecimal() byte {
	switch {
	case l.Decimal != 0:
		return byte(l.Decimal)
	case l.seen == marks{point: true}:
		return '.'
	case l.seen == marks{comma: true}:
		return ','
	}
	return 0
}

// settle converts each column of text whose cells are all numbers, all dates or
// all booleans, and gives the others their reading. It looks at each level once.
func (l *layout) settle(columns []Column) {
	var undecided []*Column
	for j := range columns {
		c := &columns[j]
		if !c.IsText() || c.Numbers != nil {
			continue
		}
		c.Reading = Reading{Untyped: !l.asTyped[j], Decimal: l.plainDecimal(), DateOrder: l.DateOrder}
		if l.asTyped[j] || c.toBooleans() || c.toMonths() || c.toTimes() {
			continue
		}
		c.Reading.Symbol = firstSymbol(c.Levels)
		if !l.toNumbers(c) {
			undecided = append(undecided, c)
		}
	}
	// By now the other columns have shown which mark the file uses, if any does.
	for _, c := range undecided {
		c.Reading.Decimal = l.decide(c)
		c.Reading.MarkUnknown = c.Reading.Decimal == 0
		if !c.Reading.MarkUnknown {
			c.convert()
		}
	}
	for j := range columns {
		c := &columns[j]
		c.Reading.Amounts = c.IsText() && c.Reading.Untyped && MeantAsNumbers(c.Column)
	}
}

// telling returns enough levels to tell what a column is meant to hold.
func telling(levels []string) []string { return levels[1:min(len(levels), 1000)] }

func firstSymbol(levels []string) string {
	for _, cell := range telling(levels) {
		if symbol := symbolOf(cell); symbol != "" {
			return symbol
		}
	}
	return ""
}

// toNumbers finds a column's decimal mark and converts it, if its cells are all
// numbers. It returns false if they are so under both marks.
func (l *layout) toNumbers(c *Column) (decided bool) {
	if l.Decimal != 0 {
		c.convert()
		return true
	}
	switch point, comma := c.reach('.'), c.reach(','); {
	case point == len(c.Levels) && comma == len(c.Levels):
		return false
	case comma > point || comma == point && l.seen.comma:
		c.Reading.Decimal = ','
		l.seen.comma = c.convert() || l.seen.comma
	default:
		c.Reading.Decimal = '.'
		l.seen.point = c.convert() || l.seen.point
	}
	return true
}

// decide returns the decimal mark for a column such as 1,234 or 1.234, or 0.
func (l *layout) decide(c *Column) byte {
	has := func(mark string) bool {
		return slices.ContainsFunc(c.Levels, func(cell string) bool { return strings.Contains(cell, mark) })
	}
	points, commas, known := has("."), has(","), l.plainDecimal()
	switch {
	case !points && !commas:
		return '.'
	case known == ',' && points && l.body.separator == ',':
		return 0 // between commas, a lone point is seldom for thousands
	case known == 0 && !commas && l.body.separator != ';' && c.Reading.Symbol != "€":
		return '.' // it is the users of decimal commas who need semicolons
	case known == 0 && !points && strings.ContainsAny(c.Reading.Symbol, "$£¥₹"):
		return '.' // these have no thousandths
	}
	return known
}

// reach counts the levels before the first that is not a number.
func (c *Column) reach(decimal byte) int {
	reading := c.Reading
	reading.Decimal = decimal
	for code, cell := range c.Levels {
		if _, ok := reading.Value(cell); !ok && code > 0 {
			return code
		}
	}
	return len(c.Levels)
}

// convert gives the column its numbers, if every cell is one. The spelling is
// kept if it has a symbol, and the column stays text if a number would lose digits.
func (c *Column) convert() bool {
	values := []float64{math.NaN()}
	isLabels := false
	for _, cell := range c.Levels[1:] {
		value, ok := c.Reading.Value(cell)
		if !ok {
			return false
		}
		values, isLabels = append(values, value), isLabels || losesDigits(cell, value)
	}
	c.Numbers = column.Gather(values, c.Codes, 0)
	switch {
	case isLabels:
	case c.Reading.Symbol != "":
		c.Kind = column.Numbers
	default:
		c.Column, c.Reading = &column.Column{Numbers: c.Numbers}, Reading{}
	}
	return true
}

// toBooleans converts a column of true and false, and keeps their spelling.
func (c *Column) toBooleans() bool {
	values := []float64{math.NaN()}
	for _, cell := range c.Levels[1:] {
		switch {
		case strings.EqualFold(cell, "true"):
			values = append(values, 1)
		case strings.EqualFold(cell, "false"):
			values = append(values, 0)
		default:
			return false
		}
	}
	if len(values) > 1 {
		c.Kind, c.Numbers = column.Booleans, column.Gather(values, c.Codes, 0)
	}
	return len(values) > 1
}

// toMonths converts a column that has only months. One that has others too, such
// as the seasons 2011-12 and 2012-13, is text.
func (c *Column) toMonths() bool {
	times := []column.Time{column.NoTime}
	for _, cell := range c.Levels[1:] {
		month, ok := parseAny(monthLayouts, cell)
		if !ok || month.Year() < earliestYear || month.Year() > latestYear {
			return false
		}
		times = append(times, column.TimeOf(month))
	}
	if len(times) > 1 {
		c.Kind, c.Times = column.Times, column.Gather(times, c.Codes, column.NoTime)
	}
	return len(times) > 1
}

// toTimes converts a column of dates, and keeps their spelling. It reports whether
// the column is meant as dates, even if a flaw or a doubt leaves it as text.
func (c *Column) toTimes() bool {
	dates := 0
	for _, cell := range telling(c.Levels) {
		if startsAsDate(cell) {
			dates++
		}
	}
	if dates == 0 || 2*dates < len(telling(c.Levels)) {
		return false
	}
	c.Reading.Dates = true
	order := c.Reading.DateOrder
	times, failures, doubt := parseDates(c.Levels, order)
	if order == 0 && doubt == yearMayLead {
		return true
	}
	if order == 0 && doubt == monthMayLead {
		swapped, swappedFailures, _ := parseDates(c.Levels, MonthFirst)
		switch {
		case failures < swappedFailures:
			c.Reading.DateOrder = DayFirst
		case failures > swappedFailures:
			c.Reading.DateOrder, times, failures = MonthFirst, swapped, swappedFailures
		case !slices.Equal(times, swapped):
			return true
		}
	}
	if failures == 0 {
		c.Kind, c.Times = column.Times, column.Gather(times, c.Codes, column.NoTime)
	}
	return true
}

// parseDates returns a time for each level, how many levels have none, and the greatest doubt.
func parseDates(levels []string, order DateOrder) (times []column.Time, failures int, greatest doubt) {
	times, doubts := column.Make[column.Time](len(levels)), make([]doubt, len(levels))
	column.InSpans(len(levels), func(from, to int) {
		for code := from; code < to; code++ {
			times[code] = column.NoTime
			if d, ok := parseDate(levels[code]); ok {
				times[code], _ = d.in(order)
				doubts[code] = d.doubt
			}
		}
	})
	for _, t := range times[1:] {
		if t == column.NoTime {
			failures++
		}
	}
	return times, failures, slices.Max(doubts)
}
