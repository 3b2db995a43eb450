package column

import (
	"hash/maphash"
	"math/rand/v2"
	"strings"
)

// The hash tables here are open-addressed and at most half full. They take a
// third of the time of a Go map, in which grouping and reading would spend most
// of theirs. Their seeds affect no result.
var (
	textSeed = maphash.MakeSeed()
	keySeed  = rand.Uint64()
)

// A Dictionary gives each different text a code, in the order in which they come.
// It keeps copies, so that it holds on to no larger text that they are part of.
type Dictionary struct {
	Levels []string
	slots  []textSlot
	copies strings.Builder
}

type textSlot struct {
	hash uint32
	code int32 // 0 in a free slot
}

// NewDictionary returns a dictionary that has only "", with the code 0.
func NewDictionary() *Dictionary {
	return &Dictionary{Levels: []string{""}, slots: make([]textSlot, 8)}
}

// slot returns the slot of text, or else a free one with its hash.
func (d *Dictionary) slot(text string) (*textSlot, uint32) {
	hash, mask := uint32(maphash.String(textSeed, text)), uint32(len(d.slots)-1)
	for i := hash; ; i++ {
		if s := &d.slots[i&mask]; s.code == 0 || s.hash == hash && d.Levels[s.code] == text {
			return s, hash
		}
	}
}

// Find returns the code of text, or 0 if it has none.
func (d *Dictionary) Find(text string) int32 {
	s, _ := d.slot(text)
	return s.code
}

// Code returns the code of text, which it adds if it is new.
func (d *Dictionary) Code(text string) int32 {
	s, hash := d.slot(text)
	if s.code != 0 || text == "" {
		return s.code
	}
	code := d.Append(text)
	*s = textSlot{hash, code}
	if 2*len(d.Levels) > len(d.slots) {
		d.grow()
	}
	return code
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

func (d *Dictionary) grow() {
	old := d.slots
	d.slots = make([]textSlot, 4*len(old))
	mask := uint32(len(d.slots) - 1)
	for _, s := range old {
		if s.code == 0 {
			continue
		}
		i := s.hash
		for d.slots[i&mask].code != 0 {
			i++
		}
		d.slots[i&mask] = s
	}
}

// codes returns the code of each text.
func (d *Dictionary) codes(texts []string) []int32 {
	codes := make([]int32, len(texts))
	for i, text := range texts {
		codes[i] = d.Code(text)
	}
	return codes
}

// A keyDictionary is a [Dictionary] of the keys that stand for values.
// The code 0 is that of missingKey.
type keyDictionary struct {
	slots []keySlot
	size  int32
}

type keySlot struct {
	key  uint64
	code int32
}

func newKeyDictionary() *keyDictionary { return &keyDictionary{slots: make([]keySlot, 64), size: 1} }

func (d *keyDictionary) slot(key uint64) *keySlot {
	const odd = 0x9e3779b97f4a7c15 // 2⁶⁴ over the golden ratio
	hash := (key ^ key>>32 ^ keySeed) * odd
	mask := uint64(len(d.slots) - 1)
	for i := (hash ^ hash>>32) * odd >> 32; ; i++ {
		if s := &d.slots[i&mask]; s.key == key || s.code == 0 {
			return s
		}
	}
}

func (d *keyDictionary) code(key uint64) int32 {
	s := d.slot(key)
	if s.code != 0 || key == missingKey {
		return s.code
	}
	*s = keySlot{key, d.size}
	d.size++
	if old := d.slots; 2*int(d.size) > len(old) {
		d.slots = make([]keySlot, 2*len(old))
		for _, s := range old {
			if s.code != 0 {
				*d.slot(s.key) = s
			}
		}
	}
	return d.size - 1
}
