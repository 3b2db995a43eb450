package bvt

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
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
	times := d.Times
	if d.inTimeOrder() {
		times = withNeighbouringTimes(times)
	}
	if i := firstNonFinite(times); i >= 0 {
		return nil, nil, fmt.Errorf("bvt: %s is missing in row %d; leave such rows out with DropMissing",
			cmp.Or(d.TimeName, "the time"), i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	for k := 1; k < len(order); k++ {
		if times[order[k]] == times[order[k-1]] {
			earliest[k] = earliest[k-1]
		}
	}
	return order, earliest, nil
}

// withNeighbouringTimes gives a row with no time that of the row before it or, at the top,
// the first that is known. Some time must be.
func withNeighbouringTimes(times []float64) []float64 {
	last := times[slices.IndexFunc(times, func(time float64) bool { return !math.IsNaN(time) })]
	return collect(times, func(time float64) float64 {
		if !math.IsNaN(time) {
			last = time
		}
		return last
	})
}

// strayShare is the share of the steps from row to row that may go back in time, in rows that
// still count as in order. A log has a few late entries, and a panel starts again for each subject.
const strayShare = 0.1

// inOrder reports whether times rise or fall, gaps aside, in all but a share of their steps.
func inOrder(times []float64, strays float64) bool {
	rises, falls, last := 0.0, 0.0, math.NaN()
	for _, time := range times {
		switch {
		case math.IsNaN(time):
			continue
		case time > last:
			rises++
		case time < last:
			falls++
		}
		last = time
	}
	return rises+falls > 0 && min(rises, falls) <= strays*(rises+falls)
}

func (d Dataset) inTimeOrder() bool { return len(d.Times) == d.Len() && inOrder(d.Times, strayShare) }

// withRowsAsGroups readies data for bootstrap samples. The copies of a row are then a group, so
// that a learner which holds rows out does not score itself on copies of its training rows.
func (d Dataset) withRowsAsGroups() Dataset {
	if d.Groups == nil {
		d.Groups = collect(rowNumbers(0, d.Len()), strconv.Itoa)
	}
	return d
}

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
