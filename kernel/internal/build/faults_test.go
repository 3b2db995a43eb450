package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/internal/cache"
)

var ringCell = printing("container/ring", "p.New(3).Len()")

func TestKernelsThatStartTogetherBuildOnce(t *testing.T) {
	config := Config{Sources: testSources(t), Dir: t.TempDir()}
	writeFiles(t, config.Dir, "go.mod", "module m\ngo 1.26\ngodebug tarinsecurepath=0") // no other test has this worker
	workers := make([]os.FileInfo, 10)
	var kernels sync.WaitGroup
	for i := range workers {
		kernels.Go(func() {
			var err error
			workers[i], err = statNewWorker(t.Context(), config)
			if err != nil {
				t.Error(err)
			}
		})
	}
	kernels.Wait()
	// Each build puts another file in the worker's place.
	if different := slices.CompactFunc(workers, os.SameFile); len(different) != 1 {
		t.Errorf("the worker was built %d times or so", len(different))
	}
}

func statNewWorker(ctx context.Context, config Config) (info os.FileInfo, err error) {
	b, err := Open(ctx, config, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	worker, err := b.NewWorker(ctx, nil)
	if err != nil {
		return nil, err
	}
	return os.Stat(worker.Path)
}

func TestWarmStartRunsNoProgram(t *testing.T) {
	openNotebook(t, t.TempDir()).expect(ringCell, "3")
	// Every start of a program checks the context first.
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	b, err := Open(ended, Config{Sources: testSources(t), Dir: t.TempDir()}, nil)
	must(t, err)
	defer func() { must(t, b.Close()) }()
	paths := []string{"fmt", "container/ring"}
	_, err = b.NewWorker(ended, nil)
	must(t, err)
	must(t, b.Resolve(ended, paths, nil))
	_, err = b.Imports(ended, paths)
	must(t, err)
	if _, err := b.Cell(ended, []byte("package main; func ʹcell() {}")); !errors.Is(err, context.Canceled) {
		t.Errorf("compiling gave %v", err)
	}
}

func TestCacheFaultsUnderRunningKernel(t *testing.T) {
	underEachLoader(t, cacheFaultsUnderRunningKernel)
}

func cacheFaultsUnderRunningKernel(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	store, err := cache.Open()
	must(t, err)
	n := openNotebook(t, t.TempDir())
	n.expect(ringCell, "3")

	_, _, err = store.Clean()
	must(t, err)
	if damaged := n.catalog.DropDamaged(); len(damaged) > 0 {
		t.Errorf("cleaning took %v", damaged)
	}
	n.expect(ringCell, "3")

	// Replacing each file, rather than truncating it, spares Go's own cache
	// and the worker, as both may have the same file.
	must(t, filepath.WalkDir(filepath.Join(store.Dir, "built"), func(path string, d fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); err == nil && len(data) > 0 {
			err = cache.WriteFile(path, data[:len(data)/2])
		}
		return err
	}))
	_, err = n.Import("strings")
	must(t, err)
	n.expect(ringCell, "3")
	n.startWorker()
	n.expect(ringCell, "3")

	for try := 0; os.RemoveAll(store.Dir) != nil && try < 100; try++ {
		t.Log("a program that stands by has just made a file")
	}
	n.expect(ringCell, "3")
	n.expect(ringCell, "3")
}

func TestArchivesOutliveGoCache(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	must(t, n.Resolve(t.Context(), []string{"container/list"}, nil))
	for _, p := range n.resolved {
		if !strings.HasPrefix(p.Archive, n.kit.Cache.Dir) {
			t.Fatalf("go clean -cache would remove %s", p.Archive)
		}
	}
}

func TestFullDiskIsNotACompileError(t *testing.T) {
	err := explain(explain(&CompileError{Output: "compile: writing output: write cell1.a: " + syscall.ENOSPC.Error()}))
	_, blamesCell := errors.AsType[*CompileError](err)
	if blamesCell || strings.Count(err.Error(), "the disk is full") != 1 {
		t.Errorf("got %#v", err)
	}
}

func TestInterruptLeavesNoCompiler(t *testing.T) {
	newProxy(t)
	dir := t.TempDir()
	// The C compiler waits for ever for this header, until it becomes a file.
	header := filepath.Join(t.TempDir(), "slow.h")
	must(t, syscall.Mkfifo(header, 0o600))
	writeFiles(t, dir, "go.mod", "module mine\ngo 1.22", "a.go",
		"package mine\n// #include "+strconv.Quote(header)+"\nimport \"C\"\nconst N = C.N")
	n := openOffline(t, dir)

	ctx, cancel := context.WithCancel(t.Context())
	opened := make(chan *os.File)
	go func() {
		pipe, _ := os.OpenFile(header, os.O_WRONLY, 0) // returns once the compiler reads
		cancel()
		opened <- pipe
	}()
	if err := n.Resolve(ctx, []string{"mine"}, nil); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	pipe := <-opened
	defer func() { must(t, pipe.Close()) }()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if _, err := pipe.WriteString("\n"); errors.Is(err, syscall.EPIPE) {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the C compiler still reads its header")
		}
	}

	must(t, cache.WriteFile(header, []byte("#define N 5\n")))
	n.expect(printing("mine", "p.N"), "5")
}
