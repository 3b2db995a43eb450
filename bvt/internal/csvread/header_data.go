package csvread

import (
	"slices"
	"strconv"
)

// dataCell returns a cell which shows that the first record is data, or "" if it could be names.
func dataCell(records []record) string {
	first := records[0]
	if first.hasNumber() && !namesYears(records) {
		return first.cells[slices.IndexFunc(first.cells, isNumber)]
	}
	// Files that were joined repeat their header, which says nothing.
	rows := slices.DeleteFunc(slices.Clone(records), func(r record) bool { return slices.Equal(r.cells, first.cells) })
	var categories []string
	for j, cell := range first.cells {
		switch {
		case hasLikeValues(cell, j, rows):
			return cell
		case isCategory(cell, j, rows):
			categories = append(categories, cell)
		}
	}
	if 2*len(categories) > first.extent() {
		return categories[0]
	}
	return ""
}

// hasLikeValues reports whether cell is a date above dates, or an amount above amounts with its sign.
func hasLikeValues(cell string, j int, rows []record) bool {
	if isDate(cell) {
		return slices.ContainsFunc(rows, func(r record) bool { return isDate(r.cell(j)) })
	}
	symbol := symbolOf(cell)
	return symbol != "" && slices.ContainsFunc(rows, func(r record) bool { return symbolOf(r.cell(j)) == symbol })
}

// isCategory reports whether cell is one of several words that column j has. A survey's
// column that has only its own name, where an answer was ticked, does not count.
func isCategory(cell string, j int, rows []record) bool {
	hasOtherWord := func(r record) bool { return r.cell(j) != cell && Options{}.isWord(r.cell(j)) }
	return Options{}.isWord(cell) && recurs(cell, j, rows) && slices.ContainsFunc(rows, hasOtherWord)
}

// namesYears reports whether the numbers of the first record are a series of years,
// perhaps repeated for several groups of columns, above data that are not years.
func namesYears(records []record) bool {
	var years []float64
	yearsBelow, cellsBelow := 0, 0
	for j, cell := range records[0].cells {
		if !isNumber(cell) {
			continue
		}
		year, ok := parseYear(cell)
		if !ok {
			return false
		}
		if !slices.Contains(years, year) {
			years = append(years, year)
		}
		for _, r := range records[1:] {
			cellsBelow++
			if _, ok := parseYear(r.cell(j)); ok {
				yearsBelow++
			}
		}
	}
	if len(years) < 2 {
		return len(years) == 1 && yearsBelow == 0 && records[0].extent() > 1
	}
	const widestStep = 50
	span := slices.Max(years) - slices.Min(years)
	return isMonotonic(years) && span <= widestStep*float64(len(years)-1) && 2*yearsBelow <= cellsBelow
}

// Beyond these, four digits are more likely a number or a code than a year.
const earliestYear, latestYear = 1700, 2200

func parseYear(cell string) (float64, bool) {
	year, err := strconv.Atoi(cell)
	return float64(year), err == nil && year >= earliestYear && year <= latestYear
}

func isMonotonic(values []float64) bool {
	rises, falls := true, true
	for k := 1; k < len(values); k++ {
		rises, falls = rises && values[k] > values[k-1], falls && values[k] < values[k-1]
	}
	return rises || falls
}

// startsWithData reports whether the first record is surely not names: all but its
// numbers have their like below or, if it has only numbers, those are in no order.
func startsWithData(records []record) bool {
	var numbers []float64
	others := 0
	for j, cell := range records[0].cells {
		value, isNumber := anyNumber(cell)
		switch {
		case isNumber:
			numbers = append(numbers, value)
		case Options{}.isMissing(cell):
		case recurs(cell, j, records[1:]) || hasLikeValues(cell, j, records[1:]):
			others++
		default:
			return false
		}
	}
	return others > 0 || records[0].cells[0] != "" && !isMonotonic(numbers)
}
