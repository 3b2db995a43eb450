package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/internal/cache"
)

func newCache(t *testing.T) *cache.Cache {
	t.Setenv(cache.Variable, t.TempDir())
	c, err := cache.Open()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func mustFind(t *testing.T, c *cache.Cache) *Toolchain {
	t.Helper()
	chain, err := Find(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return chain
}

// onlyIn hides every program but those in dir.
func onlyIn(t *testing.T, dir string) {
	usual := usualFolders
	t.Cleanup(func() { usualFolders = usual })
	usualFolders = nil
	for name, value := range map[string]string{"PATH": dir, PathVariable: "", "GOROOT": "", "CC": ""} {
		t.Setenv(name, value)
	}
}

func script(t *testing.T, path, body string) {
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestBarePath(t *testing.T) {
	c := newCache(t)
	want := mustFind(t, c)
	onlyIn(t, "")
	t.Setenv(PathVariable, want.Folders())
	if got := mustFind(t, c); got.Go != want.Go || got.CC[0] != want.CC[0] {
		t.Errorf("found %s and %s", got.Go, got.CC)
	}
}

func TestMissingToolsSayWhatToInstall(t *testing.T) {
	c := newCache(t)
	real := mustFind(t, c)
	dir := t.TempDir()
	onlyIn(t, dir)
	expect := func(tool, words string) {
		t.Helper()
		_, err := Find(t.Context(), c)
		missing, ok := errors.AsType[*MissingError](err)
		if !ok || missing.Tool != tool || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v; want %s missing, with %q", err, tool, words)
		}
	}
	expect("Go", "Install Go 1.26 or newer")
	script(t, filepath.Join(dir, "go"), `echo '{"GOVERSION": "go1.19.8"}'`)
	expect("Go", "go1.19.8, which is too old")
	t.Setenv(PathVariable, filepath.Dir(real.Go))
	expect("C compiler", InstallCC())
	t.Setenv("CC", "mycc -O1")
	expect("C compiler", "mycc")
}

func TestAbsentDefaultCompilerIsPassedOver(t *testing.T) {
	c := newCache(t)
	dir := t.TempDir()
	script(t, filepath.Join(dir, "go"), `echo '{"GOVERSION": "go1.26.1", "CC": "/dev/null"}'`)
	script(t, filepath.Join(dir, "clang"), "")
	onlyIn(t, dir)
	t.Setenv("GOENV", "off")
	if got := mustFind(t, c).CC[0]; got != filepath.Join(dir, "clang") {
		t.Errorf("found %s", got)
	}
}

func TestGoIsAskedOncePerSetting(t *testing.T) {
	c := newCache(t)
	dir := t.TempDir()
	log := filepath.Join(dir, "log")
	script(t, filepath.Join(dir, "go"), "[ $1 = env ] && echo >> '"+log+"'; exec '"+mustFind(t, c).Go+`' "$@"`)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	first, again := mustFind(t, c), mustFind(t, c)
	t.Setenv("GOFLAGS", "-race -tags=a,b -mod=vendor")
	tagged := mustFind(t, c)
	if asked, _ := os.ReadFile(log); len(asked) != 2 || first.Key != again.Key || first.Key == tagged.Key {
		t.Errorf("asked %d times, with keys %s, %s and %s", len(asked), first.Key, again.Key, tagged.Key)
	}
	out, err := Output(t.Context(), tagged.Command(t.Context(), tagged.Go, "env", "GOFLAGS"), nil)
	if string(out) != "-buildvcs=false -tags=a,b\n" || !slices.Equal(tagged.Tags(), []string{"a", "b"}) {
		t.Errorf("GOFLAGS is %q, %v", out, err)
	}
}

func TestQuote(t *testing.T) {
	words := []string{"/my tools/cc", "-O2", `-DNAME="a b"`, "it's"}
	if got := splitQuoted(Quote(words...)); !slices.Equal(got, words) {
		t.Errorf("got %q", got)
	}
}

func TestOutputSeparatesProgressFromFailure(t *testing.T) {
	var seen []string
	cmd := command(t.Context(), nil, "/bin/sh", "-c", `printf 'step\nbroken\nbadly' >&2; exit 1`)
	_, err := Output(t.Context(), cmd, func(line string) bool {
		seen = append(seen, line)
		return line == "step"
	})
	if err == nil || err.Error() != "broken\nbadly" || !slices.Equal(seen, []string{"step", "broken"}) {
		t.Errorf("got %v after %q", err, seen)
	}
}
