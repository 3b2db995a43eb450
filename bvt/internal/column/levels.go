package column

// OfTexts returns a column of n texts.
func OfTexts(n int, text func(i int) string) *Column {
	dictionary := NewDictionary()
	codes := make([]int32, n)
	for i := range codes {
		codes[i] = dictionary.Code(text(i))
	}
	return &Column{Kind: Texts, Codes: codes, Levels: dictionary.Levels}
}

// asTexts returns the cells as they are spelled.
func (c *Column) asTexts() *Column {
	if c.IsText() {
		return c
	}
	texts := OfTexts(c.Len(), c.Text)
	if c.Kind == Numbers && c.Levels == nil {
		texts.Numbers = c.Numbers
	}
	return texts
}

// withoutRepeats returns a column of text in which equal cells have equal codes.
func (c *Column) withoutRepeats() *Column {
	if !c.Repeats {
		return c
	}
	dictionary := NewDictionary()
	merged := *c
	merged.Codes = Gather(dictionary.codes(c.Levels), c.Codes, 0)
	merged.Levels, merged.Repeats = dictionary.Levels, false
	return &merged
}

// Compact returns a column of text with no more levels than its length warrants,
// so that work on a few rows of a large table does not take the time of all.
func (c *Column) Compact() *Column {
	if len(c.Levels) <= 2*c.Len()+1 {
		return c
	}
	texts := OfTexts(c.Len(), c.Text)
	texts.Numbers = c.Numbers
	return texts
}

// Coded returns the column with one level for each value, in ascending order.
// Text keeps the levels that only other rows of its source had.
func (c *Column) Coded() *Column {
	coded := *c
	var values *Column // one for each code
	if c.IsText() {
		coded = *c.withoutRepeats()
		values = &Column{Kind: Texts, Codes: Rows(0, len(coded.Levels)), Levels: coded.Levels}
	} else {
		groups := GroupsOf(c.Len(), c)
		coded.Codes, values = groups.IDs, c.Take(groups.FirstRows())
	}
	order := Order(values.Len(), Ascending, values)
	ranks := make([]int32, len(order))
	coded.Levels, coded.Repeats = []string{""}, false
	for _, code := range order {
		if !values.Missing(int(code)) {
			ranks[code] = int32(len(coded.Levels))
			coded.Levels = append(coded.Levels, values.Label(int(code)))
		}
	}
	coded.Codes = Gather(ranks, coded.Codes, 0)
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
