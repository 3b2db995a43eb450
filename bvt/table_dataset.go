package bvt

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

const (
	// Text with more spellings than this is more likely names than categories.
	usualCategories = 50
	maxDatasetCells = 1 << 29
	secondsInDay    = 24 * 60 * 60
)

// KeepMissing returns a table whose [Table.Dataset] lets gaps in the features through,
// as NaN. Trees, forests and boosting take them as they are; any other learner needs
// the step [Impute].
func (t Table) KeepMissing() Table {
	t.keepMissing = true
	return t
}

// Dataset returns the named target and features or, with no features named,
// all the other columns.
//
// A target of text gives classes. A feature of text gives a column of 0 and 1 for
// each category but the first in sorted order, named like "origin=Japan". Tables
// derived from one another keep one coding, even for categories that they no longer
// have; see [Dataset.DropUnused]. A time gives days since 1970.
//
// A missing cell is an error, and so is text that seems a mistake: a word among
// numbers, two spellings of one category, or more than 50 categories.
// [Table.KeepMissing], [Table.DropMissing] and [Table.Categorical] overrule these.
func (t Table) Dataset(target string, features ...string) (Dataset, error) {
	indexes, err := t.datasetColumns(target, features)
	if err != nil {
		return Dataset{}, err
	}
	columns := make([]codedColumn, len(indexes))
	for k, j := range indexes {
		columns[k], err = t.code(t.columns[j], k == 0)
		if err != nil {
			return Dataset{}, err
		}
	}
	y, columns := columns[0], columns[1:]
	d := Dataset{Y: y.values, Target: y.Name, Classes: y.Levels, AllowMissing: t.keepMissing, fromTable: true}
	for k := range columns {
		c := &columns[k]
		c.First = len(d.Features)
		d.Features = append(d.Features, c.featureNames()...)
		if c.Levels != nil {
			d.Categories = append(d.Categories, c.Category)
		} else if t.columns[indexes[1+k]].Kind == column.Times {
			d.timeFeatures = append(d.timeFeatures, c.Name)
		}
	}
	if t.Len()*len(d.Features) > maxDatasetCells {
		return Dataset{}, t.errorf("%d rows of %d features, one for each category, pass the limit of 4 GiB",
			t.Len(), len(d.Features))
	}
	d.X = newRows(t.Len(), len(d.Features))
	for i, row := range d.X {
		for k := range columns {
			columns[k].fill(row, i)
		}
	}
	d.Times, d.TimeName = t.rowTimes(indexes[0])
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	return d, nil
}

// datasetColumns returns the index of the target, and then those of the features.
func (t Table) datasetColumns(target string, features []string) ([]int, error) {
	indexes, err := t.indexes(append([]string{target}, features...))
	if err != nil {
		return nil, err
	}
	if len(features) == 0 {
		// pandas and R save row numbers so, which give away the target of a sorted file.
		if name := t.columns[0].Name; indexes[0] != 0 && (name == colname.Unnamed(0) || name == "Unnamed: 0") {
			return nil, t.errorf("the first column has no name, so it may only number the rows; "+
				"leave it out with Without(%q), or name the features", name)
		}
		indexes = append(indexes, indexesWhere(len(t.columns), func(j int) bool { return j != indexes[0] })...)
	}
	switch {
	case slices.Contains(indexes[1:], indexes[0]):
		return nil, t.errorf("%q is the target, so it cannot also be a feature", target)
	case t.Len() == 0:
		return nil, t.errorf("the table has no rows")
	case t.hasDoubtfulTotal():
		return nil, t.errorf("line %d is labelled as a total of the rows above it; leave it out with Head or Filter, "+
			"or, if it is data, read the file with bvt.KeepTotal()", t.totalLine)
	}
	return indexes, nil
}

// A codedColumn holds numbers or, if it has Levels, indexes into them.
type codedColumn struct {
	Category
	values []float64
}

// fill writes the features of row i.
func (c *codedColumn) fill(row []float64, i int) {
	if c.Levels == nil {
		row[c.First] = c.values[i]
	} else {
		c.SetLevel(row, int(c.values[i]))
	}
}

func (t Table) code(c tableColumn, isTarget bool) (coded codedColumn, err error) {
	coded.Name = c.Name
	gaps := indexesWhere(t.Len(), c.Missing)
	numeric := !c.categorical && (c.meantAsNumbers() || c.Kind == column.Times) || len(gaps) == t.Len()
	if numeric {
		coded.values, err = t.featureValues(c)
	}
	switch {
	case err != nil:
	case gaps != nil && (isTarget || !t.keepMissing):
		advice := "call DropMissing to leave such rows out, or KeepMissing to let gaps through"
		if isTarget {
			advice = fmt.Sprintf("call DropMissing(%q) to leave such rows out, since it is the target", c.Name)
		}
		err = t.cellErrorf(c, gaps[0], "the value is missing (%d of %s in this column); %s",
			len(gaps), counted(t.Len(), "cell"), advice)
	case !numeric:
		coded.values, coded.Levels, err = t.levels(c)
	}
	return coded, err
}

// featureValues returns a column as numbers, and times as days since 1970.
func (t Table) featureValues(c tableColumn) ([]float64, error) {
	if c.Kind != column.Times {
		values, err := t.numbers(c)
		if i := firstInvalid(values, true); i >= 0 {
			return nil, t.cellErrorf(c, i, "%s is not a finite number; correct it, or read it as missing with bvt.MissingAs",
				colname.Quote(c.Text(i)))
		}
		return values, err
	}
	return collect(c.Times, func(at column.Time) float64 {
		if at == column.NoTime {
			return math.NaN()
		}
		return (float64(at.Seconds) + float64(at.Nanos)/1e9) / secondsInDay
	}), nil
}

// levels returns the index of each row's level, or MissingLevel, and the levels.
func (t Table) levels(c tableColumn) ([]float64, []string, error) {
	codes, levels := c.categories()
	firstRows := slices.Repeat([]int{-1}, len(levels))
	for i, code := range slices.Backward(codes) {
		if code >= 0 {
			firstRows[code] = i
		}
	}
	used := indexesWhere(len(levels), func(level int) bool { return firstRows[level] >= 0 })
	if !c.categorical {
		if err := t.checkCategories(c, pick(firstRows, used)); err != nil {
			return nil, nil, err
		}
	}
	kept := slices.Clone(levels)
	switch {
	case c.Kind == column.Booleans:
		kept = []string{"false", "true"}
	case len(levels) > usualCategories && !c.categorical:
		kept = pick(levels, used) // the table that this one came from had no coding to keep
	}
	place := map[string]float64{}
	for k, level := range kept {
		// A copy lets go of the file's text.
		place[level], kept[k] = float64(k), strings.Clone(level)
	}
	places := append([]float64{MissingLevel}, collect(levels, func(level string) float64 { return place[level] })...)
	return collect(codes, func(code int32) float64 { return places[code+1] }), kept, nil
}

// checkCategories is given the first row of each category that occurs.
func (t Table) checkCategories(c tableColumn, firstRows []int) error {
	if n := len(firstRows); n > usualCategories || n == t.Len() && n > 5 {
		first := slices.Min(firstRows)
		return t.cellErrorf(c, first, "%s is one of %d different texts, too many for categories; "+
			"leave the column out, or call Categorical(%q)", colname.Quote(c.Text(first)), n, c.Name)
	}
	spellings := map[string]int{}
	for _, row := range firstRows {
		key := strings.TrimRight(strings.ToLower(norm.NFKC.String(c.Text(row))), ".")
		key = strings.Join(strings.Fields(key), " ")
		if other, ok := spellings[key]; ok {
			return t.cellErrorf(c, row, "%s is spelled %s on %s; make them the same, or call Categorical(%q) to keep them apart",
				colname.Quote(c.Text(row)), colname.Quote(c.Text(other)), t.place(other), c.Name)
		}
		spellings[key] = row
	}
	return nil
}
