package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// matching checks that d can test a model of train, and returns it coded as train
// is: the features in its order, and levels and classes by its numbers. Classes
// that train lacks follow its own. A level that no training row has is an error,
// unless the model takes such levels.
func (d Dataset) matching(train Dataset, takesUnseen bool) (Dataset, error) {
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	switch {
	case d.namesTarget() && train.namesTarget() && looseName(d.TargetName()) != looseName(train.TargetName()):
		return Dataset{}, fmt.Errorf("bvt: the model predicts %q, but the target of the test data is %q; "+
			"if they are the same thing, say so with Named(%[1]q)", train.TargetName(), d.TargetName())
	case d.loss() != train.loss():
		return Dataset{}, errors.New("bvt: of the training and the test data, " +
			"one has classes and the other a numeric target; mark it in both with Table.Categorical")
	}
	x, err := d.featuresLike(train, takesUnseen)
	if err != nil {
		return Dataset{}, err
	}
	d.X = x
	if train.namesFeatures() {
		d.Features, d.Categories = train.Features, train.Categories
	}
	return d.withClassesOf(train), nil
}

// namesTarget reports whether the target has a name other than the default.
func (d Dataset) namesTarget() bool { return d.fromTable || d.TargetName() != "y" }

// namesFeatures reports whether the features have names other than the defaults.
func (d Dataset) namesFeatures() bool {
	defaults := Dataset{X: newRows(1, d.Width())}.withNames().Features
	return d.fromTable || len(d.Features) > 0 && !slices.Equal(d.Features, defaults)
}

// featuresLike returns the rows of d in the order and coding of train's features.
func (d Dataset) featuresLike(train Dataset, takesUnseen bool) ([][]float64, error) {
	byPosition := !d.namesFeatures() || !train.namesFeatures()
	if byPosition && d.Width() != train.Width() {
		return nil, fmt.Errorf("bvt: the training data has %s, but the test data has %d",
			counted(train.Width(), "feature"), d.Width())
	}
	if err := d.checkTimeFeatures(train); err != nil {
		return nil, err
	}
	// Rows put together by hand may code a category without saying so.
	sameCoding := reflect.DeepEqual(d.Categories, train.Categories) ||
		d.Categories == nil && !d.fromTable || train.Categories == nil && !train.fromTable
	if !byPosition && (!sameCoding || !slices.Equal(d.Features, train.Features)) {
		return d.recoded(train, takesUnseen)
	}
	unseen := findUnseen(train.Categories, levelCounts(train.Categories, train.X), d.X)
	if unseen.count == 0 || takesUnseen || d.resampled && unseen.byChance(d.Len()) {
		return d.X, nil
	}
	return nil, fmt.Errorf("bvt: %w", unseen.first)
}

func (d Dataset) checkTimeFeatures(train Dataset) error {
	if !d.fromTable || !train.fromTable {
		return nil
	}
	for _, name := range slices.Concat(d.timeFeatures, train.timeFeatures) {
		if d.isTimeFeature(name) != train.isTimeFeature(name) && d.hasFeature(name) && train.hasFeature(name) {
			return fmt.Errorf("bvt: %s holds times in only one of the training and the test data", name)
		}
	}
	return nil
}

func (d Dataset) isTimeFeature(name string) bool { return containsLoosely(d.timeFeatures, name) }

func (d Dataset) hasFeature(name string) bool { return containsLoosely(d.Features, name) }

func containsLoosely(names []string, name string) bool {
	return slices.Contains(collect(names, looseName), looseName(name))
}

// recoded finds each variable of train in d by its name.
func (d Dataset) recoded(train Dataset, takesUnseen bool) ([][]float64, error) {
	own, wanted := d.variables(), train.variables()
	exact, loose := map[string]variable{}, map[string]variable{}
	for j := range d.Width() {
		exact[d.FeatureName(j)] = variable{name: d.FeatureName(j), first: j}
	}
	for _, v := range own {
		exact[v.name], loose[looseName(v.name)] = v, v
	}
	rows := newRows(d.Len(), train.Width())
	for _, to := range wanted {
		from := cmp.Or(exact[to.name], loose[looseName(to.name)])
		switch {
		case from.name == "" || len(own) > len(wanted):
			return nil, fmt.Errorf("bvt: the training data has the features %s, but the test data has %s",
				train.variableList(), d.variableList())
		case to.category != nil:
			level := func(i int) string { return from.text(d.X[i]) }
			if _, err := to.category.code(rows, level, train.X, takesUnseen); err != nil {
				return nil, fmt.Errorf("bvt: %w", err)
			}
		case from.category != nil:
			return nil, fmt.Errorf("bvt: %s holds numbers in the training data, but categories in the test data", to.name)
		default:
			for i, x := range d.X {
				rows[i][to.first] = x[from.first]
			}
		}
	}
	return rows, nil
}

// text returns the variable's level or number in a row, or "" if it is missing.
func (v variable) text(x []float64) string {
	switch {
	case math.IsNaN(x[v.first]):
		return ""
	case v.category == nil:
		return strconv.FormatFloat(x[v.first], 'f', -1, 64)
	}
	return v.category.Levels[max(v.category.Level(x), 0)]
}

// code gives each of rows the level that text names for it; "" is a gap. It fails
// at the first row whose level none of the training rows has, unless takesUnseen.
func (c Category) code(rows [][]float64, text func(i int) string, train [][]float64, takesUnseen bool) (int, error) {
	levels := map[string]int{"": MissingLevel}
	for level, count := range c.counts(train) {
		if count > 0 {
			levels[c.Levels[level]] = level
		}
	}
	for i, x := range rows {
		level, seen := levels[text(i)]
		if !seen {
			if !takesUnseen {
				return i, c.unseenError(text(i))
			}
			level = UnseenLevel
		}
		c.SetLevel(x, level)
	}
	return 0, nil
}

func (d Dataset) withClassesOf(train Dataset) Dataset {
	if slices.Equal(d.Classes, train.Classes) {
		return d
	}
	classes, y := slices.Clone(train.Classes), make([]float64, d.Len())
	index := slices.Repeat([]int{-1}, len(d.Classes))
	for i, class := range d.Y {
		c := int(class)
		if index[c] < 0 {
			if !slices.Contains(classes, d.Classes[c]) {
				classes = append(classes, d.Classes[c])
			}
			index[c] = slices.Index(classes, d.Classes[c])
		}
		y[i] = float64(index[c])
	}
	d.Y, d.Classes = y, classes
	return d
}
