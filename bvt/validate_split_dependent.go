package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The splitters here are for rows that depend on one another. Shuffled folds would
// put near copies of a held-out row among the training rows.

// ByGroup holds out whole groups, so that a model is scored on patients or shops
// that it has not met. It needs [Dataset.Groups]. Groups are dealt, the largest
// first, to the fold with the fewest rows.
type ByGroup struct {
	K    int // 0 means 10, or the number of groups if that is less
	Seed int // other than 0, shuffles groups of equal size
}

func (b ByGroup) plan(data Dataset) (plan, error) {
	if data.Groups == nil {
		return plan{}, errors.New(`bvt: ByGroup needs each row's group, as in data.Groups = bvt.Must(table.Texts("shop"))`)
	}
	if i := slices.Index(data.Groups, ""); i >= 0 {
		return plan{}, fmt.Errorf("bvt: row %d has no group", i)
	}
	members := map[string][]int{}
	for i, group := range data.Groups {
		members[group] = append(members[group], i)
	}
	groups := slices.Sorted(maps.Keys(members))
	count := cmp.Or(b.K, max(min(10, len(groups)), 2))
	if count < 2 || count > len(groups) {
		return plan{}, fmt.Errorf("bvt: cannot make %d folds of %s: there must be at least 2, and a group for each",
			count, counted(len(groups), "group"))
	}
	if b.Seed != 0 {
		groups = pick(groups, newDraw(b.Seed, streamSplit, 0).Perm(len(groups)))
	}
	slices.SortStableFunc(groups, func(a, b string) int { return len(members[a]) - len(members[b]) })
	tests, sizes := make([][]int, count), make([]float64, count)
	for _, group := range slices.Backward(groups) {
		fold := floats.MinIdx(sizes)
		tests[fold] = append(tests[fold], members[group]...)
		sizes[fold] = float64(len(tests[fold]))
	}
	for _, test := range tests {
		slices.Sort(test)
	}
	return plan{method: fmt.Sprintf("%d-fold by group", count), data: data, tests: tests}, nil
}

// Forward holds out each of the last K periods in turn, and trains only on the rows
// before it. Time is [Dataset.Times] or, without them, the order of the rows. Rows
// with the same time stay on one side of every split.
type Forward struct {
	K        int // 0 means 5
	TestRows int // in a period; 0 cuts all rows into K+1 periods
	Gap      int // rows to leave unused before each period
	Window   int // train on at most so many of the latest rows; 0 means all
}

func (f Forward) plan(data Dataset) (plan, error) {
	n := data.Len()
	err := cmp.Or(within("K", f.K, 0, n), within("TestRows", f.TestRows, 0, n), within("Gap", f.Gap, 0, n),
		notNegative("Window", f.Window))
	if err != nil {
		return plan{}, fmt.Errorf("bvt: Forward, on %s: %w", counted(n, "row"), err)
	}
	order, earliest, err := data.timeOrder()
	if err != nil {
		return plan{}, err
	}
	count := cmp.Or(f.K, 5)
	size := cmp.Or(f.TestRows, n/(count+1))
	if size == 0 || n-count*size-f.Gap < 1 {
		return plan{}, fmt.Errorf("bvt: %s are too few to hold out %s and train on earlier rows",
			counted(n, "row"), counted(count, "period"))
	}
	if err := checkCells(count, min(cmp.Or(f.Window, n), n)); err != nil {
		return plan{}, fmt.Errorf("bvt: too many forward folds: %w", err)
	}
	p := plan{data: data}
	for start := n - count*size; start < n; start += size {
		from, to := earliest[start], earliest[start+size]
		end := earliest[max(from-f.Gap, 0)]
		if from < to && end > 0 {
			window := order[max(end-cmp.Or(f.Window, n), 0):end]
			p.trains = append(p.trains, slices.Sorted(slices.Values(window)))
			p.tests = append(p.tests, slices.Sorted(slices.Values(order[from:to])))
		}
	}
	if p.tests == nil {
		return plan{}, errors.New("bvt: Forward needs rows from more than one time")
	}
	p.method = counted(len(p.tests), "forward fold")
	if data.Times != nil && data.TimeName != "" {
		p.method += " by " + data.TimeName
	}
	return p, nil
}
