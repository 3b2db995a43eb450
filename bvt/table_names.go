package bvt

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bvtlab/bvtlab/bvt/internal/csvread"
)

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
			return nil, t.errorf("%q could mean %s; spell it exactly", name, quotedList(pick(t.Names(), found)))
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
