package csvread

import "math/bits"

// These work on a word: eight bytes of text, with the first in the lowest bits. A loop
// over single bytes would end on a branch that is guessed wrongly in nearly every cell.

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func wordAt(text string, i int) uint64 {
	b := text[i : i+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// lastBytes holds the mask for the last n bytes, which from 8 on is the whole word.
var lastBytes = func() (masks [32]uint64) {
	for n := range masks {
		masks[n] = ^(^uint64(0) >> (8 * n))
	}
	return masks
}()

// lastDigits turns the last n bytes from characters into digits, and the others into zeros.
func lastDigits(word uint64, n int) uint64 { return (word ^ '0'*eachByte) & lastBytes[n] }

// nonDigits sets the high bit of each byte that is over 9. After one over 137, it may set more.
func nonDigits(digits uint64) uint64 { return (digits + (0x80-10)*eachByte | digits) & highBits }

// valueOf converts eight digits, by adding neighbours in pairs, then in fours, then all.
func valueOf(digits uint64) uint64 {
	pairs := digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	fours := pairs * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return fours * (10000<<32 + 1) >> 32
}

// marksOf sets the high bit of the first byte that is c. Those of later bytes mean nothing.
func marksOf(word uint64, c byte) uint64 {
	differences := word ^ uint64(c)*eachByte
	return (differences - eachByte) &^ differences & highBits
}

// cellEnd returns the place of the first separator or line end from i on, or the length of text.
func cellEnd(text string, i int, separator byte) int {
	for ; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		if ends := marksOf(word, separator) | marksOf(word, '\n') | marksOf(word, '\r'); ends != 0 {
			return i + bits.TrailingZeros64(ends)/8
		}
	}
	for i < len(text) && text[i] != separator && text[i] != '\n' && text[i] != '\r' {
		i++
	}
	return i
}

// endsIn returns a bit for each of the first 64 bytes, which is set for those that end a cell.
func endsIn(text string, separator byte) (ends uint64) {
	text = text[:64]
	separators := uint64(separator) * eachByte
	return endsOf(wordAt(text, 0), separators) | endsOf(wordAt(text, 8), separators)<<8 |
		endsOf(wordAt(text, 16), separators)<<16 | endsOf(wordAt(text, 24), separators)<<24 |
		endsOf(wordAt(text, 32), separators)<<32 | endsOf(wordAt(text, 40), separators)<<40 |
		endsOf(wordAt(text, 48), separators)<<48 | endsOf(wordAt(text, 56), separators)<<56
}

const lowBits = highBits - eachByte

// endsOf returns a bit for each byte of a word, which is set for those that end a cell.
// Adding lowBits carries into the high bit of every byte but one that the ^ has made zero.
func endsOf(word, separators uint64) uint64 {
	low := word & lowBits
	return unmarked((low^separators+lowBits)&(low^'\n'*eachByte+lowBits)&(low^'\r'*eachByte+lowBits) | word)
}

// quotesIn returns a bit for each of the first 64 bytes, which is set for a quote.
func quotesIn(text string) uint64 {
	text = text[:64]
	of := func(word uint64) uint64 { return unmarked(word&lowBits ^ '"'*eachByte + lowBits | word) }
	return of(wordAt(text, 0)) | of(wordAt(text, 8))<<8 | of(wordAt(text, 16))<<16 | of(wordAt(text, 24))<<24 |
		of(wordAt(text, 32))<<32 | of(wordAt(text, 40))<<40 | of(wordAt(text, 48))<<48 | of(wordAt(text, 56))<<56
}

// unmarked returns a bit for each byte of a word, which is set if the byte's high bit is not.
func unmarked(word uint64) uint64 {
	const gatherHighBits = 0x0002040810204081
	return ^word & highBits * gatherHighBits >> 56
}
