package build

import (
	"context"
	"errors"
	"fmt"
	"go/version"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// chooseToolchain sets the Builder up with the user's Go or, if no loader works
// with that, with the newest that is known to work.
func (b *Builder) chooseToolchain(ctx context.Context, store *cache.Cache, c Config, report Progress) error {
	users, err := findToolchain(ctx, store, modules.GoVersion(b.dir), report)
	if err != nil {
		return err
	}
	err = b.setUp(ctx, users, store, c, report)
	unfit, ok := errors.AsType[*unfitError](err)
	if !ok || users.Version == toolchain.Tested {
		return err
	}

	report.say("looking for " + toolchain.Tested)
	tested, err := users.SwitchToTested(ctx, store)
	if err != nil {
		return fmt.Errorf("bvtlab cannot load cells that %s builds: %w\n%w", users.Version, unfit, err)
	}
	b.release()
	if err := b.setUp(ctx, tested, store, c, report); err != nil {
		return err
	}
	b.notices = append(b.notices, fmt.Sprintf(
		"This bvtlab cannot load cells that %s builds, so %s builds them. A newer bvtlab may not need to.",
		users.Version, tested.Version))
	if unfit.file != "" {
		_ = unfit.save(unfit.file) // without it, the next kernel checks again
	}
	return nil
}

// findToolchain prefers a Go that can build the user's module. Failing that,
// cells can still do without the module.
func findToolchain(ctx context.Context, store *cache.Cache, wanted string,
	report Progress,
) (*toolchain.Toolchain, error) {
	chain, err := toolchain.Find(ctx, store)
	if err != nil || version.Compare(wanted, chain.Version) <= 0 {
		return chain, err
	}
	report.say("looking for " + wanted)
	if newer, err := toolchain.FindVersion(ctx, store, wanted); err == nil {
		return newer, nil
	}
	return chain, ctx.Err()
}

func (b *Builder) setUp(ctx context.Context, chain *toolchain.Toolchain, store *cache.Cache, c Config,
	report Progress,
) (err error) {
	b.kit = &tools.Kit{Toolchain: chain.In(b.temp.Dir), Cache: store, Temp: b.temp.Dir, Debug: c.Debug}
	b.compiler = b.kit.NewStandby()
	b.context = chain.BuildContext(chain.Tags())
	b.modules, err = modules.New(b.kit, c.Sources)
	if err != nil {
		return err
	}
	return b.chooseLinker(ctx, report)
}
