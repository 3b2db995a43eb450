package chart

import (
	"fmt"
	"math"
	"slices"
)

const (
	margin = 0.04 // of the data's extent, at each end of an axis

	// A minor layer may stretch the y axis by this share at each end, or, on a
	// logarithmic axis, down by this many decades.
	minorStretch = 0.5
	minorDecades = 2
	// A line counts as wild this many times the points' extent away from them.
	wildStretch = 10
	// wideRatio of largest to least calls for a logarithmic axis.
	wideRatio = 40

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
	whole    bool // every value on it is an integer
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
	s := span{min: a.Min, max: a.Max, log: a.Scale == Log, fixed: a.Fixed}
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
		if s.log || size < 1e10/largest {
			half = 1
		}
		e = extent{e.lo - half, e.hi + half}
	}
	s.data, e = e, e.widened(share)
	s.min, s.max = s.unflat(e.lo), s.unflat(e.hi)
}

func isWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
}

func xSpan(a Axis, layers []*Layer) (span, error) {
	s, err := newSpan(a)
	e, share := nothing, margin
	s.whole = len(layers) > 0
	for _, l := range layers {
		switch l.Kind {
		case Histogram:
			e = e.union(s.bulk(l.X))
		case Bars:
			e, share = e.union(extent{-0.5, float64(len(l.Y)) - 0.5}), 0.01
		default:
			e = e.union(s.extentOf(l.X, nil))
		}
		s.whole = s.whole && l.Func == nil && l.Classify == nil && (l.Kind == VLine || isWhole(l.X))
	}
	if a.Names != nil {
		e, share, s.log = e.union(extent{-0.5, float64(len(a.Names)) - 0.5}), 0.01, false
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
			l.X, l.Y = grid, make([]float64, len(grid))
			for i, at := range grid {
				l.Y[i] = l.Func(at)
			}
		}
	}
}

func ySpan(a Axis, layers []*Layer, x span) (span, error) {
	if a.Scale == LogIfWide {
		if a.Scale = FromZero; isWide(a, layers) {
			a.Scale = Log
		}
	}
	s, err := newSpan(a)
	s.whole = len(layers) > 0 && !slices.ContainsFunc(layers, func(l *Layer) bool {
		return l.Kind != VLine && (l.Func != nil || l.Classify != nil || !isWhole(l.Y))
	})
	if a.Fixed {
		return s, err
	}
	e := s.yExtent(layers, x)
	grounded := !s.log && (a.Scale == FromZero || slices.ContainsFunc(layers, func(l *Layer) bool { return l.Kind == Bars || l.Kind == Histogram }))
	if grounded {
		e = e.union(extent{0, 0})
	}
	share := margin
	if slices.ContainsFunc(layers, func(l *Layer) bool { return l.Kind == Bars || l.Kind == Text }) {
		share = 0.1 // room for the text
	}
	s.cover(e, share)
	if grounded && e.lo == 0 && (a.Scale != FromZero || share != margin) {
		s.min = 0
	}
	return s, nil
}

func isWide(a Axis, layers []*Layer) bool {
	e := nothing
	for _, l := range layers {
		if l.Kind == Line && !l.Minor {
			e = e.union(span{}.extentOf(l.Y, nil))
		}
	}
	if a.Fixed {
		e = extent{a.Min, a.Max}
	}
	return e.lo >= 1/largest && e.hi > wideRatio*e.lo
}

// yExtent lets points set the axis, then lines unless they are wild, and then
// minor layers within limits.
func (s span) yExtent(layers []*Layer, x span) extent {
	points, minor, notes := nothing, nothing, nothing
	var lines []extent
	var minorValues []float64
	for _, l := range layers {
		var inView func(int) bool
		if x.fixed && len(l.X) > 0 && l.Classify == nil && l.Kind != Histogram {
			inView = func(i int) bool { return l.X[i] >= x.min && l.X[i] <= x.max }
		}
		e, around := s.extentOf(l.Y, inView), s.extentOf(l.Low, inView).union(s.extentOf(l.High, inView))
		switch {
		case l.Kind == Histogram:
			points = points.union(e)
		case l.Kind == Bars:
			points = points.union(e).union(around)
		case l.Kind == HLine || l.Kind == Mark || l.Kind == Text:
			notes = notes.union(e)
		case l.Kind == Band:
			lines = append(lines, around)
		case l.Minor:
			minor, minorValues = minor.union(e).union(around), append(minorValues, l.Y...)
		case l.Kind == Line && l.Func != nil:
			lines = append(lines, s.bulk(l.Y))
		case l.Kind == Line:
			lines, minor = append(lines, e), minor.union(s.bandExtent(e, around))
		default:
			points, minor = points.union(e), minor.union(around)
		}
	}
	e := points
	for _, line := range lines {
		if tame := points.widened(wildStretch); points.size() > 0 && (line.lo < tame.lo || line.hi > tame.hi) {
			minor = minor.union(line)
		} else {
			e = e.union(line)
		}
	}
	if !(e.size() > 0) {
		e = e.union(s.bulk(minorValues))
	}
	if !(e.size() > 0) {
		return e.union(minor).union(notes)
	}
	limit := e.widened(minorStretch)
	if s.log {
		limit.lo = e.lo - minorDecades
	} else if e.lo >= 0 && !slices.ContainsFunc(minorValues, func(v float64) bool { return v < 0 }) && points.empty() {
		limit.lo = 0 // errors and their parts
	}
	return e.toward(minor, limit).union(notes)
}

// bandExtent keeps a band that reaches almost to zero from dragging down a
// logarithmic axis.
func (s span) bandExtent(line, band extent) extent {
	if s.log {
		band.lo = max(band.lo, line.lo-0.3)
	}
	return band
}

// countBins gives every histogram the same bins: edges in X and counts in Y.
// It returns the x axis, widened to hold them.
func countBins(layers []*Layer, x span) span {
	histograms := slices.DeleteFunc(slices.Clone(layers), func(l *Layer) bool { return l.Kind != Histogram })
	if len(histograms) == 0 {
		return x
	}
	values, asked := 0, 0
	for _, l := range histograms {
		values, asked = max(values, len(l.X)), max(asked, l.Bins)
	}
	bins, first, width := asked, x.data.lo, x.data.size()/float64(asked)
	if asked == 0 {
		width, _ = niceStep(x.data.size() / min(80, 6+4*math.Cbrt(float64(values))))
		first = math.Floor(x.data.lo/width) * width
		if x.whole && !x.log && (width <= 1 || x.data.size() <= 30) {
			width, first = 1, math.Ceil(x.data.lo)-0.5
		}
		bins = max(1, int(math.Ceil((x.data.hi-first)/width-1e-9)))
	}
	for _, l := range histograms {
		edges, counts := make([]float64, bins+1), make([]float64, bins)
		for i := range edges {
			edges[i] = x.unflat(first + float64(i)*width)
		}
		l.omitted = len(l.X)
		for _, v := range l.X {
			if at := (x.flat(v)-first)/width + 1e-9; at >= 0 && at <= float64(bins)+2e-9 {
				counts[min(int(at), bins-1)]++
				l.omitted--
			}
		}
		l.X, l.Y = edges, counts
	}
	if !x.fixed {
		x.cover(extent{first, first + float64(bins)*width}, margin/2)
	}
	return x
}
