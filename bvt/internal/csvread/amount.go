package csvread

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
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

// currencyCodes are the usual ones. Others, such as ALL and TOP, are as likely to be words.
var currencyCodes = strings.Fields("EUR USD GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN BRL MXN ZAR kr zł Kč")

// cutSymbol takes a percent sign or a currency, such as €, US$ or CHF, off either end of a cell.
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
	// A code stands apart from its number, unlike the letters of a label such as EUR1.
	before, after := strings.IndexByte(cell, ' '), strings.LastIndexByte(cell, ' ')
	switch {
	case before < 0:
	case slices.Contains(currencyCodes, cell[:before]):
		return cell[:before], cell[before+1:]
	case slices.Contains(currencyCodes, cell[after+1:]):
		return cell[after+1:], cell[:after]
	}
	return "", cell
}

// symbolOf returns the currency or percent sign of an amount, and "" for any other cell.
func symbolOf(cell string) string {
	if number, symbol := splitAmount(cell); symbol != "" && isNumber(number) {
		return symbol
	}
	return ""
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

const unitPattern = `(?:[%‰°$€£¥]|(?:°|deg ?)[CF]|EUR|USD|GBP|years?|yrs?|days?|hrs?|min|sec|` +
	`(?:[kcmµnMG]?(?:g|m|s|l|L|h|W|Wh|J|N|V|A|Hz|Pa|mol|cal)|hPa|lbs?|oz|in|ft|mi|cc|hp|px|mph|kph|mpg|ppm|t)` +
	`[23²³]?(?:/\S+)?)`

var (
	unitCell = regexp.MustCompile(`^` + unitPattern + `$`)
	// measureCell is a number and then an exponent, a word, a sign, a unit or a multiple.
	measureCell = regexp.MustCompile(`^[^\pL\d]*\d[\d.,'\p{Zs}]*` +
		`(?:[eE][-+]?\d+|\p{Zs}[^\d\p{Zs}]+[23]?|[^\pL\d]+\pL?|` + unitPattern + `|[kKMG]B?)?$`)
)

// looksNumeric reports whether a cell is a number, perhaps with a unit or a sign,
// like "12 kg", "$5" or "(3.5)". Labels such as "1Fam", "4wd" and "18-24" are not.
func looksNumeric(cell string) bool {
	return symbolOf(cell) != "" || startsWithDigit(cell) && (isNumber(cell) || measureCell.MatchString(cell))
}

// MeantAsNumbers reports whether text from a file is unfit for categories: a third of it
// at least looks numeric, or some does and the rest is one word, such as "none" for a gap.
func MeantAsNumbers(c *column.Column) bool {
	c = c.Compact()
	levels := telling(c.Levels)
	if !slices.ContainsFunc(levels, looksNumeric) {
		return false
	}
	counts := c.LevelCounts()[1:]
	amounts, others, words := 0, 0, 0
	for k, level := range levels {
		if looksNumeric(level) {
			amounts += counts[k]
		} else if counts[k] > 0 {
			others += counts[k]
			words++
		}
	}
	return amounts > 0 && (2*amounts >= others || words == 1)
}
