package chart

import (
	"math"
	"slices"
)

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
		if x.zone != nil {
			first, width = calendarBins(x.data.lo, width, x.zone)
		} else if x.whole && !x.log && (width <= 1 || x.data.size() <= 30) {
			width, first = 1, math.Ceil(x.data.lo)-0.5
		}
		bins = max(1, int(math.Ceil((x.data.hi-first)/width-1e-9)))
		if x.zone != nil {
			bins = int((x.data.hi-first)/width) + 1 // the last date has a bin of its own
		}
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
