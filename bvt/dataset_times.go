package bvt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// timeWords are those in the name of a column of numbers that counts time. "hours" and
// "years" more often say how long something took.
var timeWords = []string{
	"t", "time", "timestamp", "datetime", "date", "period",
	"second", "seconds", "minute", "hour", "day", "days", "week", "month", "quarter", "year",
}

// wordPattern finds the words of "day_number", "DayNumber" and "DAY NUMBER".
var wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)

func namesTime(name string) bool {
	return slices.ContainsFunc(wordPattern.FindAllString(name, -1), func(word string) bool {
		return slices.Contains(timeWords, strings.ToLower(word))
	})
}

// rowTimes returns the column that says when each row was observed: one that the
// rows are in order of, or else the first that holds times.
//
// Numbers count if they are named like a time and have enough values to cut into periods.
// They must be strictly in order, since the hour of the day rises in most steps too.
func (t Table) rowTimes(target int) (times []float64, name string) {
	const periods = 20
	for j, c := range t.columns {
		isTime := c.Kind == column.Times
		countsTime := c.Kind == column.Numbers && namesTime(c.Name)
		if j == target || !isTime && !countsTime {
			continue
		}
		values, err := t.featureValues(c)
		switch {
		case err != nil:
		case isTime && inOrder(values, strayShare), inOrder(values, 0) && c.distinct() >= min(periods, t.Len()):
			return values, c.Name
		case isTime && times == nil:
			times, name = values, c.Name
		}
	}
	return times, name
}
