package bvt

import (
	"math"
	"time"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// A tableColumn is what one table knows about cells that it may share with others.
type tableColumn struct {
	*column.Column
	Name        string
	reading     csvread.Reading // of text that is wanted as numbers or times
	categorical bool            // by request
	rounded     bool            // on display, because it was computed
	scale       float64         // of computed errors; see grid.RoundBeside
}

func (c tableColumn) missing(i int) bool { return c.Missing(i) }

func (c tableColumn) text(i int) string { return c.Text(i) }

// categories returns the column's different values in ascending order, and for
// each row the index of its value, or -1 if it is missing. For text and for a
// categorical column, these are the values of the table that it was derived from.
func (c tableColumn) categories() (codes []int32, names []string) {
	coded := c.Column
	if c.IsText() || !c.categorical {
		coded = c.Coded()
	}
	codes = make([]int32, len(coded.Codes))
	for i, code := range coded.Codes {
		codes[i] = code - 1
	}
	return codes, coded.Levels[1:]
}

// distinct counts the different values.
func (c tableColumn) distinct() int {
	counts := c.Coded().LevelCounts()[1:]
	return len(indexesWhere(len(counts), func(code int) bool { return counts[code] > 0 }))
}

// meantAsNumbers reports whether the column holds numbers or, if it holds text,
// whether a third of the cells at least look like amounts, or some do and all
// others hold one word, such as "-" or "none" for a gap.
func (c tableColumn) meantAsNumbers() bool {
	if !c.IsText() {
		return c.Kind == column.Numbers
	}
	amounts, others, words := 0, 0, 0
	for code, count := range c.LevelCounts() {
		switch {
		case code == 0 || count == 0:
		case csvread.LooksNumeric(c.Levels[code]):
			amounts += count
		default:
			others += count
			words++
		}
	}
	return 2*amounts >= others || amounts > 0 && words == 1
}

// numbers returns a copy of a column as numbers.
func (t Table) numbers(c tableColumn) ([]float64, error) {
	if c.Numbers != nil {
		return append([]float64{}, c.Numbers...), nil
	}
	return allCells(c, t.number)
}

func (t Table) number(c tableColumn, i int) (float64, error) {
	switch {
	case c.Numbers != nil:
		return c.Numbers[i], nil
	case c.missing(i):
		return math.NaN(), nil
	case c.Kind == column.Times:
		return 0, t.cellErrorf(c, i, "%s is not a number but a time; derive numbers from it with With and Row.Time",
			csvread.Quote(c.text(i)))
	}
	value, err := c.reading.Number(c.text(i))
	if err != nil {
		return 0, t.cellErrorf(c, i, "%v", err)
	}
	return value, nil
}

func (t Table) time(c tableColumn, i int) (time.Time, error) {
	switch {
	case c.Kind == column.Times:
		return c.Times[i].Time(), nil
	case c.missing(i):
		return time.Time{}, nil
	}
	return time.Time{}, t.cellErrorf(c, i, "%s is not a time", csvread.Quote(c.text(i)))
}

func (t Table) boolean(c tableColumn, i int) (bool, error) {
	switch text := c.text(i); text {
	case "true", "1":
		return true, nil
	case "false", "0", "":
		return false, nil
	default:
		return false, t.cellErrorf(c, i, "%s is neither true nor false", csvread.Quote(text))
	}
}
