package bvt_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/bvt"
)

func TestFiguresOfATable(t *testing.T) {
	penguins := bvt.Penguins()
	day := func(n int) time.Time { return time.Date(2024, 1, n, 0, 0, 0, 0, time.UTC) }
	sales := bvt.Must(bvt.NewTable(
		bvt.Col("day", []time.Time{day(9), day(1), day(5), {}}),
		bvt.Col("shop", []string{"south", "north", "west", "east"}),
		bvt.Col("sold", []float64{30, 20, math.NaN(), 10})))
	for title, c := range map[string]struct {
		figure bvt.Figure
		texts  []string // in this order
	}{
		"one legend for all panels": {
			penguins.Scatter("bill length mm", "bill_depth_mm", bvt.ColorBy("species"), bvt.PanelBy("island")),
			[]string{"Adelie", "Gentoo", "(gaps in 2 rows)", "Biscoe", "Dream", "Torgersen"},
		},
		"many numbers are bands": {
			penguins.Scatter("bill_length_mm", "species", bvt.ColorBy("body_mass_g")),
			[]string{"body_mass_g 2700 to 3450", "4975 to 6300"},
		},
		"text is counted":         {penguins.Histogram("species"), []string{"Adelie", "Gentoo", "152", "68", "124"}},
		"missing text is a value": {penguins.BoxPlot("sex", "body_mass_g"), []string{"female", "male", "(missing)"}},
		"bars keep their order":   {sales.Bars("shop", "sold"), []string{"south", "north", "east", "30", "20", "10"}},
		"times are dates":         {sales.Line("day", "sold"), []string{"2 Jan", "2024", "8 Jan"}},
		"text in table order":     {sales.Line("shop", "sold"), []string{"south", "north", "(gaps in 1 row)"}},
		"notes in an overlay":     {bvt.Plot(sales.Bars("shop", "sold"), bvt.HLine(5)), []string{"(gaps in 1 row)"}},
		"pairs":                   {penguins.Pairs(bvt.ColorBy("species")), []string{"Chinstrap", "body_mass_g"}},
		"a wide heat map":         {bvt.Must(sales.Without("day")).HeatMap(), []string{"sold", "south", "30", "20"}},
		"a long heat map":         {sales.HeatMapBy("shop", "day", "sold"), []string{"north", "2024-01-01", "20", "30"}},
	} {
		rest := svgOf(t, c.figure)
		for _, text := range c.texts {
			_, after, found := strings.Cut(rest, ">"+text+"<")
			if !found {
				t.Errorf("%s: no %q in its place", title, text)
				break
			}
			rest = after
		}
	}
}

func TestFiguresOfATableNameMistakes(t *testing.T) {
	penguins := bvt.Penguins()
	for want, figure := range map[string]bvt.Figure{
		`"beak"`:                     penguins.Scatter("beak", "body_mass_g"),
		`"colour"`:                   penguins.Histogram("body_mass_g", bvt.ColorBy("colour")),
		`151 rows have species`:      penguins.Bars("species", "body_mass_g"),
		`"Adelie"`:                   penguins.Line("body_mass_g", "species"),
		`ColorBy takes up to 12`:     bvt.Cars().Histogram("mpg", bvt.ColorBy("name")),
		`no rows`:                    penguins.Head(0).Histogram("body_mass_g"),
		`Pairs takes 2 to 6 columns`: bvt.Must(penguins.Select("body_mass_g")).Pairs(),
		`row 0 has 1 value`:          bvt.HeatMap([]string{"a", "b"}, []string{"c"}, [][]int{{1}}),
		`different names`:            bvt.Plot(penguins.Scatter("sex", "sex"), penguins.Scatter("sex", "island")),
		`but 0 groups`:               bvt.BoxPlot[int]([]string{"a"}, nil),
	} {
		if err := figure.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
