package csvread

import (
	"math"
	"slices"
	"strings"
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

// settle turns the text columns that hold only numbers into numbers.
func (l *layout) settle(columns []Column) {
	var undecided []*Column
	for j := range columns {
		c := &columns[j]
		if !c.IsText() {
			continue
		}
		if c.Decimal = byte(l.Decimal); c.Decimal != 0 {
			c.convert(c.Decimal)
			continue
		}
		switch point, comma := c.reach('.'), c.reach(','); {
		case point == len(c.Texts) && comma == len(c.Texts):
			undecided = append(undecided, c)
		case comma > point || comma == point && l.seen.comma:
			c.Decimal = ','
			l.seen.comma = c.convert(',') || l.seen.comma
		default:
			c.Decimal = '.'
			l.seen.point = c.convert('.') || l.seen.point
		}
	}
	for _, c := range undecided {
		if decimal := l.decide(c); decimal != 0 {
			c.convert(decimal)
		}
	}
	for _, c := range columns {
		c.lowerBooleans()
	}
}

// decide returns the decimal mark for a column such as 1,234 or 1.234, or 0.
func (l *layout) decide(c *Column) byte {
	has := func(mark string) bool {
		return slices.ContainsFunc(c.Texts, func(cell string) bool { return strings.Contains(cell, mark) })
	}
	points, commas, known := has("."), has(","), l.plainDecimal()
	switch {
	case !points && !commas:
		return '.'
	case known == ',' && points && l.body.separator == ',':
		return 0 // between commas, a lone point is seldom for thousands
	case known == 0 && !commas && l.body.separator != ';':
		return '.' // it is the users of decimal commas who need semicolons
	}
	return known
}

// reach counts the cells before the first that is not a number.
func (c *Column) reach(decimal byte) int {
	for i, cell := range c.Texts {
		if _, ok := Number(cell, decimal); !ok && cell != "" {
			return i
		}
	}
	return len(c.Texts)
}

// convert makes numbers of the texts, if they all are.
func (c *Column) convert(decimal byte) bool {
	if c.reach(decimal) < len(c.Texts) {
		return false
	}
	c.Numbers = make([]float64, len(c.Texts))
	for i, cell := range c.Texts {
		if c.Numbers[i], _ = Number(cell, decimal); cell == "" {
			c.Numbers[i] = math.NaN()
		}
	}
	c.Texts = nil
	return true
}

// lowerBooleans gives one spelling to a column of true and false.
func (c Column) lowerBooleans() {
	for _, cell := range c.Texts {
		if cell != "" && !strings.EqualFold(cell, "true") && !strings.EqualFold(cell, "false") {
			return
		}
	}
	for i, cell := range c.Texts {
		c.Texts[i] = strings.ToLower(cell)
	}
}

var totalLabels = []string{"total", "totals", "grand total", "sum", "mean", "average", "summe", "gesamt", "totale", "totaal", "итого", "合计", "合計"}

// findTotal looks for a label in the last row that no other row has.
func (s Sheet) findTotal() (line int32) {
	last := len(s.Lines) - 1
	for _, c := range s.Columns {
		if last < 2 || !c.IsText() {
			continue
		}
		label := c.Texts[last]
		if slices.Contains(totalLabels, strings.ToLower(strings.TrimSuffix(label, ":"))) && slices.Index(c.Texts, label) == last {
			return s.Lines[last]
		}
	}
	return 0
}
