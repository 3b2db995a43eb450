package column

import (
	"cmp"
	"slices"
)

// A Dictionary gives each different text a code, in the order in which they come.
type Dictionary struct {
	Levels []string
	codes  map[string]int32
}

// NewDictionary returns a dictionary that has only "", with the code 0.
func NewDictionary() *Dictionary {
	return &Dictionary{Levels: []string{""}, codes: map[string]int32{"": 0}}
}

// Code returns the code of text, which it adds if it is new.
func (d *Dictionary) Code(text string) int32 {
	code, known := d.codes[text]
	if !known {
		code = int32(len(d.Levels))
		d.codes[text] = code
		d.Levels = append(d.Levels, text)
	}
	return code
}

// OfTexts returns a column of n texts.
func OfTexts(n int, text func(i int) string) *Column {
	dictionary := NewDictionary()
	codes := make([]int32, n)
	for i := range codes {
		codes[i] = dictionary.Code(text(i))
	}
	return &Column{Kind: Texts, Codes: codes, Levels: dictionary.Levels}
}

// Coded returns the column with one level for each value, in ascending order.
// Text keeps the levels that only other rows of its source had.
func (c *Column) Coded() *Column {
	coded := *c
	spelled := c
	if !c.IsText() {
		spelled = OfTexts(c.Len(), c.Plain)
	}
	first := make([]int, len(spelled.Levels))
	for i, code := range spelled.Codes {
		first[code] = i
	}
	order := Rows(0, len(spelled.Levels))
	slices.SortFunc(order[1:], func(a, b int32) int {
		switch c.Kind {
		case Texts:
			return cmp.Compare(c.Levels[a], c.Levels[b])
		case Times:
			return c.Times[first[a]].Compare(c.Times[first[b]])
		}
		return cmp.Compare(c.Numbers[first[a]], c.Numbers[first[b]])
	})
	ranks := make([]int32, len(order))
	for rank, code := range order {
		ranks[code] = int32(rank)
	}
	coded.Codes, coded.Levels = Gather(ranks, spelled.Codes, 0), Gather(spelled.Levels, order, "")
	return &coded
}

// LevelCounts returns how many cells have each code.
func (c *Column) LevelCounts() []int {
	counts := make([]int, len(c.Levels))
	for _, code := range c.Codes {
		counts[code]++
	}
	return counts
}
