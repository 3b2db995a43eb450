package csvread

import (
	"fmt"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/colname"
	"github.com/bvtlab/bvtlab/internal/grid"
)

// A header is what stands above the data.
type header struct {
	names   []string
	records int // that it takes up, with any title
	remarks []string
}

func findHeader(records []record, o Options) (header, error) {
	if len(o.Names) > 0 {
		return header{names: colname.Distinct(o.Names)}, nil
	}
	if o.NoHeader {
		return numberedHeader(records), records[0].err
	}
	at := 0
	if o.HeaderLine <= 0 && !quotesNames(records) {
		at = headerRecord(records, o.HeaderRows <= 1)
		err := checkNames(records, at)
		if err != nil && at == 0 && o.HeaderRows == 0 && startsWithData(records) {
			h := numberedHeader(records)
			h.remarks = []string{"found no header"}
			return h, nil
		}
		if err != nil {
			return header{}, err
		}
	}
	if records[at].err != nil {
		return header{}, records[at].err
	}
	return o.headerAt(records, at), nil
}

// headerAt takes records[at] as names, together with the rows around it that belong to them.
func (o Options) headerAt(records []record, at int) header {
	row, below := records[at], records[at+1:]
	isGiven := o.HeaderRows > 0 || quotesNames(records[at:])
	h := header{names: joinedNames([]record{row}, columnCount(row, below)), records: at + 1}
	skipped := at
	switch {
	case isGiven:
		h.records = min(at+max(o.HeaderRows, 1), len(records))
		h.names = joinedNames(records[at:h.records], columnCount(records[h.records-1], records[at:]))
	case o.HeaderLine <= 0 && !o.isUnitsRow(h.names, below) && o.isLowerHeader(row, below):
		h.names = mergedNames(row, below[0], below[0], columnCount(below[0], records[at:]))
		h.records++
		h.remarks = []string{fmt.Sprintf("took line %d as part of the header", below[0].start.line)}
	case at > 0 && isUpperHeader(records[at-1], row):
		if merged := mergedNames(records[at-1], row, row, len(h.names)); !slices.Equal(merged, h.names) {
			h.names, skipped = merged, at-1
		}
	}
	if skipped > 0 {
		h.remarks = slices.Insert(h.remarks, 0, "skipped "+grid.Count(skipped, "line")+" above the header")
	}
	if rest := records[h.records:]; !isGiven && o.isUnitsRow(h.names, rest) {
		names := record{cells: h.names}
		h.names = mergedNames(names, rest[0], names, len(h.names))
		h.records++
		h.remarks = append(h.remarks, unitsRemark(rest[0]))
	}
	h.names = colname.Distinct(h.names)
	return h
}

// columnCount leaves out the columns at the end that have neither name nor data.
func columnCount(names record, rows []record) int {
	n := names.extent()
	for _, r := range rows {
		n = max(n, min(r.extent(), len(names.cells)))
	}
	return n
}

// usedColumns returns how many columns most rows fill.
func usedColumns(records []record) int {
	used, _ := mode(records[min(1, len(records)-1):], record.extent)
	return used
}

// headerRecord returns the first record that names most of the columns in use.
// What lies above it is a title or, if lowest is set, may be names of groups.
func headerRecord(records []record, lowest bool) int {
	used := usedColumns(records)
	at := max(0, slices.IndexFunc(records, func(r record) bool { return len(r.cells) >= used && 2*r.named() > used }))
	// Group names and export details leave gaps, which the names below them fill.
	full := slices.IndexFunc(records, func(r record) bool { return len(r.cells) >= used && r.named() >= used })
	if lowest && full > at && namesNumbers(records[full:]) {
		return full
	}
	return at
}

// namesNumbers reports whether the first record could be names, one of them above a number.
func namesNumbers(records []record) bool {
	if len(records) < 2 || dataCell(records) != "" {
		return false
	}
	for j, cell := range records[0].cells {
		if !(Options{}).isMissing(cell) && isNumber(records[1].cell(j)) {
			return true
		}
	}
	return false
}

// quotesNames reports whether the first record is set off by quotes from the data
// below it, which is how R marks a header, and how names that are numbers are written.
func quotesNames(records []record) bool {
	first, rows := records[0], records[1:]
	if first.unquoted > 0 || first.named() < max(len(first.cells), usedColumns(records)) {
		return false
	}
	if len(rows) == 0 {
		return true
	}
	needless := func(cell string) bool { return cell != "" && (!NeedsQuotes(cell) || isNumber(cell)) }
	return len(rows[0].cells) == len(first.cells) &&
		(rows[0].unquoted > 0 || !slices.ContainsFunc(rows[0].cells, needless))
}

// checkNames explains why records[at] cannot be a header, if it has data in it.
func checkNames(records []record, at int) error {
	row, cell := records[at], dataCell(records[at:])
	if cell == "" || quotesNames(records[at:]) {
		return nil
	}
	if at > 0 {
		switch above := records[at-1]; {
		case above.err != nil:
			return above.err
		case len(above.cells) < len(row.cells) && !above.hasNumber():
			return fmt.Errorf("line %d has %d cells, but line %d above it has names for %d; "+
				"a number with a decimal comma needs quotes, or bvt.Separator(';')",
				row.start.line, len(row.cells), above.start.line, len(above.cells))
		}
	}
	return fmt.Errorf("line %d should name the columns but has the value %s; give the line of the names, "+
		"as in bvt.HeaderLine(%[1]d), or, if there is none, bvt.NoHeader() or bvt.ColumnNames(...)",
		row.start.line, colname.Quote(cell))
}
