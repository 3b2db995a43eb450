package catalog

import (
	"fmt"
	"go/build"
	"maps"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/toolchain"
)

// A Target says how a Catalog's packages are compiled.
type Target struct {
	// Context must select the files that the go command does under its build tags.
	Context *build.Context
	// Flags go to the compiler and the assembler.
	Flags []string
	DWARF bool
}

// goFlags returns the go command's flags for all packages.
func (t Target) goFlags() []string {
	return []string{
		"-trimpath", "-pgo=off", "-tags=" + strings.Join(t.Context.BuildTags, ","),
		"-gcflags=all=" + toolchain.Quote(append(slices.Clip(t.Flags), fmt.Sprint("-dwarf=", t.DWARF))...),
		"-asmflags=all=" + toolchain.Quote(t.Flags...),
	}
}

// buildFlags adds the flags of the modules in the user's folders. Their files keep
// absolute names, as under go run: debuggers and callers of runtime.Caller open them.
func (c *Catalog) buildFlags() []string {
	flags, folders := c.target.goFlags(), c.modules.LocalFolders()
	for _, path := range slices.Sorted(maps.Keys(folders)) {
		if c.isStandard(path) { // as "text" is, whose pattern would match text/template
			continue
		}
		// Naming the folder puts it in the key of Go's cache.
		untrimmed := "-trimpath=" + folders[path] + "=>" + folders[path]
		own := slices.Concat(c.kit.DebugFlags(), c.target.Flags, []string{untrimmed})
		flags = append(flags, "-gcflags="+path+"/...="+toolchain.Quote(own...))
	}
	return flags
}
