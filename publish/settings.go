package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const settingsName = "_book.json"

// settings are the content of a book's _book.json. Its paths are relative to it.
type settings struct {
	Title, Footer string
	// Order lists the pages and folders that come first, and Exclude those left out.
	Order, Exclude []string
	// Allow lists the origins that pages may load from.
	Allow []string
	// Files maps a notebook to patterns of the files that go in its download.
	Files map[string][]string
}

func readSettings(file string) (s settings, err error) {
	text, err := readText(file)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); err != nil {
		return s, fmt.Errorf(`%w (it may set the texts "title" and "footer", the lists "order", "exclude" and "allow", `+
			`and "files", with a list for each notebook)`, err)
	}
	for i, origin := range s.Allow {
		u, err := url.Parse(strings.ToLower(strings.TrimSuffix(origin, "/")))
		if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.String() != u.Scheme+"://"+u.Host ||
			u.Host == "" || strings.ContainsAny(u.Host, "*;,'") {
			return s, fmt.Errorf(`"allow" takes origins such as https://example.com, not %q`, origin)
		}
		s.Allow[i] = u.String()
	}
	return s, s.checkPatterns(filepath.Dir(file))
}

// checkPatterns refuses a name that matches nothing: a slip in "exclude" would publish a private page.
func (s settings) checkPatterns(root string) error {
	patterns := slices.Concat(s.Order, s.Exclude)
	for name, files := range s.Files {
		patterns = append(append(patterns, name), files...)
	}
	for _, pattern := range patterns {
		if len(matching(root, pattern)) == 0 {
			return fmt.Errorf("%q matches nothing in %s", pattern, root)
		}
	}
	return nil
}

func matching(root, pattern string) []string {
	if _, err := fs.Stat(os.DirFS(root), path.Clean(pattern)); err == nil {
		return []string{path.Clean(pattern)}
	}
	names, _ := fs.Glob(os.DirFS(root), path.Clean(pattern)) // a bad pattern matches nothing
	return names
}

// filesOf returns the absolute paths of the files listed for a notebook, or nil if it has no list.
func (s settings) filesOf(name, root string) (files []string) {
	for notebooks, patterns := range s.Files {
		if !covers(notebooks, name) {
			continue
		}
		files = append([]string{}, files...)
		for _, pattern := range patterns {
			for _, match := range matching(root, pattern) {
				files = append(files, filesUnder(filepath.Join(root, match))...)
			}
		}
	}
	slices.Sort(files)
	return files
}

// filesUnder returns path itself unless it is a folder that can be read.
func filesUnder(path string) []string {
	files, err := wantedUnder(path, selection{matches: func(string) bool { return true }})
	if err != nil {
		return []string{path}
	}
	return files
}

func (s settings) excludes(name string) bool {
	return slices.ContainsFunc(s.Exclude, func(pattern string) bool { return covers(pattern, name) })
}

// covers reports whether a pattern matches a name, or a folder around it.
func covers(pattern, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if matches(path.Clean(pattern), name) {
			return true
		}
	}
	return false
}

// matches also takes a pattern literally, as a name such as "[draft].md" may look like one.
func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // a bad pattern matches nothing
	return matched || pattern == name
}
