package picture

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// farAway is where wild values are put, in lengths of the axis. gonum
	// clips lines correctly only up to about 1e12.
	farAway = 1e9

	// finestSpan is the narrowest axis, relative to its limits, that still
	// has distinct ticks.
	finestSpan = 1e-12

	// widestLimit leaves room for a tick beyond either end of an axis.
	widestLimit = 1e307
)

// Draw draws p on c, or says why its axes cannot be drawn. It does not change p.
func Draw(p *plot.Plot, c draw.Canvas) error {
	safe, err := Guard(p)
	if err != nil {
		return err
	}
	safe.Draw(c)
	return nil
}

// Guard returns a copy of p whose axes cannot hang or crash gonum/plot, or an
// error that names the axis at fault.
func Guard(p *plot.Plot) (*plot.Plot, error) {
	if p == nil {
		return nil, errors.New("cannot draw a nil plot")
	}
	safe := *p
	if err := guardAxis(&safe.X); err != nil {
		return nil, fmt.Errorf("cannot draw the plot: its x axis %w", err)
	}
	if err := guardAxis(&safe.Y); err != nil {
		return nil, fmt.Errorf("cannot draw the plot: its y axis %w", err)
	}
	if hasImage(p) {
		// An image is resampled, and smeared, on any scale of another type.
		safe.X.Scale, safe.Y.Scale = p.X.Scale, p.Y.Scale
	}
	return &safe, nil
}

func hasImage(p *plot.Plot) bool {
	plotters := reflect.ValueOf(p).Elem().FieldByName("plotters")
	for i := 0; plotters.IsValid() && i < plotters.Len(); i++ {
		if v := plotters.Index(i).Elem(); v.IsValid() && v.Type() == reflect.TypeFor[*plotter.Image]() {
			return true
		}
	}
	return false
}

func guardAxis(a *plot.Axis) error {
	if a.Scale == nil || a.Tick.Marker == nil {
		return errors.New("has no scale or no ticks; make plots with plot.New")
	}
	_, logTicks := a.Tick.Marker.(plot.LogTicks)
	log := IsLog(a.Scale)
	lo, hi := a.Min, a.Max
	// plot.New marks a limit that no data has set with an infinity of the wrong sign.
	switch unsetLo, unsetHi := math.IsInf(lo, 1), math.IsInf(hi, -1); {
	case unsetLo && unsetHi:
		lo, hi = 1, 1
	case unsetLo:
		lo = hi
	case unsetHi:
		hi = lo
	}
	lo, hi = min(lo, hi), max(lo, hi)
	if !(-widestLimit <= lo && hi <= widestLimit) {
		return fmt.Errorf("runs from %g to %g; leave out NaN and infinite values, or set Min and Max", a.Min, a.Max)
	}
	if (log || logTicks) && lo < 1/widestLimit {
		return fmt.Errorf("is logarithmic but starts at %g; "+
			"leave out values that are not positive, or set Min above zero", lo)
	}
	if size := max(math.Abs(lo), math.Abs(hi)); hi-lo <= max(size*finestSpan, 1/widestLimit) {
		if margin := max(1, size/100); log || logTicks {
			lo, hi = lo/2, hi*2
		} else {
			lo, hi = lo-margin, hi+margin
		}
	}
	a.Min, a.Max = lo, hi
	a.Scale = tamedScale{a.Scale, log}
	a.Tick.Marker = &rememberedTicks{Ticker: a.Tick.Marker}
	return nil
}

// IsLog reports whether a scale is logarithmic.
func IsLog(scale plot.Normalizer) bool {
	switch s := scale.(type) {
	case plot.LogScale, *plot.LogScale:
		return true
	case plot.InvertedScale:
		return IsLog(s.Normalizer)
	case tamedScale:
		return s.log
	}
	return false
}

// tamedScale puts wild values, and those that have no logarithm, far off the page.
type tamedScale struct {
	plot.Normalizer
	log bool
}

func (s tamedScale) Normalize(lo, hi, x float64) float64 {
	if s.log && x <= 0 {
		return math.Copysign(farAway, s.Normalizer.Normalize(lo, hi, lo)-0.5)
	}
	return max(-farAway, min(farAway, s.Normalizer.Normalize(lo, hi, x)))
}

// rememberedTicks spares the search for good ticks, which one drawing asks for
// many times over.
type rememberedTicks struct {
	plot.Ticker
	lo, hi float64
	ticks  []plot.Tick
}

func (r *rememberedTicks) Ticks(lo, hi float64) []plot.Tick {
	if r.ticks == nil || lo != r.lo || hi != r.hi {
		r.lo, r.hi, r.ticks = lo, hi, r.Ticker.Ticks(lo, hi)
	}
	return r.ticks
}
