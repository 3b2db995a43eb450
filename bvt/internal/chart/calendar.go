package chart

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
)

// Seconds returns the place of a moment on an axis of time.
func Seconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }

// A calendarStep is a distance between ticks on an axis of time.
type calendarStep struct {
	seconds, days, months int
	// layouts are the lines of a label. Each but the first is left out where it would repeat the tick before.
	layouts []string
}

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	month  = 2_629_746 // on average

	// lastSecond is in the year 9999. No calendar is drawn beyond it.
	lastSecond = 253e9
)

var calendarSteps = func() (steps []calendarStep) {
	for _, n := range []int{1, 2, 5, 15, 30} {
		steps = append(steps, calendarStep{seconds: n, layouts: []string{"15:04:05", "2 Jan", "2006"}})
	}
	for _, n := range []int{1, 2, 5, 15, 30, 60, 120, 180, 360, 720} {
		steps = append(steps, calendarStep{seconds: n * minute, layouts: []string{"15:04", "2 Jan", "2006"}})
	}
	for _, n := range []int{1, 2, 7, 14} {
		steps = append(steps, calendarStep{days: n, layouts: []string{"2 Jan", "2006"}})
	}
	for _, n := range []int{1, 2, 3, 6} {
		steps = append(steps, calendarStep{months: n, layouts: []string{"Jan", "2006"}})
	}
	for _, n := range []int{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000} {
		steps = append(steps, calendarStep{months: 12 * n, layouts: []string{"2006"}})
	}
	return steps
}()

func (s calendarStep) length() float64 { return float64(s.seconds + s.days*day + s.months*month) }

// nth returns tick n, counted from a round moment at or before start. It goes
// by the clock on the wall, so ticks stay round across a change to summer time.
func (s calendarStep) nth(start time.Time, n int) time.Time {
	year, monthOfYear, dayOfMonth := start.Date()
	switch {
	case s.months > 0:
		months := (12*year+int(monthOfYear)-1)/s.months*s.months + n*s.months
		return time.Date(0, time.Month(months+1), 1, 0, 0, 0, 0, start.Location())
	case s.days >= 7:
		dayOfMonth -= (int(start.Weekday()) + 6) % 7 // back to Monday
	}
	second := 0
	if s.seconds > 0 {
		second = (start.Hour()*hour + start.Minute()*minute + start.Second()) / s.seconds * s.seconds
	}
	return time.Date(year, monthOfYear, dayOfMonth+n*s.days, 0, 0, second+n*s.seconds, 0, start.Location())
}

// calendarBins returns the start and width of bins that are at least about so
// wide. They hold whole hours, days or weeks, or dates would fall unevenly.
func calendarBins(earliest, about float64, zone *time.Location) (first, width float64) {
	step := calendarStep{days: 7 * int(math.Ceil(about/(7*day)))}
	fits := func(s calendarStep) bool { return s.months == 0 && s.length() >= about }
	if i := slices.IndexFunc(calendarSteps, fits); i >= 0 {
		step = calendarSteps[i]
	}
	return Seconds(step.nth(time.Unix(int64(math.Floor(earliest)), 0).In(zone), 0)), step.length()
}

// calendarTicks returns about most ticks at round moments in a time zone.
func calendarTicks(lo, hi, most float64, zone *time.Location) (ticks []plot.Tick) {
	if max(-lo, hi) > lastSecond {
		return linearTicks(lo, hi, most, false)
	}
	var step calendarStep
	for _, step = range calendarSteps {
		if (hi-lo)/step.length() <= most+1 {
			break
		}
	}
	start := time.Unix(int64(math.Floor(lo)), 0).In(zone)
	var previous time.Time
	for n := 0; Seconds(step.nth(start, n)) <= hi; n++ {
		at := step.nth(start, n)
		if Seconds(at) < lo || len(ticks) > 0 && Seconds(at) <= ticks[len(ticks)-1].Value {
			continue
		}
		label := at.Format(step.layouts[0])
		for _, layout := range step.layouts[1:] {
			if ticks == nil || at.Format(layout) != previous.Format(layout) {
				label += "\n" + at.Format(layout)
			}
		}
		previous = at
		ticks = append(ticks, plot.Tick{Value: Seconds(at), Label: label})
	}
	return ticks
}
