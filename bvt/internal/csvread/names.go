package csvread

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// numberedHeader names the columns of a file that has no header.
func numberedHeader(rows []record) header {
	names := make([]string, columnCount(rows[0], rows))
	for j := range names {
		names[j] = "v" + strconv.Itoa(j+1)
	}
	return header{names: names}
}

// cleanName returns a copy of a header's cell, with single spaces between its words.
func cleanName(cell string) string {
	if name, ok := strings.CutPrefix(cell, Guard); ok && NameNeedsGuard(name) {
		return strings.Clone(name)
	}
	return strings.Clone(spacedOnce(cell))
}

func spacedOnce(name string) string { return strings.Join(strings.Fields(uniform(name)), " ") }

// joinedNames joins the cells of the header's rows. A name in an upper row also
// covers the blank cells to its right, as a merged cell of a spreadsheet does.
func joinedNames(rows []record, width int) []string {
	names, groups := make([]string, width), make([]string, len(rows))
	for j := range names {
		var parts []string
		for k, r := range rows {
			covered := slices.ContainsFunc(rows[k+1:], func(lower record) bool { return lower.cell(j) != "" })
			if r.cell(j) != "" || !covered {
				groups[k] = cleanName(r.cell(j))
			}
			if groups[k] != "" {
				parts = append(parts, groups[k])
			}
			if !covered {
				groups[k] = ""
			}
		}
		names[j] = strings.Join(parts, " ")
	}
	return names
}

// mergedNames takes each name from the chief of a header's two rows, and joins the
// two only where that one's cell is blank or repeated.
func mergedNames(upper, lower, chief record, width int) []string {
	names, joined := joinedNames([]record{chief}, width), joinedNames([]record{upper, lower}, width)
	uses := map[string]int{}
	for _, name := range names {
		uses[name]++
	}
	for j, name := range names {
		if name == "" || uses[name] > 1 {
			names[j] = cmp.Or(joined[j], name)
		}
	}
	return names
}
