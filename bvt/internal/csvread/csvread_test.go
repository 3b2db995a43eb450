package csvread

import (
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func textsOf(c Column) []string {
	texts := make([]string, c.Len())
	for i := range texts {
		texts[i] = c.Text(i)
	}
	return texts
}

// describe writes each column's name, kind and values, and then the remarks.
func describe(s Sheet) string {
	var parts []string
	for _, c := range s.Columns {
		values := make([]string, c.Len())
		for i := range values {
			values[i] = c.Plain(i)
		}
		parts = append(parts, fmt.Sprintf("%s: %s %s", c.Name, c.Kind, strings.Join(values, "|")))
	}
	return strings.Join(append(parts, s.Remarks...), "; ")
}

func TestNumbersMatchStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			cell := rapid.StringMatching(`[-+]?[0-9]{1,12}(\.[0-9]{0,18})?([eE]-?[0-9]{1,2})?`).Draw(t, "cell")
			want, _ := strconv.ParseFloat(cell, 64)
			if got, ok := Number(cell, '.'); !ok || got != want {
				t.Fatalf("got %v, %v; want %v", got, ok, want)
			}
		}
	})
}

func TestColumnsOfNumbersMatchStrconv(t *testing.T) {
	loops := map[*regexp.Regexp]func(cellGrid, int, []float64, byte) int{
		regexp.MustCompile(`^-?(0|[1-9]\d{0,7}|\d{1,8}\.\d{0,7})$`):             readShortNumbers,
		regexp.MustCompile(`^(-[1-9]\d{7}|-?([1-9]\d{8,14}|\d{0,7}\.\d{8,}))$`): readLongNumbers,
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			cell := rapid.StringMatching(`[-+]?\d{0,9}(|\.|\.|[,:/é\x00])(\d{0,9}|\d{7,21}|\d{9}e\d{1,9})`).Draw(t, "cell")
			const before = "11111111,22222222,33333333,"
			cells := cellGrid{text: before + cell, bounds: []int32{int32(len(before) - 1), int32(len(before + cell))}}
			want, _ := strconv.ParseFloat(cell, 64)
			for takes, read := range loops {
				got := []float64{0}
				done := read(cells, 0, got, '.') == 1
				fits := takes.MatchString(cell) && len(strings.TrimPrefix(cell, "-")) <= 20
				if done != fits || done && math.Float64bits(got[0]) != math.Float64bits(want) {
					t.Fatalf("%q gave %v, %v", cell, got[0], done)
				}
			}
		}
	})
}

func TestOnlyNumbersArePlain(t *testing.T) {
	isPlain := regexp.MustCompile(`^[-+]?(\d+,?\d*|,\d+)([eE][-+]?\d+)?$`)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			cell := rapid.StringMatching(`[-+]?\d{0,12}[.,x_]?\d{0,20}([eEp.,_é][-+]?\d{0,2}[_,]?\d?)?`).Draw(t, "cell")
			want, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
			got, ok := plainNumber(cell, ',')
			if ok != (isPlain.MatchString(cell) && err == nil) || ok && got != want {
				t.Fatalf("%q gave %v, %v", cell, got, ok)
			}
		}
	})
}

func TestQuotientRoundsTiesToEven(t *testing.T) {
	for _, base := range []uint64{1 << 53, 10 << 53, 100 << 53, 1e19 - 3000, 12345678901234567} {
		for n := base; n < base+3000; n++ {
			for _, decimals := range []int{0, 1, 2, 17, 19} {
				want, _ := strconv.ParseFloat(fmt.Sprintf("%de-%d", n, decimals), 64)
				if quotient(n, powersOfTen[decimals]) != want {
					t.Fatalf("%d / 1e%d is not %v", n, decimals, want)
				}
			}
		}
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		w.UseCRLF = rapid.Bool().Draw(t, "crlf")
		decimal := rapid.SampledFrom([]string{".", ","}).Draw(t, "decimal")
		numbers := append(rapid.SliceOf(rapid.Float64()).Draw(t, "numbers"), 0.5)
		records := [][]string{{"number", "text", "row"}}
		var texts []string
		for i, v := range numbers {
			texts = append(texts, rapid.StringMatching(`x[a,;"\n\t é]{0,6}x`).Draw(t, "text"))
			records = append(records, []string{strings.Replace(fmt.Sprint(v), ".", decimal, 1), texts[i], fmt.Sprint(i)})
		}
		if err := w.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		s, err := Read(strings.NewReader(file.String()), Options{})
		if err != nil || len(s.Columns) != 3 || !slices.Equal(s.Columns[0].Numbers, numbers) ||
			!slices.Equal(textsOf(s.Columns[1]), texts) {
			t.Fatalf("%q gave %v, %v", file.String(), s, err)
		}
	})
}

func TestTooManyColumns(t *testing.T) {
	_, err := Read(strings.NewReader(strings.Repeat("a,", MaxColumns+1)), Options{})
	if err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n", "Title;;\r\n\r\nx;y;z\r\n1,5;\"a\"\"b\";1.234,5\r\n", "\xff\xfea\x00\t\x00b\x00",
		"p,A,,B\n,x,y,x\n01,$2,31/1/24 8:15 pm,3%\nTotal,2,,3%\n", "a,2021,2022\n,kg,kg\nx,1,2\n",
		"sep=;\n;a\n0;NA\n;;", "a\r\"1\r2\"\r−1e3",
	} {
		f.Add(seed, 0, false)
	}
	f.Fuzz(func(t *testing.T, file string, headerLine int, named bool) {
		o := Options{HeaderLine: headerLine % 4}
		if named {
			o.Names = []string{"a", "b"}
		}
		s, err := Read(strings.NewReader(file), o)
		if err != nil {
			return
		}
		for _, c := range s.Columns {
			if len(textsOf(c)) != len(s.Lines) {
				t.Fatalf("column %v does not suit %d rows", c, len(s.Lines))
			}
		}
		if !slices.IsSorted(s.Lines) {
			t.Fatalf("the lines are %v", s.Lines)
		}
		if strings.ContainsAny(file, "\r\x00'") || !utf8.ValidString(file) {
			return
		}
		windows, err := Read(strings.NewReader(strings.ReplaceAll(file, "\n", "\r\n")), o)
		if describe(windows) != describe(s) {
			t.Fatalf("got %s, but with CRLF %s, %v", describe(s), describe(windows), err)
		}
	})
}
