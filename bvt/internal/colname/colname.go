// Package colname keeps the names of columns apart, and finds a column by its
// name, which may be typed in any letter case and with any marks between its words.
package colname

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Indexes returns the place of each wanted name among names. An exact match beats a loose one.
func Indexes(names, wanted []string) ([]int, error) {
	among := NewFinder(names)
	indexes := make([]int, len(wanted))
	for k, name := range wanted {
		j, err := among.Index(name)
		if err != nil {
			return nil, err
		}
		indexes[k] = j
	}
	return indexes, nil
}

// A Finder looks up names among those of a table.
type Finder struct {
	names []string
	exact map[string]int
	loose map[string][]int // made when it is first needed
}

// NewFinder returns a Finder of the names.
func NewFinder(names []string) *Finder {
	f := &Finder{names: names, exact: make(map[string]int, len(names))}
	for j, name := range slices.Backward(names) {
		f.exact[name] = j
	}
	return f
}

// Index returns the place of a name.
func (f *Finder) Index(name string) (int, error) {
	found := f.find(name)
	switch len(found) {
	case 0:
		return 0, fmt.Errorf("no column %q; the columns are %s", name, List(f.names))
	case 1:
		return found[0], nil
	}
	return 0, fmt.Errorf("%q could mean %s or %s; spell it exactly",
		name, Quote(f.names[found[0]]), Quote(f.names[found[1]]))
}

// find returns the place of the name or else of all that match it loosely.
func (f *Finder) find(name string) []int {
	if j, ok := f.exact[name]; ok {
		return []int{j}
	}
	if f.loose == nil {
		f.loose = map[string][]int{}
		for j, name := range f.names {
			f.loose[Loose(name)] = append(f.loose[Loose(name)], j)
		}
	}
	return f.loose[Loose(name)]
}

// Match returns the place of each wanted name among names, or -1. No two get one place.
func Match(names, wanted []string) []int {
	among, rivals := NewFinder(names), NewFinder(wanted)
	places := make([]int, len(wanted))
	for k, name := range wanted {
		places[k] = -1
		if found := among.find(name); len(found) == 1 && slices.Equal(rivals.find(names[found[0]]), []int{k}) {
			places[k] = found[0]
		}
	}
	return places
}

// Loose drops letter case and the marks between words. Those of a number
// stay, so that "lag 1.5", "lag -15" and "lag 15" are three names.
func Loose(name string) string {
	var loose []rune
	runes := []rune(norm.NFKC.String(name))
	for k, r := range runes {
		beforeDigit := k+1 < len(runes) && unicode.IsDigit(runes[k+1])
		inNumber := (r == '.' || r == '-') && beforeDigit && (k == 0 || !unicode.IsLetter(runes[k-1]))
		if inNumber || !unicode.IsSpace(r) && !strings.ContainsRune("_-.#()", r) {
			loose = append(loose, unicode.ToLower(r))
		}
	}
	return string(loose)
}

// Unnamed returns the name that column j gets if its header cell is empty.
func Unnamed(j int) string { return "column " + strconv.Itoa(j+1) }

// Distinct returns names with the blank ones filled in, and with a number
// after those that repeat an earlier one: "score", "score 2".
func Distinct(names []string) []string {
	distinct := slices.Clone(names)
	taken, uses := map[string]bool{}, map[string]int{}
	for _, name := range names {
		taken[name] = true
	}
	for j, name := range names {
		if name != "" && uses[name] == 0 {
			uses[name] = 1
			continue
		}
		if name == "" {
			name = Unnamed(j)
			distinct[j] = name
		}
		for taken[distinct[j]] {
			uses[name] = max(uses[name], 1) + 1
			distinct[j] = name + " " + strconv.Itoa(uses[name])
		}
		taken[distinct[j]] = true
	}
	return distinct
}

// List quotes names for a message, or the first hundred of them.
func List(names []string) string {
	const most = 100
	var quoted []string
	for _, name := range names[:min(most, len(names))] {
		quoted = append(quoted, Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// Quote returns a name or a cell in quotes for a message, cut short if it is long.
func Quote(cell string) string {
	if len(cell) > 200 {
		return fmt.Sprintf("%.40q…", cell)
	}
	return strconv.Quote(cell)
}
