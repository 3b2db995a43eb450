package bvt

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// timeOrder returns the rows from first to last, and for each place in that order,
// and the place after the last, the earliest place with the same time.
func (d Dataset) timeOrder() (order, earliest []int, err error) {
	order, earliest = rowNumbers(0, d.Len()), rowNumbers(0, d.Len()+1)
	if d.Times == nil {
		return order, earliest, nil
	}
	if len(d.Times) != d.Len() {
		return nil, nil, fmt.Errorf("bvt: the data has %s but %d Times", counted(d.Len(), "row"), len(d.Times))
	}
	if i := firstNonFinite(d.Times); i >= 0 {
		return nil, nil, fmt.Errorf("bvt: %s is missing in row %d; leave such rows out with DropMissing",
			cmp.Or(d.TimeName, "the time"), i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(d.Times[a], d.Times[b]) })
	for k := 1; k < len(order); k++ {
		if d.Times[order[k]] == d.Times[order[k-1]] {
			earliest[k] = earliest[k-1]
		}
	}
	return order, earliest, nil
}

// inOrder reports whether times rise or fall throughout, gaps aside, and are not all one.
func inOrder(times []float64) bool {
	rises, falls, last := false, false, math.NaN()
	for _, time := range times {
		rises, falls = rises || time > last, falls || time < last
		if !math.IsNaN(time) {
			last = time
		}
	}
	return rises != falls
}

func (d Dataset) inTimeOrder() bool { return len(d.Times) == d.Len() && inOrder(d.Times) }

// usualFolds returns about count folds that respect what is known of the rows: whole
// groups, or periods in the later half of rows that are in order of time, or else
// shuffled rows.
func (d Dataset) usualFolds(count, seed int) Splitter {
	switch {
	case d.Groups != nil:
		groups := slices.Compact(slices.Sorted(slices.Values(d.Groups)))
		return ByGroup{K: min(count, len(groups)), Seed: seed}
	case d.inTimeOrder():
		return d.laterHalf(count)
	}
	return d.shuffledFolds(count, seed)
}

func (d Dataset) laterHalf(count int) Forward {
	count = max(min(count, d.Len()/2), 1)
	return Forward{K: count, TestRows: d.Len() / 2 / count}
}

func (d Dataset) shuffledFolds(count, seed int) KFold {
	return KFold{K: min(count, d.Len()), Stratified: d.Classes != nil, Seed: seed}
}
