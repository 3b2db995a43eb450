package catalog

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/build/goobj"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
)

// findArchives notes the compiler's output for each listed package.
//
// Up to Go 1.27 that is the file that go list -export names. From Go 1.28 this
// holds types only (go.dev/issue/79427), so the packages are built apart, and
// go build -n says which files it would link into a program that imports them.
func (c *Catalog) findArchives(ctx context.Context, listings []*listing, roots []string, list modules.Command) error {
	listings = slices.DeleteFunc(slices.Clone(listings), func(l *listing) bool { return l.ImportPath == "unsafe" })
	if len(listings) == 0 || isArchive(listings[0].Export) {
		for _, l := range listings {
			l.archive = l.Export
		}
		return nil
	}

	build := modules.Command{Verb: "build", Reach: list.Reach, Consume: list.Consume, Overlay: list.Overlay}
	programs, overlay := importers(listings)
	maps.Copy(overlay, list.Overlay)
	// Given several packages, go build leaves no file behind.
	build.Args = slices.Concat([]string{"-v"}, c.buildFlags(), []string{"--", "errors", "unsafe"}, roots)
	if _, err := c.modules.Run(ctx, build); err != nil {
		return err
	}
	archives := map[string]string{}
	build.Args, build.Overlay = slices.Concat([]string{"-n"}, c.buildFlags(), []string{"--"}, programs), overlay
	build.Consume = func(line string) bool {
		entry, found := strings.CutPrefix(line, "packagefile ")
		if path, file, _ := strings.Cut(entry, "="); found && filepath.IsAbs(file) {
			archives[path] = file
		}
		return found
	}
	if _, err := c.modules.Run(ctx, build); err != nil {
		return err
	}
	for _, l := range listings {
		l.archive = archives[l.ImportPath]
		if !isArchive(l.archive) {
			return fmt.Errorf("the go command does not say where it keeps the compiled form of %s", l.ImportPath)
		}
		l.BuildID = cache.Key(filepath.Base(l.archive)) // Go's cache names a file after its content
	}
	return nil
}

// importers returns programs that together import all listed packages, and their files.
func importers(listings []*listing) (programs []string, overlay modules.Overlay) {
	const name = "bvtlab-importer"
	overlay = modules.Overlay{}
	imported := map[string]bool{}
	for _, l := range slices.Backward(listings) { // importers first
		for _, path := range l.Imports {
			imported[path] = true
		}
		if imported[l.ImportPath] {
			continue
		}
		program, dir := "./"+name, name
		switch {
		case l.Name == "main":
			programs = append(programs, l.ImportPath)
			continue
		case strings.Contains("/"+l.ImportPath+"/", "/internal/"):
			program, dir = l.ImportPath+"/"+name, filepath.Join(l.Dir, name)
		}
		file := filepath.Join(dir, "main.go")
		if overlay[file] == nil {
			programs, overlay[file] = append(programs, program), []byte("package main\n")
		}
		overlay[file] = fmt.Appendf(overlay[file], "import _ %q\n", l.ImportPath)
	}
	return programs, overlay
}

func isArchive(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	start := make([]byte, len(goobj.ArchiveMagic))
	_, _ = f.Read(start) // a short file does not match
	return string(start) == goobj.ArchiveMagic
}
