// Package paths says where a file is, and whether it has changed.
package paths

import (
	"os"
	"path/filepath"
)

// Absolute is filepath.Abs for a caller that has already found files. It can
// fail only without a working folder, in which none could have been found.
func Absolute(path string) string {
	whole, _ := filepath.Abs(path)
	return whole
}

// Resolve returns the absolute path of a file as it is named from the folder dir.
func Resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return Absolute(filepath.Join(dir, name))
}

// A Stamp changes when a file is written. It is zero for all but a regular file.
type Stamp struct{ Size, Modified int64 }

// StampOf follows links.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return Stamp{}
	}
	return Stamp{info.Size(), info.ModTime().UnixNano()}
}
