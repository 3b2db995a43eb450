package column

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

// The hash tables here are open-addressed and kept mostly empty. They take a
// fraction of the time of a Go map, in which reading, grouping and joining would
// spend most of theirs. Their seeds affect no result.
var (
	textSeed = maphash.MakeSeed()
	mixSeeds = [2]uint64{rand.Uint64(), rand.Uint64()}
)

// mix hashes two words.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^mixSeeds[0], b^mixSeeds[1])
	return (high ^ low) * 0x9e3779b97f4a7c15 >> 32
}

// A Dictionary gives each different text a code, in the order in which they come.
// It keeps copies, so that it holds on to no larger text that they are part of.
type Dictionary struct {
	Levels []string
	keys   []textKey // of each level
	slots  []int32   // codes, or 0 where free
	copies strings.Builder
}

// A dictionary of up to cachedSlots fits in the cache, and so can afford to be emptier.
const cachedSlots = 1 << 15

// A textKey holds a short text itself, which spares a look at Levels, or the hash of a long one.
type textKey struct{ head, tail uint64 }

// shortText leaves a byte of a key for the length.
const shortText = 15

func keyOf(text string) textKey {
	n := len(text)
	length := uint64(min(n, shortText+1)) << 56
	switch {
	case n > shortText:
		return textKey{maphash.String(textSeed, text), length}
	case n >= 8:
		first, last := binary.LittleEndian.Uint64([]byte(text[:8])), binary.LittleEndian.Uint64([]byte(text[n-8:]))
		return textKey{first, length | last>>8}
	case n >= 4:
		first, last := binary.LittleEndian.Uint32([]byte(text[:4])), binary.LittleEndian.Uint32([]byte(text[n-4:]))
		return textKey{uint64(first), length | uint64(last)}
	case n > 0:
		return textKey{uint64(text[0]) | uint64(text[n/2])<<8 | uint64(text[n-1])<<16, length}
	}
	return textKey{}
}

// NewDictionary returns a dictionary that has only "", with the code 0.
func NewDictionary() *Dictionary {
	return &Dictionary{Levels: []string{""}, keys: []textKey{{}}, slots: make([]int32, 8)}
}

// home returns the slot at which the search for a key starts.
func (d *Dictionary) home(key textKey) int { return int(mix(key.head, key.tail)) & (len(d.slots) - 1) }

// search returns the slot of text, or else a free one.
func (d *Dictionary) search(text string, key textKey) *int32 {
	for i := d.home(key); ; i = (i + 1) & (len(d.slots) - 1) {
		code := d.slots[i]
		if code == 0 || d.keys[code] == key && (len(text) <= shortText || d.Levels[code] == text) {
			return &d.slots[i]
		}
	}
}

// Find returns the code of text, or 0 if it has none.
func (d *Dictionary) Find(text string) int32 { return *d.search(text, keyOf(text)) }

// Code returns the code of text, which it adds if it is new.
func (d *Dictionary) Code(text string) int32 { return d.code(text, keyOf(text)) }

func (d *Dictionary) code(text string, key textKey) int32 {
	slot := d.search(text, key)
	if *slot != 0 || text == "" {
		return *slot
	}
	code := d.Append(text)
	*slot, d.keys = code, append(d.keys, key)
	if len(d.slots) < max(4*len(d.keys), min(16*len(d.keys), cachedSlots)) {
		d.grow()
	}
	return code
}

// Codes is [Dictionary.Code] for many texts. It takes each step for a whole batch of
// them before the next, so that the waits for memory overlap.
func (d *Dictionary) Codes(codes []int32, texts []string) {
	for from := 0; from < len(texts); from += batchTexts {
		to := min(from+batchTexts, len(texts))
		d.codeBatch(codes[from:to], texts[from:to])
	}
}

const batchTexts = 256

func (d *Dictionary) codeBatch(codes []int32, texts []string) {
	var keys [batchTexts]textKey
	var differences [batchTexts]uint64
	codes = codes[:len(texts)]
	wanted := keys[:len(texts)]
	for k, text := range texts {
		wanted[k] = keyOf(text)
	}
	for k, key := range wanted {
		codes[k] = d.slots[d.home(key)]
	}
	known := d.keys
	for k, code := range codes {
		differences[k] = (known[code].head ^ wanted[k].head) | (known[code].tail ^ wanted[k].tail)
	}
	for k, text := range texts {
		if differences[k] != 0 || len(text) > shortText && d.Levels[codes[k]] != text {
			codes[k] = d.code(text, wanted[k])
		}
	}
}

// Append gives text a new code, even if it has one. [Dictionary.Find] and
// [Dictionary.Code] must not be called afterwards.
func (d *Dictionary) Append(text string) int32 {
	if d.copies.Cap()-d.copies.Len() < len(text) {
		size := max(len(text), min(2*d.copies.Cap(), 1<<20))
		d.copies.Reset()
		d.copies.Grow(size)
	}
	if len(d.Levels) == cap(d.Levels) {
		d.Levels = slices.Grow(d.Levels, len(d.Levels)) // append would grow a long list by a quarter at a time
	}
	d.copies.WriteString(text)
	d.Levels = append(d.Levels, d.copies.String()[d.copies.Len()-len(text):])
	return int32(len(d.Levels) - 1)
}

// Adopt is [Dictionary.Append] for many texts, which it does not copy. It gives "" the code 0.
func (d *Dictionary) Adopt(codes []int32, texts []string) {
	d.Levels = slices.Grow(d.Levels, len(texts))
	for k, text := range texts {
		if text != "" {
			codes[k], d.Levels = int32(len(d.Levels)), append(d.Levels, text)
		}
	}
}

func (d *Dictionary) grow() {
	d.slots = Make[int32](2 * len(d.slots))
	for code := 1; code < len(d.keys); code++ {
		*d.search(d.Levels[code], d.keys[code]) = int32(code)
	}
}

// codes returns the code of each text.
func (d *Dictionary) codes(texts []string) []int32 {
	codes := make([]int32, len(texts))
	d.Codes(codes, texts)
	return codes
}
