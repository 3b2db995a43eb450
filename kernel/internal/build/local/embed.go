package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// findEmbedded finds the files of go:embed patterns, by the rules of package
// embed. It returns the folders in which a new file could add to them.
func (s *Source) findEmbedded(patterns []string) (folders []string, err error) {
	s.embedded = map[string][]string{}
	root := os.DirFS(s.Dir)
	for _, pattern := range patterns {
		glob, withHidden := strings.CutPrefix(pattern, "all:")
		for parent := path.Dir(glob); parent != "." && fs.ValidPath(parent); parent = path.Dir(parent) {
			matches, _ := fs.Glob(root, parent)
			folders = append(folders, matches...)
		}
		matches, _ := fs.Glob(root, glob) // a malformed pattern matches nothing
		for _, match := range matches {
			files, inner := embeddedUnder(root, match, withHidden)
			s.embedded[pattern] = append(s.embedded[pattern], files...)
			folders = append(folders, inner...)
		}
		if len(s.embedded[pattern]) == 0 {
			err = errors.Join(err, fmt.Errorf("%s: no file matches the go:embed pattern %s", s.Dir, pattern))
		}
	}
	return folders, err
}

var versionControl = []string{".bzr", ".git", ".hg", ".svn"}

func embeddedUnder(root fs.FS, top string, withHidden bool) (files, folders []string) {
	_ = fs.WalkDir(root, top, func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return nil // it has gone since it was listed
		}
		hidden := name != top && strings.ContainsAny(d.Name()[:1], "._")
		left := hidden && !withHidden || slices.Contains(versionControl, d.Name())
		if !d.IsDir() {
			if !left && d.Type().IsRegular() {
				files = append(files, name)
			}
			return nil
		}
		if _, err := fs.Stat(root, path.Join(name, "go.mod")); err == nil || left {
			return fs.SkipDir
		}
		folders = append(folders, name)
		return nil
	})
	return files, folders
}
