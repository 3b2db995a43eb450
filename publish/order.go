package publish

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
)

// arrange sorts sources so that each folder stays together. In a folder its
// index comes first, then what order mentions, then the rest as it stood.
func arrange(sources []pages.Source, order []string) {
	firstSeen := map[string]int{}
	keys := map[string][]int{}
	for i, source := range sources {
		parts := strings.Split(source.Name, "/")
		for depth := range parts {
			entry := path.Join(parts[:depth+1]...)
			if _, seen := firstSeen[entry]; !seen {
				firstSeen[entry] = i
			}
			rank := firstMention(order, entry)
			if entry == source.Name && isIndex(entry) {
				rank = -1
			}
			keys[source.Name] = append(keys[source.Name], rank, firstSeen[entry])
		}
	}
	slices.SortFunc(sources, func(a, b pages.Source) int { return slices.Compare(keys[a.Name], keys[b.Name]) })
}

// firstMention returns the index of the first pattern for a page or a folder, or
// for something in that folder. If there is none, it returns len(patterns).
func firstMention(patterns []string, name string) int {
	depth := strings.Count(name, "/") + 1
	for i, pattern := range patterns {
		parts := strings.Split(path.Clean(pattern), "/")
		if len(parts) >= depth && matches(path.Join(parts[:depth]...), name) {
			return i
		}
	}
	return len(patterns)
}

func isIndex(path string) bool {
	return strings.EqualFold(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "index")
}

// readingKey puts a folder's index before the rest of it, and keeps the folder together.
func readingKey(path string) string {
	if isIndex(path) {
		path, _ = filepath.Split(path)
	}
	return sortKey(strings.ReplaceAll(path, string(filepath.Separator), "\x00"))
}

// sortKey puts "2-b" before "10-a", as JupyterLab's file list does, by writing
// the length of each number before it.
func sortKey(name string) string {
	const digits = "0123456789"
	var key strings.Builder
	for name = strings.ToLower(name); name != ""; {
		rest := strings.TrimLeft(name, digits)
		if number := name[:len(name)-len(rest)]; number != "" {
			number = strings.TrimLeft(number, "0")
			key.WriteString(strconv.Itoa(100+len(number)) + number)
			name = rest
		} else {
			key.WriteByte(name[0])
			name = name[1:]
		}
	}
	return key.String()
}
