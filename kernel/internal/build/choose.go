package build

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/build/catalog"
	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/pluginlib"
	"github.com/bvtlab/bvtlab/kernel/internal/build/sharedlib"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// LoaderVariable names the environment variable that forces a loader.
const LoaderVariable = "BVTLAB_LOADER"

// A failure may come from the moment, as when memory ran out.
const failureLifetime = 24 * time.Hour

//go:embed names.go goobj pluginlib sharedlib tools
var linkerSources embed.FS

// linkerVersion changes with the code that links. What that code has made, and
// the verdict on it, stay valid through every other change to bvtlab.
var linkerVersion = sync.OnceValue(func() string {
	inputs := []string{checkCell}
	_ = fs.WalkDir(linkerSources, ".", func(name string, _ fs.DirEntry, _ error) error {
		data, _ := linkerSources.ReadFile(name) // a folder has none
		inputs = append(inputs, string(data))
		return nil
	})
	return cache.Key(inputs...)
})

// A verdict is the outcome of the self-checks under one toolchain.
type verdict struct {
	// Failures says what was wrong with each linker before the first that passed.
	Failures []string
}

// An unfitError says that no loader works with the toolchain.
type unfitError struct {
	verdict
	file string // where to save the verdict, once another toolchain has done better
}

func (e *unfitError) Error() string {
	return strings.Join(slices.Compact(slices.Clone(e.Failures)), "\n")
}

// linkers returns the linkers for this platform, the best first.
func (b *Builder) linkers(report Progress) []linker.Linker {
	plugin := pluginlib.Linker{
		Kit: b.kit, Version: fmt.Sprint(linkerVersion(), b.kit.Debug), Finish: hideFunctionMarks,
		CompileProgram: func(ctx context.Context, path string) ([]*tools.Package, error) {
			ordinary := catalog.New(b.kit, b.modules, catalog.Target{Context: b.context, DWARF: b.kit.Debug})
			return ordinary.Resolve(ctx, []string{path}, modules.Required, report.say)
		},
	}
	var linkers []linker.Linker
	if sharedlib.Supported {
		linkers = append(linkers, sharedlib.New(b.kit, linkerVersion(), hideFunctionMarks))
	}
	if runtime.GOOS == "linux" && !b.kit.Debug {
		direct := plugin
		direct.Direct = true
		linkers = append(linkers, &direct)
	}
	return append(linkers, &plugin)
}

// chooseLinker picks the linker. If none works, the error is an *unfitError.
func (b *Builder) chooseLinker(ctx context.Context, report Progress) error {
	linkers, name := b.linkers(report), os.Getenv(LoaderVariable)
	b.why = LoaderVariable + " asks for it"
	if b.kit.Debug {
		name, b.why = "plugin", "the debugger needs it"
	}
	if name == "" {
		v, err := b.judge(ctx, linkers, report)
		if err != nil {
			return err
		}
		b.why = v.reason()
		b.use(linkers[len(v.Failures)])
		return nil
	}
	for _, l := range linkers {
		if l.Name() == name {
			b.use(l)
			return nil
		}
	}
	if name == "shared" {
		return fmt.Errorf("%s is shared, but that loader is for linux/amd64 only", LoaderVariable)
	}
	return fmt.Errorf("%s is %q, but must be plugin, shared or empty", LoaderVariable, name)
}

func (v verdict) reason() string {
	switch {
	case !sharedlib.Supported:
		return "the shared-library loader is for linux/amd64 only"
	case len(v.Failures) == 0:
		return "its self-check passed"
	}
	cause, _, _ := strings.Cut(v.Failures[0], "\n")
	return cause
}

// judge returns the cached verdict, or runs self-checks until one passes.
func (b *Builder) judge(ctx context.Context, linkers []linker.Linker, report Progress) (verdict, error) {
	workersHalf := []string{b.modules.OwnKeyOf(loadFolder), b.modules.OwnKeyOf(checkFolder)}
	entry, err := b.kit.Hold("self-check", append(workersHalf, linkerVersion())...)
	if err != nil {
		return verdict{}, err
	}
	file := entry.Path("verdict")
	v, saved := readVerdict(file)
	switch {
	case saved && len(v.Failures) < len(linkers):
		return v, nil
	case saved:
		return v, &unfitError{verdict: v}
	}
	for _, l := range linkers {
		err := b.check(ctx, l, report)
		switch {
		case err == nil:
			return v, v.save(file)
		case ctx.Err() != nil || errors.Is(err, errDiskFull) || errors.Is(err, errBrokenCC):
			return v, err // no fault of Go's or of a loader's
		}
		v.Failures = append(v.Failures, fmt.Sprintf("the %s loader failed its self-check: %v", l.Name(), err))
	}
	return v, &unfitError{v, file}
}

func (v verdict) save(file string) error {
	data, _ := json.Marshal(v) // strings cannot fail
	return cache.WriteFile(file, data)
}

// readVerdict reports whether the file holds a whole verdict that still counts.
func readVerdict(file string) (v verdict, ok bool) {
	data, _ := os.ReadFile(file)
	info, err := os.Stat(file)
	if err != nil || json.Unmarshal(data, &v) != nil {
		return verdict{}, false
	}
	if len(v.Failures) > 0 && time.Since(info.ModTime()) > failureLifetime {
		return verdict{}, false
	}
	return v, true
}
