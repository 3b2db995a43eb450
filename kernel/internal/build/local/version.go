// Package local follows the packages in the user's own folders, and compiles
// them again after an edit.
//
// Go cannot unload a package, so the edited one is loaded beside the old under
// a version path: mine/calc, then mine/calc~2. To the compiler, the linker and
// the type checker, each version is a package of its own.
package local

import (
	"strconv"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// VersionPath returns the import path of a package's nth version. The go command
// refuses paths that end like this, so no real package has one.
func VersionPath(path string, n int) string { return path + "~" + strconv.Itoa(n) }

// PlainPath undoes VersionPath.
func PlainPath(path string) string { return load.PlainPath(path) }
