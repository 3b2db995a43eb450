package sharedlib

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// Supported says whether the loader is meant for this platform.
const Supported = runtime.GOOS == "linux" && runtime.GOARCH == "amd64"

const (
	checkWorker  = modules.OwnPath + "/kernel/internal/worker/selfcheck"
	checkLibrary = "encoding/base32" // It has an initialiser, and is not in the worker.
	checkTimeout = time.Minute
)

// checkCell is compiled twice, to run its function first and then second.
//
//go:embed check/cell.txt
var checkCell string

// Check builds a small worker, a library and two cells, and runs them. The
// second cell tests what the first left behind. Compile returns packages built
// with BuildFlags, and all that they import, dependencies first.
func (l *Linker) Check(ctx context.Context, compile func(paths ...string) ([]*tools.Package, error)) error {
	defer l.Close()
	all, err := compile(dynamicPath, checkWorker, checkLibrary)
	if err != nil {
		return err
	}
	end := 1 + slices.IndexFunc(all, func(p *tools.Package) bool { return p.Path == checkWorker })
	worker, err := l.Worker(ctx, all[:end])
	if err != nil {
		return err
	}
	libraries, err := l.Imports(ctx, all[end:], nil)
	if err != nil {
		return err
	}
	for _, library := range libraries {
		l.Loaded(library)
	}
	for _, step := range []string{"first", "second"} {
		cell, err := l.compileCheck(ctx, step, all)
		if err != nil {
			return err
		}
		library, err := l.Cell(ctx, cell)
		if err != nil {
			return err
		}
		libraries = append(libraries, library)
	}

	input, err := json.Marshal(libraries)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	cmd := l.kit.Toolchain.Command(limited, worker.Path)
	cmd.Stdin = bytes.NewReader(input)
	output, err := toolchain.Output(limited, cmd, nil)
	if err == nil && string(output) != "passed" {
		return errors.New("the worker ended early")
	}
	return err
}

func (l *Linker) compileCheck(ctx context.Context, step string, packages []*tools.Package) (cell linker.Cell, err error) {
	cell = linker.Cell{Name: step, Archive: filepath.Join(l.kit.Temp, "check.a")}
	if cell.ImportConfig, err = l.kit.WriteImportConfig("check.cfg", packages); err != nil {
		return cell, err
	}
	source := fmt.Appendf(nil, "%s\nfunc %s() { %s() }\n", checkCell, linker.Entry, step)
	if err := os.WriteFile(filepath.Join(l.kit.Temp, "check.go"), source, 0o600); err != nil {
		return cell, err
	}
	return cell, l.kit.Compile(ctx, "main", cell.ImportConfig, cell.Archive, l.CompileFlags(), "check.go")
}
