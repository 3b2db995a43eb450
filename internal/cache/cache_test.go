package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *Cache {
	t.Setenv(Variable, filepath.Join(t.TempDir(), "a [cache]"))
	c, err := Open()
	must(t, err)
	return c
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func writeMegabyte(dir string) error {
	return os.WriteFile(filepath.Join(dir, "file"), make([]byte, 1e6), 0o600)
}

func filled(t *testing.T, c *Cache, name string) *Entry {
	e, err := c.Hold("test", name)
	must(t, err)
	must(t, e.Fill(t.Context(), writeMegabyte))
	return e
}

func TestOpenMakesFoldersPrivate(t *testing.T) {
	c := open(t)
	must(t, os.Chmod(c.entries(), 0o777))
	_, err := Open()
	must(t, err)
	for _, dir := range []string{c.Dir, c.entries(), c.temporary()} {
		if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s: %v, %v", dir, info.Mode(), err)
		}
	}
}

func TestKeyKeepsPartsApart(t *testing.T) {
	if Key("ab", "c") == Key("a", "bc") || Key("") == Key() {
		t.Error("different inputs share a key")
	}
}

func TestFillRunsOnceUntilDamaged(t *testing.T) {
	c := open(t)
	held, err := c.Hold("test")
	must(t, err)
	defer held.Release()
	var runs atomic.Int32
	fillTogether := func() {
		var group sync.WaitGroup
		for range 10 {
			group.Go(func() {
				e, err := c.Hold("test")
				if err == nil {
					defer e.Release()
					err = e.Fill(t.Context(), func(dir string) error {
						runs.Add(1)
						return writeMegabyte(dir)
					})
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	}
	failure := errors.New("stopped half way")
	failing := func(dir string) error { return errors.Join(writeMegabyte(dir), failure) }
	if err := held.Fill(t.Context(), failing); !errors.Is(err, failure) || c.Size() > 0 {
		t.Fatalf("a failed build gave %v and left %d bytes", err, c.Size())
	}
	fillTogether()
	must(t, os.Truncate(held.Path("file"), 10))
	fillTogether()
	must(t, os.Truncate(held.Path(manifest), 5))
	fillTogether()
	if runs.Load() != 3 || !held.Whole() {
		t.Errorf("built %d times", runs.Load())
	}
}

func TestWaitingForLockIsInterruptible(t *testing.T) {
	e := filled(t, open(t), "a")
	unlock, err := e.Lock(t.Context(), "x", nil)
	must(t, err)
	defer unlock()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := e.Lock(ctx, "x", cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCleanSparesWhatIsHeldOrForeign(t *testing.T) {
	c := open(t)
	held, released := filled(t, c, "held"), filled(t, c, "released")
	released.Release()
	must(t, writeMegabyte(c.Dir))
	freed, kept, err := c.Clean()
	must(t, err)
	if !held.Whole() || exists(released.Dir) || !exists(filepath.Join(c.Dir, "file")) || freed/1e6 != 1 || kept/1e6 != 1 {
		t.Errorf("freed %d bytes and kept %d", freed, kept)
	}
}

func TestHoldRacesWithClean(t *testing.T) {
	c := open(t)
	ctx, stop := context.WithCancel(t.Context())
	var cleaner sync.WaitGroup
	defer cleaner.Wait()
	defer stop()
	cleaner.Go(func() {
		for ctx.Err() == nil {
			_, _, _ = c.Clean()
		}
	})
	for range 200 {
		e, err := c.Hold("test")
		must(t, err)
		must(t, WriteFile(e.Path("file"), nil))
		if !exists(e.Path("file")) {
			t.Fatal("a held entry was removed")
		}
		e.Release()
	}
}

func TestTrimDropsOldestUnused(t *testing.T) {
	c := open(t)
	var entries []*Entry
	for i, name := range []string{"oldest, but held", "old", "new"} {
		e := filled(t, c, name)
		used := time.Now().Add(time.Duration(i-5) * time.Hour)
		must(t, os.Chtimes(e.Path(useLock), used, used))
		entries = append(entries, e)
	}
	entries[1].Release()
	entries[2].Release()
	c.Trim(2.5e6)
	for i, want := range []bool{true, false, true} {
		if entries[i].Whole() != want {
			t.Errorf("entry %d kept: %v", i, !want)
		}
	}
}

func TestTemporarySweepsAbandonedFolders(t *testing.T) {
	c := open(t)
	var folders [3]*Entry
	for i := range folders {
		var err error
		folders[i], err = c.Temporary()
		must(t, err)
		if i == 1 {
			folders[i].Release() // as the system does for a killed process
		}
	}
	must(t, folders[2].Remove())
	if !exists(folders[0].Dir) || exists(folders[1].Dir) || exists(folders[2].Dir) {
		t.Error("only the first folder should remain")
	}
}

// Each kernel that starts looks for leftovers, also in a folder that another is removing.
func TestKernelsStartWhileOthersEnd(t *testing.T) {
	c := open(t)
	var kernels sync.WaitGroup
	for range 4 {
		kernels.Go(func() {
			for range 300 {
				temp, err := c.Temporary()
				if err == nil {
					err = errors.Join(os.WriteFile(temp.Path("cell.so"), nil, 0o600), temp.Remove())
				}
				if err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	kernels.Wait()
	if left, _ := os.ReadDir(c.temporary()); len(left) > 0 {
		t.Errorf("these are left: %v", left)
	}
}
