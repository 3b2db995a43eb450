package delve

import (
	"context"
	"fmt"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
)

const (
	command = "github.com/go-delve/delve/cmd/dlv@v1.27.2"
	program = "dlv"
)

// fetch returns the entry of the cache that holds Delve. The first call builds it.
func fetch(
	ctx context.Context, store *cache.Cache, tools *toolchain.Toolchain, say func(string),
) (*cache.Entry, error) {
	entry, err := store.Hold("delve", command, tools.Key)
	if err != nil {
		return nil, err
	}
	err = entry.Fill(ctx, func(dir string) error {
		say("fetching and building Delve, which happens once")
		cmd := tools.Command(ctx, tools.Go, "install", command)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "GOBIN="+dir)
		_, err := toolchain.WatchedOutput(ctx, cmd, nil)
		return err
	})
	if err != nil {
		entry.Release()
		return nil, fmt.Errorf("fetching Delve: %w", err)
	}
	return entry, nil
}
