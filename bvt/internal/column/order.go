package column

import (
	"encoding/binary"
	"slices"
)

// A Direction is one of the two ways to sort.
type Direction bool

// The directions.
const (
	Ascending  Direction = false
	Descending Direction = true
)

// Order returns n rows sorted by the first column, its ties by the second, and
// so on. Equal rows keep their order, and missing cells come last either way.
// Text is ordered by its bytes, unless it is all numbers.
func Order(n int, direction Direction, columns ...*Column) []int32 {
	run, spare := newSortRuns(n)
	// A stable sort by each key in turn leaves the last one in charge.
	for _, c := range slices.Backward(withoutTimes(columns)) {
		if c.IsText() {
			run.setKeys(direction, c.textKeys())
			run.sort(spare)
		}
		if c.Numbers != nil {
			run.setKeys(direction, c.key)
			run.sort(spare)
		}
	}
	return run.rows
}

// textKeys returns a function that gives the rank of a row's text.
func (c *Column) textKeys() func(i int) uint64 {
	c = c.Compact()
	run, spare := newSortRuns(len(c.Levels))
	run.sortTexts(spare, c.Levels, 0)
	ranks := spare.keys
	ranks[0] = missingKey
	rank := uint64(0)
	for k, code := range run.rows[1:] {
		if !c.Repeats || c.Levels[code] != c.Levels[run.rows[k]] {
			rank++
		}
		ranks[code] = rank
	}
	return func(i int) uint64 { return ranks[c.Codes[i]] }
}

// sortTexts sorts rows whose texts agree in their first bytes by the next seven,
// and then those that still agree likewise.
func (r sortRun) sortTexts(spare sortRun, texts []string, agreed int) {
	const step = 7
	r.setKeys(Ascending, func(i int) uint64 {
		var key [8]byte
		rest := texts[i][agreed:]
		copy(key[:step], rest)
		key[step] = byte(min(len(rest), step+1)) // a text comes before the longer ones that start with it
		return binary.BigEndian.Uint64(key[:])
	})
	r.sort(spare)
	for from, to := 0, 0; from < len(r.keys); from = to {
		for to < len(r.keys) && r.keys[to] == r.keys[from] {
			to++
		}
		if to-from > 1 && byte(r.keys[from]) > step {
			r.slice(from, to).sortTexts(spare.slice(from, to), texts, agreed+step)
		}
	}
}
