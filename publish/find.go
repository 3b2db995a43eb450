package publish

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/sitedir"
)

// find replaces each folder among paths by the notebooks in and under it, and
// drops repeats.
func find(paths []string) ([]string, error) {
	var found []string
	seen := map[string]bool{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		files := []string{path}
		if info.IsDir() {
			if files, err = notebooksUnder(path); err != nil {
				return nil, err
			}
		}
		for _, file := range files {
			absolute, err := filepath.Abs(file)
			if err != nil {
				return nil, err
			}
			if !seen[absolute] {
				seen[absolute] = true
				found = append(found, file)
			}
		}
	}
	return found, nil
}

// notebooksUnder passes over what is hidden, such as Jupyter's checkpoints, and
// the copies in a published site.
func notebooksUnder(dir string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("in %s: %w", dir, err)
		}
		path := filepath.Join(dir, name)
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case !entry.IsDir() && !hidden && strings.EqualFold(filepath.Ext(name), ".ipynb") && !sitedir.Wrote(filepath.Dir(filepath.Dir(path)), path):
			files = append(files, path)
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no notebooks (.ipynb files)", dir)
	}
	slices.SortStableFunc(files, func(a, b string) int { return strings.Compare(sortKey(a), sortKey(b)) })
	return files, err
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
