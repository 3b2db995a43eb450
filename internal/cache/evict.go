package cache

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// Limit is the size in bytes that kernels trim the cache to.
const Limit = 2 << 30

// Size returns the bytes that the cache holds.
func (c *Cache) Size() int64 { return size(c.entries()) + size(c.temporary()) }

// Clean removes all that no running kernel uses. It returns the bytes removed
// and the bytes that had to stay.
func (c *Cache) Clean() (freed, kept int64, err error) {
	before := c.Size()
	err = errors.Join(removeUnused(c.entries()), removeUnused(c.temporary()))
	kept = c.Size()
	return max(before-kept, 0), kept, err
}

// Trim removes the entries unused for longest until at most limit bytes
// remain, or only entries in use.
func (c *Cache) Trim(limit int64) {
	type candidate struct {
		dir  string
		size int64
		used time.Time
	}
	var all []candidate
	var total int64
	names, _ := os.ReadDir(c.entries())
	for _, name := range names {
		entry := candidate{dir: filepath.Join(c.entries(), name.Name())}
		if info, err := os.Stat(filepath.Join(entry.dir, useLock)); err == nil {
			entry.used = info.ModTime()
		}
		entry.size = size(entry.dir) + 4096 // the folder itself, so that empty entries go too
		total += entry.size
		all = append(all, entry)
	}
	slices.SortFunc(all, func(a, b candidate) int { return a.used.Compare(b.used) })
	for _, entry := range all {
		if total <= limit {
			return
		}
		if removed, _ := removeIfUnused(entry.dir); removed {
			total -= entry.size
		}
	}
}

func removeUnused(parent string) error {
	names, err := os.ReadDir(parent)
	for _, name := range names {
		if name.IsDir() {
			_, removeErr := removeIfUnused(filepath.Join(parent, name.Name()))
			err = errors.Join(err, removeErr)
		}
	}
	return err
}

func removeIfUnused(dir string) (bool, error) {
	lock, err := lockFile(filepath.Join(dir, useLock), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) || errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	// Under another name, nobody can start to use what is half removed.
	doomed := filepath.Join(filepath.Dir(dir), "removed-"+rand.Text()[:12])
	err = os.Rename(dir, doomed)
	_ = lock.Close()
	if err != nil {
		return false, err
	}
	return true, removeAll(doomed)
}

// removeAll allows for a kernel that starts meanwhile. That takes the folder for a
// leftover, puts a lock file in it, and finishes the job.
func removeAll(dir string) error {
	if err := os.RemoveAll(dir); !errors.Is(err, syscall.ENOTEMPTY) {
		return err
	}
	return nil
}

func size(dir string) (total int64) {
	_ = filepath.WalkDir(dir, func(_ string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return nil // files come and go while kernels run
		}
		if info, err := d.Info(); err == nil {
			total += info.Size()
		}
		return nil
	})
	return total
}
