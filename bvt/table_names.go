package bvt

import (
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
)

func (t Table) column(name string) (tableColumn, error) {
	if j := slices.IndexFunc(t.columns, func(c tableColumn) bool { return c.Name == name }); j >= 0 {
		return t.columns[j], nil // without the cost of an index of the names
	}
	indexes, err := t.indexes([]string{name})
	if err != nil {
		return tableColumn{}, err
	}
	return t.columns[indexes[0]], nil
}

// indexes finds columns by their exact names or, failing that, loosely.
func (t Table) indexes(names []string) ([]int, error) {
	indexes, err := colname.Indexes(t.Names(), names)
	if err != nil {
		return nil, t.errorf("%w", err)
	}
	return indexes, nil
}

// unusedName returns name, with a number after it if it is taken.
func unusedName(name string, taken []string) string {
	return colname.Distinct(append(slices.Clip(taken), name))[len(taken)]
}

func quotedList(names []string) string { return colname.List(names) }

func looseName(name string) string { return colname.Loose(name) }
