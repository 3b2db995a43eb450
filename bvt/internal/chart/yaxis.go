package chart

import "slices"

const (
	// A minor layer may stretch the y axis by this share at each end.
	minorStretch = 0.5

	// Errors whose largest is wideRatio times their least get a logarithmic
	// axis. It shows so many decades below the least, for their parts, and so
	// many above the better end of the curve: at the other end, a wild fit
	// would flatten all the rest.
	wideRatio    = 40
	decadesBelow = 2
	decadesAbove = 3
)

func ySpan(a Axis, layers []*Layer, x span) (span, error) {
	chosen := a.Errors && a.Scale == Unset && isWide(a, layers)
	if chosen {
		a.Scale = Log
	}
	s, err := newSpan(a)
	s.whole = !slices.ContainsFunc(layers, func(l *Layer) bool {
		return l.Func != nil || l.Classify != nil || l.Kind == Boxes || !isWhole(l.Y)
	})
	if a.Fixed {
		return s, err
	}
	if hasKind(layers, Cells) {
		s.cover(extent{-0.5, float64(len(a.Names)) - 0.5}, 0)
		return s, nil
	}
	r := s.survey(layers, x)
	e := r.extent(s, a.Errors)
	if chosen && !hasKind(layers, Bars) {
		e.hi = min(e.hi, r.ceiling)
	}
	e = e.union(r.notes)
	standing := hasKind(layers, Bars, Histogram)
	if !s.log && (a.FromZero || standing) {
		e = e.union(extent{0, 0})
	}
	if hasKind(layers, Bars, Text) || a.Names != nil {
		s.cover(e, 0.1) // room for the text
	} else {
		s.cover(e, margin)
	}
	if !s.log && standing && e.lo == 0 {
		s.min = 0
	}
	return s, nil
}

func isWide(a Axis, layers []*Layer) bool {
	e := nothing
	for _, l := range layers {
		if (l.Kind == Line || l.Kind == Bars) && !l.Minor {
			e = e.union(span{}.extentOf(l.Y, nil))
		}
	}
	if a.Fixed {
		e = extent{a.Min, a.Max}
	}
	return e.lo >= 1/largest && e.hi > wideRatio*e.lo
}

// A survey sorts the y values of layers by their claim on the axis.
type survey struct {
	points      extent   // always shown
	lines       []extent // shown unless they are wild beside the points
	minor       extent   // shown within limits
	minorValues [][]float64
	notes       extent  // always shown, but no measure of the rest
	ceiling     float64 // above which errors on a logarithmic axis are wild
}

func (s span) survey(layers []*Layer, x span) survey {
	r := survey{points: nothing, minor: nothing, notes: nothing, ceiling: nothing.hi}
	for _, l := range layers {
		inView := l.within(x)
		e, around := s.extentOf(l.Y, inView), s.extentOf(l.Low, inView).union(s.extentOf(l.High, inView))
		switch {
		case l.Kind == Bars || l.Kind == Boxes:
			r.points = r.points.union(e).union(around)
		case l.Kind == HLine || l.Kind == Mark || l.Kind == Text:
			r.notes = r.notes.union(e)
		case l.Kind == Band:
			r.lines = append(r.lines, around)
		case l.Minor && l.Classify == nil:
			r.minor, r.minorValues = r.minor.union(e), append(r.minorValues, l.Y)
		case l.Kind == Line && l.Func != nil:
			r.lines = append(r.lines, s.bulk(l.Y))
		case l.Kind == Line && !e.empty():
			if s.log {
				around.lo = max(around.lo, e.lo-0.3) // a band may reach almost to zero
			}
			r.lines, r.minor = append(r.lines, e), r.minor.union(around)
			if s.log {
				r.ceiling = max(r.ceiling, s.ceiling(l.Y))
			}
		default:
			r.points, r.minor = r.points.union(e), r.minor.union(around)
		}
	}
	return r
}

// within tells which of the layer's values lie along the x axis. It is nil if all do.
func (l *Layer) within(x span) func(i int) bool {
	if !x.fixed || len(l.X) == 0 || l.Classify != nil || l.Kind == Histogram {
		return nil
	}
	return func(i int) bool { return l.X[i] >= x.min && l.X[i] <= x.max }
}

func (s span) ceiling(errors []float64) float64 {
	errors = slices.DeleteFunc(slices.Clone(errors), func(v float64) bool { return !s.shows(v) })
	betterEnd := min(errors[0], errors[len(errors)-1])
	slices.Sort(errors)
	return max(s.flat(betterEnd)+decadesAbove, s.flat(errors[(len(errors)-1)/2])+1)
}

func (r survey) extent(s span, errors bool) extent {
	e, tame := r.points, r.points.widened(wildStretch)
	for _, line := range r.lines {
		if !errors && r.points.size() > 0 && (line.lo < tame.lo || line.hi > tame.hi) {
			r.minor = r.minor.union(line)
		} else {
			e = e.union(line)
		}
	}
	if !(e.size() > 0) {
		e = e.union(s.bulk(slices.Concat(r.minorValues...)))
	}
	switch {
	case !(e.size() > 0):
		return e.union(r.minor)
	case errors && s.log:
		return e.toward(r.minor, extent{e.lo - decadesBelow, e.hi + 1})
	case errors:
		return e.toward(r.minor, extent{min(e.lo, -e.hi), 2 * e.hi})
	}
	return e.toward(r.minor, e.widened(minorStretch))
}
