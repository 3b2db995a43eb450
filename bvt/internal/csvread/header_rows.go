package csvread

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// isLowerHeader reports whether below[0] tells apart the columns that upper puts in groups.
func (o Options) isLowerHeader(upper record, below []record) bool {
	if len(below) < 2 || below[0].err != nil {
		return false
	}
	lower, width := below[0], columnCount(upper, below)
	if areDistinct(joinedNames([]record{upper}, width)) || !areDistinct(joinedNames([]record{upper, lower}, width)) {
		return false
	}
	if slices.ContainsFunc(lower.cells, isValue) {
		return namesYears(below) && (lower.cells[0] == "" || upper.cells[0] == "")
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

var remarkCell = regexp.MustCompile(`^(?:[(\[].*[)\]]|[-–]+|text|(?i:units?))$`)

// isUnitsRow reports whether below[0] gives the units of the named columns.
func (o Options) isUnitsRow(names []string, below []record) bool {
	if !o.labelsNumbers(below) {
		return false
	}
	remarks, units, unknown, labels := 0, 0, 0, 0
	for j, cell := range below[0].cells {
		switch {
		case o.isMissing(cell):
		case remarkCell.MatchString(cell):
			remarks++
		case !o.holdsNumbers(below[1:], j):
			labels++
		case unitCell.MatchString(cell):
			units++
		default:
			unknown++
		}
	}
	if labels > 0 {
		return units >= 2 && units > unknown // a row of data has labels too, and may have one stray word
	}
	return remarks+units > 0 && remarks+units >= unknown || len(names) > 1 && areDistinct(names)
}

// unitsRemark owns up to a doubt if the row has no known unit.
func unitsRemark(row record) string {
	if slices.ContainsFunc(row.cells, unitCell.MatchString) || slices.ContainsFunc(row.cells, remarkCell.MatchString) {
		return fmt.Sprintf("skipped the units on line %d", row.start.line)
	}
	return fmt.Sprintf("skipped line %d as units (if it has the names, use bvt.HeaderLine(%[1]d))", row.start.line)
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
	return !slices.ContainsFunc(rows, func(r record) bool { return o.isWord(r.cell(j)) }) &&
		slices.ContainsFunc(rows, func(r record) bool { return isValue(r.cell(j)) })
}

func (o Options) isWord(cell string) bool { return !o.isMissing(cell) && !isValue(cell) }

// isValue reports whether a cell is a number, an amount or a date.
func isValue(cell string) bool {
	number, _ := splitAmount(cell)
	return isNumber(number) || isDate(cell)
}
