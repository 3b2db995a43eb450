package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/internal/panicked"
)

// A Dataset is rows of features, each with a target. Datasets derived from one
// another share their rows, so treat X and Y as read-only.
type Dataset struct {
	X [][]float64 // X[i] holds the features of row i
	Y []float64   // the targets; with Classes, indexes into Classes

	Features []string // names of the columns of X; optional
	Target   string   // name of Y; optional
	Classes  []string // class names; nil for a numeric target

	// Categories say which features together stand for one column of categories.
	Categories []Category
	// AllowMissing lets X hold NaN where a value is missing; see [Table.KeepMissing].
	AllowMissing bool

	// Groups, if set, label the rows that belong together, such as those of one
	// patient. [ByGroup] and [Diagnose] keep them in one fold.
	Groups []string
	// Times, if set, say when each row was observed, in any unit. [Forward] and
	// [Diagnose] use them, and [Table.Dataset] takes them from the column TimeName.
	Times    []float64
	TimeName string

	// Truth is the best possible prediction at x, if the rows come from a
	// World, and nil otherwise.
	Truth func(x []float64) float64

	// fromTable says that even the names "x" and "y" are the user's own.
	fromTable bool
	// timeFeatures name the features that a table held as times, and X holds as days.
	timeFeatures []string
	// resampled marks the training rows of a fold or a round, and the held-out rows
	// of a split. A category that the training rows lack is then mere chance, and is
	// not refused, so that an experiment can be scored whatever its seed.
	resampled bool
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
	return d.clone().withNames(), nil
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
		d.timeFeatures = slices.Clone(d.timeFeatures)
		for k, name := range d.timeFeatures {
			if j := slices.Index(d.Features, name); j >= 0 && j < len(features) {
				d.timeFeatures[k] = features[j]
			}
		}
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

// Select returns the dataset with only the named features. The name of a category
// stands for all of its features.
func (d Dataset) Select(features ...string) (Dataset, error) {
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	if len(features) == 0 {
		return Dataset{}, errors.New("bvt: Select needs at least one feature")
	}
	d = d.withNames()
	var columns []int
	for _, name := range features {
		v, err := d.variable(name)
		if err != nil {
			return Dataset{}, err
		}
		columns = append(columns, Range(v.first, v.end()-1)...)
	}
	x := newRows(d.Len(), len(columns))
	for i, row := range d.X {
		for k, j := range columns {
			x[i][k] = row[j]
		}
	}
	d.X, d.Features, d.Truth = x, pick(d.Features, columns), nil
	d.Categories = categoriesAmong(d.Categories, columns)
	return d, nil
}

// DropUnused returns the dataset without the classes, and the levels of categories,
// that no row has. Its X and Y are then coded differently from those of the table that
// it was derived from.
func (d Dataset) DropUnused() (Dataset, error) {
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	t := pooling(d, 1)
	x, err := learntStep{Transform: t, features: t.Features}.rows(d.X)
	if err != nil {
		return Dataset{}, fmt.Errorf("bvt: %w", err)
	}
	d.X, d.Features, d.Categories = x, t.Features, t.categories
	if d.Classes == nil {
		return d, nil
	}
	return d.withClassesOf(Dataset{Classes: pick(d.Classes, d.occurringClasses())}), nil
}

// Check reports the first thing that makes the dataset unfit for learning: no
// rows, no features, uneven lengths, an infinity, an unknown class, or NaN other
// than in X with AllowMissing. Every function that takes a dataset calls it.
func (d Dataset) Check() error {
	if err := d.checkShape(); err != nil {
		return err
	}
	parts := parallel.Parts(d.Len(), 1+(1<<17)/d.Width())
	return parallel.Spans(context.Background(), d.Len(), parts, func(_ context.Context, _, from, to int) error {
		return d.checkRows(from, to)
	})
}

// Split divides the rows as h says. Each subset keeps the order of its rows.
func (d Dataset) Split(h HoldOut) (Subsets, error) {
	if err := d.Check(); err != nil {
		return Subsets{}, err
	}
	rows, err := h.divide(d)
	if err != nil {
		return Subsets{}, err
	}
	d = d.withNames()
	held := d
	held.resampled = true
	return Subsets{d.subset(rows.train), held.subset(rows.validation), held.subset(rows.test)}, nil
}

// Expand returns the dataset with its features replaced by terms learnt from all
// of its rows. Validating on the result lets held-out rows shape those terms; to
// avoid that, give the Features to the learner instead.
func (d Dataset) Expand(features Features) (expanded Dataset, err error) {
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	if i, j := d.firstGap(); i >= 0 {
		return Dataset{}, gapError("Expand", d, i, j)
	}
	expanded = d.withNames()
	if features != nil {
		expanded.Categories = nil
	}
	if err := panicked.Guard(func() error {
		e, rows, err := new(rowBuffer).learn(features, d, false)
		expanded.X, expanded.Features, expanded.Truth = rows, e.termNames(expanded.Features), nil
		return err
	}); err != nil {
		return Dataset{}, fmt.Errorf("bvt: %w", err)
	}
	return expanded, expanded.Check()
}

// known returns the values of feature j that are not missing.
func (d Dataset) known(j int) []float64 { return slices.DeleteFunc(d.Column(j), math.IsNaN) }

func (d Dataset) occurringClasses() []int {
	occurs := make([]bool, len(d.Classes))
	for _, class := range d.Y {
		occurs[int(class)] = true
	}
	return indexesWhere(len(occurs), func(class int) bool { return occurs[class] })
}

// secondOfTwoClasses returns the later class if just two occur, and else 0.
func (d Dataset) secondOfTwoClasses() int {
	if d.Classes == nil {
		return 0
	}
	if classes := d.occurringClasses(); len(classes) == 2 {
		return classes[1]
	}
	return 0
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

// subset returns the given rows, in memory of their own.
func (d Dataset) subset(rows []int) Dataset {
	picked := new(draw).pick(d, len(rows), func(k int) int { return rows[k] })
	picked.resampled = d.resampled
	return picked
}

// followedBy returns the rows of d and then those of other, which is coded alike
// but may have more classes.
func (d Dataset) followedBy(other Dataset) Dataset {
	d.X, d.Y = slices.Concat(d.X, other.X), slices.Concat(d.Y, other.Y)
	d.Classes, d.AllowMissing = other.Classes, d.AllowMissing || other.AllowMissing
	if d.Groups != nil {
		d.Groups = slices.Concat(d.Groups, make([]string, other.Len()))
	}
	if d.Times != nil {
		d.Times = slices.Concat(d.Times, make([]float64, other.Len()))
	}
	return d
}

func (d Dataset) loss() Loss {
	if d.Classes != nil {
		return ZeroOneLoss
	}
	return SquaredLoss
}

// clone returns a copy whose rows may be changed.
func (d Dataset) clone() Dataset {
	x := newRows(d.Len(), d.Width())
	for i, row := range d.X {
		copy(x[i], row)
	}
	d.X, d.Y = x, slices.Clone(d.Y)
	d.Groups, d.Times = slices.Clone(d.Groups), slices.Clone(d.Times)
	return d
}
