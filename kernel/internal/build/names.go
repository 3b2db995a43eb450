package build

import (
	"os"
	"regexp"
	"runtime"

	"github.com/bvtlab/bvtlab/kernel/internal/build/goobj"
)

// Generated names tell apart the successive definitions of one of the user's
// names, and the versions of a package. The marks that do so are deleted from
// what a program can see of itself; symbols keep them.
var (
	typeMarks     = regexp.MustCompile(`ʹ[0-9]+|~[0-9]+`)
	functionMarks = regexp.MustCompile(`~[0-9]+`)
)

// hideTypeMarks keeps marks out of what %T and %+v print.
func hideTypeMarks(archivePath string) error {
	archive, err := os.ReadFile(archivePath)
	if err != nil {
		return err
	}
	objects, err := goobj.Read(archive)
	if err != nil {
		return nil // under a Go with a new format the marks show, and all else works
	}
	for _, object := range objects {
		object.TrimReflectedNames(typeMarks)
	}
	return overwrite(archivePath, archive)
}

// hideFunctionMarks keeps marks out of stack traces and profiles.
func hideFunctionMarks(libraryPath string) error {
	if runtime.GOOS == "darwin" {
		return nil // the linker has signed the file
	}
	library, err := os.ReadFile(libraryPath)
	if err != nil || !goobj.TrimFunctionNames(library, functionMarks) {
		return err
	}
	return overwrite(libraryPath, library)
}

// overwrite keeps a file's size. Truncating it first would wait for the disk on ext4.
func overwrite(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err := f.Write(data); err != nil {
		_ = f.Close()
		return err
	}
	return f.Close()
}
