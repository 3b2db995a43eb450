package install

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func TestKernelspecIn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("these are the folders of Linux")
	}
	t.Setenv("HOME", "/home/a b")
	here := must(os.Getwd())
	for _, c := range []struct{ prefix, jupyterData, xdgData, want string }{
		{"", "", "", "/home/a b/.local/share/jupyter"},
		{"", "", "/xdg", "/xdg/jupyter"},
		{"", "/data", "/xdg", "/data"},
		{"/usr/local", "/data", "/xdg", "/usr/local/share/jupyter"},
		{"env", "", "", here + "/env/share/jupyter"},
	} {
		t.Setenv("JUPYTER_DATA_DIR", c.jupyterData)
		t.Setenv("XDG_DATA_HOME", c.xdgData)
		if got := must(KernelspecIn(c.prefix)); string(got) != c.want+"/kernels/bvtlab" {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestEverybodyCanReadAKernelspec(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	private := t.TempDir()
	prefix := filepath.Join(private, "prefix")
	spec := must(KernelspecIn(prefix))
	check(spec.Write(nil))

	check(filepath.WalkDir(prefix, func(path string, entry fs.DirEntry, err error) error {
		check(err)
		want := fs.FileMode(0o644)
		if entry.IsDir() || entry.Name() == name {
			want = 0o755
		}
		if got := must(entry.Info()).Mode().Perm(); got != want {
			t.Errorf("%s has mode %o, want %o", path, got, want)
		}
		return nil
	}))
	if got := must(os.Stat(private)).Mode().Perm(); got != 0o700 {
		t.Errorf("a folder that was private now has mode %o", got)
	}
	if ClosedToOthers(spec.file(name)) == "" {
		t.Error("the private folder above the prefix goes unnoticed")
	}
	if closed := ClosedToOthers("/bin/sh"); closed != "" {
		t.Errorf("%s is said to be closed", closed)
	}
}

func TestWriteLeavesTheOldBinaryToItsUsers(t *testing.T) {
	spec := must(KernelspecIn(t.TempDir()))
	check(os.MkdirAll(string(spec), 0o755))
	check(os.WriteFile(spec.file(name), []byte("old"), 0o755))
	inUse := filepath.Join(t.TempDir(), "in use")
	check(os.Link(spec.file(name), inUse))
	if spec.Current() {
		t.Error("another binary passes for this one")
	}

	check(spec.Write(map[string]string{"KEY": "/a$b"}))
	if !holds(inUse, []byte("old")) {
		t.Error("the old binary was written over")
	}
	if !spec.Current() {
		t.Error("the binary was not replaced")
	}
	var written kernelJSON
	check(json.Unmarshal(must(os.ReadFile(spec.file("kernel.json"))), &written))
	if written.Argv[0] != spec.file(name) || written.Env["KEY"] != "/a$$b" {
		t.Errorf("kernel.json holds %+v", written)
	}

	if !must(spec.Remove()) || exists(string(spec)) || must(spec.Remove()) {
		t.Error("Remove should succeed once, and leave nothing")
	}
}
