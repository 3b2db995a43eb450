package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Copies says what CopyLessons left in a folder. Its paths begin with the folder.
type Copies struct {
	// Pristine lists the files that equal their originals, new or not.
	Pristine []string
	// Kept lists the files that differ, and were left alone.
	Kept []string
}

// CopyLessons copies the files of lessons that dir lacks. It never changes a
// file that exists.
func CopyLessons(lessons fs.FS, dir string) (Copies, error) {
	var copies Copies
	err := fs.WalkDir(lessons, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(dir, filepath.FromSlash(path))
		if entry.IsDir() {
			return os.MkdirAll(target, 0o777)
		}
		content, err := fs.ReadFile(lessons, path)
		if err != nil {
			return err
		}
		switch err := createFile(target, content); {
		case err != nil && !errors.Is(err, fs.ErrExist):
			return err
		case err == nil || holds(target, content):
			copies.Pristine = append(copies.Pristine, target)
		default:
			copies.Kept = append(copies.Kept, target)
		}
		return nil
	})
	return copies, err
}

// createFile writes a file that does not exist yet. It leaves no part of one,
// which would pass for the user's edit ever after.
func createFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
