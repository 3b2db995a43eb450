package bvt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Dataset is rows of features, each with a target. Datasets derived from one
// another share their rows, so treat X and Y as read-only.
type Dataset struct {
	X [][]float64 // X[i] holds the features of row i
	Y []float64   // the targets; with Classes, indexes into Classes

	Features []string // names of the columns of X; optional
	Target   string   // name of Y; optional
	Classes  []string // class names; nil for a numeric target

	// Truth is the best possible prediction at x, if the rows come from a
	// World, and nil otherwise.
	Truth func(x []float64) float64
}

// XY returns a dataset with the single feature x. It copies its arguments.
func XY(x, y []float64) (Dataset, error) {
	return NewDataset(asRows(x, len(x), 1), y)
}

// NewDataset returns a dataset with a numeric target, in which rows[i] holds
// the features of y[i]. It copies its arguments.
func NewDataset(rows [][]float64, y []float64) (Dataset, error) {
	d := Dataset{X: rows, Y: y}
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	d.X, d.Y = newRows(len(rows), d.Width()), slices.Clone(y)
	for i, row := range rows {
		copy(d.X[i], row)
	}
	return d.withNames(), nil
}

// FromMatrix returns a dataset whose features are the columns of x. It copies
// its arguments.
func FromMatrix(x mat.Matrix, y []float64) (Dataset, error) {
	if dense, ok := x.(*mat.Dense); x == nil || ok && dense == nil {
		return Dataset{}, errors.New("bvt: the matrix is nil")
	}
	d := Dataset{X: newRows(x.Dims()), Y: slices.Clone(y)}
	for i, row := range d.X {
		mat.Row(row, i, x)
	}
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	return d.withNames(), nil
}

// Labelled returns a dataset for classification. Its classes are the distinct
// labels, sorted.
func Labelled(rows [][]float64, labels []string) (Dataset, error) {
	classes := slices.Clone(slices.Compact(slices.Sorted(slices.Values(labels))))
	y := make([]float64, len(labels))
	for i, label := range labels {
		class, _ := slices.BinarySearch(classes, label)
		y[i] = float64(class)
	}
	d, err := NewDataset(rows, y)
	if err != nil {
		return Dataset{}, err
	}
	d.Classes = classes
	return d, nil
}

// Len returns the number of rows.
func (d Dataset) Len() int { return len(d.Y) }

// Width returns the number of features.
func (d Dataset) Width() int {
	if len(d.X) == 0 {
		return len(d.Features)
	}
	return len(d.X[0])
}

// FeatureName returns the name of feature j: the one given, or else "x" for a
// lone feature and "x1", "x2", ... for several.
func (d Dataset) FeatureName(j int) string {
	switch {
	case j >= 0 && j < len(d.Features):
		return d.Features[j]
	case d.Width() == 1:
		return "x"
	}
	return "x" + strconv.Itoa(j+1)
}

// TargetName returns the name of the target, or "y" if it has none.
func (d Dataset) TargetName() string {
	if d.Target == "" {
		return "y"
	}
	return d.Target
}

// Named returns the dataset with new names for its target and features.
func (d Dataset) Named(target string, features ...string) Dataset {
	d.Target = target
	if len(features) > 0 {
		d.Features = slices.Clone(features)
	}
	return d
}

// Column returns a copy of feature j, counted from 0, or nil if there is none.
func (d Dataset) Column(j int) []float64 {
	column := make([]float64, len(d.X))
	for i, row := range d.X {
		if j < 0 || j >= len(row) {
			return nil
		}
		column[i] = row[j]
	}
	return column
}

// Rows returns the given rows, counted from 0, in the order given.
func (d Dataset) Rows(rows ...int) (Dataset, error) {
	for _, i := range rows {
		if i < 0 || i >= min(len(d.X), len(d.Y)) {
			return Dataset{}, fmt.Errorf("bvt: there is no row %d among %d rows", i, d.Len())
		}
	}
	return d.subset(rows), nil
}

// Select returns the dataset with only the named features.
func (d Dataset) Select(features ...string) (Dataset, error) {
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	if len(features) == 0 {
		return Dataset{}, errors.New("bvt: Select needs at least one feature")
	}
	names := d.withNames().Features
	x := newRows(d.Len(), len(features))
	for k, name := range features {
		j := slices.Index(names, name)
		if j < 0 {
			return Dataset{}, fmt.Errorf("bvt: no feature %q; there are %s", name, strings.Join(names, ", "))
		}
		for i, row := range d.X {
			x[i][k] = row[j]
		}
	}
	d.X, d.Features, d.Truth = x, slices.Clone(features), nil
	return d, nil
}

// Check reports the first thing that makes the dataset unfit for learning: no
// rows, no features, uneven lengths, NaN, an infinity or an unknown class.
// Every function that takes a dataset calls it.
func (d Dataset) Check() error {
	width := d.Width()
	switch {
	case len(d.X) != len(d.Y):
		return fmt.Errorf("bvt: the data has %d rows of features but %d targets", len(d.X), len(d.Y))
	case len(d.Y) == 0:
		return errors.New("bvt: the data has no rows")
	case width == 0:
		return errors.New("bvt: the data has no features")
	case len(d.Features) != 0 && len(d.Features) != width:
		return fmt.Errorf("bvt: the data has %s but %s", counted(width, "feature"), counted(len(d.Features), "feature name"))
	}
	return parallel.Spans(context.Background(), d.Len(), parallel.Parts(d.Len(), 1+(1<<17)/width), func(_ context.Context, _, from, to int) error {
		return d.checkRows(from, to)
	})
}

func (d Dataset) checkRows(from, to int) error {
	for i := from; i < to; i++ {
		row := d.X[i]
		if len(row) != len(d.X[0]) {
			return fmt.Errorf("bvt: row %d has %s, but row 0 has %d", i, counted(len(row), "feature"), len(d.X[0]))
		}
		if j := firstNonFinite(row); j >= 0 {
			return fmt.Errorf("bvt: %s is %v in row %d", d.FeatureName(j), row[j], i)
		}
		switch y := d.Y[i]; {
		case !finite(y):
			return fmt.Errorf("bvt: %s is %v in row %d", d.TargetName(), y, i)
		case d.Classes != nil && !isClass(y, len(d.Classes)):
			return fmt.Errorf("bvt: %s is %v in row %d, which is not the index of one of %d classes", d.TargetName(), y, i, len(d.Classes))
		}
	}
	return nil
}

// withNames returns d with every name filled in.
func (d Dataset) withNames() Dataset {
	if len(d.Features) == 0 {
		names := make([]string, d.Width())
		for j := range names {
			names[j] = d.FeatureName(j)
		}
		d.Features = names
	}
	d.Target = d.TargetName()
	return d
}

func (d Dataset) subset(rows []int) Dataset {
	x, y := make([][]float64, len(rows)), make([]float64, len(rows))
	for k, i := range rows {
		x[k], y[k] = d.X[i], d.Y[i]
	}
	d.X, d.Y = x, y
	return d
}

func (d Dataset) loss() Loss {
	if d.Classes != nil {
		return ZeroOneLoss
	}
	return SquaredLoss
}

func newRows(n, width int) [][]float64 { return asRows(make([]float64, n*width), n, width) }

// asRows views flat as n rows.
func asRows(flat []float64, n, width int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = flat[i*width : (i+1)*width : (i+1)*width]
	}
	return rows
}

func finite(v float64) bool { return linalg.Finite(v) }

func firstNonFinite(values []float64) int {
	if len(values) > 8 && finite(floats.Sum(values)) {
		return -1
	}
	return slices.IndexFunc(values, func(v float64) bool { return !finite(v) })
}

func isClass(y float64, classes int) bool {
	return y >= 0 && y < float64(classes) && y == float64(int(y))
}

func (d Dataset) clone() Dataset {
	x := newRows(d.Len(), d.Width())
	for i, row := range d.X {
		copy(x[i], row)
	}
	d.X, d.Y = x, slices.Clone(d.Y)
	return d
}

// matching checks that d can test a model of train, and returns it with its
// features in train's order and its classes numbered as train's are. Classes
// that train lacks follow those.
func (d Dataset) matching(train Dataset) (Dataset, error) {
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	switch {
	case d.Width() != train.Width():
		return Dataset{}, fmt.Errorf("bvt: the training data has %s, but the test data has %d", counted(train.Width(), "feature"), d.Width())
	case d.loss() != train.loss():
		return Dataset{}, errors.New("bvt: of the training and the test data, one has classes and the other a numeric target")
	}
	unnamed := Dataset{X: d.X}.withNames().Features
	if own, wanted := d.withNames().Features, train.withNames().Features; !slices.Equal(own, wanted) && !slices.Equal(own, unnamed) && !slices.Equal(wanted, unnamed) {
		var err error
		if d, err = d.Select(wanted...); err != nil {
			return Dataset{}, fmt.Errorf("bvt: the training data has the features %s, but the test data has %s", strings.Join(wanted, ", "), strings.Join(own, ", "))
		}
	}
	if !slices.Equal(d.Classes, train.Classes) {
		classes, index := slices.Clone(train.Classes), make([]float64, len(d.Classes))
		for c, name := range d.Classes {
			if !slices.Contains(classes, name) {
				classes = append(classes, name)
			}
			index[c] = float64(slices.Index(classes, name))
		}
		y := make([]float64, d.Len())
		for i, class := range d.Y {
			y[i] = index[int(class)]
		}
		d.Y, d.Classes = y, classes
	}
	return d, nil
}
