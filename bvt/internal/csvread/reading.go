package csvread

import (
	"cmp"
	"fmt"
	"strings"
)

// A Reading says how to take the cells of a text column if they are wanted as
// numbers. The zero value reads decimal points.
type Reading struct {
	Decimal     byte
	MarkUnknown bool // the cells are numbers under both decimal marks
}

// Number converts a cell, or says why it cannot.
func (r Reading) Number(cell string) (float64, error) {
	value, ok := Number(cell, cmp.Or(r.Decimal, '.'))
	if !ok {
		return 0, fmt.Errorf("%s is not a number; correct it, read it as missing with bvt.MissingAs, "+
			"or call Categorical if the column holds categories", Quote(cell))
	}
	if r.MarkUnknown && strings.ContainsAny(cell, ".,") {
		return 0, fmt.Errorf("the mark in %s could be for decimals or for thousands; "+
			"read the file with bvt.DecimalMark('.') or bvt.DecimalMark(',')", Quote(cell))
	}
	return value, nil
}
