package column

import "math"

// missingKey is above the key of every value.
const missingKey = math.MaxUint64

// numberKey returns an integer that is ordered as v is, and equal where v is.
func numberKey(v float64) uint64 {
	switch {
	case math.IsNaN(v):
		return missingKey
	case v == 0:
		return 1 << 63 // -0 too
	}
	bits := math.Float64bits(v)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// pairKey returns a key that is equal where both codes are.
func pairKey(a, b int32) uint64 { return uint64(a)<<32 | uint64(b) }

// withoutTimes replaces each column of times, which no one key can hold, by its
// seconds and its nanoseconds.
func withoutTimes(columns []*Column) []*Column {
	var parts []*Column
	for _, c := range columns {
		if c.Kind != Times {
			parts = append(parts, c)
			continue
		}
		seconds, nanos := Empty(Numbers, c.Len()), Empty(Numbers, c.Len())
		for i, t := range c.Times {
			if t != NoTime {
				seconds.Numbers[i], nanos.Numbers[i] = float64(t.Seconds), float64(t.Nanos)
			}
		}
		parts = append(parts, seconds, nanos)
	}
	return parts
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
	mask := uint64(len(d.slots) - 1)
	for i := mix(key, 0); ; i++ {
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
