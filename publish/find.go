package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/paths"
	"github.com/bvtlab/bvtlab/publish/internal/sitedir"
)

// A file is a notebook or a Markdown file that was asked for.
type file struct {
	path string
	// root is the folder that was asked for, or else the file's own.
	root string
}

// A selection says which files in a folder are wanted.
type selection struct {
	name    string
	matches func(path string) bool
}

var (
	notebooksOnly = selection{"notebooks (.ipynb files)", isNotebook}
	allPages      = selection{"notebooks (.ipynb files) or Markdown (.md files)", isPage}
)

func isNotebook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }
func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }
func isPage(path string) bool     { return isNotebook(path) || isMarkdown(path) }

// find replaces each folder among arguments by the wanted files in and under it, and
// drops repeats.
func find(arguments []string, wanted selection) ([]file, error) {
	var found []file
	seen := map[string]bool{}
	for _, path := range arguments {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		names, root := []string{path}, filepath.Dir(path)
		if info.IsDir() {
			root = path
			names, err = wantedUnder(path, wanted)
		}
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if !seen[paths.Absolute(name)] {
				seen[paths.Absolute(name)] = true
				found = append(found, file{path: name, root: root})
			}
		}
	}
	return found, nil
}

func wantedUnder(dir string, wanted selection) (found []string, err error) {
	err = walk(dir, func(path string, entry fs.DirEntry) error {
		if !entry.IsDir() && wanted.matches(path) {
			found = append(found, path)
		}
		return nil
	})
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s holds no %s", dir, wanted.name)
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Compare(readingKey(a), readingKey(b)) })
	return found, err
}

// foreignFolders hold other people's packages, with their documentation.
var foreignFolders = []string{"node_modules", "vendor", "site-packages"}

// walk visits the author's own files and folders under dir. It passes over what
// is hidden, such as Jupyter's checkpoints, and the files of a published site.
func walk(dir string, visit func(path string, entry fs.DirEntry) error) error {
	published := map[string]bool{}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) && name != "." {
			return nil // removed in the meantime
		}
		if err != nil {
			return fmt.Errorf("in %s: %w", dir, err)
		}
		path := filepath.Join(dir, name)
		skipped := name != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(foreignFolders, entry.Name()))
		switch {
		case skipped && entry.IsDir():
			return fs.SkipDir
		case skipped || published[path]:
			return nil
		case entry.IsDir():
			for _, file := range sitedir.Files(path) {
				published[file] = true
			}
		}
		return visit(path, entry)
	})
}
