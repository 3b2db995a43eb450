package build

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
)

const (
	loadFolder   = "kernel/internal/worker/load"
	checkFolder  = "kernel/internal/worker/selfcheck"
	checkLibrary = "encoding/base32" // It has an initialiser, and is not in the worker.
	checkTimeout = time.Minute
)

// checkCell is compiled twice, to run its function first and then second.
//
//go:embed selfcheck.txt
var checkCell string

// check builds a small worker, a library and two cells with a linker, and runs
// them. The second cell tests what the first left behind.
func (b *Builder) check(ctx context.Context, l linker.Linker, report Progress) error {
	b.use(l)
	defer l.Close()
	worker, err := b.buildWorker(ctx, modules.OwnPath+"/"+checkFolder, "", report)
	if err != nil {
		return err
	}
	paths := []string{checkLibrary}
	if err := b.Resolve(ctx, paths, report); err != nil {
		return err
	}
	if _, err := b.Import(checkLibrary); err != nil {
		return err
	}
	libraries, err := b.Imports(ctx, paths)
	if err != nil {
		return err
	}
	for _, library := range libraries {
		b.Loaded(library)
	}
	for _, step := range []string{"first", "second"} {
		cell, err := b.Cell(ctx, fmt.Appendf(nil, "%s\nfunc %s() { %s() }\n", checkCell, Entry, step))
		if err != nil {
			return err
		}
		libraries = append(libraries, cell)
	}

	input, err := json.Marshal(libraries)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	cmd := b.kit.Toolchain.Command(limited, worker.Path)
	cmd.Stdin = bytes.NewReader(input)
	output, err := toolchain.Output(limited, cmd, nil)
	if err == nil && string(output) != "passed" {
		return errors.New("the worker ended early")
	}
	return err
}
