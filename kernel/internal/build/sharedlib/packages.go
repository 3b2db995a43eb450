package sharedlib

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/bvtlab/bvtlab/kernel/internal/build/goobj"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// linkPackages links the worker, if nothing is loaded, or else a library.
func (l *Linker) linkPackages(ctx context.Context, j job, packages []*tools.Package) (err error) {
	defer tools.SurviveBadFiles(&err, debug.SetPanicOnFault(true))
	dir, err := os.MkdirTemp(l.kit.Temp, "link")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	j.dir = dir
	var objects []goobj.Object
	for i, p := range packages {
		archive, err := tools.MapFile(p.Archive, false)
		if err != nil {
			return err
		}
		defer func() { _ = syscall.Munmap(archive) }()
		more, mended, err := readArchive(archive)
		if err != nil {
			return fmt.Errorf("%s: %w", p.Archive, err)
		}
		path, file := p.Path, p.Archive
		if mended {
			file = j.path(strconv.Itoa(i) + ".a")
			if err := os.WriteFile(file, archive, 0o600); err != nil {
				return err
			}
		}
		if len(j.images) == 0 && i == len(packages)-1 {
			path = "main"
		}
		objects, j.archives = append(objects, more...), append(j.archives, path+"="+file)
	}
	if len(j.images) > 0 {
		if err := j.writeStub(objects, true); err != nil {
			return err
		}
	}
	command, err := j.prepare(l.kit, objects[0].Toolchain, j.path(stubFile))
	if err != nil {
		return err
	}
	if err := tools.ObjectWritten(l.kit.Run(ctx, command[0], command[1:]...)); err != nil {
		return err
	}

	return j.finish(ctx, l.kit, objects)
}

// finish has the system's linker make the output.
func (j job) finish(ctx context.Context, kit *tools.Kit, objects []goobj.Object) error {
	// Beside its own object, Go's linker leaves those of cgo packages.
	left, err := os.ReadDir(j.dir)
	if err != nil {
		return err
	}
	var inputs []string
	for _, file := range slices.Backward(left) {
		if filepath.Ext(file.Name()) == ".o" {
			inputs = append(inputs, j.path(file.Name()))
		}
	}
	for _, o := range objects {
		inputs = append(inputs, o.CFlags...)
	}
	if isLibrary := len(j.images) > 0; isLibrary && len(inputs) == 1 {
		return kit.LinkObject(ctx, j.dir, j.output)
	}
	cc := kit.Toolchain.CC
	flags := []string{"-o", j.output, "-Wl," + strings.Join(tools.ELFFlags, ",")}
	return kit.Run(ctx, cc[0], slices.Concat(cc[1:], flags, inputs, j.ccFlags)...) // libraries must follow their users
}

// readArchive returns an archive's objects, and whether it had to mend them in place.
func readArchive(archive []byte) (objects []goobj.Object, mended bool, err error) {
	objects, err = goobj.Read(archive)
	for _, o := range objects {
		mended = o.AddressLocalsDirectly() || mended
	}
	return objects, mended, err
}

// The files of a job.
const (
	// The linker makes each module refer to a hash named after the files that
	// it was linked against, and names the worker's own after its output.
	stubFile   = workerName
	jumpsFile  = "jumps.a"
	fillerFile = "filler.a"
	configFile = "importcfg"
)

// A job is a run of Go's linker, which leaves its object in dir.
type job struct {
	dir      string
	archives []string // as path=file
	// The stub stands for these files, and the packages in them.
	images searchPath
	loaded []string
	// output is the file that the system's linker is to make of the object.
	output           string
	goFlags, ccFlags []string
}

func (j job) path(name string) string { return filepath.Join(j.dir, name) }

func (j job) writeStub(objects []goobj.Object, isLibrary bool) error {
	st := newStub(j.images, objects, isLibrary)
	return errors.Join(
		os.WriteFile(j.path(stubFile), st.file(), 0o600),
		os.WriteFile(j.path(jumpsFile), goobj.Jumps(objects[0].Toolchain, st.jumps), 0o600),
	)
}

// prepare returns the command. Before it reads the stub or any archive, the
// linker reads runtimeLibrary if that is a .shlibname file, which names the stub.
func (j job) prepare(kit *tools.Kit, objectHeader, runtimeLibrary string) ([]string, error) {
	command := []string{
		kit.Toolchain.Tool("link"), "-buildmode=shared", "-w", "-checklinkname=false",
		"-extld", tools.NoLinker, "-tmpdir", j.dir, "-importcfg", j.path(configFile),
	}
	command = append(command, j.goFlags...)
	var config strings.Builder
	for _, archive := range j.archives {
		fmt.Fprintf(&config, "packagefile %s\n", archive)
	}
	if len(j.loaded) == 0 {
		command = append(command, "-o", j.path(workerName))
	} else {
		for _, path := range j.loaded {
			fmt.Fprintf(&config, "packageshlib %s=%s\n", path, j.path(stubFile))
		}
		fmt.Fprintf(&config, "packageshlib runtime=%s\n", runtimeLibrary)
		// The runtime takes the name of a module's first function to be empty.
		filler := goobj.Symbol{Name: "go:link.filler"}
		archive := goobj.Jumps(objectHeader, []goobj.Jump{{From: filler, To: filler}}, "runtime")
		if err := os.WriteFile(j.path(fillerFile), archive, 0o600); err != nil {
			return nil, err
		}
		command = append(command, "-o", j.path(libraryName), "-linkshared")
		command = append(command, "go:filler="+j.path(fillerFile), "go:jumps="+j.path(jumpsFile))
	}
	return append(command, j.archives...), os.WriteFile(j.path(configFile), []byte(config.String()), 0o600)
}
