// Package cache keeps what bvtlab builds, in a folder private to the user.
//
// The cache is a flat set of entries, each a folder named after a hash of
// everything that went into it, so a new toolchain or new sources simply lead
// to new entries. Whoever uses an entry holds a shared file lock on it, and
// nothing removes a locked entry. The system drops the locks of a process that
// dies, which is how the leftovers of a killed kernel are recognised.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// Variable names the environment variable that moves the cache.
const Variable = "BVTLAB_CACHE"

// A Cache is the user's cache folder.
type Cache struct {
	// Dir is an absolute path.
	Dir string
}

// Open returns the cache, which it creates if need be.
func Open() (*Cache, error) {
	dir := os.Getenv(Variable)
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("no folder for the build cache (%w); set %s to one", err, Variable)
		}
		dir = filepath.Join(base, "bvtlab")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &Cache{Dir: dir}
	for _, sub := range []string{c.entries(), c.temporary()} {
		if err := makePrivate(sub); err != nil {
			return nil, fmt.Errorf("cannot use the build cache: %w; set %s to a folder of your own", err, Variable)
		}
	}
	return c, nil
}

// The cache touches these two folders alone, so Variable may name a folder
// that holds other things.
func (c *Cache) entries() string   { return filepath.Join(c.Dir, "built") }
func (c *Cache) temporary() string { return filepath.Join(c.Dir, "running") }

// makePrivate makes sure that only this user can reach dir, as code is run from it.
func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user", dir)
	}
	if info.Mode().Perm() != 0o700 {
		return os.Chmod(dir, 0o700)
	}
	return nil
}

// Key hashes a list of strings into a name.
func Key(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}

// WriteFile replaces a file in one step, so that no reader sees half of it.
func WriteFile(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}
