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

// plainNumber converts a cell such as -12.5 or 1e-3 to the nearest float64.
func plainNumber(cell string, decimal byte) (value float64, ok bool) {
	end := digitsEnd(cell, oneIf(strings.HasPrefix(cell, "-") || strings.HasPrefix(cell, "+")))
	if end < len(cell) && cell[end] == decimal && decimal != 0 {
		if decimal != '.' {
			cell = cell[:end] + "." + cell[end+1:]
		}
		end = digitsEnd(cell, end+1)
	}
	// ParseFloat would also take Inf, hexadecimals and underscores.
	if end == 0 || end < len(cell) && cell[end]|0x20 != 'e' || strings.Contains(cell[end:], "_") {
		return 0, false
	}
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return 0, false
	}
	return value, true
}

var signs = [...]float64{1, -1}

// oneIf stands in for a branch that would be guessed wrongly half the time.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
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
	if value, ok := plainNumber(cell, decimal); ok {
		return value, true
	}
	if !startsWithDigit(cell) {
		return 0, false
	}
	if utf8.RuneCountInString(cell) < len(cell) {
		cell = width.Fold.String(spellings.Replace(cell))
	}
	return plainNumber(ungroup(cell, decimal), decimal)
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
	return len(cell) > 1 && oneIf(cell[0] == '0')&oneIf(cell[1]-'0' <= 9) != 0 || len(cell) > 10 && cell[0] == '+' ||
		math.Abs(value) >= 1<<53
}
