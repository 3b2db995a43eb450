// Package local follows the packages in the user's own folders, and compiles
// them again after an edit.
//
// Go cannot unload a package, so the edited one is loaded beside the old under
// a version path: mine/calc, then mine/calc~2. To the compiler, the linker and
// the type checker, each version is a package of its own.
package local

import (
	"regexp"
	"strconv"
)

// The go command refuses paths that end like this, so no real package has one.
var versionSuffix = regexp.MustCompile(`~[0-9]+$`)

// VersionPath returns the import path of a package's nth version.
func VersionPath(path string, n int) string { return path + "~" + strconv.Itoa(n) }

// PlainPath returns the path by which the user imports any version of a package.
func PlainPath(path string) string { return versionSuffix.ReplaceAllString(path, "") }
