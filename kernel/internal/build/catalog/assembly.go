package catalog

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
)

// avoidAssembly switches the package that failure blames to its form in pure
// Go, and reports whether it did.
//
// Code that is loaded into a running program must leave a register (R15 on
// amd64) to the assembler, which rejects some assembly that go build accepts.
// Build tags would select the other form, but for all packages at once, and so
// slow down gonum and change what the worker has loaded.
func (c *Catalog) avoidAssembly(listings []*listing, failure error) bool {
	for _, l := range listings {
		_, message, blamed := strings.Cut(failure.Error(), "# "+l.ImportPath+"\n")
		if !blamed || l.Module == nil || len(l.SFiles) == 0 || !strings.Contains(message, "asm: ") {
			continue
		}
		dir, _ := c.modules.Unpatched(l.Module.version(), l.Dir)
		if changes := pureForm(c.target.Context, dir); changes != nil {
			return c.modules.Patch(l.Module.version(), dir, changes) == nil
		}
	}
	return false
}

// portableContexts returns the usual ways to ask a package for no assembly.
func portableContexts(usual *build.Context) (contexts []build.Context) {
	for _, tag := range []string{"purego", "noasm", "appengine", "safe"} {
		tagged := *usual
		tagged.BuildTags = append(slices.Clip(usual.BuildTags), tag)
		contexts = append(contexts, tagged)
	}
	elsewhere := *usual
	elsewhere.GOARCH = "mips64le" // the same word size and byte order, and hardly ever any assembly
	return append(contexts, elsewhere)
}

var buildConstraint = regexp.MustCompile(`(?m)^//(go:build| *\+build) .*$`)

// pureForm returns the changes, by file name, that leave the package in dir
// without assembly, or nil if it has no such form.
func pureForm(context *build.Context, dir string) modules.Overlay {
	usual, err := context.ImportDir(dir, 0)
	if err != nil {
		return nil
	}
	for _, portable := range portableContexts(context) {
		pure, err := portable.ImportDir(dir, 0)
		isNew := func(name string) bool { return !slices.Contains(usual.GoFiles, name) }
		if err != nil || len(pure.SFiles) > 0 || !slices.ContainsFunc(pure.GoFiles, isNew) {
			continue
		}
		changes := modules.Overlay{}
		for _, name := range slices.Concat(usual.GoFiles, usual.SFiles) {
			if !slices.Contains(pure.GoFiles, name) {
				changes[name] = nil
			}
		}
		for _, name := range pure.GoFiles {
			if isNew(name) {
				source, _ := os.ReadFile(filepath.Join(dir, name)) // ImportDir has just read it
				changes[name] = buildConstraint.ReplaceAll(source, []byte("//"))
			}
		}
		return changes
	}
	return nil
}
