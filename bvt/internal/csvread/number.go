package csvread

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

var powersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
	1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// leadingNumber converts the plain number, such as -12.5 or 1e-3, at the start
// of text, to the nearest float64. Its length is 0 if there is none.
func leadingNumber(text string, decimal byte) (value float64, length int) {
	i := 0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		i++
	}
	var mantissa uint64
	digits, point := 0, -1 // point counts the digits before the decimal mark
	for {
		var word uint64
		if i+8 <= len(text) {
			word = wordAt(text, i)
		} else {
			word = paddedWord(text[i:])
		}
		n := leadingDigits(word)
		mantissa = mantissa*powersOfTen[n] + digitsValue(word, n)
		i, digits = i+n, digits+n
		if n == 8 {
			continue
		}
		if point >= 0 || i == len(text) || text[i] != decimal || decimal == 0 {
			break
		}
		i, point = i+1, digits
	}
	if digits == 0 {
		return 0, 0
	}
	hasExponent := i < len(text) && text[i]|0x20 == 'e'
	if hasExponent || digits >= len(powersOfTen) {
		return longNumber(text, i, hasExponent)
	}
	if point < 0 {
		value = float64(mantissa)
	} else {
		value = quotient(mantissa, powersOfTen[digits-point])
	}
	if text[0] == '-' {
		value = -value
	}
	return value, i
}

// shortNumberRoom is how much text [shortNumber] looks at.
const shortNumberRoom = 24

// shortNumber converts up to seven digits and eight decimals at the start of text, with a minus
// or none. Most cells are such, and this is quicker for them than [leadingNumber]. The length
// is 0 for a leading zero, and the caller must check that the cell ends there.
func shortNumber(text string, decimal byte) (value float64, length int) {
	text = text[:shortNumberRoom]
	sign := 1.0
	if text[0] == '-' {
		sign, length = -1, 1
	}
	word := wordAt(text, length)
	n := leadingDigits(word)
	if n == 0 || n == 8 || byte(word) == '0' && n > 1 {
		return 0, 0
	}
	digits := digitsValue(word, n)
	length += n
	if text[length] != decimal || decimal == 0 {
		return sign * float64(int64(digits)), length
	}
	word = wordAt(text, length+1)
	n = leadingDigits(word)
	digits = digits*powersOfTen[n] + digitsValue(word, n)
	return sign * float64(int64(digits)) / float64(int64(powersOfTen[n])), length + 1 + n
}

// quotient returns the float64 nearest to n/d, for d a power of ten.
func quotient(n, d uint64) float64 {
	if n < 1<<53 {
		return float64(int64(n)) / float64(d) // both are exact
	}
	shiftN, shiftD := bits.LeadingZeros64(n), bits.LeadingZeros64(d)
	n <<= shiftN
	q, remainder := bits.Div64(n>>2, n<<62, d<<shiftD)
	q |= min(remainder, 1) // breaks a false tie
	return float64(int64(q)) * math.Float64frombits(uint64(1023-62+shiftD-shiftN)<<52)
}

func longNumber(text string, end int, hasExponent bool) (value float64, length int) {
	if hasExponent {
		end++
		if end < len(text) && (text[end] == '-' || text[end] == '+') {
			end++
		}
		end = digitsEnd(text, end)
	}
	value, err := strconv.ParseFloat(strings.Replace(text[:end], ",", ".", 1), 64)
	if err != nil {
		return 0, 0
	}
	return value, end
}

func digitsEnd(text string, i int) int {
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}

var spellings = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'")

// Number converts a cell under the given decimal mark. Beyond plain numbers it
// reads marks between thousands, the typographic minus and full-width digits.
func Number(cell string, decimal byte) (value float64, ok bool) {
	if value, n := leadingNumber(cell, decimal); n == len(cell) {
		return value, n > 0
	}
	if !startsWithDigit(cell) {
		return 0, false
	}
	if utf8.RuneCountInString(cell) < len(cell) {
		cell = width.Fold.String(spellings.Replace(cell))
	}
	cell = ungroup(cell, decimal)
	value, n := leadingNumber(cell, decimal)
	return value, n == len(cell)
}

// ungroup removes the marks between thousands, if they stand where they should.
func ungroup(cell string, decimal byte) string {
	unsigned := strings.TrimLeft(cell, "+-")
	i := strings.IndexAny(unsigned, "., '")
	if i < 1 || i > 3 || unsigned[i] == decimal || unsigned[0] == '0' {
		return cell
	}
	mark, rest := unsigned[i:i+1], unsigned[i:]
	for len(rest) >= 4 && rest[:1] == mark && strings.Trim(rest[1:4], "0123456789") == "" {
		rest = rest[4:]
	}
	if rest != "" && rest[0] != decimal {
		return cell
	}
	return strings.ReplaceAll(cell[:len(cell)-len(rest)], mark, "") + rest
}

// startsWithDigit reports whether a cell has a digit before its first letter.
func startsWithDigit(cell string) bool {
	for _, r := range cell {
		if unicode.IsDigit(r) {
			return true
		}
		if unicode.IsLetter(r) {
			break
		}
	}
	return false
}

// anyNumber converts a cell under whichever decimal mark suits it.
func anyNumber(cell string) (float64, bool) {
	if value, ok := Number(cell, '.'); ok {
		return value, true
	}
	return Number(cell, ',')
}

func isNumber(cell string) bool {
	_, ok := anyNumber(cell)
	return ok
}

// losesDigits reports whether a cell is a whole number that its value would not give
// back: a code with leading zeros, a telephone number, or too long an identifier.
func losesDigits(cell string, value float64) bool {
	return mayLoseDigits(cell, value) && digitsEnd(cell, 1) == len(cell) && cell != column.FormatNumber(value)
}

func mayLoseDigits(cell string, value float64) bool {
	return len(cell) > 1 && cell[0] == '0' && cell[1]-'0' <= 9 || len(cell) > 10 && cell[0] == '+' ||
		math.Abs(value) >= 1<<53
}
