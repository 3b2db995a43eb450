package tools

import (
	"fmt"
	"runtime"
	"slices"
)

// A Package is a compiled package.
type Package struct {
	Path string
	// ID is a hash of the compiled code, which covers what it uses of its imports.
	ID string
	// Archive is the compiler's output. Types is the file with the package's
	// export data, which up to Go 1.27 is the same.
	Archive, Types string
	// Imports holds the paths of the packages that it imports, but for unsafe.
	Imports  []string
	Standard bool
	// CXX says that the package has C++ files.
	CXX bool
	// Transient says that no other kernel will have this package.
	Transient bool
	// Module is "path@version", or the path alone for a module in a folder.
	Module string
	// Dir holds the source, of which GoFiles are the base names.
	Dir     string
	GoFiles []string
}

// ImportConfig returns the content of a file for the -importcfg flag.
func ImportConfig(packages []*Package) (config []byte) {
	for _, p := range packages {
		config = fmt.Appendf(config, "packagefile %s=%s\n", p.Path, p.Archive)
	}
	return config
}

// Identify returns cache inputs that stand for the code of packages.
func Identify(packages []*Package) []string {
	inputs := make([]string, len(packages))
	for i, p := range packages {
		inputs[i] = p.Path + " " + p.ID
	}
	slices.Sort(inputs)
	return inputs
}

// SystemLibraries returns the C compiler's flags for libraries that packages need
// and do not name: the go command would link them with the C++ compiler.
func SystemLibraries(packages []*Package) []string {
	switch {
	case !slices.ContainsFunc(packages, func(p *Package) bool { return p.CXX }):
		return nil
	case runtime.GOOS == "darwin":
		return []string{"-lc++"}
	}
	return []string{"-lstdc++", "-lm"}
}

// Paths returns the import paths of packages.
func Paths(packages []*Package) []string {
	paths := make([]string, len(packages))
	for i, p := range packages {
		paths[i] = p.Path
	}
	return paths
}
