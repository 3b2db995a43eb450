package publish

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
	"github.com/bvtlab/bvtlab/publish/internal/paths"
)

const (
	settingsName = "_book.json"
	maxTextBytes = 16 << 20
)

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

// plan lists the sources of the site's book, in order. It reads none of them.
func (site Site) plan() (pages.Book, error) {
	found, err := find(site.Paths, allPages)
	if err != nil {
		return pages.Book{}, err
	}
	if len(found) == 0 {
		return pages.Book{}, errors.New("there is nothing to publish")
	}
	root := commonRoot(found)
	settingsPath := filepath.Join(root, settingsName)
	s, err := readSettings(settingsPath)
	if err != nil {
		return pages.Book{}, fmt.Errorf("%s: %w", settingsPath, err)
	}
	book := pages.Book{
		Title: cmp.Or(site.Title, s.Title), Allow: s.Allow,
		Footer: pages.Source{Path: settingsPath, Root: root, Text: s.Footer},
	}
	for _, file := range found {
		name, err := filepath.Rel(root, paths.Absolute(file.path))
		if err != nil {
			return pages.Book{}, err
		}
		source := pages.Source{Path: file.path, Name: filepath.ToSlash(name), Root: file.root}
		if firstMatch(s.Exclude, source.Name) < len(s.Exclude) || site.isBesideOutput(file) {
			book.Excluded = append(book.Excluded, file.path)
			continue
		}
		source.Files = s.filesOf(source.Name, root)
		book.Sources = append(book.Sources, source)
	}
	slices.SortStableFunc(book.Sources, func(a, b pages.Source) int {
		return firstMatch(s.Order, a.Name) - firstMatch(s.Order, b.Name)
	})
	return book, nil
}

// isBesideOutput reports whether a file is Markdown that the user keeps in the
// site's folder, such as its README.
func (site Site) isBesideOutput(f file) bool {
	return site.Out != "" && isMarkdown(f.path) && within(site.Out, f.path) && !within(site.Out, f.root)
}

func within(dir, path string) bool {
	relative, err := filepath.Rel(paths.Absolute(dir), paths.Absolute(path))
	return err == nil && filepath.IsLocal(relative)
}

func commonRoot(files []file) string {
	root := paths.Absolute(files[0].root)
	for _, file := range files {
		for !within(root, file.root) {
			root = filepath.Dir(root)
		}
	}
	return root
}

// firstMatch returns the index of the pattern that matches a name or, failing
// that, the nearest folder around it. If there is none, it returns len(patterns).
func firstMatch(patterns []string, name string) int {
	for ; name != "."; name = path.Dir(name) {
		for i, pattern := range patterns {
			matches, _ := path.Match(path.Clean(pattern), name) // a bad pattern was refused
			if matches || path.Clean(pattern) == name {
				return i
			}
		}
	}
	return len(patterns)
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
		if firstMatch([]string{notebooks}, name) != 0 {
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

// readText reads UTF-8, or what a byte-order mark says.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxTextBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > maxTextBytes:
		return "", fmt.Errorf("it is over the limit of %d MiB", maxTextBytes>>20)
	case !utf8.Valid(text):
		return "", errors.New("it is not UTF-8 text")
	}
	return string(text), nil
}
