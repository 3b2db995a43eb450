package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/bvtlab/bvtlab/internal/picture"
)

// applyTo sets the range, scale and ticks of an axis of the given length, with
// at least gap between ticks.
func (s span) applyTo(a *plot.Axis, length, gap vg.Length) {
	a.Min, a.Max = s.min, s.max
	most := max(3, float64(length/gap))
	switch {
	case s.zone != nil:
		a.Tick.Marker = plot.TickerFunc(func(lo, hi float64) []plot.Tick { return calendarTicks(lo, hi, most, s.zone) })
	case s.log:
		a.Scale = plot.LogScale{}
		a.Tick.Marker = plot.TickerFunc(func(lo, hi float64) []plot.Tick { return logTicks(lo, hi, most) })
	default:
		if s.whole && s.max-s.min < 20 && max(s.max, -s.min) < 1e4 {
			most *= 2.2 // short labels, each of which means something
		}
		a.Tick.Marker = plot.TickerFunc(func(lo, hi float64) []plot.Tick { return linearTicks(lo, hi, most, s.whole) })
	}
}

const (
	narrowestName = 13 // points along the axis
	longestName   = 95 // points across it
)

// RoomForNames returns the side, in pixels, of a figure that shows every name on the
// axis, or 0 if they are too many for a page.
func (a Axis) RoomForNames() int {
	const mostNames = 60
	if len(a.Names) > mostNames {
		return 0
	}
	return int(vg.Length(len(a.Names)*narrowestName+2*axisRoom) / picture.Pixel)
}

// namedTicks labels as many positions as there is room for, and says how much each has.
func namedTicks(names []string, length vg.Length) (ticks plot.ConstantTicks, room vg.Length) {
	share := length / vg.Length(len(names))
	every := int(math.Ceil(float64(narrowestName / max(share, 1e-3))))
	for i := 0; i < len(names); i += every {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: names[i]})
	}
	return ticks, share * vg.Length(every)
}

// nameAlong sets names under the x axis: level if they fit, otherwise slanted.
func nameAlong(a *plot.Axis, names []string, length vg.Length) {
	ticks, room := namedTicks(names, length)
	a.Tick.Marker = ticks
	isCut := func(t plot.Tick) bool { return strings.Contains(wrap(t.Label, a.Tick.Label, room-2), "…") }
	if !slices.ContainsFunc(ticks, isCut) {
		for k := range ticks {
			ticks[k].Label = wrap(ticks[k].Label, a.Tick.Label, room-2)
		}
		return
	}
	for k := range ticks {
		// gonum makes no room on the left, where the first names would run off the page.
		const narrowestYAxis = 35
		toEdge := narrowestYAxis + length*vg.Length(ticks[k].Value+0.5)/vg.Length(len(names))
		ticks[k].Label = shorten(ticks[k].Label, a.Tick.Label, min(longestName, toEdge*math.Sqrt2))
	}
	a.Tick.Label.Rotation, a.Tick.Label.XAlign, a.Tick.Label.YAlign = math.Pi/4, text.XRight, -0.9
}

// nameAcross sets names beside the y axis.
func nameAcross(a *plot.Axis, names []string, length vg.Length) {
	ticks, _ := namedTicks(names, length)
	for k := range ticks {
		ticks[k].Label = shorten(ticks[k].Label, a.Tick.Label, longestName)
	}
	a.Tick.Marker = ticks
}

// niceStep returns the least of 1, 2 and 5 times a power of ten that reaches
// least, and that power.
func niceStep(least float64) (step float64, exponent int) {
	exponent = int(math.Floor(math.Log10(least)))
	for _, digit := range []float64{1, 2, 5} {
		step = digit * math.Pow10(exponent)
		if step >= least*(1-1e-9) {
			return step, exponent
		}
	}
	return math.Pow10(exponent + 1), exponent + 1
}

func linearTicks(lo, hi, most float64, whole bool) (ticks []plot.Tick) {
	if size := max(math.Abs(lo), math.Abs(hi)); size >= 1e6 || size < 1e-3 || size > 1e4*(hi-lo) {
		most = max(3, most*0.7) // long labels
	}
	step, exponent := niceStep((hi - lo) / (most + 1))
	if math.Floor(hi/step)-math.Ceil(lo/step) < 2 {
		step, exponent = niceStep(step / 2.5)
	}
	if whole && step < 1 && hi-lo >= 1 {
		step, exponent = 1, 0
	}
	first := math.Ceil(lo/step - 1e-9)
	for i := 0.0; i < 100 && first+i <= hi/step+1e-9; i++ {
		v := (first + i) * step
		ticks = append(ticks, plot.Tick{Value: v, Label: tickLabel(v, exponent, max(math.Abs(lo), math.Abs(hi)))})
	}
	return ticks
}

// tickLabel writes v down to the digit of 10^exponent, on an axis that reaches size.
func tickLabel(v float64, exponent int, size float64) string {
	if v == 0 {
		return "0"
	}
	label := strconv.FormatFloat(math.Abs(v), 'f', max(0, -exponent), 64)
	if size >= 1e7 || size < 1e-4 {
		digits := max(0, int(math.Floor(math.Log10(math.Abs(v))+1e-12))-exponent)
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', digits, 64), "e")
		n, _ := strconv.Atoi(power)
		label = mantissa + "×" + powerOfTen(n)
	} else if size >= 1e4 {
		for i := strings.Index(label+".", ".") - 3; i > 0; i -= 3 {
			label = label[:i] + "," + label[i:]
		}
	}
	if v < 0 {
		return "−" + label
	}
	return label
}

func powerOfTen(n int) string {
	return "10" + translate(strings.Replace(strconv.Itoa(n), "-", "−", 1), level, raised)
}

func logTicks(lo, hi, most float64) (ticks []plot.Tick) {
	decades := math.Log10(hi) - math.Log10(lo)
	if decades < 1 {
		return linearTicks(lo, hi, most*0.8, false)
	}
	every := int(math.Ceil(decades / (most * 1.3)))
	inDigits := lo > 0.5e-4 && hi < 2e5
	for n := int(math.Floor(math.Log10(lo))); n <= int(math.Ceil(math.Log10(hi))); n++ {
		for digit := 1; digit <= 9 && (digit == 1 || decades <= 6); digit++ {
			t := plot.Tick{Value: float64(digit) * math.Pow10(n)}
			switch {
			case t.Value < lo*(1-1e-9) || t.Value > hi*(1+1e-9):
				continue
			case digit == 1 && n%every == 0 && !inDigits:
				t.Label = powerOfTen(n)
			case digit == 1 && n%every == 0, (digit == 2 || digit == 5) && decades < min(2.5, most/2):
				t.Label = tickLabel(t.Value, n, hi)
			}
			if t.Label != "" || decades <= 30 {
				ticks = append(ticks, t)
			}
		}
	}
	return ticks
}

// shortNumber writes v to three significant digits.
func shortNumber(v float64) string {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', 2, 64), 64)
	if v == 0 || math.IsInf(v, 0) {
		return strconv.FormatFloat(v+0, 'f', 0, 64)
	}
	exponent := int(math.Floor(math.Log10(math.Abs(v)))) - 2
	for digits := math.Round(v / math.Pow10(exponent)); digits != 0 && math.Mod(digits, 10) == 0; digits /= 10 {
		exponent++
	}
	return tickLabel(v, exponent, math.Abs(v))
}
