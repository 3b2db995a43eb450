package csvread

import "math/bits"

const longestShortNumber = len("-12345678.1234567")

// leastOfDigits holds the least number that has so many digits and no leading zero.
var leastOfDigits = [...]uint64{1, 0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// signedScales holds what the digits of a number are divided by, for each sign and count of decimals.
var signedScales = [2][8]float64{
	{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
	{-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7},
}

// readShortNumbers converts cells from a row on, and returns the first row that it cannot. A short
// number has a minus or none, up to eight digits and up to seven decimals. Most cells are such,
// and this is quicker for them than [plainNumber], by reading whole words back from their ends.
func readShortNumbers(cells cellGrid, row int, numbers []float64, decimal byte) int {
	const room = 24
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
