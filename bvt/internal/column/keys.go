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
