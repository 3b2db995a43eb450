package csvread

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// splitAmount separates a number from its currency or percent sign. It turns an
// accountant's brackets into a minus. Any other cell is returned as it is.
func splitAmount(cell string) (number, symbol string) {
	number, sign := cutSign(cell)
	symbol, number = cutSymbol(number)
	if sign == "" {
		number, sign = cutSign(number)
	}
	if !startsWithDigit(number) || symbol == "" && !strings.HasPrefix(cell, "(") {
		return cell, ""
	}
	return sign + number, symbol
}

// cutSign takes a sign, or the brackets that stand for a minus, off a cell.
func cutSign(cell string) (rest, sign string) {
	if len(cell) > 2 && cell[0] == '(' && cell[len(cell)-1] == ')' {
		return cell[1 : len(cell)-1], "-"
	}
	rest = strings.TrimLeft(cell, "+-−")
	return rest, cell[:len(cell)-len(rest)]
}

// cutSymbol takes a percent sign or a currency, such as € or US$, off either end of a cell.
func cutSymbol(cell string) (symbol, rest string) {
	if last, size := utf8.DecodeLastRuneInString(cell); last == '%' || unicode.Is(unicode.Sc, last) {
		return cell[len(cell)-size:], strings.TrimSpace(cell[:len(cell)-size])
	}
	country := 0
	for country < min(len(cell), 2) && cell[country]-'A' < 26 {
		country++
	}
	if first, size := utf8.DecodeRuneInString(cell[country:]); unicode.Is(unicode.Sc, first) {
		return cell[:country+size], strings.TrimSpace(cell[country+size:])
	}
	return "", cell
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
	// measureCell is a number and then an exponent, a word, a sign, a short unit such as km/h, or a multiple.
	measureCell = regexp.MustCompile(`^[^\pL\d]*\d[\d.,'\p{Zs}]*` +
		`(?:[eE][-+]?\d+|\p{Zs}[^\d\p{Zs}]+[23]?|[^\pL\d]+\pL?|\p{Ll}{1,3}(?:[/23²³]\pL*)?|[KMG]B?)?$`)
	ordinalCell = regexp.MustCompile(`^\d+(?:st|nd|rd|th)$`)
)

// LooksNumeric reports whether a cell is a number, perhaps with a unit or a sign,
// like "12 kg", "$5" or "(3.5)". Labels such as "1Fam", "2nd" and "18-24" are not.
func LooksNumeric(cell string) bool {
	return startsWithDigit(cell) && (isNumber(cell) || measureCell.MatchString(cell) && !ordinalCell.MatchString(cell))
}
