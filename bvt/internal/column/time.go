package column

import (
	"cmp"
	"math"
	"time"
)

// A Time is an instant, with the offset of the clock on which it was read.
// Unlike time.Time it has no pointer, which the garbage collector would follow.
type Time struct {
	Seconds int64 // since 1970 began in UTC
	Nanos   int32
	Offset  int32 // in seconds east of UTC
}

// NoTime is a missing time.
var NoTime = Time{Seconds: math.MinInt64}

// TimeOf converts t. The zero time is missing.
func TimeOf(t time.Time) Time {
	if t.IsZero() {
		return NoTime
	}
	_, offset := t.Zone()
	return Time{Seconds: t.Unix(), Nanos: int32(t.Nanosecond()), Offset: int32(offset)}
}

// Time is the inverse of [TimeOf].
func (t Time) Time() time.Time {
	if t == NoTime {
		return time.Time{}
	}
	instant := time.Unix(t.Seconds, int64(t.Nanos))
	if t.Offset == 0 {
		return instant.UTC()
	}
	return instant.In(time.FixedZone("", int(t.Offset)))
}

// Compare orders instants, whatever their offsets.
func (t Time) Compare(u Time) int {
	return cmp.Or(cmp.Compare(t.Seconds, u.Seconds), cmp.Compare(t.Nanos, u.Nanos))
}

// String writes t as in ISO 8601, without a time of day or an offset that is zero.
func (t Time) String() string { return t.Format(TimeLayout(t)) }

// Format is time.Time's. It writes a local mean time in UTC, as no layout has its offset.
func (t Time) Format(layout string) string {
	if t.Offset%60 != 0 {
		t.Offset = 0
	}
	return t.Time().Format(layout)
}

// TimeLayout returns the shortest layout of ISO 8601 that loses nothing of any of the times.
func TimeLayout(times ...Time) string {
	const clock = time.DateTime + ".999999999"
	layout := time.DateOnly
	for _, t := range times {
		switch {
		case t.Offset != 0:
			return clock + "-07:00"
		case t != NoTime && (t.Nanos != 0 || t.Seconds%(24*60*60) != 0):
			layout = clock
		}
	}
	return layout
}
