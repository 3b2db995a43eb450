package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
	"github.com/bvtlab/bvtlab/publish/internal/paths"
)

const maxTextBytes = 16 << 20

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
		if s.excludes(source.Name) || site.isBesideOutput(file) {
			book.Excluded = append(book.Excluded, file.path)
			continue
		}
		source.Files = s.filesOf(source.Name, root)
		book.Sources = append(book.Sources, source)
	}
	arrange(book.Sources, s.Order)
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
