package bvt

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

func (d Dataset) checkShape() error {
	width := d.Width()
	switch {
	case len(d.X) != len(d.Y):
		return fmt.Errorf("bvt: the data has %d rows of features but %d targets", len(d.X), len(d.Y))
	case len(d.Y) == 0:
		return errors.New("bvt: the data has no rows")
	case width == 0:
		return errors.New("bvt: the data has no features")
	case len(d.Features) != 0 && len(d.Features) != width:
		return fmt.Errorf("bvt: the data has %s but %s",
			counted(width, "feature"), counted(len(d.Features), "feature name"))
	case d.Groups != nil && len(d.Groups) != d.Len():
		return fmt.Errorf("bvt: the data has %s but %d Groups", counted(d.Len(), "row"), len(d.Groups))
	}
	end := 0
	for _, c := range d.Categories {
		if c.First < end || c.First+c.Width() > width || len(c.Levels) == 0 {
			return fmt.Errorf("bvt: the category %q does not fit the data's %s; if you replace X, clear Categories",
				c.Name, counted(width, "feature"))
		}
		end = c.First + c.Width()
	}
	return nil
}

func (d Dataset) checkRows(from, to int) error {
	for i := from; i < to; i++ {
		row := d.X[i]
		if len(row) != len(d.X[0]) {
			return fmt.Errorf("bvt: row %d has %s, but row 0 has %d", i, counted(len(row), "feature"), len(d.X[0]))
		}
		if j := firstInvalid(row, d.AllowMissing); j >= 0 {
			return fmt.Errorf("bvt: %s is %v in row %d", d.FeatureName(j), row[j], i)
		}
		switch y := d.Y[i]; {
		case !finite(y):
			return fmt.Errorf("bvt: %s is %v in row %d", d.TargetName(), y, i)
		case d.Classes != nil && !isClass(y, len(d.Classes)):
			return fmt.Errorf("bvt: %s is %v in row %d, which is not the index of one of %d classes",
				d.TargetName(), y, i, len(d.Classes))
		}
	}
	return nil
}

// firstGap returns the first row that lacks a value, and the feature; −1 if none does.
func (d Dataset) firstGap() (row, feature int) {
	if !d.AllowMissing {
		return -1, -1
	}
	for i, x := range d.X {
		if j := firstNonFinite(x); j >= 0 {
			return i, j
		}
	}
	return -1, -1
}

// imputeAdvice ends every message about a gap that a learner cannot take.
const imputeAdvice = "fill such gaps with a step, as in bvt.Prepare(learner, bvt.Impute{})"

func finite(v float64) bool { return linalg.Finite(v) }

func firstNonFinite(values []float64) int {
	if len(values) > 8 && finite(floats.Sum(values)) {
		return -1
	}
	return slices.IndexFunc(values, func(v float64) bool { return !finite(v) })
}

// firstInvalid finds an infinity or, unless gaps are allowed, NaN.
func firstInvalid(values []float64, gaps bool) int {
	j := firstNonFinite(values)
	if j < 0 || !gaps {
		return j
	}
	return slices.IndexFunc(values, func(v float64) bool { return math.IsInf(v, 0) })
}

func isClass(y float64, classes int) bool {
	return y >= 0 && y < float64(classes) && y == float64(int(y))
}
