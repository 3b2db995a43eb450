package column

import (
	"fmt"
	"slices"
)

// MaxRows limits the tables that joining, stacking and reshaping may make.
const MaxRows = 200_000_000

// ErrTooManyRows reports a result that would pass [MaxRows].
var ErrTooManyRows = fmt.Errorf("the result would pass the limit of %d million rows", MaxRows/1_000_000)

// Pairs lists rows of two tables that belong together.
type Pairs struct {
	Left  []int32 // nil for each row once, in order
	Right []int32
}

// Join pairs each left row, in order, with the right rows whose keys equal its
// own. A missing key equals nothing. A left row with no partner is paired with
// [None] if keepUnmatched is set. Corresponding keys must be of one kind.
func Join(left, right []*Column, keepUnmatched bool) (Pairs, error) {
	ids, groups := matchAll(withoutTimes(left), withoutTimes(right))
	members := groups.Members()
	members[0] = nil
	if keepUnmatched {
		members[0] = []int32{None}
	}
	if !slices.ContainsFunc(members, func(rows []int32) bool { return len(rows) > 1 }) {
		return lookUp(ids, groups, keepUnmatched), nil
	}
	total := 0
	for _, id := range ids {
		total += len(members[id])
	}
	if total > MaxRows {
		return Pairs{}, fmt.Errorf("%w, because keys repeat in both tables", ErrTooManyRows)
	}
	pairs := Pairs{Left: make([]int32, 0, total), Right: make([]int32, 0, total)}
	for i, id := range ids {
		for _, partner := range members[id] {
			pairs.Left, pairs.Right = append(pairs.Left, int32(i)), append(pairs.Right, partner)
		}
	}
	return pairs, nil
}

// lookUp is [Join] where no left row has two partners. It overwrites ids.
func lookUp(ids []int32, right Groups, keepUnmatched bool) Pairs {
	partners := right.FirstRows()
	partners[0] = None
	InSpans(len(ids), func(from, to int) {
		for i := from; i < to; i++ {
			ids[i] = partners[ids[i]]
		}
	})
	if keepUnmatched || !slices.Contains(ids, None) {
		return Pairs{Right: ids}
	}
	left, n := Make[int32](len(ids)), 0
	for i, partner := range ids {
		left[n], ids[n] = int32(i), partner
		n += int(uint32(^partner) >> 31) // 0 for None; a branch here would be guessed wrongly
	}
	return Pairs{Left: left[:n], Right: ids[:n]}
}

// matchAll groups the right rows by their keys, and finds each left row's group.
// Group 0 takes the rows that match nothing, and all others have right rows.
func matchAll(left, right []*Column) (ids []int32, groups Groups) {
	ids, groups = match(left[0], right[0])
	for k := 1; k < len(left); k++ {
		nextIDs, nextGroups := match(left[k], right[k])
		keys := newKeyDictionary()
		groups = keys.groups(len(groups.IDs), bothKeys(groups.IDs, nextGroups.IDs))
		ids = keys.find(len(ids), bothKeys(ids, nextIDs))
	}
	return ids, groups
}

func bothKeys(a, b []int32) func(i int) uint64 {
	return func(i int) uint64 {
		if a[i] == 0 || b[i] == 0 {
			return missingKey
		}
		return pairKey(a[i], b[i])
	}
}

func match(left, right *Column) (ids []int32, groups Groups) {
	if !left.IsText() {
		keys := newKeyDictionary()
		groups = keys.groups(right.Len(), right.key)
		return keys.find(left.Len(), left.key), groups
	}
	texts := NewDictionary()
	groups.IDs = make([]int32, right.Len())
	for i := range groups.IDs {
		groups.IDs[i] = texts.Code(right.Text(i))
	}
	groups.Size = len(texts.Levels)
	left = left.Compact()
	found := make([]int32, len(left.Levels))
	InSpans(len(found), func(from, to int) {
		for code := from; code < to; code++ {
			found[code] = texts.Find(left.Levels[code])
		}
	})
	return Gather(found, left.Codes, 0), groups
}

// find returns the code of each of n keys, or 0.
func (d *keyDictionary) find(n int, key func(i int) uint64) []int32 {
	codes := Make[int32](n)
	InSpans(n, func(from, to int) {
		for i := from; i < to; i++ {
			codes[i] = d.slot(key(i)).code
		}
	})
	return codes
}
