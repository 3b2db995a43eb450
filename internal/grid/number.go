package grid

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// These count significant digits.
const (
	usualDigits = 4
	// typedDigits is the most that a number has if it was typed, not computed.
	typedDigits = 10
	// trueDigits are those that arithmetic leaves intact: 0.1+0.2 is 0.3 to so many.
	trueDigits = 14
)

// Round writes numbers that a reader will compare.
//
// A whole number, or one of at most ten significant digits, is written exactly.
// Any other gets four significant digits and at least one decimal, and keeps its
// trailing zeros, so that 1 is exact and 1.000 is not. Numbers that differ
// within their first 14 digits get as many more as it takes to tell them apart.
func Round(values ...float64) []string {
	digits := slices.Repeat([]int{usualDigits}, len(values))
	texts := make([]string, len(values))
	for settled := false; !settled; {
		alike := map[float64][]int{} // by the number that the text reads as
		for i, v := range values {
			texts[i] = write(v, digits[i])
			reading := parse(texts[i])
			alike[reading] = append(alike[reading], i)
		}
		settled = true
		for _, group := range alike {
			differs := func(i int) bool { return denoised(values[i]) != denoised(values[group[0]]) }
			if len(group) == 1 || !slices.ContainsFunc(group, differs) {
				continue
			}
			for _, i := range group {
				if digits[i] < trueDigits {
					digits[i]++
					settled = false
				}
			}
		}
	}
	return texts
}

// write writes v exactly if that is short, and else to a number of digits.
func write(v float64, digits int) string {
	const largestWhole = 1 << 53
	switch {
	case v == 0:
		return "0" // never -0
	case math.IsNaN(v) || math.IsInf(v, 0) || v == math.Trunc(v) && math.Abs(v) <= largestWhole:
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	size := math.Abs(significant(v, digits))
	format, decimals := byte('e'), digits-1
	if size >= 1e-4 && size <= largestWhole {
		format, decimals = 'f', max(1, decimals-exponent(size))
	}
	if typed := significant(v, typedDigits); typed == denoised(v) && !math.IsInf(typed, 0) {
		v, decimals = typed, -1
	}
	return strconv.FormatFloat(v, format, decimals, 64)
}

func denoised(v float64) float64 { return significant(v, trueDigits) }

func significant(v float64, digits int) float64 {
	return parse(strconv.FormatFloat(v, 'e', digits-1, 64))
}

// exponent returns the power of ten of the first digit. math.Log10 is not exact
// at powers of ten.
func exponent(v float64) int {
	_, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
	return int(parse(power))
}

// parse reads what strconv wrote. Rounded past the largest float, that is infinite.
func parse(text string) float64 {
	v, _ := strconv.ParseFloat(text, 64)
	return v
}

// RoundBeside writes v with the decimals that give scale four digits. Errors so
// written line up, and hide the rounding noise that differs between machines.
func RoundBeside(v, scale float64) string {
	usable := scale >= 1e-6 && scale < 1e7
	if !usable || math.Abs(v) >= 1000*scale {
		return write(v, usualDigits)
	}
	decimals := max(0, usualDigits-1-exponent(significant(scale, usualDigits)))
	text := strconv.FormatFloat(v, 'f', decimals, 64)
	if parse(text) == 0 {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// Count writes a count with its noun, as in "1 row" and "1,000 rows".
func Count(n int, noun string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && n > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}
