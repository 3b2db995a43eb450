package bvt

import (
	"cmp"
	"maps"
	"math"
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
	case t.lines[t.Len()-1] == t.totalLine:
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
	if asNumbers && c.IsText() {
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
	firstRows := c.firstRows(t.Len())
	coded.categories = slices.Sorted(maps.Keys(firstRows))
	if !c.IsText() {
		slices.SortFunc(coded.categories, func(a, b string) int { return cmp.Compare(c.Numbers[firstRows[a]], c.Numbers[firstRows[b]]) })
	}
	if !c.categorical {
		if err := t.checkCategories(c, coded.categories, firstRows); err != nil {
			return coded, err
		}
	}
	codes := make(map[string]float64, len(firstRows))
	for code, category := range coded.categories {
		// A copy lets go of the file's text.
		codes[category], coded.categories[code] = float64(code), strings.Clone(category)
	}
	coded.values = make([]float64, t.Len())
	for i := range coded.values {
		coded.values[i] = codes[c.text(i)]
	}
	return coded, nil
}

// firstRows returns the first row that has each value.
func (c tableColumn) firstRows(rows int) map[string]int {
	first := map[string]int{}
	for i := range rows {
		text := c.text(i)
		if _, seen := first[text]; !seen && text != "" {
			first[text] = i
		}
	}
	return first
}

// meantAsNumbers reports whether a third of the cells at least look like amounts,
// or some do and all others hold one word, such as "-" or "none" for a gap.
func (c tableColumn) meantAsNumbers() bool {
	amounts, words := 0, 0
	word, oneWord := "", true
	for _, cell := range c.Texts {
		switch {
		case csvread.LooksNumeric(cell):
			amounts++
		case cell != "":
			words++
			word = cmp.Or(word, cell)
			oneWord = oneWord && cell == word
		}
	}
	return 2*amounts >= words || amounts > 0 && oneWord
}

func (t Table) checkCategories(c tableColumn, categories []string, firstRows map[string]int) error {
	if n := len(categories); n > usualCategories || n == t.Len() && n > 5 {
		return t.cellErrorf(c, 0, "%s is one of %d different texts, too many for categories; leave the column out, or call Categorical(%q)",
			csvread.Quote(c.Texts[0]), n, c.Name)
	}
	spellings := map[string]string{}
	for _, category := range categories {
		key := strings.Join(strings.Fields(strings.TrimRight(strings.ToLower(norm.NFKC.String(category)), ".")), " ")
		if other, ok := spellings[key]; ok {
			return t.cellErrorf(c, firstRows[category], "%s is spelled %s on line %d; make them the same, or call Categorical(%q) to keep them apart",
				csvread.Quote(category), csvread.Quote(other), t.lines[firstRows[other]], c.Name)
		}
		spellings[key] = category
	}
	return nil
}

func (t Table) numbers(c tableColumn) (values []float64, err error) {
	values = make([]float64, t.Len())
	for i := range values {
		if values[i], err = t.number(c, i); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (t Table) number(c tableColumn, i int) (float64, error) {
	switch {
	case !c.IsText():
		return c.Numbers[i], nil
	case c.missing(i):
		return math.NaN(), nil
	}
	cell := c.Texts[i]
	value, ok := csvread.Number(cell, cmp.Or(c.Decimal, '.'))
	if !ok {
		return 0, t.cellErrorf(c, i, "%s is not a number; correct it, read it as missing with bvt.MissingAs, or call Categorical(%q) if the column holds categories",
			csvread.Quote(cell), c.Name)
	}
	if c.Decimal == 0 && strings.ContainsAny(cell, ".,") {
		return 0, t.cellErrorf(c, i, "the mark in %s could be for decimals or for thousands; read the file with bvt.DecimalMark('.') or bvt.DecimalMark(',')", csvread.Quote(cell))
	}
	return value, nil
}
