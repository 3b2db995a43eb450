package display

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func form(t *testing.T, v any, mimeType string) string {
	t.Helper()
	out := Render(v)
	if _, err := json.Marshal(out); err != nil {
		t.Fatalf("the output does not encode: %v", err)
	}
	text, ok := out.Data[mimeType].(string)
	if !ok {
		t.Fatalf("%T has no %s, only %v", v, mimeType, out.Data)
	}
	return text
}

// cells returns the text of the HTML form, with a bar for each run of tags.
func cells(t *testing.T, v any) string {
	t.Helper()
	return regexp.MustCompile(`(<[^>]*>)+`).ReplaceAllString(form(t, v, mimeHTML), "|")
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%.2000s", part, text)
		}
	}
}

type celsius float64

func (c celsius) String() string { return fmt.Sprintf("%.1f°C", float64(c)) }

type node struct {
	Name string
	next *node
}

func TestOrdinaryValuesPrintAsFmtDoes(t *testing.T) {
	number := 3
	for _, v := range []any{
		nil, 7, "ab", []int{3, 9}, true, 1e21, float32(0.1), 2i, 'x', []byte("hi"), [0]int{}, []string(nil),
		map[int]int(nil), errors.New("no"), time.Second, celsius(3), []celsius{1}, (*int)(nil),
		(*big.Int)(nil), &node{"a", &node{}}, (*time.Time)(nil), make(chan int), fmt.Sprint, reflect.ValueOf([]int{1}),
		reflect.TypeFor[int](), &[]int{1}, float32(1e21), complex64(0.1 + 1i),
		struct {
			hidden celsius
			Shown  celsius
			err    error
			any    any
		}{1, 2, nil, &number},
		map[any]int{"b": 1, "a": 2, 3: 3, 1: 4, nil: 5, 2.5: 6},
		map[[2]bool]int{{true, false}: 1, {false, true}: 2},
		map[float64]int{math.NaN(): 1, -1: 2},
		map[complex128]int{1i: 1, -1i: 2, -1: 3},
	} {
		if got, want := form(t, v, mimePlain), fmt.Sprintf("%+v", v); got != want {
			t.Errorf("%T: got %q, want %q", v, got, want)
		}
	}
}

func TestRandomValuesPrintAsFmtDoes(t *testing.T) {
	type key struct {
		A uint8
		B string
	}
	type value struct {
		Table map[key][]float64
		Rows  [2]map[int16]string
		Next  key
	}
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.Make[value]().Draw(t, "value")
		if want := fmt.Sprintf("%+v", v); len(want) < maxTextBytes && Render(v).Data[mimePlain] != want {
			t.Fatalf("got %q, want %q", Render(v).Data[mimePlain], want)
		}
	})
}

func TestHugeAndCyclicValuesAreCutShort(t *testing.T) {
	loop := map[string]any{}
	loop["self"] = loop
	ring := make([]any, 2)
	ring[0], ring[1] = 1, ring
	var doubling, deep any
	for range 200 {
		doubling, deep = []any{doubling, doubling}, []any{deep}
	}
	mirror := []any{nil}
	mirror[0] = reflect.ValueOf(mirror)
	wide := map[int]int{}
	for i := range 50_000 {
		wide[i] = i
	}
	for name, c := range map[string]struct {
		value any
		want  string
	}{
		"map cycle":    {loop, "map[self:<cycle>]"},
		"reflected":    {mirror, "[<cycle>]"},
		"slice cycle":  {ring, "[1 <cycle>]"},
		"in a table":   {[]struct{ M any }{{loop}}, "<cycle>"},
		"2^200 leaves": {doubling, "… 1 more]"},
		"deep":         {deep, "[…]"},
		"long":         {make([]byte, 10_000_000), " 0 … 9999000 more]"},
		"empty items":  {make([]struct{}, 1<<40), "more]"},
		"wide map":     {wide, " 998:998 999:999 … 49000 more]"},
		"inner map":    {slices.Repeat([]any{wide}, 5000), "map[… 50000 entries]"},
		"string":       {"x" + strings.Repeat("é", 1_000_000), "é… 1934466 more bytes"},
	} {
		if markup, _ := Render(c.value).Data[mimeHTML].(string); len(markup) > 2<<20 {
			t.Errorf("%s: %d bytes of HTML", name, len(markup))
		}
		text := form(t, c.value, mimePlain)
		if len(text) > 2*maxTextBytes || !utf8.ValidString(text) || !strings.Contains(text, c.want) {
			t.Errorf("%s: %d bytes ending in %q, want %q in them", name, len(text), text[max(len(text)-60, 0):], c.want)
		}
	}
}

type markup struct{ text string }

func (m *markup) HTML() string     { return "<b>" + m.text + "</b>" }
func (m *markup) Markdown() string { return "**" + m.text + "**" }
func (m *markup) LaTeX() string    { return m.text }

type broken struct{}

func (broken) HTML() string   { panic("no HTML today") }
func (broken) String() string { return "broken" }

type chooser struct{ markup }

func (chooser) MIMEBundle() (data, metadata map[string]any) {
	return object{"text/csv": []byte("a,b"), "application/json": math.NaN()}, object{"kept": 1, "lost": math.Inf(1)}
}

func TestMethodsGiveForms(t *testing.T) {
	for _, v := range []any{&markup{"x"}, markup{"x"}} {
		for mimeType, want := range map[string]string{
			mimeHTML: "<b>x</b>", mimeMarkdown: "**x**", mimeLaTeX: "$$x$$", mimePlain: fmt.Sprintf("%+v", v),
		} {
			if got := form(t, v, mimeType); got != want {
				t.Errorf("%T as %s: got %q, want %q", v, mimeType, got, want)
			}
		}
	}
	out := Render(chooser{})
	if out.Data["text/csv"] != "a,b" || out.Data[mimeHTML] != nil || !reflect.DeepEqual(out.Metadata, object{"kept": 1}) {
		t.Errorf("MIMEBundle gave %v", out)
	}
	wantAll(t, form(t, chooser{}, mimePlain), "application/json is not shown", "NaN")
	wantAll(t, form(t, broken{}, mimePlain), "broken\n", "no HTML today")
	wantAll(t, form(t, markup{strings.Repeat("x", maxFormBytes)}, mimePlain), "text/html is not shown", "16 MiB")
	if got := Render((*markup)(nil)).Data; !reflect.DeepEqual(got, object{mimePlain: "<nil>"}) {
		t.Errorf("a nil receiver gave %v", got)
	}
}

func TestAsSuitsTheType(t *testing.T) {
	const geo = "application/geo+json"
	if got, want := string(encode(Render(As(geo, `{"a": 1}`)).Data[geo])), `{"a":1}`; got != want {
		t.Errorf("JSON is sent as %s, want %s", got, want)
	}
	wantAll(t, form(t, As("application/json", "{"), mimePlain), "application/json is not shown")
	if got := form(t, As(mimeSVG, "<svg/>"), mimePlain); got != "image" {
		t.Errorf("a picture's text is %q", got)
	}
}

func TestFormulasGetDelimitersOnce(t *testing.T) {
	for formula, want := range map[string]string{
		`x^2`: `$$x^2$$`, `$x$`: `$x$`, `\[x\]`: `\[x\]`, `\$5`: `$$\$5$$`, `a\\[2pt]b`: `$$a\\[2pt]b$$`,
	} {
		if got := delimited(formula); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSlicesOfStructsAreTables(t *testing.T) {
	type place struct{ City string }
	type person struct {
		place
		Name string
		Age  *int
		born time.Time
	}
	age := 36
	ada := person{place{"London"}, "<script>$a$&", &age, time.Date(1815, 12, 10, 0, 0, 0, 0, time.UTC)}
	for _, list := range []any{[]person{ada}, []*person{&ada, nil}, [1]person{ada}} {
		wantAll(t, cells(t, list), "|City|Name|Age|born|", "|London|&lt;script&gt;$a$&amp;|36|1815-12-10")
	}
	long := form(t, make([]place, 1_000_000), mimeHTML)
	wantAll(t, long, ">4<", "…", ">999999<", "1,000,000 rows, 1 column<")
	if rows := strings.Count(long, "<tr>"); rows != 12 {
		t.Errorf("a long table has %d rows, want a heading, 5, a gap and 5", rows)
	}
	if out := Render([]time.Time{{}}); out.Data[mimeHTML] != nil {
		t.Errorf("times became a table: %v", out.Data)
	}
}

func TestTablesRoundFloatsButTextDoesNot(t *testing.T) {
	type row struct {
		Sum, Price, Tiny float64
		Single           float32
		Nested           any
		ID               int
	}
	rows := []row{{538.1999999999999, 12345678.9, 1e-9 / 3, 0.1, []float64{2.0 / 3}, 123456789}}
	wantAll(t, cells(t, rows), "|538.2|12345678.9|3.333e-10|0.1|[0.6667]|123456789|")
	wantAll(t, form(t, rows, mimePlain), fmt.Sprintf("%+v", rows))
}

func TestMatrices(t *testing.T) {
	m := mat.NewDense(2, 2, []float64{1, -2.5, 1.0 / 3, 40})
	for _, v := range []any{m, *m, m.T().T()} {
		if got, want := form(t, v, mimePlain), "[1.0000  -2.5]\n[0.3333  40.0]"; got != want {
			t.Errorf("%T: got\n%s\nwant\n%s", v, got, want)
		}
		wantAll(t, cells(t, v), "|1|0.3333|40.0|")
	}
	wantAll(t, form(t, mat.NewCDense(1, 1, []complex128{1 + 2i}), mimePlain), "(1+2i)")
	wantAll(t, form(t, mat.NewDiagDense(100_000, nil), mimePlain), "…", "100,000 rows, 100,000 columns")
	wantAll(t, form(t, mat.Dense{}, mimePlain), "0 rows, 0 columns")
}

func TestImages(t *testing.T) {
	red := color.NRGBA{R: 255, A: 255}
	small := image.NewNRGBA(image.Rect(5, 5, 8, 7))
	small.Set(5, 5, red)
	for img, want := range map[image.Image]image.Point{small: {3, 2}, image.NewUniform(red): {1414, 1414}} {
		encoded, _ := Render(img).Data[mimePNG].([]byte)
		decoded, err := png.Decode(bytes.NewReader(encoded))
		if err != nil {
			t.Fatal(err)
		}
		size, corner := decoded.Bounds().Size(), color.NRGBAModel.Convert(decoded.At(0, 0))
		if size != want || corner != red {
			t.Errorf("%T: size %v and corner %v, want %v and red", img, size, corner, want)
		}
	}
	wantAll(t, form(t, &image.RGBA{}, mimePlain), "0 × 0")
}

func TestAltKeepsTheSize(t *testing.T) {
	sized := Output{object{mimePNG: []byte{1}}, object{mimePNG: map[string]int{"width": 40}}}
	got := string(encode(Alt(sized, "A dot.")))
	wantAll(t, got, `"text/plain":"A dot."`, `"image/png":{"alt":"A dot.","width":40}`)
}
