package build

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

const workerPath = modules.OwnPath + "/kernel/internal/worker/main"

// workerState is what a Builder knows of the present worker.
type workerState struct {
	loaded   []string // its packages, dependencies first
	isLoaded map[string]bool
	// refused holds the last settings that would have changed one of them.
	refused *settings

	// godebug holds its defaults for the runtime. The user has been told if they
	// differ from wantedGodebug, which the modules with that key ask for.
	godebug, wantedGodebug, godebugModules string
}

// NewWorker returns the command that starts a worker, and forgets what
// earlier workers loaded. The caller adds descriptors, environment and folder.
func (b *Builder) NewWorker(ctx context.Context, report Progress) (*exec.Cmd, error) {
	b.modules.Follow(b.dir)
	godebug, _ := b.readGodebug(ctx)
	b.modules.Follow("") // the worker needs no module, and the user's may be broken
	return b.buildWorker(ctx, workerPath, godebug, report)
}

// buildWorker links the program at path, with the runtime's defaults set as by GODEBUG.
func (b *Builder) buildWorker(ctx context.Context, path, godebug string, report Progress) (cmd *exec.Cmd, err error) {
	b.workerState = workerState{isLoaded: map[string]bool{}, godebug: godebug, wantedGodebug: godebug}
	b.forgetLocals()
	var linkFlags []string
	if godebug != "" {
		linkFlags = []string{"-X=runtime.godebugDefault=" + godebug} // as go build does it
	}
	err = b.mending(ctx, func() error {
		packages, err := b.catalog.Resolve(ctx, append(b.linker.Preload(), path), modules.Required, report.say)
		if err != nil {
			return explainSetUp(err)
		}
		b.adopt(packages)
		cmd, err = b.linker.Worker(ctx, packages, linkFlags)
		if err == nil {
			b.markLoaded(tools.Paths(packages))
		}
		return err
	})
	return cmd, err
}

// Loaded records that the worker has loaded a library.
func (b *Builder) Loaded(library load.Library) {
	b.markLoaded(library.Packages)
	b.linker.Loaded(library)
}

func (b *Builder) markLoaded(paths []string) {
	for _, path := range paths {
		if !b.isLoaded[path] {
			b.isLoaded[path] = true
			b.loaded = append(b.loaded, path)
		}
	}
}

// readGodebug reports whether it could. If the module is at fault, it leaves a notice.
func (b *Builder) readGodebug(ctx context.Context) (godebug string, ok bool) {
	godebug, err := b.modules.Godebug(ctx)
	if err != nil && ctx.Err() == nil && err.Error() != b.badGodebug {
		b.badGodebug = err.Error()
		b.notices = append(b.notices, "The module's go and godebug lines are ignored: "+b.badGodebug)
	}
	return godebug, err == nil
}

// Notices returns what the user should be told, and has not been yet. Call it after Reload.
func (b *Builder) Notices(ctx context.Context) []string {
	if key := b.modules.Key(); key != b.godebugModules {
		b.godebugModules = key
		wanted, ok := b.readGodebug(ctx)
		if ok && wanted != b.godebug && wanted != b.wantedGodebug {
			b.notices = append(b.notices, "The module's go and godebug lines set other defaults for the runtime "+
				"than the worker started with: "+restartAdvice+".")
		}
		b.wantedGodebug = wanted
	}
	notices := b.notices
	b.notices = nil
	return notices
}

var errBrokenCC = errors.New("the C compiler does not work")

// explainSetUp words the failure to build a worker, which no import is to blame for.
func explainSetUp(err error) error {
	failure, ok := errors.AsType[*ImportError](err)
	switch {
	case !ok:
		return err
	case strings.Contains(failure.Reason, "runtime/cgo"):
		return fmt.Errorf("%w. %s\n%s", errBrokenCC, toolchain.InstallCC(), failure.Reason)
	}
	return errors.New("cannot build the worker: " + failure.Reason)
}
