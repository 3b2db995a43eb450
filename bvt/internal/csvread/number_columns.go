package csvread

import "math/bits"

// Nearly all numbers in a file are digits, with a minus or none and a decimal mark or none. These two
// loops convert a column of them quicker than [plainNumber] can, by reading whole words back from each
// cell's end. Each starts at a row, and returns the first that it leaves to others.

// room is how much text before a cell's end they read.
const room = 24

// leastOfDigits holds the least number that has so many digits and no leading zero.
var leastOfDigits = [...]uint64{1, 0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// signedScales holds what the digits of a number are divided by, for each sign and count of decimals.
var signedScales = [2][8]float64{
	{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
	{-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7},
}

// readShortNumbers converts numbers of up to eight digits and up to seven decimals.
func readShortNumbers(cells cellGrid, row int, numbers []float64, decimal byte) int {
	text, bounds, stride := cells.text, cells.bounds, cells.stride
	for k := row * stride; row < len(numbers); row, k = row+1, k+stride {
		end := int(bounds[k+1])
		length := end - int(bounds[k]) - 1
		if end < room || length < 1 || length > room {
			break
		}
		tail := text[end-room : end]
		minus := oneIf(tail[room-length] == '-')
		length -= minus
		digits := lastDigits(wordAt(tail, room-8), length)
		flaws := nonDigits(digits)
		if flaws == 0 {
			value := valueOf(digits)
			if length > 8 || value < leastOfDigits[length] {
				break
			}
			numbers[row] = signs[minus] * float64(int64(value))
			continue
		}
		decimals := bits.LeadingZeros64(flaws) / 8 & 7
		length -= decimals + 1
		if tail[room-1-decimals] != decimal || length < 1 || length > 8 {
			break
		}
		whole := lastDigits(wordAt(tail, room-9-decimals), length)
		if nonDigits(whole) != 0 || decimal == 0 {
			break
		}
		value := valueOf(whole)*powersOfTen[decimals] + valueOf(digits&lastBytes[decimals])
		numbers[row] = float64(int64(value)) / signedScales[minus][decimals]
	}
	return row
}

// readLongNumbers converts numbers of up to nineteen digits that end in eight or more: whole
// ones of up to fifteen, which a float64 holds exactly, and those with up to seven digits before the decimal mark.
func readLongNumbers(cells cellGrid, row int, numbers []float64, decimal byte) int {
	for ; row < len(numbers); row++ {
		start, end := cells.span(row)
		if end < room || end-start < 9 || end-start > room {
			break
		}
		minus := oneIf(cells.text[start] == '-')
		start += minus
		first := lastDigits(wordAt(cells.text, start), 8)
		before := bits.TrailingZeros64(nonDigits(first)) / 8 // the digits before the mark, or 8 for no mark
		count, whole := end-start, uint64(0)
		if before < 8 {
			count, whole = count-before-1, valueOf(first<<(64-8*before))
			if cells.text[start+before] != decimal || decimal == 0 || count < 8 || before+count >= len(powersOfTen) {
				break
			}
		}
		tail := cells.text[end-room : end]
		high, middle := lastDigits(wordAt(tail, 0), max(count-16, 0)), lastDigits(wordAt(tail, 8), count-8)
		low := lastDigits(wordAt(tail, 16), 8)
		value := valueOf(high)*1e16 + valueOf(middle)*1e8 + valueOf(low)
		if nonDigits(high)|nonDigits(middle)|nonDigits(low) != 0 || before == 8 && (count > 15 || byte(first) == 0) {
			break
		}
		if before == 8 {
			count = 0
		}
		numbers[row] = signs[minus] * quotient(whole*powersOfTen[count]+value, powersOfTen[count])
	}
	return row
}
