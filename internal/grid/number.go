package grid

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	// usualDigits is the number of significant digits of a computed number.
	usualDigits = 4
	// trueDigits are those that arithmetic leaves intact: 0.1+0.2 is 0.3 to so many.
	trueDigits = 14
	// A number with no more decimals and digits than these was typed, not computed.
	typedDecimals, typedDigits = 6, 10
	// maxAlignedDigits bounds how wide a column grows to line up its points.
	maxAlignedDigits = 9
)

// Round writes numbers that a reader will compare.
//
// A whole number, or one of up to six decimals and ten digits, is written exactly.
// Any other gets four significant digits and at least one decimal, and keeps its
// trailing zeros. Numbers that differ within their first 14 digits get as many
// more as it takes to tell them apart.
func Round(values ...float64) []string { return round(values, false) }

// round is Round. For a column, it gives all the same number of decimals if it can.
func round(values []float64, column bool) []string {
	digits := slices.Repeat([]int{usualDigits}, len(values))
	texts := make([]string, len(values))
	for settled := false; !settled; {
		for i, v := range values {
			texts[i] = write(v, digits[i])
		}
		if column {
			align(values, texts)
		}
		settled = true
		for _, i := range confusable(values, texts) {
			if digits[i] < trueDigits {
				digits[i]++
				settled = false
			}
		}
	}
	return texts
}

// confusable lists the values whose text reads as that of a different value.
func confusable(values []float64, texts []string) (indexes []int) {
	alike := map[float64][]int{}
	for i, text := range texts {
		alike[parse(text)] = append(alike[parse(text)], i)
	}
	for _, group := range alike {
		differs := func(i int) bool { return denoised(values[i]) != denoised(values[group[0]]) }
		if slices.ContainsFunc(group[1:], differs) {
			indexes = append(indexes, group...)
		}
	}
	return indexes
}

// align gives the texts that have no exponent as many decimals as the longest.
func align(values []float64, texts []string) {
	before, after := 0, 0
	for _, text := range texts {
		if !strings.ContainsAny(text, "eIN") { // as in 1e-09, +Inf and NaN
			whole, decimals, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
			before, after = max(before, len(whole)), max(after, len(decimals))
		}
	}
	for i, text := range texts {
		if !strings.ContainsAny(text, "eIN") && before+after <= maxAlignedDigits {
			texts[i] = strconv.FormatFloat(values[i]+0, 'f', after, 64) // -0 + 0 is 0
		}
	}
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
	typed := significant(v, min(typedDigits, max(usualDigits, exponent(v)+1+typedDecimals)))
	if typed == denoised(v) && !math.IsInf(typed, 0) {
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
	usable := scale >= 1e-6 && scale < 1e15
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
