package chart

import (
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	margin = 0.04 // of the data's extent, at each end of an axis

	// A value is wild this many times the others' extent away from them.
	wildStretch = 10

	// Larger values are left out, so that sums and differences stay finite.
	largest = 1e300

	curveSamples = 401
)

// A span is a settled axis.
type span struct {
	min, max float64
	data     extent // the range without its margins
	log      bool
	fixed    bool
	whole    bool           // every value on it is an integer
	zone     *time.Location // of an axis of time
}

// shows reports whether v has a place on the axis, though perhaps beyond its ends.
func (s span) shows(v float64) bool { return math.Abs(v) <= largest && (!s.log || v >= 1/largest) }

// flat maps a value to where distances on the axis are even, and unflat back.
func (s span) flat(v float64) float64 {
	if s.log {
		return math.Log10(v)
	}
	return v
}

func (s span) unflat(v float64) float64 {
	if s.log {
		return math.Pow(10, max(-305, min(305, v)))
	}
	return v
}

// An extent is an interval of flat values. It is empty if lo > hi.
type extent struct{ lo, hi float64 }

var nothing = extent{math.Inf(1), math.Inf(-1)}

func (e extent) size() float64         { return e.hi - e.lo }
func (e extent) empty() bool           { return e.lo > e.hi }
func (e extent) union(f extent) extent { return extent{min(e.lo, f.lo), max(e.hi, f.hi)} }
func (e extent) widened(share float64) extent {
	return extent{e.lo - share*e.size(), e.hi + share*e.size()}
}

// toward stretches e to hold f, as far as limit allows.
func (e extent) toward(f, limit extent) extent {
	return e.union(extent{max(f.lo, limit.lo), min(f.hi, limit.hi)})
}

// extentOf covers the values for which keep, if given, holds.
func (s span) extentOf(values []float64, keep func(i int) bool) extent {
	e := nothing
	for i, v := range values {
		if (v < e.lo || v > e.hi) && s.shows(v) && (keep == nil || keep(i)) {
			e = e.union(extent{v, v})
		}
	}
	if e.empty() {
		return e
	}
	return extent{s.flat(e.lo), s.flat(e.hi)}
}

// bulk covers the values but for wild ones.
func (s span) bulk(values []float64) extent {
	all := s.extentOf(values, nil)
	var sample []float64
	for i := 0; i < len(values); i += 1 + len(values)/10_000 {
		if s.shows(values[i]) {
			sample = append(sample, s.flat(values[i]))
		}
	}
	if len(sample) == 0 {
		return all
	}
	slices.Sort(sample)
	tail := len(sample) / 20
	core := extent{sample[tail], sample[len(sample)-1-tail]}
	if core.size() == 0 || all.size() <= wildStretch*core.size() {
		return all
	}
	limit := core.widened(1)
	return s.extentOf(values, func(i int) bool { return s.flat(values[i]) >= limit.lo && s.flat(values[i]) <= limit.hi })
}

func newSpan(a Axis) (span, error) {
	s := span{min: a.Min, max: a.Max, log: a.Scale == Log, fixed: a.Fixed, zone: a.Zone}
	switch {
	case !a.Fixed:
	case !(a.Min < a.Max && max(-a.Min, a.Max) <= largest):
		return s, fmt.Errorf("cannot run from %g to %g; give two finite numbers, the lesser first", a.Min, a.Max)
	case !s.shows(a.Min):
		return s, fmt.Errorf("is logarithmic, so it cannot start at %g", a.Min)
	default:
		s.data = extent{s.flat(a.Min), s.flat(a.Max)}
	}
	return s, nil
}

// cover sets the axis to hold e with margins.
func (s *span) cover(e extent, share float64) {
	if e.empty() {
		e = extent{0, 1}
	}
	if size := max(math.Abs(e.lo), math.Abs(e.hi)); e.size() <= max(1e-11*size, 1/largest) {
		half := size / 10
		switch {
		case s.zone != nil:
			half = day
		case s.log || size < 1e10/largest:
			half = 1
		}
		e = extent{e.lo - half, e.hi + half}
	}
	if s.zone != nil && e.size() < 2 {
		e = extent{math.Floor(e.lo), math.Ceil(e.hi)} // ticks are at whole seconds
	}
	s.data, e = e, e.widened(share)
	s.min, s.max = s.unflat(e.lo), s.unflat(e.hi)
}

// isWhole passes over NaN, which stands for a gap.
func isWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.Abs(v-math.Trunc(v)) > 0 })
}

func hasKind(layers []*Layer, kinds ...Kind) bool {
	return slices.ContainsFunc(layers, func(l *Layer) bool { return slices.Contains(kinds, l.Kind) })
}

func xSpan(a Axis, layers []*Layer) (span, error) {
	s, err := newSpan(a)
	e, share := nothing, margin
	s.whole = len(layers) > 0
	for _, l := range layers {
		switch l.Kind {
		case Histogram:
			e = e.union(s.bulk(l.X))
		case Bars, Boxes:
			e, share = e.union(extent{-0.5, float64(len(l.Y)) - 0.5}), 0.01
		default:
			e = e.union(s.extentOf(l.X, nil))
		}
		s.whole = s.whole && l.Func == nil && l.Classify == nil && (l.Kind == VLine || isWhole(l.X))
	}
	if a.Names != nil {
		e, share, s.log = e.union(extent{-0.5, float64(len(a.Names)) - 0.5}), 0.01, false
	}
	if hasKind(layers, Cells) {
		share = 0
	}
	if !a.Fixed {
		s.cover(e, share)
	}
	return s, err
}

// sampleCurves turns functions into lines.
func sampleCurves(layers []*Layer, x span) {
	grid := make([]float64, curveSamples)
	for i := range grid {
		t := float64(i) / (curveSamples - 1)
		grid[i] = x.unflat(x.data.lo*(1-t) + x.data.hi*t)
	}
	for _, l := range layers {
		if l.Func != nil {
			l.X, l.Y = grid, l.Func(grid)
		}
	}
}
