package column

import (
	"fmt"
	"slices"
)

// IsEmpty reports whether every cell is missing.
func (c *Column) IsEmpty() bool {
	for i := range c.Len() {
		if !c.Missing(i) {
			return false
		}
	}
	return true
}

// OfOneKind converts columns to a kind that can hold them all. An empty column
// suits any kind, and numbers beside text become text.
func OfOneKind(columns ...*Column) ([]*Column, error) {
	filled := slices.DeleteFunc(slices.Clone(columns), (*Column).IsEmpty)
	kind := append(filled, columns...)[0].Kind
	for _, c := range filled {
		switch {
		case c.Kind == kind:
		case c.Kind == Texts && kind == Numbers || c.Kind == Numbers && kind == Texts:
			kind = Texts
		default:
			return nil, fmt.Errorf("%s do not go with %s", max(kind, c.Kind), min(kind, c.Kind))
		}
	}
	converted := slices.Clone(columns)
	for k, c := range columns {
		switch {
		case c.Kind == kind:
		case kind == Texts:
			converted[k] = c.asTexts()
		default:
			converted[k] = Empty(kind, c.Len())
		}
	}
	return converted, nil
}

// Concat returns the cells of one column after those of another.
func Concat(columns ...*Column) (*Column, error) {
	columns, err := OfOneKind(columns...)
	if err != nil {
		return nil, err
	}
	all := &Column{
		Kind:    columns[0].Kind,
		Numbers: joined(columns, func(c *Column) []float64 { return c.Numbers }),
		Times:   joined(columns, func(c *Column) []Time { return c.Times }),
	}
	if slices.ContainsFunc(columns, func(c *Column) bool { return c.Levels == nil }) {
		return all, nil
	}
	dictionary := NewDictionary()
	var levels []string
	var recoded []int32
	all.Codes = joined(columns, func(c *Column) []int32 {
		// Parts of one table share their levels, which need one look only.
		if len(levels) != len(c.Levels) || &levels[0] != &c.Levels[0] {
			levels, recoded = c.Levels, dictionary.codes(c.Levels)
		}
		return Gather(recoded, c.Codes, 0)
	})
	all.Levels = dictionary.Levels
	return all, nil
}

// joined concatenates a field of the columns. It returns nil if one lacks it.
func joined[T any](columns []*Column, field func(*Column) []T) []T {
	parts := make([][]T, len(columns))
	for k, c := range columns {
		parts[k] = field(c)
		if parts[k] == nil {
			return nil
		}
	}
	if all := slices.Concat(parts...); all != nil {
		return all
	}
	return []T{} // nil would mean that the column lacks the field
}
