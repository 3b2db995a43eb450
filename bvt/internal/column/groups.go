package column

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Groups puts each row in a numbered group. Some numbers may have no rows.
type Groups struct {
	IDs  []int32 // of each row's group
	Size int     // is above every ID
}

// GroupsOf groups n rows so that those of a group are equal in every column.
// Missing cells are equal to one another.
func GroupsOf(n int, columns ...*Column) Groups {
	if len(columns) == 0 {
		return Groups{IDs: make([]int32, n), Size: 1}
	}
	parts := withoutTimes(columns)
	groups := parts[0].groups()
	for _, c := range parts[1:] {
		if groups.Size >= n && slices.Max(groups.Counts()) <= 1 {
			break // a key has already told every row apart
		}
		groups = groups.Within(c)
	}
	return groups
}

// Within divides each group further, by the values of c.
func (g Groups) Within(c *Column) Groups {
	ids := GroupsOf(c.Len(), c).IDs
	return newKeyDictionary().groups(len(ids), func(i int) uint64 { return pairKey(g.IDs[i], ids[i]) })
}

func (c *Column) groups() Groups {
	if c.IsText() {
		c = c.Compact().withoutRepeats()
		return Groups{IDs: c.Codes, Size: len(c.Levels)}
	}
	return newKeyDictionary().groups(c.Len(), c.key)
}

func (c *Column) key(i int) uint64 { return numberKey(c.Numbers[i]) }

func (d *keyDictionary) groups(n int, key func(i int) uint64) Groups {
	ids := Make[int32](n)
	for i := range ids {
		ids[i] = d.code(key(i))
	}
	return Groups{IDs: ids, Size: int(d.size)}
}

// FirstRows returns the first row of each group, or [None].
func (g Groups) FirstRows() []int32 {
	first := filled[int32](g.Size, None)
	for i := len(g.IDs) - 1; i >= 0; i-- {
		first[g.IDs[i]] = int32(i)
	}
	return first
}

// DistinctRows returns the rows that are the first of their groups, in order.
func (g Groups) DistinctRows() []int32 {
	first := g.FirstRows()
	return RowsWhere(len(g.IDs), func(row int) bool { return int(first[g.IDs[row]]) == row })
}

// Members returns the rows of each group, in order.
func (g Groups) Members() [][]int32 {
	return split(g, func(i int) (int32, bool) { return int32(i), true })
}

// Values returns the numbers of each group, in order, without the missing ones.
func (g Groups) Values(numbers []float64) [][]float64 {
	return split(g, func(i int) (float64, bool) { return numbers[i], !math.IsNaN(numbers[i]) })
}

func split[T any](g Groups, value func(i int) (T, bool)) [][]T {
	all, lists := make([]T, len(g.IDs)), make([][]T, g.Size)
	for id, count := range g.Counts() {
		lists[id], all = all[:0:count], all[count:]
	}
	for i, id := range g.IDs {
		if v, ok := value(i); ok {
			lists[id] = append(lists[id], v)
		}
	}
	return lists
}

// Counts returns the number of rows in each group.
func (g Groups) Counts() []int {
	add := func(counts []int, from, to int) {
		for _, id := range g.IDs[from:to] {
			counts[id]++
		}
	}
	return accumulate(g, add, func(a, b int) int { return a + b })
}

// A Total is the sum and the count of the numbers that are not missing.
type Total struct {
	Sum   float64
	Count int
}

// Totals adds up the numbers of each group.
func (g Groups) Totals(numbers []float64) []Total {
	add := func(totals []Total, from, to int) {
		ids := g.IDs[from:to]
		for i, v := range numbers[from:to] {
			if !math.IsNaN(v) {
				total := &totals[ids[i]]
				total.Sum += v
				total.Count++
			}
		}
	}
	return accumulate(g, add, func(a, b Total) Total { return Total{a.Sum + b.Sum, a.Count + b.Count} })
}

// accumulate adds spans of rows to results of their own, and merges those. The
// spans depend on the data alone, so sums are the same on any number of cores.
func accumulate[T any](g Groups, add func(results []T, from, to int), merge func(a, b T) T) []T {
	n := len(g.IDs)
	parts := make([][]T, min(max(n/max(spanRows, 16*g.Size), 1), 16))
	InParallel(len(parts), func(p int) {
		parts[p] = make([]T, g.Size)
		add(parts[p], p*n/len(parts), (p+1)*n/len(parts))
	})
	for _, part := range parts[1:] {
		for id, result := range part {
			parts[0][id] = merge(parts[0][id], result)
		}
	}
	return parts[0]
}

// Choose returns a row of each group in which c has a value, or [None]: the
// first, unless a later one is better than the best before it.
func (g Groups) Choose(c *Column, better func(row, best int) bool) []int32 {
	chosen := filled[int32](g.Size, None)
	for i, id := range g.IDs {
		if !c.Missing(i) && (chosen[id] == None || better(i, int(chosen[id]))) {
			chosen[id] = int32(i)
		}
	}
	return chosen
}

// Compare orders two cells that are not missing, as [Order] does.
func (c *Column) Compare(i, j int) int {
	if c.Kind == Times {
		return c.Times[i].Compare(c.Times[j])
	}
	order := 0
	if c.Numbers != nil {
		order = cmp.Compare(c.Numbers[i], c.Numbers[j])
	}
	if order == 0 && c.IsText() {
		order = strings.Compare(c.Text(i), c.Text(j))
	}
	return order
}
