package bvt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

// A Table is named columns of numbers or text, as read by [ReadCSV] or returned
// by the Table method of a result. It is immutable: its methods return new tables.
//
// A column may be named in any letter case, and with spaces, underscores,
// hyphens or points between its words.
type Table struct {
	source    string
	columns   []tableColumn
	lines     []int32 // of each row in the source
	skipped   int     // lines above the header
	dropped   int
	totalLine int32 // of a row that sums up the others, or 0

	// The table of a result has a caption and notes, and is shown rounded.
	computed bool
	caption  string
	notes    []string
}

type tableColumn struct {
	csvread.Column
	categorical bool    // by request
	scale       float64 // of computed errors; see grid.RoundBeside
}

func (c tableColumn) missing(i int) bool {
	if c.IsText() {
		return c.Texts[i] == ""
	}
	return math.IsNaN(c.Numbers[i])
}

func (c tableColumn) text(i int) string {
	switch {
	case c.IsText():
		return c.Texts[i]
	case c.missing(i):
		return ""
	}
	if size := math.Abs(c.Numbers[i]); size == 0 || size >= 1e-6 && size < 1e18 {
		return strconv.FormatFloat(c.Numbers[i]+0, 'f', -1, 64)
	}
	return strconv.FormatFloat(c.Numbers[i], 'g', -1, 64)
}

// Len returns the number of rows.
func (t Table) Len() int { return len(t.lines) }

// Names returns the names of the columns.
func (t Table) Names() []string {
	names := make([]string, len(t.columns))
	for j, c := range t.columns {
		names[j] = c.Name
	}
	return names
}

// Numbers returns a copy of a column of numbers, with NaN where one is missing.
func (t Table) Numbers(name string) ([]float64, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	return t.numbers(c)
}

// Texts returns a column as text, with "" where a cell is missing.
func (t Table) Texts(name string) ([]string, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	texts := make([]string, t.Len())
	for i := range texts {
		texts[i] = c.text(i)
	}
	return texts, nil
}

// Select returns the named columns, in the order given.
func (t Table) Select(names ...string) (Table, error) {
	indexes, err := t.indexes(names)
	if err != nil {
		return Table{}, err
	}
	t.columns = pick(t.columns, indexes)
	return t, nil
}

// Without returns all but the named columns.
func (t Table) Without(names ...string) (Table, error) {
	indexes, err := t.indexes(names)
	if err != nil {
		return Table{}, err
	}
	t.columns = pick(t.columns, indexesWhere(len(t.columns), func(j int) bool { return !slices.Contains(indexes, j) }))
	return t, nil
}

// Categorical marks columns as categories, each spelling one, even if they hold
// numbers. As the target of [Table.Dataset], such a column gives classes.
func (t Table) Categorical(names ...string) (Table, error) {
	indexes, err := t.indexes(names)
	if err != nil {
		return Table{}, err
	}
	t.columns = slices.Clone(t.columns)
	for _, j := range indexes {
		t.columns[j].categorical = true
	}
	return t, nil
}

// Head returns the first n rows, or all if there are fewer.
func (t Table) Head(n int) Table {
	return t.rows(indexesWhere(min(n, t.Len()), func(int) bool { return true }))
}

// DropMissing returns the rows that have a value in each named column or, with
// no names, in every column. The result shows how many rows it lost.
func (t Table) DropMissing(names ...string) (Table, error) {
	checked := t
	if len(names) > 0 {
		var err error
		if checked, err = t.Select(names...); err != nil {
			return Table{}, err
		}
	}
	complete := t.rows(indexesWhere(t.Len(), func(i int) bool {
		return !slices.ContainsFunc(checked.columns, func(c tableColumn) bool { return c.missing(i) })
	}))
	if complete.Len() == 0 && t.Len() > 0 {
		for _, c := range checked.columns {
			if len(indexesWhere(t.Len(), c.missing)) == t.Len() {
				return Table{}, t.errorf("column %s is empty, so no row would be left; leave it out with Without, or name the columns to check", csvread.Quote(c.Name))
			}
		}
	}
	complete.dropped += t.Len() - complete.Len()
	return complete, nil
}

// Dropped returns the number of rows that [Table.DropMissing] has left out.
func (t Table) Dropped() int { return t.dropped }

// Filter returns the rows for which keep is true. It fails if keep asks for a
// column that is not there, or for a number from a cell that holds text.
func (t Table) Filter(keep func(Row) bool) (Table, error) {
	if keep == nil {
		return Table{}, t.errorf("Filter needs a function")
	}
	f := &rowFilter{table: t, known: map[string]tableColumn{}}
	kept := indexesWhere(t.Len(), func(i int) bool { return f.err == nil && keep(Row{f, i}) })
	if f.err != nil {
		return Table{}, f.err
	}
	return t.rows(kept), nil
}

// A Row is the row that [Table.Filter] is asking about.
type Row struct {
	filter *rowFilter
	index  int
}

type rowFilter struct {
	table Table
	known map[string]tableColumn
	err   error
}

func (r Row) column(name string) (c tableColumn, ok bool) {
	f := r.filter
	if f == nil || f.err != nil {
		return c, false
	}
	if c, ok = f.known[name]; !ok {
		c, f.err = f.table.column(name)
		f.known[name] = c
	}
	return c, f.err == nil
}

// Number returns the number in the named column, or NaN if it is missing.
func (r Row) Number(name string) (value float64) {
	c, ok := r.column(name)
	if !ok {
		return math.NaN()
	}
	value, r.filter.err = r.filter.table.number(c, r.index)
	return value
}

// Text returns the cell in the named column, or "" if it is missing.
func (r Row) Text(name string) string {
	c, ok := r.column(name)
	if !ok {
		return ""
	}
	return c.text(r.index)
}

func (t Table) rows(rows []int) Table {
	if len(rows) == t.Len() {
		return t
	}
	t.lines, t.columns = pick(t.lines, rows), slices.Clone(t.columns)
	for j := range t.columns {
		if c := &t.columns[j]; c.IsText() {
			c.Texts = pick(c.Texts, rows)
		} else {
			c.Numbers = pick(c.Numbers, rows)
		}
	}
	return t
}

func pick[T any](values []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for k, i := range indexes {
		picked[k] = values[i]
	}
	return picked
}

func indexesWhere(n int, holds func(int) bool) (indexes []int) {
	for i := range n {
		if holds(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (t Table) column(name string) (tableColumn, error) {
	indexes, err := t.indexes([]string{name})
	if err != nil {
		return tableColumn{}, err
	}
	return t.columns[indexes[0]], nil
}

// indexes finds columns by their exact names or, failing that, loosely.
func (t Table) indexes(names []string) ([]int, error) {
	exact, loose := map[string][]int{}, map[string][]int{}
	for j, c := range t.columns {
		key := looseName(c.Name)
		exact[c.Name], loose[key] = append(exact[c.Name], j), append(loose[key], j)
	}
	indexes := make([]int, len(names))
	for k, name := range names {
		found := exact[name]
		if found == nil {
			found = loose[looseName(name)]
		}
		switch len(found) {
		case 0:
			return nil, t.errorf("no column %q; the columns are %s", name, quotedList(t.Names()))
		case 1:
			indexes[k] = found[0]
		default:
			return nil, t.errorf("%q could mean column %d or column %d; give them different names", name, found[0]+1, found[1]+1)
		}
	}
	return indexes, nil
}

func looseName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.#()", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

func quotedList(names []string) string {
	const most = 100
	var quoted []string
	for _, name := range names[:min(most, len(names))] {
		quoted = append(quoted, csvread.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

func (t Table) errorf(format string, args ...any) error {
	if t.source == "" {
		return fmt.Errorf("bvt: %w", fmt.Errorf(format, args...))
	}
	return fmt.Errorf("bvt: %s: %w", t.source, fmt.Errorf(format, args...))
}

func (t Table) cellErrorf(c tableColumn, i int, format string, args ...any) error {
	return t.errorf("line %d, column %s: %s", t.lines[i], csvread.Quote(c.Name), fmt.Sprintf(format, args...))
}
