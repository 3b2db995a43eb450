package bvt

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Category says that some adjacent features stand for one column of categories.
// There is a feature for each level but the first: 1 in the rows that have that
// level, and 0 in the others. A lone level has one feature, which is always 0.
type Category struct {
	Name   string
	Levels []string
	First  int // the index of its first feature
}

// What [Category.Level] returns for a row that has none of the levels.
const (
	// MissingLevel is a gap: every feature of the category is NaN.
	MissingLevel = -1
	// UnseenLevel is a level that the training rows lack. Its first feature is −1.
	// Only a learner with a step for it, such as [PoolRare], is given one.
	UnseenLevel = -2
)

// Width returns the number of features that the category takes.
func (c Category) Width() int { return max(len(c.Levels)-1, 1) }

// Level returns the index in Levels of the level that a row of features has, or
// MissingLevel or UnseenLevel.
func (c Category) Level(x []float64) int {
	switch first := x[c.First]; {
	case math.IsNaN(first):
		return MissingLevel
	case first == -1:
		return UnseenLevel
	}
	return 1 + slices.Index(x[c.First:][:len(c.Levels)-1], 1)
}

// SetLevel changes a row of features so that [Category.Level] returns level.
func (c Category) SetLevel(x []float64, level int) {
	features := x[c.First:][:c.Width()]
	clear(features)
	switch {
	case level > 0:
		features[level-1] = 1
	case level == UnseenLevel:
		features[0] = -1
	case level == MissingLevel:
		for j := range features {
			features[j] = math.NaN()
		}
	}
}

// codes reports whether the category's features in a row are a gap or one level.
func (c Category) codes(x []float64) bool {
	level := c.Level(x)
	for k, v := range x[c.First:][:c.Width()] {
		if v != 0 && k != level-1 && level != MissingLevel {
			return false
		}
	}
	return true
}

// featureNames are like "origin=Japan".
func (c Category) featureNames() []string {
	if len(c.Levels) < 2 {
		return []string{c.Name}
	}
	var names []string
	for _, level := range c.Levels[1:] {
		names = append(names, c.Name+"="+level)
	}
	return names
}

// counts returns how many rows have each level.
func (c Category) counts(rows [][]float64) []int {
	counts := make([]int, len(c.Levels))
	for _, x := range rows {
		if level := c.Level(x); level >= 0 {
			counts[level]++
		}
	}
	return counts
}

// categoriesAmong returns the categories that stay whole if only the given
// features are kept, in that order.
func categoriesAmong(categories []Category, features []int) []Category {
	var kept []Category
	for k, j := range features {
		for _, c := range categories {
			if c.First != j || k+c.Width() > len(features) {
				continue
			}
			if slices.Equal(features[k:k+c.Width()], Range(j, j+c.Width()-1)) {
				c.First = k
				kept = append(kept, c)
			}
		}
	}
	return kept
}

// A variable is what a user thinks of as one column: a numeric feature, or all
// the features of a category.
type variable struct {
	name     string
	first    int
	category *Category // nil for a number
}

// end returns the index after the variable's last feature.
func (v variable) end() int {
	if v.category == nil {
		return v.first + 1
	}
	return v.first + v.category.Width()
}

func (d Dataset) variables() []variable {
	var all []variable
	categories := d.Categories
	for j := 0; j < d.Width(); {
		v := variable{name: d.FeatureName(j), first: j}
		if len(categories) > 0 && categories[0].First == j {
			v.name, v.category = categories[0].Name, &categories[0]
			categories = categories[1:]
		}
		all = append(all, v)
		j = v.end()
	}
	return all
}

// variable finds a category, or else a single feature, by its name.
func (d Dataset) variable(name string) (variable, error) {
	for k, c := range d.Categories {
		if c.Name == name {
			return variable{name, c.First, &d.Categories[k]}, nil
		}
	}
	if j := slices.Index(d.withNames().Features, name); j >= 0 {
		return variable{name: name, first: j}, nil
	}
	return variable{}, fmt.Errorf("bvt: no feature %q; there are %s", name, d.variableList())
}

// variableAt returns the name of the variable that feature j belongs to.
func (d Dataset) variableAt(j int) string {
	all := d.variables()
	return all[slices.IndexFunc(all, func(v variable) bool { return j < v.end() })].name
}

func (d Dataset) variableList() string {
	var names []string
	for _, v := range d.variables() {
		names = append(names, v.name)
	}
	return strings.Join(names, ", ")
}
