package cache

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const (
	useLock  = ".use"      // held shared by each user; its time is that of the last use
	manifest = ".manifest" // the size of each file that Fill made
)

// An Entry is a folder of the cache that stays until Release.
type Entry struct {
	Dir  string
	lock *os.File
}

// Hold returns the entry of a kind, such as "worker", that is made from the
// given inputs. It is empty at first.
func (c *Cache) Hold(kind string, inputs ...string) (*Entry, error) {
	return hold(filepath.Join(c.entries(), kind+"-"+Key(inputs...)))
}

// Temporary returns a new folder for the files of a running process, and
// removes those of processes that have died. Call Remove when done.
func (c *Cache) Temporary() (*Entry, error) {
	_ = removeUnused(c.temporary()) // the next start tries again
	return hold(filepath.Join(c.temporary(), rand.Text()[:12]))
}

func hold(dir string) (*Entry, error) {
	path := filepath.Join(dir, useLock)
	for {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		f, err := lockFile(path, syscall.LOCK_SH)
		if errors.Is(err, fs.ErrNotExist) {
			continue // removed under our hands
		}
		if err != nil {
			return nil, err
		}
		now := time.Now()
		_ = os.Chtimes(path, now, now) // only orders eviction
		return &Entry{Dir: dir, lock: f}, nil
	}
}

var errRemoved = fmt.Errorf("removed before it could be locked: %w", fs.ErrNotExist)

func lockFile(path string, how int) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for err = syscall.EINTR; err == syscall.EINTR; {
		err = syscall.Flock(int(f.Fd()), how)
	}
	if err == nil && removed(f) {
		err = errRemoved
	}
	if err != nil {
		_ = f.Close()
		return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
	}
	return f, nil
}

// removed reports whether an open file's name no longer leads to it.
func removed(f *os.File) bool {
	open, _ := f.Stat()
	named, _ := os.Stat(f.Name())
	return !os.SameFile(open, named)
}

// Renew makes the entry again if the user has deleted it by hand, and reports
// whether it had to.
func (e *Entry) Renew() bool {
	if !removed(e.lock) {
		return false
	}
	if renewed, err := hold(e.Dir); err == nil {
		e.Release()
		e.lock = renewed.lock
	}
	return true
}

// Path returns the path of a file in the entry.
func (e *Entry) Path(name string) string { return filepath.Join(e.Dir, name) }

// Release lets the entry be evicted.
func (e *Entry) Release() { _ = e.lock.Close() }

// Remove deletes a temporary entry.
func (e *Entry) Remove() error {
	defer e.Release()
	return removeAll(e.Dir)
}

// Lock waits until no other process or goroutine has the entry's lock of that
// name. If it has to wait, it first calls waiting, which may be nil.
func (e *Entry) Lock(ctx context.Context, name string, waiting func()) (unlock func(), err error) {
	e.Renew()
	return LockFile(ctx, e.Path(".lock-"+name), waiting)
}

// LockFile is like Entry.Lock, for the lock at a path in any folder that exists.
func LockFile(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	for {
		f, err := lockFile(path, syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return func() {
				_ = os.Remove(path) // before the lock goes, so that whoever waits makes a new file
				_ = f.Close()
			}, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, errRemoved) {
			return nil, err
		}
		if waiting != nil {
			waiting()
			waiting = nil
		}
		select { // a blocking flock could not be interrupted
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Fill makes sure that the entry holds, whole, the files that create writes
// into the folder it is given. Of all who call it at once, one runs create. The
// files move to Dir afterwards, so they must not record that folder's path.
func (e *Entry) Fill(ctx context.Context, create func(dir string) error) error {
	if e.Whole() {
		return nil
	}
	unlock, err := e.Lock(ctx, "fill", nil)
	if err != nil {
		return err
	}
	defer unlock()
	if e.Whole() {
		return nil
	}
	// The children of a killed build may still write to its folder, so each
	// attempt has its own.
	abandoned, _ := fs.Glob(os.DirFS(e.Dir), ".new-*")
	for _, name := range abandoned {
		_ = os.RemoveAll(e.Path(name))
	}
	stage, err := os.MkdirTemp(e.Dir, ".new-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	if err := create(stage); err != nil {
		return err
	}
	return e.adopt(stage)
}

// adopt moves files in one by one, which leaves those that a running worker
// has open untouched, and writes the manifest last.
func (e *Entry) adopt(stage string) error {
	sizes := map[string]int64{}
	err := fs.WalkDir(os.DirFS(stage), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if d.IsDir() {
			return os.MkdirAll(e.Path(name), 0o700)
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		sizes[name] = info.Size()
		return os.Rename(filepath.Join(stage, name), e.Path(name))
	})
	if err != nil {
		return err
	}
	data, err := json.Marshal(sizes)
	if err != nil {
		return err
	}
	return WriteFile(e.Path(manifest), data)
}

// Whole reports whether Fill has finished and no file has since been lost or cut short.
func (e *Entry) Whole() bool {
	var sizes map[string]int64
	data, err := os.ReadFile(e.Path(manifest))
	if err != nil || json.Unmarshal(data, &sizes) != nil {
		return false
	}
	for name, size := range sizes {
		if info, err := os.Lstat(e.Path(name)); err != nil || info.Size() != size {
			return false
		}
	}
	return true
}
