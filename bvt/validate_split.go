package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Splitter says which rows are held out: [KFold], [LeaveOneOut], [HoldOut],
// [Folds] or [TestSet].
type Splitter interface {
	plan(data Dataset) (plan, error)
}

// A plan holds out each of tests in turn, and trains on the rest of data.
type plan struct {
	method string
	data   Dataset
	tests  [][]int
	// single says that each row is held out alone, in order.
	single bool
}

func newPlan(data Dataset, splitter Splitter) (plan, error) {
	if splitter == nil {
		return plan{}, errors.New("bvt: the splitter is nil; KFold{} is the usual one")
	}
	if err := data.Check(); err != nil {
		return plan{}, err
	}
	return splitter.plan(data.withNames())
}

// split returns the rows of one fold. The training rows are in d's memory.
func (p plan) split(fold int, d *draw) (train, test Dataset) {
	held := p.tests[fold] // in order
	row := -1
	train = d.pick(p.data, p.data.Len()-len(held), func(int) int {
		for row++; len(held) > 0 && held[0] == row; row++ {
			held = held[1:]
		}
		return row
	})
	return train, p.data.subset(p.tests[fold])
}

// leastTrain returns the size of the smallest training set.
func (p plan) leastTrain() int {
	return p.data.Len() - len(slices.MaxFunc(p.tests, func(a, b []int) int { return len(a) - len(b) }))
}

// KFold holds out each of K near-equal parts in turn. Rows are shuffled first,
// since real files are often sorted.
type KFold struct {
	K          int  // 0 means 10, or the number of rows if that is less
	Ordered    bool // do not shuffle: each part is a run of rows
	Stratified bool // give each part its share of every class
	Seed       int
}

func (k KFold) plan(data Dataset) (plan, error) {
	n := data.Len()
	count := cmp.Or(k.K, max(min(10, n), 2))
	if count < 2 || count > n {
		return plan{}, fmt.Errorf("bvt: cannot make %d folds of %d rows: there must be at least 2, and a row for each", count, n)
	}
	strata, err := arrange(data, k.Ordered, k.Stratified, k.Seed)
	p := plan{method: fmt.Sprintf("%d-fold", count), data: data, tests: make([][]int, count)}
	next := 0 // the fold that takes the next spare row
	for _, rows := range strata {
		each, spare := len(rows)/count, len(rows)%count
		for fold := range count {
			size := each
			if (fold-next+count)%count < spare {
				size++
			}
			p.tests[fold], rows = append(p.tests[fold], rows[:size]...), rows[size:]
		}
		next = (next + spare) % count
	}
	for _, test := range p.tests {
		slices.Sort(test)
	}
	return p, err
}

// arrange returns the row numbers, in one list or one for each class.
func arrange(data Dataset, ordered, stratified bool, seed int) ([][]int, error) {
	rows := newDraw(seed, streamSplit, 0).Perm(data.Len())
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
	return plan{"leave-one-out", data, tests, true}, nil
}

// HoldOut sets shares of the rows aside once, after a shuffle. As a Splitter it
// scores on the Test rows or, if there are Validation rows, on those: the Test
// rows are then not touched at all, and [Dataset.Split] gives them.
type HoldOut struct {
	Test       float64 // a share between 0 and 1; 0 means 0.25
	Validation float64 // a share for a third subset; 0 means none
	Ordered    bool    // do not shuffle: training rows come first, test rows last
	Stratified bool    // give each subset its share of every class
	Seed       int
}

// Subsets are the parts of a dataset that [Dataset.Split] returns.
type Subsets struct {
	Train      Dataset
	Validation Dataset // has no rows unless it was asked for
	Test       Dataset
}

// Split divides the rows as h says. Each subset keeps the order of its rows.
func (d Dataset) Split(h HoldOut) (Subsets, error) {
	if err := d.Check(); err != nil {
		return Subsets{}, err
	}
	shares := [2]float64{cmp.Or(h.Test, 0.25), h.Validation}
	if !(shares[0] > 0 && shares[1] >= 0 && shares[0]+shares[1] < 1) {
		return Subsets{}, fmt.Errorf("bvt: Test and Validation are shares of the rows, which must sum to less than 1, not %v and %v", shares[0], shares[1])
	}
	strata, err := arrange(d, h.Ordered, h.Stratified, h.Seed)
	if err != nil {
		return Subsets{}, err
	}
	var parts [3][]int // test, validation, train
	seen := 0
	for _, rows := range strata {
		seen += len(rows)
		for k, share := range shares {
			// Rounding the running total keeps small classes from all rounding one way.
			take := min(int(math.Round(share*float64(seen)))-len(parts[k]), len(rows))
			parts[k], rows = append(parts[k], rows[len(rows)-take:]...), rows[:len(rows)-take]
		}
		parts[2] = append(parts[2], rows...)
	}
	if len(parts[0]) == 0 || len(parts[2]) == 0 || len(parts[1]) == 0 && h.Validation > 0 {
		return Subsets{}, fmt.Errorf("bvt: with only %d rows, these shares leave a subset empty", d.Len())
	}
	for _, part := range parts {
		slices.Sort(part)
	}
	d = d.withNames()
	return Subsets{d.subset(parts[2]), d.subset(parts[1]), d.subset(parts[0])}, nil
}

func (h HoldOut) plan(data Dataset) (plan, error) {
	subsets, err := data.Split(h)
	if err != nil {
		return plan{}, err
	}
	if h.Validation > 0 {
		subsets.Test = subsets.Validation
	}
	p, err := TestSet{subsets.Test}.plan(subsets.Train)
	p.method = "hold-out"
	return p, err
}

// TestSet trains on all the data, and scores on other rows.
type TestSet struct{ Data Dataset }

func (t TestSet) plan(data Dataset) (plan, error) {
	test, err := t.Data.matching(data, false)
	if err != nil {
		return plan{}, err
	}
	held := make([]int, test.Len())
	for k := range held {
		held[k] = data.Len() + k
	}
	data.X, data.Y, data.Classes = slices.Concat(data.X, test.X), slices.Concat(data.Y, test.Y), test.Classes
	return plan{method: "test set", data: data, tests: [][]int{held}}, nil
}

// Folds lists the rows to hold out in each fold, counted from 0. It serves where
// rows come in groups that must stay together.
type Folds [][]int

func (f Folds) plan(data Dataset) (plan, error) {
	if len(f) == 0 {
		return plan{}, errors.New("bvt: there are no Folds")
	}
	p := plan{method: fmt.Sprintf("%d given folds", len(f)), data: data}
	for fold, rows := range f {
		rows = slices.Compact(slices.Sorted(slices.Values(rows)))
		if len(rows) == 0 || len(rows) >= data.Len() || rows[0] < 0 || rows[len(rows)-1] >= data.Len() {
			return plan{}, fmt.Errorf("bvt: fold %d must hold some but not all of the rows from 0 to %d", fold, data.Len()-1)
		}
		p.tests = append(p.tests, rows)
	}
	return p, nil
}
