package bvt

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

const (
	// Text with more spellings than this is more likely names than categories.
	usualCategories = 50
	maxDatasetCells = 1 << 29
)

// Dataset returns the named target and features or, with no features named,
// all the other columns.
//
// A target of text gives classes. A feature of text gives a column of 0 and 1
// for each category but the first in sorted order, named like "origin=Japan".
// A missing cell is an error, and so is text that seems a mistake: a word
// among numbers, two spellings of one category, or more than 50 categories.
// [Table.DropMissing] and [Table.Categorical] overrule these.
func (t Table) Dataset(target string, features ...string) (Dataset, error) {
	indexes, err := t.indexes(append([]string{target}, features...))
	if err != nil {
		return Dataset{}, err
	}
	if len(features) == 0 {
		// pandas and R save row numbers so, which give away the target of a sorted file.
		if name := t.columns[0].Name; indexes[0] != 0 && (name == csvread.Unnamed(0) || name == "Unnamed: 0") {
			return Dataset{}, t.errorf("the first column has no name, so it may only number the rows; leave it out with Without(%q), or name the features", name)
		}
		indexes = append(indexes, indexesWhere(len(t.columns), func(j int) bool { return j != indexes[0] })...)
	}
	switch {
	case slices.Contains(indexes[1:], indexes[0]):
		return Dataset{}, t.errorf("%q is the target, so it cannot also be a feature", target)
	case t.Len() == 0:
		return Dataset{}, t.errorf("the table has no rows")
	case t.lines != nil && t.lines[t.Len()-1] == t.totalLine:
		return Dataset{}, t.errorf("line %d is labelled as a total of the rows above it; remove it, or leave it out with Head(%d)", t.totalLine, t.Len()-1)
	}
	columns := make([]codedColumn, len(indexes))
	for k, j := range indexes {
		if columns[k], err = t.code(t.columns[j]); err != nil {
			return Dataset{}, err
		}
	}
	y, columns := columns[0], columns[1:]
	d := Dataset{Y: slices.Clone(y.values), Target: y.name, Classes: y.categories}
	for _, c := range columns {
		d.Features = append(d.Features, c.featureNames()...)
	}
	if t.Len()*len(d.Features) > maxDatasetCells {
		return Dataset{}, t.errorf("%d rows of %d features, one for each category, pass the limit of 4 GiB", t.Len(), len(d.Features))
	}
	d.X = newRows(t.Len(), len(d.Features))
	for i, row := range d.X {
		for k := range columns {
			row = columns[k].fill(row, i)
		}
	}
	if err := d.Check(); err != nil {
		return Dataset{}, err
	}
	return d, nil
}

// A codedColumn holds numbers, or indexes into its categories.
type codedColumn struct {
	name       string
	values     []float64
	categories []string
}

func (c codedColumn) featureNames() []string {
	if len(c.categories) < 2 {
		return []string{c.name}
	}
	var names []string
	for _, category := range c.categories[1:] {
		names = append(names, c.name+"="+category)
	}
	return names
}

// fill writes the features of row i at the start of row, and returns the rest.
func (c *codedColumn) fill(row []float64, i int) []float64 {
	if len(c.categories) < 2 {
		row[0] = c.values[i]
		return row[1:]
	}
	if category := int(c.values[i]); category > 0 {
		row[category-1] = 1
	}
	return row[len(c.categories)-1:]
}

func (t Table) code(c tableColumn) (coded codedColumn, err error) {
	coded = codedColumn{name: c.Name, values: c.Numbers}
	asNumbers := !c.categorical && c.meantAsNumbers()
	if asNumbers {
		if coded.values, err = t.numbers(c); err != nil {
			return coded, err
		}
	}
	if gaps := indexesWhere(t.Len(), c.missing); gaps != nil {
		return coded, t.cellErrorf(c, gaps[0], "the value is missing (%d of %s in this column); call DropMissing to leave such rows out",
			len(gaps), counted(t.Len(), "cell"))
	}
	if asNumbers {
		return coded, nil
	}
	codes, categories := c.categories()
	firstRows := map[string]int{}
	for i := t.Len() - 1; i >= 0; i-- {
		firstRows[categories[codes[i]]] = i
	}
	coded.categories = slices.DeleteFunc(slices.Clone(categories), func(name string) bool {
		_, used := firstRows[name]
		return !used
	})
	if !c.categorical {
		if err := t.checkCategories(c, coded.categories, firstRows); err != nil {
			return coded, err
		}
	}
	coded.values = make([]float64, t.Len())
	for i, code := range codes {
		coded.values[i] = float64(slices.Index(coded.categories, categories[code]))
	}
	return coded, nil
}

func (t Table) checkCategories(c tableColumn, categories []string, firstRows map[string]int) error {
	if n := len(categories); n > usualCategories || n == t.Len() && n > 5 {
		return t.cellErrorf(c, 0, "%s is one of %d different texts, too many for categories; leave the column out, or call Categorical(%q)",
			csvread.Quote(c.text(0)), n, c.Name)
	}
	spellings := map[string]string{}
	for _, category := range categories {
		key := strings.Join(strings.Fields(strings.TrimRight(strings.ToLower(norm.NFKC.String(category)), ".")), " ")
		if other, ok := spellings[key]; ok {
			return t.cellErrorf(c, firstRows[category], "%s is spelled %s on %s; make them the same, or call Categorical(%q) to keep them apart",
				csvread.Quote(category), csvread.Quote(other), t.place(firstRows[other]), c.Name)
		}
		spellings[key] = category
	}
	return nil
}
