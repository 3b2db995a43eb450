package csvread

import (
	"encoding/binary"
	"math/bits"
)

// These work on a word: eight bytes of text, with the first in the lowest bits. A loop
// over single bytes would end on a branch that is guessed wrongly in nearly every cell.

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func wordAt(text string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(text[i : i+8])) }

// paddedWord returns up to eight bytes, with zeros after them.
func paddedWord(text string) uint64 {
	var padded [8]byte
	copy(padded[:], text)
	return binary.LittleEndian.Uint64(padded[:])
}

// leadingDigits counts the digits before the first other byte.
func leadingDigits(word uint64) int {
	values := word ^ '0'*eachByte
	return bits.TrailingZeros64((values+(0x80-10)*eachByte|values)&highBits) / 8
}

// digitsValue converts the first n digits, by adding neighbours in pairs, then in fours, then all.
func digitsValue(word uint64, n int) uint64 {
	v := word & (0x0f * eachByte) << uint(64-8*n)
	v = (v*10 + v>>8) & 0x00ff00ff00ff00ff
	v = (v*100 + v>>16) & 0x0000ffff0000ffff
	return (v*10000 + v>>32) & 0xffffffff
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
