package sharedlib

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

const (
	entrySymbol = "main." + linker.Entry + ".abiinternal"

	// Bound locally, a cell's functions win over their earlier versions. Its
	// types and variables have other names, and bind to the first definition.
	versionScript = `{ global: "` + entrySymbol + `"; local: main.*; };`

	cellFolder  = "cell-link"
	gateFile    = "gate.shlibname"
	scriptFile  = "versions"
	archiveFile = "cell.a"
)

// A cellLinker links cells. Go's linker stands by, waiting at the gate file.
type cellLinker struct {
	kit          *tools.Kit
	goLinker     *tools.Standby
	systemLinker string
	ready        bool // whether goLinker knows all loaded packages
}

func (c *cellLinker) link(ctx context.Context, j job, archive string) (err error) {
	defer func() { c.ready = err == nil }() // After a failure its files may be gone.
	defer surviveBadFiles(&err, debug.SetPanicOnFault(true))
	data, err := os.ReadFile(archive)
	if err != nil {
		return err
	}
	objects, _, err := readArchive(data)
	if err != nil {
		return err
	}
	j.dir = filepath.Join(c.kit.Temp, cellFolder)
	j.archives = []string{"main=" + j.path(archiveFile)}
	if !c.ready {
		if err := c.standBy(j, objects[0].Toolchain); err != nil {
			return err
		}
	}
	defer tools.Remove(j.path(archiveFile), j.path(stubFile), j.path(jumpsFile), j.path(objectFile), j.path("trivial.c"))
	if err := os.WriteFile(j.path(archiveFile), data, 0o600); err != nil {
		return err
	}
	if err := j.writeStub(objects, false); err != nil {
		return err
	}
	if err := linked(c.goLinker.Run(ctx, []byte(j.path(stubFile)))); err != nil {
		return err
	}
	return c.kit.Run(ctx, c.systemLinker, slices.Concat(elfFlags, []string{
		"-shared", "--version-script", j.path(scriptFile), "-o", j.output, j.path(objectFile),
	})...)
}

func (c *cellLinker) standBy(j job, objectHeader string) error {
	c.goLinker.Stop()
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(j.path(scriptFile), []byte(versionScript), 0o600); err != nil {
		return err
	}
	command, err := j.prepare(c.kit, objectHeader, j.path(gateFile))
	if err != nil {
		return err
	}
	return c.goLinker.Set([]string{filepath.Join(cellFolder, gateFile)}, command...)
}
