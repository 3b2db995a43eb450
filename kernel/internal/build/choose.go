package build

import (
	"context"
	"fmt"
	"os"
	"strings"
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

const (
	passed = "its self-check passed"
	// A failure may come from the moment, as when memory ran out.
	failureLifetime = 24 * time.Hour
)

// chooseLinker picks the linker and builds its worker.
func (b *Builder) chooseLinker(ctx context.Context, report Progress) error {
	var linker linker.Linker = pluginlib.Linker{
		Kit: b.kit,
		CompileProgram: func(ctx context.Context, path string, flags ...string) ([]*tools.Package, error) {
			return b.compileApart(ctx, flags, report, path)
		},
	}
	b.why = LoaderVariable + " asks for it"
	switch forced := os.Getenv(LoaderVariable); {
	case forced == "plugin":
	case forced != "" && forced != "shared":
		return fmt.Errorf("%s is %q, but must be plugin, shared or empty", LoaderVariable, forced)
	case forced == "shared" && !sharedlib.Supported:
		return fmt.Errorf("%s is shared, but that loader is for linux/amd64 only", LoaderVariable)
	case forced == "shared":
		linker = sharedlib.New(b.kit, b.modules.OwnKey())
	case !sharedlib.Supported:
		b.why = "the shared-library loader is for linux/amd64 only"
	default:
		return b.chooseByCheck(ctx, linker, report)
	}
	_, err := b.use(ctx, linker, report)
	return err
}

// chooseByCheck uses the shared-library loader if it passes its self-check. The
// verdict is cached, in the words that Loader returns.
func (b *Builder) chooseByCheck(ctx context.Context, linker linker.Linker, report Progress) error {
	entry, err := b.kit.Hold("self-check", b.modules.OwnKey())
	if err != nil {
		return err
	}
	shared := sharedlib.New(b.kit, b.modules.OwnKey())
	saved := readVerdict(entry.Path("verdict"))
	if b.why = saved; saved == "" {
		b.why = b.check(ctx, shared, report)
	}
	if b.why == passed {
		linker = shared
	}
	// What stops both loaders, such as a full disk, is no verdict on either.
	if _, err := b.use(ctx, linker, report); err != nil || saved != "" {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return cache.WriteFile(entry.Path("verdict"), []byte(b.why+"\n"))
}

func (b *Builder) check(ctx context.Context, shared *sharedlib.Linker, report Progress) (verdict string) {
	err := shared.Check(ctx, func(paths ...string) ([]*tools.Package, error) {
		return b.compileApart(ctx, shared.BuildFlags(), report, paths...)
	})
	if err == nil {
		return passed
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return "the shared-library loader failed its self-check: " + cause
}

// compileApart compiles packages that cells will not see.
func (b *Builder) compileApart(ctx context.Context, flags []string, report Progress, paths ...string) ([]*tools.Package, error) {
	return catalog.New(b.kit, b.modules, flags).Resolve(ctx, paths, modules.Required, report.say)
}

// readVerdict returns "" unless the file holds a whole verdict that still counts.
func readVerdict(path string) string {
	data, _ := os.ReadFile(path)
	verdict, whole := strings.CutSuffix(string(data), "\n")
	if info, err := os.Stat(path); err != nil || !whole || verdict != passed && time.Since(info.ModTime()) > failureLifetime {
		return ""
	}
	return verdict
}
