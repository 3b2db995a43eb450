package grid

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRound(t *testing.T) {
	third := 1.0 / 3
	for want, values := range map[string][]float64{
		"0 0 7 -12000000 9007199254740992": {0, math.Copysign(0, -1), 7, -12e6, 1 << 53},
		"NaN NaN +Inf -Inf 1e+300 1e-09":   {math.NaN(), math.NaN(), math.Inf(1), math.Inf(-1), 1e300, 1e-9},
		"19.99 123.45 1234567.89 538.2":    {19.99, 123.45, 1234567.89, 538.1999999999999},
		"0.3333 33.33 3333.3 3.333e-10":    {third, 100 * third, 1e4 * third, 1e-9 * third},
		"1.000 100.0":                      {1 + 1e-5*third, 100 - 1e-3*third},
		"1000.1 1000.2 1000.4":             {1000.1, 1000.2, 1000.4},
		"1 1.000003 1.00001 0.6667":        {1, 1 + 1e-5*third, 1 + 2e-5*third, 2 * third},
		"1700000000.03 1700000000.01":      {1.7e9 + third/10, 1.7e9 + third/30},
		"0.3 0.3":                          {0.3, math.Nextafter(0.3, 1)},
		"1.798e+308 1700000001 1700000002": {math.MaxFloat64, 1700000001, 1700000002},
	} {
		if got := strings.Join(Round(values...), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestColumnsLineUpAtThePoint(t *testing.T) {
	for want, values := range map[string][]float64{
		"0.900 1.125 1.000 0.000 NaN": {0.9, 1.125, 1, math.Copysign(0, -1), math.NaN()},
		"0.5331 0.0000 4.056e-31":     {0.533133338, 0, 4.056e-31},
		"0.333333 -0.003333":          {1.0 / 3, -0.01 / 3},
		"1234567.89 0.003333":         {1234567.89, 0.01 / 3},
	} {
		if got := strings.Join(round(values, true), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDifferentNumbersNeverReadAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.Float64Range(-1e18, 1e18).Draw(t, "base")
		var values []float64
		for _, power := range rapid.SliceOfN(rapid.Float64Range(-12, 0), 2, 8).Draw(t, "powers") {
			values = append(values, base*(1+math.Pow(10, power)))
		}
		texts := round(values, rapid.Bool().Draw(t, "column"))
		for i, v := range values {
			if math.Abs(parse(texts[i])-v) > 5.1e-4*math.Abs(v) {
				t.Fatalf("%v is written as %s", v, texts[i])
			}
			for j, w := range values[:i] {
				if math.Abs(v-w) > 2e-13*math.Abs(v) && parse(texts[i]) == parse(texts[j]) {
					t.Fatalf("%v and %v are written as %s and %s", v, w, texts[i], texts[j])
				}
			}
		}
	})
}

func TestRoundBeside(t *testing.T) {
	for _, c := range []struct {
		v, scale float64
		want     string
	}{{0.01234, 1.5, "0.012"}, {-1e-17, 0.25, "0.0000"}, {0.5, 0.99999, "0.500"}, {2.0 / 3, 0, "0.6667"}} {
		if got := RoundBeside(c.v, c.scale); got != c.want {
			t.Errorf("%v beside %v: got %s, want %s", c.v, c.scale, got, c.want)
		}
	}
}

func towns(names ...string) Grid {
	return Grid{
		Caption: "Towns", Rows: len(names), Columns: 2, Notes: []string{"a note"},
		Heading: func(column int) string { return []string{"name", "size"}[column] },
		Cell:    func(row, column int) Cell { return []Cell{Text(names[row]), Number(float64(row) / 4)}[column] },
	}
}

func TestTextLinesUp(t *testing.T) {
	want := "Towns\nname   size\n東京   0.00\ne\u0301 [2J  0.25\na note"
	if got := towns("東京", "e\u0301\x1b[2J").String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHTMLUsesOnlyTagsThatNbconvertAllows(t *testing.T) {
	markup := towns("<script>&", "$1 or $2").HTML()
	for _, tag := range regexp.MustCompile(`</?(\w+)`).FindAllStringSubmatch(markup, -1) {
		if !slices.Contains([]string{"div", "strong", "table", "tr", "td"}, tag[1]) {
			t.Errorf("%s in %s", tag[0], markup)
		}
	}
	if !strings.Contains(markup, ">&lt;script&gt;&amp;<") {
		t.Errorf("the text is lost in %s", markup)
	}
}

func TestOnlyVisibleCellsAreRead(t *testing.T) {
	reads := 0
	g := Grid{Rows: 1e9, Columns: 1e9, Numbered: true, Heading: strconv.Itoa, Cell: func(int, int) Cell {
		reads++
		return Text(strings.Repeat("x", 1000))
	}}
	lines := g.Lines()
	last := lines[len(lines)-1]
	if reads != 4*endRows*endColumns || len(lines) != 2*endRows+2 || !strings.HasPrefix(last, "999999999 ") {
		t.Errorf("read %d cells for %.20q", reads, lines)
	}
	if !g.IsCut() || g.Size() != "1,000,000,000 rows, 1,000,000,000 columns" || !strings.Contains(lines[1], "x…") {
		t.Errorf("%s: %s", g.Size(), lines[1])
	}
}
