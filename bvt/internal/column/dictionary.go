package column

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

// The hash tables here are open-addressed and at most half full. They take a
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
	slots  []textSlot
	copies strings.Builder
}

// A textSlot holds a short text itself, which spares a look at Levels, or the hash of a long one.
type textSlot struct {
	head, tail uint64
	length     int32
	code       int32 // 0 in a free slot
}

const shortText = 16

func slotFor(text string) textSlot {
	n := len(text)
	s := textSlot{length: int32(n)}
	switch {
	case n > shortText:
		s.head = maphash.String(textSeed, text)
	case n >= 8:
		s.head, s.tail = binary.LittleEndian.Uint64([]byte(text[:8])), binary.LittleEndian.Uint64([]byte(text[n-8:]))
	case n >= 4:
		s.head = uint64(binary.LittleEndian.Uint32([]byte(text[:4])))
		s.tail = uint64(binary.LittleEndian.Uint32([]byte(text[n-4:])))
	case n > 0:
		s.head = uint64(text[0]) | uint64(text[n/2])<<8 | uint64(text[n-1])<<16
	}
	return s
}

// NewDictionary returns a dictionary that has only "", with the code 0.
func NewDictionary() *Dictionary {
	return &Dictionary{Levels: []string{""}, slots: make([]textSlot, 4)}
}

// home returns the slot at which the search for a text starts.
func (d *Dictionary) home(s textSlot) int { return int(mix(s.head, s.tail)) & (len(d.slots) - 1) }

// search returns the slot of text, or else a free one.
func (d *Dictionary) search(text string, wanted textSlot) *textSlot {
	for i := d.home(wanted); ; i = (i + 1) & (len(d.slots) - 1) {
		s := &d.slots[i]
		if s.head == wanted.head && s.tail == wanted.tail && s.length == wanted.length &&
			(len(text) <= shortText || d.Levels[s.code] == text) || s.code == 0 {
			return s
		}
	}
}

// Find returns the code of text, or 0 if it has none.
func (d *Dictionary) Find(text string) int32 { return d.search(text, slotFor(text)).code }

// Code returns the code of text, which it adds if it is new.
func (d *Dictionary) Code(text string) int32 { return d.code(text, slotFor(text)) }

func (d *Dictionary) code(text string, wanted textSlot) int32 {
	s := d.search(text, wanted)
	if s.code != 0 || text == "" {
		return s.code
	}
	wanted.code = d.Append(text)
	*s = wanted
	// While the table fits a core's cache, it pays to keep it emptier.
	if 2*len(d.Levels) > len(d.slots) || len(d.slots) < 1<<13 && 8*len(d.Levels) > len(d.slots) {
		d.grow()
	}
	return wanted.code
}

// Codes is [Dictionary.Code] for many texts. It fetches the slots of a batch of them
// before it looks at any, so that the waits for memory overlap.
func (d *Dictionary) Codes(codes []int32, texts []string) {
	var wanted, found [64]textSlot
	for len(texts) > 0 {
		batch := texts[:min(len(texts), len(wanted))]
		for k, text := range batch {
			wanted[k] = slotFor(text)
		}
		for k := range batch {
			found[k] = d.slots[d.home(wanted[k])]
		}
		for k, text := range batch {
			w, f := &wanted[k], &found[k]
			if f.head == w.head && f.tail == w.tail && f.length == w.length && len(text) <= shortText && text != "" {
				codes[k] = f.code
			} else {
				codes[k] = d.code(text, *w)
			}
		}
		codes, texts = codes[len(batch):], texts[len(batch):]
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
	old := d.slots
	d.slots = Make[textSlot](2 * len(old))
	for _, s := range old {
		if s.code != 0 {
			*d.search(d.Levels[s.code], s) = s
		}
	}
}

// codes returns the code of each text.
func (d *Dictionary) codes(texts []string) []int32 {
	codes := make([]int32, len(texts))
	d.Codes(codes, texts)
	return codes
}
