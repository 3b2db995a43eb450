package sharedlib

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

const (
	entrySymbol = "main." + linker.Entry + ".abiinternal"

	cellFolder  = "cell-link"
	gateFile    = "gate.shlibname"
	archiveFile = "cell.a"
)

// A cellLinker links cells. Go's linker stands by, waiting at the gate file.
type cellLinker struct {
	kit      *tools.Kit
	goLinker *tools.Standby
	ready    bool // whether goLinker knows all loaded packages
}

func (c *cellLinker) link(ctx context.Context, j job, archive string) (err error) {
	defer func() { c.ready = err == nil }() // After a failure its files may be gone.
	defer tools.SurviveBadFiles(&err, debug.SetPanicOnFault(true))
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
	defer tools.Remove(j.path(archiveFile), j.path(stubFile), j.path(jumpsFile))
	if err := os.WriteFile(j.path(archiveFile), data, 0o600); err != nil {
		return err
	}
	if err := j.writeStub(objects, false); err != nil {
		return err
	}
	if err := tools.ObjectWritten(c.goLinker.Run(ctx, []byte(j.path(stubFile)))); err != nil {
		return err
	}
	return c.kit.LinkObject(ctx, j.dir, j.output, entrySymbol)
}

func (c *cellLinker) standBy(j job, objectHeader string) error {
	c.goLinker.Stop()
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return err
	}
	command, err := j.prepare(c.kit, objectHeader, j.path(gateFile))
	if err != nil {
		return err
	}
	return c.goLinker.Set([]string{filepath.Join(cellFolder, gateFile)}, command...)
}
