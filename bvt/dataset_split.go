package bvt

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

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

type subsetRows struct{ train, validation, test []int }

func (h HoldOut) divide(d Dataset) (subsetRows, error) {
	h.Test = cmp.Or(h.Test, 0.25)
	if !(h.Test > 0 && h.Validation >= 0 && h.Test+h.Validation < 1) {
		return subsetRows{}, fmt.Errorf("bvt: Test and Validation are shares of the rows, "+
			"which must sum to less than 1, not %v and %v", h.Test, h.Validation)
	}
	strata, err := arrange(d, h.Ordered, h.Stratified, newDraw(h.Seed, streamSplit, 0))
	if err != nil {
		return subsetRows{}, err
	}
	var s subsetRows
	seen := 0
	for _, rows := range strata {
		seen += len(rows)
		topUp := func(subset []int, share float64) []int {
			// Rounding the running total keeps small classes from all rounding one way.
			left := max(len(rows)-(int(math.Round(share*float64(seen)))-len(subset)), 0)
			subset, rows = append(subset, rows[left:]...), rows[:left]
			return subset
		}
		s.test = topUp(s.test, h.Test)
		s.validation = topUp(s.validation, h.Validation)
		s.train = append(s.train, rows...)
	}
	if len(s.test) == 0 || len(s.train) == 0 || len(s.validation) == 0 && h.Validation > 0 {
		return subsetRows{}, fmt.Errorf("bvt: with only %d rows, these shares leave a subset empty", d.Len())
	}
	slices.Sort(s.train)
	slices.Sort(s.validation)
	slices.Sort(s.test)
	return s, nil
}

func (h HoldOut) plan(data Dataset) (plan, error) {
	rows, err := h.divide(data)
	if h.Validation > 0 {
		rows.test = rows.validation
	}
	return plan{method: "hold-out", data: data, tests: [][]int{rows.test}, trains: [][]int{rows.train}}, err
}
