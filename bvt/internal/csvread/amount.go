package csvread

import (
	"math"
	"regexp"
	"strings"
	"unicode"
)

// amountCell has, in this order: a bracket, a sign, a currency, the number, a currency or a percent sign, a bracket.
var amountCell = regexp.MustCompile(
	`^(\(?)([-−+]?)(?:([A-Z]{0,2}\p{Sc})[\s\p{Zs}]*)?(\(?)(.*?\d\.?)(\)?)[\s\p{Zs}]*(\p{Sc}|[%％]|)(\)?)$`)

// splitAmount separates a number from its currency or percent sign. It turns an
// accountant's brackets into a minus. Any other cell is returned as it is.
func splitAmount(cell string) (number, symbol string) {
	isSymbol := func(r rune) bool { return r == '%' || r == '％' || r == '(' || unicode.Is(unicode.Sc, r) }
	if !strings.ContainsFunc(cell, isSymbol) {
		return cell, ""
	}
	parts := amountCell.FindStringSubmatch(cell)
	if parts == nil {
		return cell, ""
	}
	brackets := parts[1] + parts[4] + parts[6] + parts[8]
	number, symbol = parts[2]+parts[5], parts[3]+parts[7]
	switch brackets {
	case "":
		return number, symbol
	case "()":
		return "-" + number, symbol
	}
	return cell, ""
}

// infinity converts the spellings of an infinite number.
func infinity(cell string) (float64, bool) {
	word, negative := strings.CutPrefix(strings.TrimPrefix(cell, "+"), "-")
	if !strings.EqualFold(word, "inf") && !strings.EqualFold(word, "infinity") {
		return 0, false
	}
	if negative {
		return math.Inf(-1), true
	}
	return math.Inf(1), true
}

var (
	measureCell = regexp.MustCompile(
		`^[^\pL\d]*\d[\d.,'\p{Zs}]*(?:[eE][-+]?\d+|\p{Zs}[^\d\p{Zs}]+[23]?|[^\pL\d]+\pL?|\p{Ll}{1,3}(?:[/23²³]\pL*)?|[KMG]B?)?$`)
	ordinalCell = regexp.MustCompile(`^\d+(?:st|nd|rd|th)$`)
)

// LooksNumeric reports whether a cell is a number, perhaps with a unit or a sign,
// like "12 kg", "$5" or "(3.5)". Labels such as "1Fam", "2nd" and "18-24" are not.
func LooksNumeric(cell string) bool {
	return startsWithDigit(cell) && (isNumber(cell) || measureCell.MatchString(cell) && !ordinalCell.MatchString(cell))
}
