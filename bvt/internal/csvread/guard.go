package csvread

import (
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// Guard is what a spreadsheet's user types before text that is to stay text.
// The reader takes it off again wherever it could have been needed.
const Guard = "'"

// NeedsGuard reports whether text, written as it is, could be run as a formula
// or be read back as something else.
func NeedsGuard(text string) bool {
	if strings.HasPrefix(text, Guard) {
		return isGuarded(text)
	}
	if value, ok := anyNumber(text); ok {
		return text != column.FormatNumber(value) && (text[0] == '+' || !losesDigits(text, value))
	}
	lower := strings.ToLower(text)
	_, isInfinite := infinity(text)
	return text != "" && (isFormula(text) || (Options{}).isMissing(text) || isInfinite ||
		trim(text) != text || uniform(text) != text || strings.Contains(text, "\r") ||
		lower != text && (lower == "true" || lower == "false") || isBracketed(text))
}

// NeedsQuotes reports whether a cell must stand in quotes. That includes any with
// a separator other than the file's, at which a spreadsheet may split the line.
func NeedsQuotes(cell string) bool {
	return strings.ContainsAny(cell, separators+"\"\r\n") || strings.HasPrefix(cell, Guard)
}

// NameNeedsGuard is [NeedsGuard] for the name of a column.
func NameNeedsGuard(name string) bool {
	name = strings.TrimLeft(name, Guard)
	return isFormula(name) && NeedsGuard(name) || spacedOnce(trim(name)) != name
}

// isFormula reports whether a spreadsheet could take text for a formula.
func isFormula(text string) bool {
	return strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0
}

func isBracketed(text string) bool {
	number, symbol := splitAmount(text)
	return symbol == "" && number != text && isNumber(number)
}

func isGuarded(cell string) bool {
	if !strings.HasPrefix(cell, Guard) {
		return false
	}
	text := strings.TrimLeft(cell, Guard)
	return NeedsGuard(text) || MayLabelTotal(text)
}

// unguard takes the guards off a column of text.
func (c *Column) unguard() {
	for code, cell := range c.Levels {
		if isGuarded(cell) {
			c.Levels[code], c.Repeats = cell[len(Guard):], true
		}
	}
}
