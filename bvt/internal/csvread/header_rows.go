package csvread

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// isLowerHeader reports whether below[0] tells apart the columns that upper puts in groups.
func (o Options) isLowerHeader(upper record, below []record) bool {
	if len(below) < 2 || below[0].err != nil || slices.ContainsFunc(below[0].cells, isValue) {
		return false
	}
	lower, width := below[0], columnCount(upper, below)
	if areDistinct(joinedNames([]record{upper}, width)) || !areDistinct(joinedNames([]record{upper, lower}, width)) {
		return false
	}
	// Above words, names show by standing beside a blank, and by not coming again.
	for j, cell := range lower.cells {
		if cell != "" && (o.isMissing(cell) || recurs(cell, j, below[1:])) {
			return false
		}
	}
	return o.labelsNumbers(below) || lower.cells[0] == "" && upper.cells[0] != ""
}

// areDistinct reports whether names differ, and none is blank but that of the row labels.
func areDistinct(names []string) bool {
	return !slices.Contains(names[1:], "") && len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names)
}

func recurs(cell string, j int, rows []record) bool {
	return slices.ContainsFunc(rows, func(r record) bool { return r.cell(j) == cell })
}

// isUpperHeader reports whether upper lies directly on lower, and is more than a title.
func isUpperHeader(upper, lower record) bool {
	return upper.err == nil && upper.extent() > 1 && len(upper.cells) >= lower.extent() &&
		upper.next.line == lower.start.line
}

var (
	remarkCell = regexp.MustCompile(`^(?:[(\[].*[)\]]|[-–]+|text)$`)
	unitCell   = regexp.MustCompile(`^(?:[%‰°$€£¥]|°[CF]|EUR|USD|GBP|years?|days?|min|` +
		`(?:[kcmµnMG]?(?:g|m|s|l|L|h|W|Wh|J|N|V|A|Hz|Pa|mol)|hPa|lbs?|in|ft|mph|ppm|t)[23²³]?(?:/\S+)?)$`)
)

// isUnitsRow reports whether below[0] gives the units of the named columns.
func (o Options) isUnitsRow(names []string, below []record) bool {
	if !o.labelsNumbers(below) {
		return false
	}
	known, words := 0, 0
	for j, cell := range below[0].cells {
		switch {
		case o.isMissing(cell):
		case remarkCell.MatchString(cell):
			known++
		case !o.holdsNumbers(below[1:], j):
			return false // a name or a category, as a row of data has
		case unitCell.MatchString(cell):
			known++
		default:
			words++
		}
	}
	return known > 0 && known >= words || len(names) > 1 && areDistinct(names)
}

// labelsNumbers reports whether the first of the rows has no value but has a word
// or a symbol above a column of numbers.
func (o Options) labelsNumbers(rows []record) bool {
	if len(rows) < 2 || rows[0].err != nil || slices.ContainsFunc(rows[0].cells, isValue) {
		return false
	}
	isLabel := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsSymbol(r) || strings.ContainsRune("%-–", r)
	}
	for j, cell := range rows[0].cells {
		if !o.isMissing(cell) && strings.ContainsFunc(cell, isLabel) && o.holdsNumbers(rows[1:], j) {
			return true
		}
	}
	return false
}

// holdsNumbers reports whether column j has values, and no words.
func (o Options) holdsNumbers(rows []record, j int) bool {
	isWord := func(r record) bool { return !o.isMissing(r.cell(j)) && !isValue(r.cell(j)) }
	return !slices.ContainsFunc(rows, isWord) &&
		slices.ContainsFunc(rows, func(r record) bool { return isValue(r.cell(j)) })
}

// isValue reports whether a cell is a number, an amount or a date.
func isValue(cell string) bool {
	_, isDate := parseDate(cell)
	number, _ := splitAmount(cell)
	return isDate || isNumber(number)
}
