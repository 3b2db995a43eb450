package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// KFold holds out each of K near-equal parts in turn. Rows are shuffled first,
// since real files are often sorted.
type KFold struct {
	K          int  // 0 means 10, or the number of rows if that is less
	Ordered    bool // do not shuffle: each part is a run of rows
	Stratified bool // give each part its share of every class
	Seed       int
	// Repeats shuffles and splits so many times, so that less depends on the luck
	// of one shuffle. 0 means once.
	Repeats int
}

const maxRepeats = 1000

func (k KFold) plan(data Dataset) (plan, error) {
	n := data.Len()
	count := cmp.Or(k.K, max(min(10, n), 2))
	switch err := cmp.Or(within("Repeats", k.Repeats, 0, maxRepeats), checkCells(k.Repeats, n)); {
	case err != nil:
		return plan{}, fmt.Errorf("bvt: %w", err)
	case count < 2 || count > n:
		return plan{}, fmt.Errorf("bvt: cannot make %d folds of %d rows: there must be at least 2, and a row for each",
			count, n)
	case k.Ordered && k.Repeats > 1:
		return plan{}, errors.New("bvt: Ordered folds are the same every time, so Repeats would add nothing")
	}
	p := plan{method: fmt.Sprintf("%d-fold", count), data: data, repeats: k.Repeats}
	if k.Repeats > 1 {
		p.method += fmt.Sprintf(", %d times", k.Repeats)
	}
	for repeat := range max(k.Repeats, 1) {
		strata, err := arrange(data, k.Ordered, k.Stratified, newDraw(k.Seed, streamSplit, repeat))
		if err != nil {
			return plan{}, err
		}
		p.tests = append(p.tests, deal(strata, count)...)
	}
	return p, nil
}

// deal gives each of count folds its share of every stratum.
func deal(strata [][]int, count int) [][]int {
	folds := make([][]int, count)
	next := 0 // the fold that takes the next spare row
	for _, rows := range strata {
		each, spare := len(rows)/count, len(rows)%count
		for fold := range count {
			size := each
			if (fold-next+count)%count < spare {
				size++
			}
			folds[fold], rows = append(folds[fold], rows[:size]...), rows[size:]
		}
		next = (next + spare) % count
	}
	for _, fold := range folds {
		slices.Sort(fold)
	}
	return folds
}

// arrange returns the row numbers, in one list or one for each class.
func arrange(data Dataset, ordered, stratified bool, d *draw) ([][]int, error) {
	rows := d.Perm(data.Len())
	if ordered {
		for i := range rows {
			rows[i] = i
		}
	}
	if !stratified {
		return [][]int{rows}, nil
	}
	if data.Classes == nil {
		return nil, errors.New("bvt: Stratified needs classes, but the target is numeric")
	}
	strata := make([][]int, len(data.Classes))
	for _, i := range rows {
		class := int(data.Y[i])
		strata[class] = append(strata[class], i)
	}
	return strata, nil
}

// LeaveOneOut holds out each row in turn. For Linear, Polynomial and Ridge it
// costs little more than one fit.
type LeaveOneOut struct{}

func (LeaveOneOut) plan(data Dataset) (plan, error) {
	if data.Len() < 2 {
		return plan{}, errors.New("bvt: leave-one-out needs at least 2 rows")
	}
	rows, tests := make([]int, data.Len()), make([][]int, data.Len())
	for i := range rows {
		rows[i], tests[i] = i, rows[i:i+1]
	}
	return plan{method: "leave-one-out", data: data, tests: tests, single: true}, nil
}

// TestSet trains on all the data, and scores on other rows.
type TestSet struct{ Data Dataset }

func (t TestSet) plan(data Dataset) (plan, error) {
	test, unseen := t.Data.matching(data, false)
	if unseen != nil {
		var err error
		test, err = t.Data.matching(data, true)
		if err != nil {
			return plan{}, err
		}
	}
	return plan{
		method:  "test set",
		data:    data.followedBy(test),
		tests:   [][]int{rowNumbers(data.Len(), data.Len()+test.Len())},
		origins: rowNumbers(0, test.Len()),
		unseen:  unseen,
	}, nil
}

// Folds lists the rows to hold out in each fold, counted from 0.
type Folds [][]int

func (f Folds) plan(data Dataset) (plan, error) {
	if len(f) == 0 {
		return plan{}, errors.New("bvt: there are no Folds")
	}
	p := plan{method: fmt.Sprintf("%d given folds", len(f)), data: data}
	for fold, rows := range f {
		rows = slices.Compact(slices.Sorted(slices.Values(rows)))
		if len(rows) == 0 || len(rows) >= data.Len() || rows[0] < 0 || rows[len(rows)-1] >= data.Len() {
			return plan{}, fmt.Errorf("bvt: fold %d must hold some but not all of the rows from 0 to %d",
				fold, data.Len()-1)
		}
		p.tests = append(p.tests, rows)
	}
	return p, nil
}
