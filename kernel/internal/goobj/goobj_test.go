package goobj

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func compile(t *testing.T, source string) []byte {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("go", "tool", "compile", "-p=p", "-linkshared", "-o=p.a", "p.go")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOOS=linux", "GOARCH=amd64")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	archive, err := os.ReadFile(filepath.Join(dir, "p.a"))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestRead(t *testing.T) {
	archive := compile(t, "package p; var V []int; func F(n int) { V = make([]int, n) }")
	objects, err := Read(archive)
	if err != nil || len(objects) != 1 {
		t.Fatalf("got %d objects, %v", len(objects), err)
	}
	defs, refs := slices.Collect(objects[0].Definitions()), slices.Collect(objects[0].References())
	for _, want := range []Symbol{{"p.V", false}, {"p.F", true}} {
		if !slices.Contains(defs, want) {
			t.Errorf("definitions %v lack %v", defs, want)
		}
	}
	for _, want := range []Symbol{{"type:int", false}, {"runtime.makeslice", true}} {
		if !slices.Contains(refs, want) {
			t.Errorf("references %v lack %v", refs, want)
		}
	}
	for _, size := range []int{0, 20, len(archive) / 2, len(archive) - 2} {
		if _, err := Read(archive[:size]); !errors.Is(err, ErrFormat) {
			t.Errorf("cut to %d bytes: got %v", size, err)
		}
	}
}

func TestJumpsReadBack(t *testing.T) {
	jump := Jump{From: Symbol{"p.(*T[struct { a int }]).M", true}, To: Symbol{"elsewhere", false}}
	objects, err := Read(Jumps("go object linux amd64", []Jump{jump}))
	if err != nil {
		t.Fatal(err)
	}
	got := slices.AppendSeq(slices.Collect(objects[0].Definitions()), objects[0].References())
	if want := []Symbol{jump.From, jump.To}; !slices.Equal(got, want) || objects[0].Toolchain != "go object linux amd64" {
		t.Errorf("got %v from %q, want %v", got, objects[0].Toolchain, want)
	}
}
