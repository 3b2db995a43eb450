package column

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestOrderIsAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	extremes := []float64{math.Inf(-1), -math.MaxFloat64, math.Copysign(0, -1), 0, 5e-324, math.Inf(1), math.NaN()}
	for name, c := range map[string]struct {
		rows int
		draw func() float64
	}{
		"normal":    {5 * spanRows, random.NormFloat64},
		"few":       {spanRows, func() float64 { return float64(random.IntN(5)) }},
		"clustered": {5000, func() float64 { return float64(random.IntN(2)) * (1.7e9 + random.Float64()) }},
		"any bits":  {5000, func() float64 { return math.Float64frombits(random.Uint64()) }},
		"extremes":  {500, func() float64 { return extremes[random.IntN(len(extremes))] }},
	} {
		numbers := make([]float64, c.rows)
		for i := range numbers {
			numbers[i] = c.draw()
		}
		for direction, sign := range map[Direction]float64{Ascending: -1, Descending: 1} {
			order := Order(c.rows, direction, &Column{Numbers: numbers})
			// cmp.Compare puts NaN first, so the reverse of the opposite order has it last.
			compare := func(i, j int32) int { return cmp.Or(cmp.Compare(sign*numbers[j], sign*numbers[i]), int(i-j)) }
			if !slices.IsSortedFunc(order, compare) || len(slices.Compact(order)) != c.rows {
				t.Errorf("%s, with the direction %v, is not sorted", name, direction)
			}
		}
	}
}

// similarTexts returns texts of all lengths that differ in a byte or two.
func similarTexts() []string {
	random := rand.New(rand.NewPCG(3, 4))
	texts := make([]string, 20_000)
	for i := range texts {
		text := []byte(strings.Repeat("\x00", random.IntN(2*shortText)))
		for range min(len(text), random.IntN(3)) {
			text[random.IntN(len(text))] = 'a'
		}
		texts[i] = string(text)
	}
	return texts
}

func TestOrderOfTexts(t *testing.T) {
	texts := slices.DeleteFunc(similarTexts(), func(text string) bool { return text == "" })
	c := &Column{Kind: Texts, Codes: Rows(1, len(texts)+1), Levels: append([]string{""}, texts...), Repeats: true}
	compare := func(i, j int32) int { return cmp.Or(strings.Compare(texts[i], texts[j]), int(i-j)) }
	if order := Order(len(texts), Ascending, c); !slices.IsSortedFunc(order, compare) {
		t.Error("the texts are not sorted")
	}
}

func TestDictionaryAgreesWithAMap(t *testing.T) {
	texts := similarTexts()
	d, want := NewDictionary(), map[string]int32{"": 0}
	for i, code := range d.codes(texts) {
		text := texts[i]
		if _, known := want[text]; !known {
			want[text] = int32(len(want))
		}
		if code != want[text] || d.Find(text) != code || d.Levels[code] != text || d.Find(text+"b") != 0 {
			t.Fatalf("%q has the code %d, want %d", text, code, want[text])
		}
	}
}

func TestTotalsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	groups, numbers, want := Groups{Size: 3}, []float64{}, make([]Total, 3)
	for range 4 * spanRows {
		id, v := random.Int32N(3), random.NormFloat64()
		groups.IDs, numbers = append(groups.IDs, id), append(numbers, v)
		want[id] = Total{want[id].Sum + v, want[id].Count + 1}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := groups.Totals(numbers)
	runtime.GOMAXPROCS(3)
	near := func(a, b Total) bool { return a.Count == b.Count && math.Abs(a.Sum-b.Sum) < 1e-9 }
	if shared := groups.Totals(numbers); !slices.Equal(alone, shared) || !slices.EqualFunc(alone, want, near) {
		t.Errorf("got %v and %v, want %v", alone, shared, want)
	}
}

func TestCodedKeepsTheLevelsOfItsSource(t *testing.T) {
	texts := &Column{Kind: Texts, Levels: []string{"", "west", "east", "west", "north"}, Repeats: true}
	texts.Codes = []int32{3, 0, 1, 2}
	for want, c := range map[string]*Column{
		"[3 0 3 1] [ east north west]": texts,
		"[2 0 1 2] [ 9 10]":            {Numbers: []float64{10, math.NaN(), 9, 10}},
	} {
		if got := fmt.Sprint(c.Coded().Codes, c.Coded().Levels); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
