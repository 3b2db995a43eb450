package chart

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot"
	"pgregory.net/rapid"
)

func labels(ticks []plot.Tick) string {
	var all []string
	for _, tick := range ticks {
		if tick.Label != "" {
			all = append(all, strings.ReplaceAll(tick.Label, "\n", " "))
		}
	}
	return strings.Join(all, " | ")
}

func settled(t *testing.T, c Chart) *built {
	t.Helper()
	all, err := build([]Chart{c})
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

func TestNumberTicks(t *testing.T) {
	for want, ticks := range map[string][]plot.Tick{
		"0 | 0.2 | 0.4 | 0.6 | 0.8 | 1.0": linearTicks(0, 1, 5, false),
		"1 | 2 | 3":                       linearTicks(0.9, 3.1, 10, true),
		"−20,000 | 0 | 20,000 | 40,000":   linearTicks(-25_000, 45_000, 4, false),
		"10⁻⁶ | 10⁻⁴ | 10⁻² | 10⁰":        logTicks(1e-6, 1, 3),
	} {
		if got := labels(ticks); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCalendarTicks(t *testing.T) {
	start := time.Date(2023, 12, 30, 7, 3, 0, 0, time.FixedZone("", 5*hour+30*minute))
	for length, want := range map[time.Duration]string{
		40 * time.Hour:        "12:00 30 Dec 2023 | 00:00 31 Dec | 12:00",
		20 * 24 * time.Hour:   "1 Jan 2024 | 8 Jan | 15 Jan",
		300 * 24 * time.Hour:  "Jan 2024 | Apr | Jul | Oct",
		2500 * 24 * time.Hour: "2024 | 2026 | 2028 | 2030",
	} {
		if got := labels(calendarTicks(Seconds(start), Seconds(start.Add(length)), 3, start.Location())); got != want {
			t.Errorf("over %v: got %s, want %s", length, got, want)
		}
	}
}

func TestCalendarTicksAreFewAndInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lo := rapid.Float64Range(-1e10, 1e10).Draw(t, "start")
		hi := lo + math.Pow(10, rapid.Float64Range(1, 10).Draw(t, "decades"))
		ticks := calendarTicks(lo, hi, 8, time.UTC)
		if len(ticks) < 2 || len(ticks) > 10 {
			t.Fatalf("%d ticks: %s", len(ticks), labels(ticks))
		}
		for _, tick := range ticks {
			if tick.Value < lo || tick.Value > hi {
				t.Fatalf("%q is out of order or off the axis", tick.Label)
			}
			lo = math.Nextafter(tick.Value, hi+1)
		}
	})
}

// The quartiles are those of numpy.percentile.
func TestBox(t *testing.T) {
	got := NewBox([]float64{40, 2, 1, math.NaN(), 3, 4, 8, 6, 7})
	want := Box{Low: 1, LowerQuartile: 2.75, Median: 5, UpperQuartile: 7.25, High: 8, Outliers: []float64{40}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestColorScale(t *testing.T) {
	signed := newColorScale([]float64{-0.2, 1, math.NaN()})
	if signed.colorOf(0) != diverging[2] || signed.colorOf(1) != diverging[4] || signed.colorOf(math.NaN()) != emptyCell {
		t.Errorf("zero is not the middle of %+v", signed)
	}
	if !newColorScale([]float64{0.01, 50}).log || newColorScale([]float64{1, 5000}).log {
		t.Error("errors, and not counts, should get a logarithmic scale")
	}
	if got := newColorScale([]float64{0.23391, 0.23417}).written(0.23391); got != "0.23391" {
		t.Errorf("close values are written as %s", got)
	}
}

func TestWildFitDoesNotSquashTheData(t *testing.T) {
	b := settled(t, Chart{Layers: []Layer{
		{Kind: Points, X: []float64{0, 1}, Y: []float64{0, 1}},
		{Kind: Line, Minor: true, X: []float64{0, 1}, Y: []float64{-1e9, 1e9}},
	}})
	if b.y.data != (extent{-minorStretch, 1 + minorStretch}) {
		t.Errorf("the y axis covers %v", b.y.data)
	}
}

func TestHistogramsShareBinsAndCountEveryValue(t *testing.T) {
	b := settled(t, Chart{Layers: []Layer{
		{Kind: Histogram, X: []float64{1, 1, 2, math.NaN()}},
		{Kind: Histogram, X: []float64{3}},
	}})
	first, second := b.Layers[0], b.Layers[1]
	if !slices.Equal(first.X, second.X) || !slices.Equal(first.Y, []float64{2, 1, 0}) || second.Y[2] != 1 {
		t.Errorf("the counts are %v and %v", first.Y, second.Y)
	}
	if len(b.legend) != 1 || b.legend[0].look.Label != "(1 value does not fit the axes)" {
		t.Errorf("the legend is %v", b.legend)
	}
}

func TestTextIsCutToFit(t *testing.T) {
	style := legendStyle()
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringMatching(`([a-zW]{1,30} ){1,20}`).Draw(t, "words")
		wrapped := wrap(words, style, 80)
		if style.Width(wrapped) > 80 || strings.Count(wrapped, "\n") > 2 {
			t.Fatalf("%q does not fit", wrapped)
		}
	})
}
