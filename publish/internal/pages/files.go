package pages

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/paths"
)

// maxFileBytes bounds a file that is copied into the site.
const maxFileBytes = 100 << 20

// locate returns the absolute path of a file that the source names. As on
// GitHub, a name such as "/data/a.csv" starts at the book's folder, if it is there.
func (d *draft) locate(name string) string {
	if path.IsAbs(name) {
		inBook := paths.Absolute(filepath.Join(d.source.Root, name))
		if _, err := os.Stat(inBook); err == nil {
			return inBook
		}
	}
	return paths.Resolve(filepath.Dir(d.source.Path), name)
}

// linkedFile copies a file into the site under its own name, and returns its address.
func (d *draft) linkedFile(name string) (string, error) {
	data, err := d.readLinked(name)
	if err != nil {
		return "", err
	}
	return d.href(d.store(path.Base(name), data)), nil
}

// readLinked reads a file for the site and for the notebook's download.
func (d *draft) readLinked(name string) ([]byte, error) {
	file := d.locate(name)
	if data, ok := d.linked[file]; ok {
		return data, nil
	}
	d.consulted[file] = paths.StampOf(file)
	if err := d.mayPublish(file); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if err == nil {
		d.linked[file] = data
	}
	return data, err
}

// mayPublish keeps a stray link from putting private files on the web. It allows
// pictures from anywhere, and other files only from the book's folder, unless
// they are hidden.
func (d *draft) mayPublish(file string) error {
	page, isSource := d.pageOf[file]
	file, err := filepath.EvalSymlinks(file)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such file")
	}
	root, rootErr := filepath.EvalSymlinks(paths.Absolute(d.source.Root))
	info, statErr := os.Stat(file)
	if err := cmp.Or(err, rootErr, statErr); err != nil {
		return err
	}
	within, inside := strings.CutPrefix(file, root+string(filepath.Separator))
	extension := strings.ToLower(filepath.Ext(file))
	isPicture := slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif"}, extension)
	switch {
	case isSource && page == "", !isSource && extension == ".ipynb":
		return errors.New("that page is not being published")
	case extension == ".ipynb":
		return errors.New("it has a page, and a download of its own")
	case !info.Mode().IsRegular():
		return errors.New("it is not a file")
	case !isPicture && (!inside || strings.Contains("/"+within, "/.")):
		return errors.New("it is hidden, or outside the folder being published")
	case info.Size() > maxFileBytes:
		return fmt.Errorf("it is over the limit of %d MiB", maxFileBytes>>20)
	}
	return nil
}
