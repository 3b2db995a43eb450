package build

import (
	"bytes"
	"regexp"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/bvtlab/bvtlab/kernel/internal/build/goobj"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// Generated names tell apart the successive definitions of one of the user's
// names, and the versions of a package. The marks that do so are deleted from
// what a program can see of itself; symbols keep them.
var (
	typeMarks     = regexp.MustCompile(`ʹ[0-9]+|~[0-9]+`)
	functionMarks = regexp.MustCompile(`ʹ[0-9]*|~[0-9]+`)
)

// hideTypeMarks keeps marks out of what %T and %+v print.
func hideTypeMarks(archivePath string) error {
	return changeInPlace(archivePath, func(archive []byte) {
		objects, _ := goobj.Read(archive) // under a Go with a new format the marks show, and all else works
		for _, object := range objects {
			object.TrimReflectedNames(typeMarks)
		}
	})
}

// hideFunctionMarks keeps marks out of stack traces and profiles.
func hideFunctionMarks(libraryPath string) error {
	if runtime.GOOS == "darwin" {
		return nil // the linker has signed the file
	}
	return changeInPlace(libraryPath, func(library []byte) {
		for name := range goobj.FunctionNames(library) {
			// A plugin has thousands of names, and matching them all would take milliseconds.
			if bytes.Contains(name, []byte("ʹ")) || bytes.Contains(name, []byte("~")) {
				clear(name[copy(name, functionMarks.ReplaceAll(name, nil)):])
			}
		}
	})
}

func changeInPlace(path string, change func(content []byte)) (err error) {
	content, err := tools.MapFile(path, true)
	if err != nil {
		return err
	}
	defer func() { _ = syscall.Munmap(content) }()
	defer tools.SurviveBadFiles(&err, debug.SetPanicOnFault(true))
	change(content)
	return nil
}
